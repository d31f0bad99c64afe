//! `hookctl field`

use std::io;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::ui;

#[derive(clap::Args)]
pub struct Args {
    /// Such as `prompt` or `tool_input.command`. The first that the event has is printed
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<String>,
}

pub fn run(args: &Args) -> Result<()> {
    let event: Value = serde_json::from_reader(io::stdin().lock()).context("standard input is not JSON")?;
    let lookup =
        |path: &String| path.split('.').try_fold(&event, |value, key| value.get(key)).filter(|value| !value.is_null());
    let text =
        args.paths.iter().find_map(lookup).map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned));
    ui::print_bytes(text.map(|text| text + "\n").unwrap_or_default().as_bytes())
}
