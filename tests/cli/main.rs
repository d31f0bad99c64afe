//! The commands, as a user runs them.
#![cfg(unix)]

#[path = "../support/mod.rs"]
mod support;

mod add;
mod disable;
mod disable_all;
mod engine;
mod entries;
mod format_1;
mod layout;
mod lossless;
mod main_job;
mod managed;
mod options;
mod review;
mod terminal;
mod travel;
mod uninstall;
mod writes;

use serde_json::{Value, json};

const USER: &str = "~/.claude/settings.json";
const PROJECT: &str = ".claude/settings.json";
const LOCAL: &str = ".claude/settings.local.json";

/// Settings with one hook of somebody else's.
fn foreign(event: &str, command: &str) -> Value {
    json!({"hooks": {event: [{"hooks": [{"type": "command", "command": command}]}]}})
}

/// The rows of `list --json`.
fn listed(sandbox: &support::Sandbox) -> Vec<Value> {
    sandbox.hookctl("list --json").exits(0).json()["hooks"].as_array().unwrap().clone()
}

fn id_of(sandbox: &support::Sandbox, command: &str) -> String {
    listed(sandbox).iter().find(|row| row["command"] == command).unwrap()["id"].as_str().unwrap().to_owned()
}
