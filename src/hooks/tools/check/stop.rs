//! `stop`: the commands for the end of a turn that has changed files.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::runner::Runner;
use super::snapshot::Snapshot;
use crate::client::transcript;
use crate::hooks::site::Site;
use crate::messages::message;
use crate::model::{Event, Input, ToolCall, Verdict};

#[derive(Serialize, Deserialize, Default)]
#[serde(default)]
pub struct Turn {
    /// The files before the first tool call that could change them. A turn that only talks or reads has none.
    before: Option<Snapshot>,
    /// The files when the last turn ended with a command still running, which may change them later.
    before_background: Option<Snapshot>,
    /// The fingerprint of each failure that the model was sent back for.
    failures: Vec<String>,
    /// The model is working on the last of them.
    is_sent_back: bool,
    has_given_up: bool,
}

impl Turn {
    /// One whose end runs the commands whatever has changed.
    pub fn sent_back() -> Turn {
        Turn { is_sent_back: true, ..Turn::default() }
    }

    pub fn before_change(&mut self, call: &ToolCall, site: &Site) {
        let before = self.before.get_or_insert_with(|| Snapshot::of(site.workspace()));
        // The model has moved to a worktree. What it changed before that is still to be checked.
        if before.folder != site.workspace() && !before.has_changed() {
            *before = Snapshot::of(site.workspace());
        }
        if let Some(file) = call.changed_path().and_then(|path| site.resolve(&site.cwd.join(path), true).ok()) {
            before.follow(file);
        }
    }

    /// A prompt may also arrive in the middle of a turn, whose changes must not be forgotten.
    pub fn on_prompt(&mut self, input: &Input) {
        if input.event.is_task_notice() {
            self.before = self.before.take().or(self.before_background.take());
        } else if (self.before.is_some() || self.is_sent_back) && transcript::was_interrupted(&input.session.transcript)
        {
            // The user has stopped that work, and does not want the model sent back to it.
            *self = Turn::default();
        }
    }

    pub fn end(
        &mut self,
        commands: &[String],
        tries: usize,
        runner: &Runner,
        site: &Site,
        event: &Event,
    ) -> Result<Verdict> {
        // While agents are at work the files are half done. The end of the last one starts another turn.
        let Event::Done { was_sent_back, has_running_agents: false, running_tasks, .. } = event else {
            return Ok(Verdict::pass());
        };
        let is_retry = std::mem::take(&mut self.is_sent_back);
        // The count lasts while any hook keeps the turn going, so that two hooks cannot take turns for ever.
        if !is_retry && !was_sent_back {
            self.failures.clear();
            self.has_given_up = false;
        }
        let has_used_tools = self.before.is_some();
        let changed = self.before.take().filter(Snapshot::has_changed);
        let folder = changed.as_ref().map(|it| &*it.folder).filter(|it| it.is_dir()).unwrap_or(site.workspace());
        let is_due = (is_retry || changed.is_some()) && !self.has_given_up;
        let failure = if is_due { runner.first_failure(commands, folder, None)? } else { None };
        if running_tasks.is_empty() || has_used_tools {
            self.before_background = (!running_tasks.is_empty()).then(|| Snapshot::of(folder));
        }
        let Some(failure) = failure else { return Ok(Verdict::pass()) };
        let (command, attempts) = (&failure.command, self.failures.len());
        let notice = if self.failures.contains(&failure.fingerprint) {
            message!("check-same-failure", command)
        } else if attempts >= tries {
            message!("check-last-try", command)
        } else {
            self.failures.push(failure.fingerprint);
            self.is_sent_back = true;
            let advice = "Fix the cause before you finish. If your changes did not cause it, say so and stop.";
            return Ok(Verdict {
                sends_back: Some(format!("[check] {}\n{advice}", failure.report)),
                ..Verdict::pass()
            });
        };
        self.has_given_up = true;
        Ok(Verdict::notice(notice))
    }
}
