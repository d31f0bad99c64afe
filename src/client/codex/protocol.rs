//! Codex drops an answer that has a field which it does not know, and takes `ask` for a yes.

use anyhow::Result;
use serde_json::Value;

use super::Codex;
use crate::client::guest::{Call, Protocol, Said, Translation, object, specific};
use crate::shell::is_listed;

impl Protocol for Codex {
    fn translate(&self, payload: &mut Value) -> Result<Translation> {
        let event = payload["hook_event_name"].as_str().unwrap_or_default().to_owned();
        let translation = Translation::of(&event, payload);
        if !translation.is_about_a_tool() {
            return Ok(translation);
        }
        let (arguments, result) = (payload["tool_input"].take(), payload["tool_response"].take());
        let calls = match payload["tool_name"].as_str().unwrap_or_default() {
            "Bash" => vec![Call::shell(&arguments, "command")?],
            "apply_patch" => Call::patch(arguments["command"].as_str().unwrap_or_default())?,
            name if is_listed("update_plan request_user_input view_image", name) => vec![Call::harmless(arguments)],
            name => vec![Call::other(name, arguments)],
        };
        translation.with_calls(calls, result)
    }

    fn joins_results(&self) -> bool {
        true
    }

    /// A block's reason is also what the model reads in place of a result, which loses a command's exit code.
    fn answer(&self, event: &str, said: Said) -> Value {
        let as_result =
            |text| format!("[hookctl] The tool has run, and this is its output. Any exit code is lost.\n{text}");
        let reason = said.block.or(said.result.map(as_result));
        object([
            ("decision", reason.as_ref().map(|_| "block".into())),
            ("reason", reason.map(Value::from)),
            ("hookSpecificOutput", specific(event, [("additionalContext", said.context.map(Value::from))])),
            ("systemMessage", said.notice.map(Value::from)),
        ])
    }
}
