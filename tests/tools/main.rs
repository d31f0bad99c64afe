//! The hooks around tool calls. A command that could do harm outside its sandbox is only ever given to a guard, as JSON.
#![cfg(unix)]

#[path = "../support/mod.rs"]
mod support;

mod command_guard;
mod file_guard;
mod format_on_edit;
mod notify;
mod restore;

use serde_json::{Value, json};
use support::Sandbox;

/// A guard installed in a sandbox.
struct Guard<'a> {
    sandbox: &'a Sandbox,
    entry: String,
}

impl<'a> Guard<'a> {
    fn add(sandbox: &'a Sandbox, name: &str, flags: &str) -> Guard<'a> {
        sandbox.add(&format!("{name} {flags}"));
        Guard { sandbox, entry: sandbox.entry(name, "PreToolUse") }
    }

    /// `deny`, `ask` or `pass`, and the reason.
    fn judge(&self, tool: &str, input: Value) -> (String, String) {
        let payload = json!({"hook_event_name": "PreToolUse", "cwd": self.sandbox.project, "tool_name": tool, "tool_input": input});
        let answer = self.sandbox.run_hook(&self.entry, payload.to_string()).exits(0).json();
        if answer["hookSpecificOutput"].is_null() {
            return ("pass".into(), String::new());
        }
        let field = |name: &str| answer["hookSpecificOutput"][name].as_str().unwrap().to_owned();
        (field("permissionDecision"), field("permissionDecisionReason"))
    }

    #[track_caller]
    fn gives(&self, expected: &str, commands: &[&str]) {
        for command in commands {
            let (verdict, reason) = self.judge("Bash", json!({"command": command}));
            assert_eq!(verdict, expected, "{command:.200}\n{reason}");
            assert!(!reason.contains("could not"), "{command:.200}\n{reason}");
        }
    }
}
