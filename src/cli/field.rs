//! `hookctl field`

use std::io::{self, Read};

use anyhow::{Context, Result};
use serde_json::Value;

use crate::sys::files::INPUT_LIMIT;
use crate::sys::json;
use crate::ui;

#[derive(clap::Args)]
pub struct Args {
    /// Such as `prompt` or `tool_input.command`. The first that the event has is printed
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<String>,
}

pub fn run(args: &Args) -> Result<()> {
    let mut input = Vec::new();
    io::stdin().lock().take(INPUT_LIMIT).read_to_end(&mut input).context("cannot read standard input")?;
    let event: Value = json::parse(&input).context("standard input is not JSON")?;
    let lookup =
        |path: &String| path.split('.').try_fold(&event, |value, key| value.get(key)).filter(|value| !value.is_null());
    let text =
        args.paths.iter().find_map(lookup).map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned));
    ui::print_bytes(text.map(|text| text + "\n").unwrap_or_default().as_bytes())
}
