//! The user reads their own language; the model, JSON and the record get English.
#![cfg(unix)]

#[path = "../support/mod.rs"]
mod support;

mod catalogue;
mod choice;
mod hooks;
mod in_client;
mod own_words;
mod terminal;

use serde_json::{Value, json};
use support::Sandbox;

const JAPANESE: &str = "ja_JP.UTF-8";
const KOREAN: &str = "ko_KR.UTF-8";

fn in_locale(locale: &str) -> Sandbox {
    let mut sandbox = Sandbox::new();
    sandbox.set("LANG", locale);
    sandbox
}

fn before_shell(sandbox: &Sandbox, hook: &str, command: &str) -> Value {
    sandbox.fire(hook, "PreToolUse", json!({"tool_name": "Bash", "tool_input": {"command": command}}))
}

/// That of a denial or a question.
#[track_caller]
fn reason(answer: &Value) -> &str {
    text(&answer["hookSpecificOutput"]["permissionDecisionReason"])
}

#[track_caller]
fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is no text"))
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}

/// Whether it holds kana or Hangul.
fn is_translated(text: &str) -> bool {
    text.contains(|letter| matches!(letter, '\u{3041}'..='\u{30FF}' | '\u{AC00}'..='\u{D7A3}'))
}
