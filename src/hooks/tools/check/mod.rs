//! check: runs the project's lint or tests after an edit, at the end of a turn or before a commit.

mod commit;
mod edit;
mod output;
mod propose;
mod runner;
mod snapshot;
mod stop;

use std::path::Path;

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::turn_note::TurnNote;
use super::{neighbours, notify};
use crate::hooks::context::user_command;
use crate::hooks::hook::{Hook, Setup, failure};
use crate::hooks::site::Site;
use crate::messages::Message;
use crate::model::{Decision, Event, Input, ToolCall, Verdict};
use runner::Runner;
use stop::Turn;

/// In seconds. With a formatter's time before it, this is short of the hook's own deadline.
const LONGEST_TIMEOUT: f64 = 450.0;

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Check {
    edit: Vec<String>,
    stop: Vec<String>,
    commit: Vec<String>,
    tries: f64,
    timeout: f64,
}

impl Hook for Check {
    const NAME: &str = neighbours::CHECK;

    fn run(&self, setup: &Setup, input: &Input) -> Result<Verdict> {
        let (runner, site) = (self.runner(setup)?, Site::new(setup, &input.session));
        let note = TurnNote::of(Self::NAME, setup, &input.session);
        let follows_turn = !self.stop.is_empty() && !input.session.is_rehearsal;
        match &input.event {
            Event::AfterTool(..) => edit::judge(&self.edit, &runner, &site, input),
            Event::BeforeTool(tool) => {
                let noted = (follows_turn && tool.call.may_change_files())
                    .then(|| note.update(|turn: &mut Turn| turn.before_change(&tool.call, &site)));
                let verdict = match &tool.call {
                    ToolCall::Shell { line, dialect } => commit::judge(&self.commit, (line, *dialect), &runner, &site)?,
                    _ => Verdict::pass(),
                };
                match noted {
                    // A note that cannot be kept is no reason to let a commit through.
                    Some(Err(error)) if verdict.decision == Decision::Pass => Err(error),
                    _ => Ok(verdict),
                }
            }
            Event::Prompt(_) if follows_turn => {
                note.update(|turn: &mut Turn| turn.on_prompt(input)).map(|()| Verdict::pass())
            }
            Event::Done { .. } => {
                let judge = |turn: &mut Turn| turn.end(&self.stop, self.tries()?, &runner, &site, &input.event);
                if input.session.is_rehearsal {
                    return judge(&mut Turn::sent_back());
                }
                with_notification(note.update(judge).flatten(), setup, input)
            }
            _ => Ok(Verdict::pass()),
        }
    }

    fn check(&self, setup: &Setup) -> Result<Vec<Message>> {
        let runner = self.tries().and(self.runner(setup))?;
        let mut notes = edit::check(&self.edit, &runner)?;
        for (option, lines) in [("stop", &self.stop), ("commit", &self.commit)] {
            for line in lines {
                ensure!(
                    !line.contains(runner::PLACEHOLDER),
                    "`{option}` has no {{file}}, since it runs on the whole project; use `edit` for one file"
                );
                notes.extend(runner.check(option, line)?);
            }
        }
        Ok(notes)
    }

    fn propose(project: &Path) -> Vec<String> {
        propose::options(project)
    }
}

impl Check {
    fn runner<'a>(&self, setup: &'a Setup) -> Result<Runner<'a>> {
        Ok(Runner { setup, timeout: user_command::timeout(self.timeout, LONGEST_TIMEOUT)? })
    }

    /// The client has a limit of its own, past which it would end the turn without check's notice.
    fn tries(&self) -> Result<usize> {
        ensure!(
            (1.0..=5.0).contains(&self.tries) && self.tries.fract() == 0.0,
            "`tries` must be a whole number from 1 to 5"
        );
        Ok(self.tries as usize)
    }
}

/// notify leaves the end of a turn to check, which alone knows whether the model goes on.
fn with_notification(result: Result<Verdict>, setup: &Setup, input: &Input) -> Result<Verdict> {
    let checks = neighbours::active(Check::NAME, &input.name, &setup.places);
    let is_last = checks.last().is_some_and(|last| last.scope == setup.scope);
    if !is_last || result.as_ref().is_ok_and(|verdict| verdict.sends_back.is_some()) {
        return result;
    }
    let notified = notify::after_check(&setup.places, input);
    match result {
        // An error has no room for the bell.
        Err(error) if notified.rings_bell => Ok(Verdict::notice(failure(&[Check::NAME], error)).merge(notified)),
        result => Ok(result?.merge(notified)),
    }
}
