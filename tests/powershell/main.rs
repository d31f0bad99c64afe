//! The guards and the client's PowerShell tool. A line that could do harm outside its sandbox is only ever given to a
//! guard, as JSON.
#![cfg(unix)]

#[path = "../support/mod.rs"]
mod support;

mod in_client;
mod verdicts;

use serde_json::{Value, json};

fn powershell(line: &str) -> (&'static str, Value) {
    ("PowerShell", json!({"command": line}))
}
