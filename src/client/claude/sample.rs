//! Events as the client sends them.

use serde_json::{Map, Value, json};

use super::event::{self, Subject};
use super::names::REHEARSAL_SESSION;
use super::places::Places;

/// A payload for `event`. `given` holds the fields that the user chose.
pub fn payload(event: &str, given: Map<String, Value>, places: &Places) -> Value {
    let session = format!("{REHEARSAL_SESSION}{:012x}", jiff::Timestamp::now().as_microsecond() & 0xFFFF_FFFF_FFFF);
    let mut payload = json!({
        "session_id": null,
        "transcript_path": places.transcripts().join(format!("{session}.jsonl")).to_string_lossy(),
        "cwd": places.project.to_string_lossy(),
        "permission_mode": "default",
        "hook_event_name": event,
    });
    let fields = match event::subject(event) {
        Some(Subject::Tool) => tool_fields(event, &given, places),
        _ => other_fields(event, given.get("prompt").and_then(Value::as_str).unwrap_or("hello")),
    };
    for (key, value) in fields.as_object().into_iter().flatten().chain(&given) {
        payload[key] = value.clone();
    }
    // Whatever was given, so that hooks keep nothing of it under a real conversation.
    payload["session_id"] = session.into();
    payload
}

fn tool_fields(event: &str, given: &Map<String, Value>, places: &Places) -> Value {
    let tool = given.get("tool_name").and_then(Value::as_str).unwrap_or("Bash");
    // A file that does not exist, so that a formatter has nothing to change.
    let file = places.project.join("hookctl-test.txt").to_string_lossy().into_owned();
    let (input, response) = match tool {
        "Bash" | "PowerShell" => {
            (json!({"command": "echo hello"}), json!({"stdout": "hello", "stderr": "", "interrupted": false}))
        }
        "Read" => {
            (json!({"file_path": file}), json!({"type": "text", "file": {"filePath": file, "content": "hello\n"}}))
        }
        "Write" => (json!({"file_path": file, "content": "hello\n"}), json!({"type": "create", "filePath": file})),
        "Edit" => (json!({"file_path": file, "old_string": "a", "new_string": "b"}), json!({"filePath": file})),
        "Grep" | "Glob" => (json!({"pattern": "hello"}), json!({"numFiles": 0, "filenames": []})),
        _ => (json!({}), json!({})),
    };
    let mut fields = json!({"tool_name": tool, "tool_input": input, "tool_use_id": "toolu_000000000000000000000001"});
    match event {
        event::POST_TOOL_USE => fields["tool_response"] = response,
        event::TOOL_FAILURE => fields["error"] = "Exit code 1".into(),
        _ => {}
    }
    fields
}

fn other_fields(event: &str, prompt: &str) -> Value {
    match event {
        event::PROMPT_SUBMIT => json!({"prompt": prompt}),
        event::PROMPT_EXPANSION => {
            let (name, arguments) =
                prompt.trim_start_matches('/').split_once(' ').unwrap_or((prompt.trim_start_matches('/'), ""));
            json!({"expansion_type": "slash_command", "command_name": name, "command_args": arguments, "prompt": prompt})
        }
        event::SESSION_START => json!({"source": "startup"}),
        event::NOTIFICATION => {
            json!({"message": "Claude needs your permission", "notification_type": "permission_prompt"})
        }
        event::STOP | "SubagentStop" => json!({"stop_hook_active": false, "last_assistant_message": "Done."}),
        event::PRE_COMPACT => json!({"trigger": "manual", "custom_instructions": null}),
        event::TOOL_BATCH => json!({"tool_calls": []}),
        "SessionEnd" => json!({"reason": "other"}),
        _ => json!({}),
    }
}
