//! What the user is told when hooks cannot do their job.

use std::panic::PanicHookInfo;

use indexmap::IndexMap;

use crate::hooks;
use crate::messages::{Message, message};
use crate::model::Verdict;
use crate::sys::program;

#[derive(Default)]
pub struct Failures<'a> {
    pub hooks_by_cause: IndexMap<Message, Vec<&'a str>>,
    /// Whether one of them is a guard that fails closed.
    pub blocks: bool,
}

impl Failures<'_> {
    pub fn verdict(self, way_out: impl FnOnce() -> Message) -> Verdict {
        if self.hooks_by_cause.is_empty() {
            return Verdict::pass();
        }
        let causes =
            Message::lines(self.hooks_by_cause.into_iter().map(|(cause, hooks)| hooks::failure(&hooks, cause)));
        if self.blocks { lockout(causes, way_out()) } else { Verdict::notice(causes) }
    }
}

pub fn lockout(causes: Message, way_out: Message) -> Verdict {
    Verdict::block(Message::lines([causes, message!("lockout", doctor = program::command("doctor"), way_out)]))
}

/// A panic's own message can quote the text that was being searched, so only its place is told.
pub fn crash(panic: &PanicHookInfo) -> Message {
    message!("crashed", place = panic.location().map(ToString::to_string).unwrap_or_default())
}
