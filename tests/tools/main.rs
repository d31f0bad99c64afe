//! The hooks around tool calls. A command that could do harm outside its sandbox is only ever given to a guard, as JSON.
#![cfg(unix)]

#[path = "../support/mod.rs"]
mod support;

mod check;
mod check_proposals;
mod check_stop;
mod command_guard;
mod file_guard;
mod format_on_edit;
mod formatters;
mod notify;
mod restore;

use serde_json::{Value, json};
use support::Sandbox;

/// Waits for what a process does after the hook that started it has ended.
#[track_caller]
fn eventually(what: &str, has_happened: impl Fn() -> bool) {
    for _ in 0..6000 {
        if has_happened() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    panic!("waited in vain until {what}");
}

/// The model's calls, for the client's stand-in.
fn bash(line: &str) -> (&'static str, Value) {
    ("Bash", json!({"command": line}))
}

fn write(sandbox: &Sandbox, name: &str, content: &str) -> (&'static str, Value) {
    ("Write", json!({"file_path": sandbox.path(name), "content": content}))
}

/// The fields of an event about that call.
fn about((tool, input): (&str, Value)) -> Value {
    json!({"tool_name": tool, "tool_input": input})
}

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
