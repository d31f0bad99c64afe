//! The guards that keep text off the wire. They differ in what they look for, and judge every event together.

mod attached;
mod clipboard;
mod commits;
mod conversation;
mod damage;
mod followed_files;
mod guard;
mod guards;
mod inline_shell;
mod kinds;
mod known_values;
pub mod leak;
mod ledger;
mod placeholder;
mod prompt;
mod relayed;
mod screen;
mod shapes;
mod shown_files;
mod sources;
mod stage;
mod tags;
mod tool_call;
mod tool_result;
mod word_list;
mod wording;

use anyhow::Result;
pub use conversation::last_coverage;
pub use guard::{Guard, wants_mod};
pub use guards::{Ruling, configured};
pub use kinds::{KINDS, Kind, is_guard, secrets_with_known_values};

use crate::model::relay::Relayed;
use crate::model::{Event, Input, Session};
use conversation::Conversation;
use guards::Guards;

/// The one verdict of an entry's guards, of which there must be at least one.
pub fn judge(guards: Vec<Guard>, input: &Input) -> Result<Ruling> {
    let (guards, conversation) = (Guards::new(guards), Conversation::of(&input.session));
    let ruling = match &input.event {
        Event::SessionStart(start) => {
            conversation.start(&guards.own(), start)?;
            known_values::forget_folders(guards.places());
            followed_files::start(&conversation, start);
            Ok(Ruling::pass())
        }
        Event::Prompt(text) => prompt::judge(&guards, text, &conversation),
        Event::BeforeTool(tool) => tool_call::judge(&guards, tool, &conversation),
        Event::AfterTool(tool, result) => tool_result::redact(&guards, tool, result, &conversation),
        Event::ToolFailed(tool, error) => tool_result::judge_failure(&guards, tool, error, &conversation),
        Event::AfterTools => tool_result::judge_batch(&guards, &conversation),
        _ => Ok(Ruling::pass()),
    };
    Ok(with_kinds(ruling?, &conversation))
}

fn with_kinds(mut ruling: Ruling, conversation: &Conversation) -> Ruling {
    ruling.verdict.kinds.extend(conversation.ledger.kinds_found().into_iter().map(str::to_owned));
    ruling
}

/// The same for what the mod hands over. `guards` are those of all scopes.
pub fn judge_relayed(guards: Vec<Guard>, relayed: &Relayed, session: &Session) -> Result<Ruling> {
    let conversation = Conversation::of(session);
    Ok(with_kinds(relayed::judge(&Guards::complete(guards), relayed, &conversation)?, &conversation))
}
