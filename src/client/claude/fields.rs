//! Fields that scripts look for in an event, or put into an answer, where the client has none.

use super::event::{self, Subject};

/// For `event`: names that it lacks at its top, and the field that holds what was meant.
pub fn mistaken(event: &str) -> Vec<(&'static str, &'static str)> {
    let mut mistakes = Vec::new();
    if event::subject(event) == Some(Subject::Tool) {
        mistakes.push(("command file_path filePath content input arguments params parameters toolInput", "tool_input"));
        mistakes.push(("tool toolName", "tool_name"));
    }
    match event {
        event::POST_TOOL_USE => mistakes.push(("tool_output tool_result toolResult output result", "tool_response")),
        event::PROMPT_SUBMIT => {
            mistakes.push(("user_prompt userPrompt user_message user_input message input", "prompt"))
        }
        _ => {}
    }
    mistakes
}

pub const WRAPPER: &str = "hookSpecificOutput";
/// They count only inside [`WRAPPER`].
pub const WRAPPED: [&str; 4] = ["permissionDecision", "additionalContext", "updatedInput", "updatedToolOutput"];
pub const EVENT_NAME: &str = "hookEventName";
/// True in a stop that a hook has already sent back once.
pub const IS_REPEATED_STOP: &str = "stop_hook_active";
