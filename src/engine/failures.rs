//! What the user is told when hooks cannot do their job.

use indexmap::IndexMap;

use crate::client::entry::way_out_of;
use crate::model::Verdict;
use crate::sys::program;
use crate::ui;

#[derive(Default)]
pub struct Failures<'a> {
    pub hooks_by_cause: IndexMap<String, Vec<&'a str>>,
    /// Whether one of them is a guard that fails closed.
    pub blocks: bool,
}

impl Failures<'_> {
    pub fn verdict(self, is_managed: bool) -> Verdict {
        let line = |(cause, hooks): (String, Vec<&str>)| {
            let whose = if hooks.len() == 1 { "its" } else { "their" };
            format!("{} could not do {whose} job: {cause}", ui::enumerate(hooks))
        };
        match Vec::from_iter(self.hooks_by_cause.into_iter().map(line)).join("\n") {
            causes if causes.is_empty() => Verdict::pass(),
            causes if self.blocks => Verdict::block(failure_reason(&causes, is_managed)),
            causes => Verdict::notice(causes),
        }
    }
}

pub fn failure_reason(causes: &str, is_managed: bool) -> String {
    format!("{causes}\n`{}` says more. {}", program::command("doctor"), way_out_of(is_managed))
}
