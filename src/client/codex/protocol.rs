//! Codex drops an answer that has a field which it does not know, and takes `ask` for a yes.

use anyhow::Result;
use serde_json::Value;

use super::Codex;
use crate::client::guest::{AFTER_TOOL, BEFORE_TOOL, Call, EVENTS, Protocol, Said, Translation, object, specific};
use crate::shell::is_listed;

impl Protocol for Codex {
    fn translate(&self, payload: &mut Value) -> Result<Translation> {
        let event = payload["hook_event_name"].as_str().unwrap_or_default().to_owned();
        let translation = Translation::of(&event, payload);
        if !EVENTS.contains(&event.as_str()) {
            return Ok(translation.unchecked());
        } else if event != BEFORE_TOOL && event != AFTER_TOOL {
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

    /// A block's reason is also what the model reads in place of a result.
    fn answer(&self, event: &str, said: Said) -> Value {
        let reason = said.block.or(said.result);
        object([
            ("decision", reason.as_ref().map(|_| "block".into())),
            ("reason", reason.map(Value::from)),
            ("hookSpecificOutput", specific(event, [("additionalContext", said.context.map(Value::from))])),
            ("systemMessage", said.notice.map(Value::from)),
        ])
    }
}
