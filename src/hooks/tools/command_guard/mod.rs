//! command-guard: saves what a shell command would destroy, and stops what cannot be undone. It never grants permission.

mod branches;
mod entry;
mod files;
mod harm;
mod inline;
mod instead;
mod judge;
mod lists;
mod pattern;
mod query;
mod rescue;
mod rules;
mod script;
mod signs;
mod stakes;
mod target;

use std::time::Instant;

use anyhow::{Context, Result};
use indexmap::IndexMap;
use serde::Deserialize;

use crate::hooks::hook::{Hook, Ineffective, Setup};
use crate::hooks::site::Site;
use crate::hooks::tools::own_words::with_own_words;
use crate::messages::{Message, message};
use crate::model::{Input, ToolCall, Verdict};
use branches::Branches;
use entry::Entry;
use harm::Level;
pub use inline::implied_commands;
use instead::Instead;
use judge::{Finding, Judge};
use rescue::Rescue;
use rules::Rules;

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct CommandGuard {
    allow: Vec<String>,
    deny: Vec<String>,
    instead: IndexMap<String, String>,
    branches: Vec<String>,
    message: String,
}

impl Hook for CommandGuard {
    const NAME: &str = "command-guard";

    fn run(&self, setup: &Setup, input: &Input) -> Result<Verdict> {
        let Some(ToolCall::Shell { line, dialect }) = input.event.tool().map(|tool| &tool.call) else {
            return Ok(Verdict::pass());
        };
        let (site, [allow, deny]) = (Site::new(setup, &input.session), self.entries(setup)?);
        let started = Instant::now();
        let mut judge = Judge {
            site: &site,
            rules: Rules::built_in(),
            allow,
            deny,
            instead: Instead::parse(&self.instead, &setup.places.home)?,
            branches: Branches::new(&self.branches, &site),
            worst: None,
            rescue: Rescue::default(),
        };
        let outcome = site.commands(*dialect, line, &site.cwd).and_then(|commands| judge.commands(&commands, &[]));
        let kinds = Vec::from_iter(judge.worst.iter().map(|worst| worst.kind.clone()));
        let question = match (judge.worst, outcome) {
            (Some(Finding { level: Level::Deny, reason, .. }), _) => {
                return Ok(Verdict { kinds, ..Verdict::block(with_own_words(reason, &self.message)) });
            }
            (Some(Finding { reason, .. }), _) => Some(reason),
            (None, Err(error)) => Some(message!("command-unsure", cause = error)),
            (None, Ok(())) => None,
        };
        let saved = judge.rescue.carry_out(line, &site, input.session.is_rehearsal, started);
        let unsaved = |cause| message!("not-saved", cause);
        let ask = |question| Verdict::ask(with_own_words(question, &self.message));
        let verdict = match (question, saved) {
            (None, Ok(notice)) => Verdict { notice, ..Verdict::pass() },
            (None, Err(error)) => ask(unsaved(error)),
            (Some(question), saved) => {
                ask(Message::lines([question].into_iter().chain(saved.unwrap_or_else(|it| Some(unsaved(it))))))
            }
        };
        Ok(Verdict { kinds, ..verdict })
    }

    fn check(&self, setup: &Setup) -> Result<Vec<Message>> {
        self.entries(setup)?;
        self.deny.iter().try_for_each(|text| entry::check(text)).context(Ineffective("deny"))?;
        Instead::parse(&self.instead, &setup.places.home)?;
        self.instead.keys().try_for_each(|text| entry::check(text)).context(Ineffective("instead"))?;
        branches::check(&self.branches).context(Ineffective("branches"))?;
        // As a glob `.*` is the hidden files, so the user may be allowing more than was meant.
        let unclear = self.allow.iter().filter(|it| it.contains(".*") && !it.starts_with('^'));
        let unclear =
            unclear.map(|text| format!("`{text}` is read as a regular expression, in which `.*` is any text"));
        let choices = self.deny.iter().filter(|it| it.contains('|') && !it.contains(" | ") && !it.contains('('));
        let choices = choices.map(|text| format!("In `{text}`, `|` chooses between two words, not two commands"));
        Ok(unclear.chain(choices).map(Message::Text).collect())
    }
}

impl CommandGuard {
    fn entries(&self, setup: &Setup) -> Result<[Vec<Entry>; 2]> {
        let parse = |option: &str, texts: &[String]| -> Result<Vec<Entry>> {
            let one = |text: &String| {
                Entry::parse(text, &setup.places.home, option == "allow")
                    .with_context(|| format!("`{option}`: `{text}`"))
            };
            texts.iter().map(one).collect()
        };
        Ok([parse("allow", &self.allow)?, parse("deny", &self.deny)?])
    }
}
