//! When the end of a turn is worth a notification: once, and only when no more work is coming.

use std::collections::BTreeSet;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::hooks::tools::endless::seems_endless;
use crate::model::{Event, Prompt, PromptKind};

#[derive(Serialize, Deserialize, Default)]
#[serde(default)]
pub struct Turn {
    /// When the user last sent a prompt, in milliseconds since 1970.
    started: Option<i64>,
    /// The IDs of the background tasks that ran when the model last stopped.
    running: BTreeSet<String>,
    /// Those that the user has already gone on without, and so is not waiting for.
    left_running: BTreeSet<String>,
    /// The user has been told of the end, or was spared it on purpose. The client's reminder would add nothing.
    is_settled: bool,
}

impl Turn {
    /// Takes note of `event`, and says whether to notify. A turn of less than `min_seconds` ends silently.
    pub fn rings_on(&mut self, event: &Event, min_seconds: f64) -> bool {
        let now = Timestamp::now().as_millisecond();
        match event {
            Event::Prompt(Prompt { kind, .. }) => {
                self.is_settled = false;
                if let PromptKind::TaskNotice(id) = kind {
                    // A monitor reports many times before it ends.
                    self.left_running.remove(id);
                } else {
                    self.started = Some(now);
                    self.left_running = self.running.clone();
                }
                false
            }
            Event::Done { last_message, has_running_agents, running_tasks, .. } => {
                self.is_settled = true;
                self.running = running_tasks.keys().cloned().collect();
                let is_awaited =
                    |(id, line): (&String, &String)| !self.left_running.contains(id) && !seems_endless(line);
                let will_go_on = *has_running_agents || running_tasks.iter().any(is_awaited);
                let asks = last_message.trim_end_matches(['*', ' ', '\n']).ends_with(['?', '？']);
                let was_short =
                    self.started.is_some_and(|started| (now.abs_diff(started) as f64) < min_seconds * 1000.0);
                (asks || !will_go_on) && !was_short
            }
            Event::Idle(_) => !std::mem::replace(&mut self.is_settled, true),
            _ => false,
        }
    }
}
