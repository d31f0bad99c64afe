//! Cursor and VS Code, which run entries that were written for other clients. This follows their docs, and has not been
//! run in either.
//!
//! Neither lets a hook replace a result, so results are not checked; nor is a payload that is not understood.

use anyhow::Result;
use serde_json::Value;

use super::guest::{AFTER_TOOL, BEFORE_TOOL, Call, PROMPT, Protocol, START, Said, Translation, object, specific};

pub struct Cursor;
pub struct VsCode;

impl Protocol for Cursor {
    fn translate(&self, payload: &mut Value) -> Result<Translation> {
        payload["session_id"] = payload["conversation_id"].take();
        if !payload["cwd"].is_string() {
            payload["cwd"] = payload["workspace_roots"][0].clone();
        }
        let name = payload["hook_event_name"].as_str().unwrap_or_default().to_owned();
        let event = match name.as_str() {
            "beforeSubmitPrompt" => PROMPT,
            "preToolUse" => BEFORE_TOOL,
            "postToolUse" => AFTER_TOOL,
            other => other,
        };
        Ok(translate(event, payload, |name, arguments| match name {
            "Shell" | "Bash" => Ok(vec![Call::shell(arguments, "command")?]),
            "Read" | "Grep" => Ok(vec![Call::harmless(arguments.clone())]),
            "Write" | "Edit" if arguments.get("new_string").is_some() => {
                Ok(vec![Call::edit(arguments, ["file_path", "old_string", "new_string"], false)?])
            }
            "Write" | "Edit" => Ok(vec![Call::write(arguments, "file_path", "content")?]),
            _ => Ok(Vec::new()),
        }))
    }

    fn answer(&self, event: &str, said: Said) -> Value {
        let (message, mut answer) = (said.block.clone().or(said.notice.clone()), answer(event, said));
        if let Some(message) = message {
            answer["user_message"] = message.into();
        }
        answer
    }
}

impl Protocol for VsCode {
    fn translate(&self, payload: &mut Value) -> Result<Translation> {
        let event = payload["hook_event_name"].as_str().unwrap_or_default().to_owned();
        let edit = |arguments: &Value| Call::edit(arguments, ["filePath", "oldString", "newString"], false);
        Ok(translate(&event, payload, |name, arguments| match name {
            "run_in_terminal" => Ok(vec![Call::shell(arguments, "command")?]),
            "read_file" => Ok(vec![Call::read(arguments, "filePath")?]),
            "create_file" => Ok(vec![Call::write(arguments, "filePath", "content")?]),
            "replace_string_in_file" => Ok(vec![edit(arguments)?]),
            "multi_replace_string_in_file" => {
                arguments["replacements"].as_array().into_iter().flatten().map(edit).collect()
            }
            "insert_edit_into_file" => Ok(vec![Call::edit(arguments, ["filePath", "", "code"], false)?]),
            "apply_patch" => Call::patch(arguments["input"].as_str().unwrap_or_default()),
            _ => Ok(Vec::new()),
        }))
    }

    fn answer(&self, event: &str, said: Said) -> Value {
        answer(event, said)
    }

    fn can_ask(&self) -> bool {
        true
    }
}

fn translate(event: &str, payload: &mut Value, calls: impl Fn(&str, &Value) -> Result<Vec<Call>>) -> Translation {
    let (has_prompt, translation) = (payload["prompt"].is_string(), Translation::of(event, payload));
    let calls = calls(payload["tool_name"].as_str().unwrap_or_default(), &payload["tool_input"]).unwrap_or_default();
    match event {
        PROMPT if has_prompt => translation,
        START => translation,
        BEFORE_TOOL if !calls.is_empty() => {
            translation.with_calls(calls, Value::Null).expect("only the event after a call needs a result")
        }
        _ => translation.unchecked(),
    }
}

fn answer(event: &str, said: Said) -> Value {
    let (stop, denial) = if event == PROMPT { (said.block, None) } else { (None, said.block) };
    let (decision, reason) = denial.map(|it| ("deny", it)).or(said.ask.map(|it| ("ask", it))).unzip();
    let members = [
        ("permissionDecision", decision.map(Value::from)),
        ("permissionDecisionReason", reason.map(Value::from)),
        ("additionalContext", said.context.map(Value::from)),
    ];
    object([
        ("continue", stop.as_ref().map(|_| false.into())),
        ("stopReason", stop.map(Value::from)),
        ("hookSpecificOutput", specific(event, members)),
        ("systemMessage", said.notice.map(Value::from)),
    ])
}
