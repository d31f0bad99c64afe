//! `doctor`, `test`, and templates of the user's own.
#![cfg(unix)]

#[path = "../support/mod.rs"]
mod support;

mod audit;
mod checks;
mod fix;
mod own_templates;
mod prove;
mod rehearsal;
mod whole;

use serde_json::{Value, json};
use support::Sandbox;

const USER: &str = "~/.claude/settings.json";
const PROJECT: &str = ".claude/settings.json";
const PROMPT: &str = "UserPromptSubmit";

fn command(text: &str) -> Value {
    json!({"type": "command", "command": text})
}

fn with(mut handler: Value, fields: Value) -> Value {
    handler.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    handler
}

fn on(event: &str, handler: Value) -> Value {
    json!({"hooks": {event: [{"hooks": [handler]}]}})
}

fn findings(sandbox: &Sandbox) -> Vec<Value> {
    let output = sandbox.hookctl("doctor --json");
    let findings = output.json()["findings"].as_array().unwrap().clone();
    output.exits(findings.iter().any(|finding| finding["severity"] == "error").into());
    findings
}

/// "error:missing-file warning:relative-path".
fn diagnosis(sandbox: &Sandbox) -> String {
    let name =
        |finding: &Value| format!("{}:{}", finding["severity"].as_str().unwrap(), finding["check"].as_str().unwrap());
    findings(sandbox).iter().map(name).collect::<Vec<_>>().join(" ")
}
