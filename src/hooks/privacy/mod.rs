//! The guards that keep text off the wire. They differ in what they look for, and judge every event together.

mod clipboard;
mod conversation;
mod edited_files;
mod guard;
mod guards;
mod kinds;
pub mod leak;
mod message;
mod placeholder;
mod prompt;
mod restore;
pub mod shell_output;
mod tool_call;
mod tool_result;
mod word_list;

use anyhow::Result;
pub use guard::Guard;
pub use guards::{Ruling, configured};
pub use kinds::{KINDS, Kind, is_guard};

use crate::model::{Event, Input};
use conversation::Conversation;
use guards::Guards;

/// The one verdict of an entry's guards, of which there must be at least one.
pub fn judge(guards: Vec<Guard>, input: &Input) -> Result<Ruling> {
    let (guards, conversation) = (Guards::new(guards), Conversation::of(&input.session));
    match &input.event {
        Event::SessionStart => {
            conversation.start(&guards.own());
            shell_output::install_trap(guards.places(), &conversation).map(|()| Ruling::pass())
        }
        Event::Prompt(text) => prompt::judge(&guards, text, &conversation),
        Event::BeforeTool(tool) => tool_call::judge(&guards, tool, &conversation),
        Event::AfterTool(tool, result) => tool_result::redact(&guards, tool, result, &conversation),
        Event::ToolFailed(tool, error) => tool_result::judge_failure(&guards, tool, error, &conversation),
        Event::AfterTools => tool_result::judge_batch(&guards, &conversation),
        _ => Ok(Ruling::pass()),
    }
}
