//! `hookctl field`

use std::io::{self, Write};

use anyhow::{Context, Result};
use serde_json::Value;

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
    if let Some(value) = args.paths.iter().find_map(lookup) {
        // A closed pipe is the reader's choice.
        let _ = writeln!(io::stdout(), "{}", value.as_str().map_or_else(|| value.to_string(), str::to_owned));
    }
    Ok(())
}
