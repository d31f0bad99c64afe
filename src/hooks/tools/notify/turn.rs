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
                let was_short =
                    self.started.is_some_and(|started| (now.abs_diff(started) as f64) < min_seconds * 1000.0);
                (ends_with_question(last_message) || !will_go_on) && !was_short
            }
            Event::Idle(_) => !std::mem::replace(&mut self.is_settled, true),
            _ => false,
        }
    }
}

/// Its choices may follow it as a list.
fn ends_with_question(message: &str) -> bool {
    let is_item = |line: &str| {
        let rest = line.trim_start_matches(|it: char| it.is_ascii_digit());
        ["- ", "* ", ". ", ") ", "・"].iter().any(|mark| rest.starts_with(mark))
    };
    let asks = |line: &str| {
        let words = line.trim_end_matches(['*', '。', '.']);
        ["?", "？", "ますか", "ですか", "しょうか", "까요", "나요", "습니까"].iter().any(|end| words.ends_with(end))
    };
    let mut lines = message.lines().rev().map(str::trim).filter(|line| !line.is_empty());
    lines.find(|line| asks(line) || !is_item(line)).is_some_and(asks)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_question_needs_no_mark_and_may_have_choices() {
        for message in ["**Go on?**\n", "どちらにしますか。", "어느 쪽으로 할까요.", "Which one?\n\n1. A\n2. B"]
        {
            assert!(ends_with_question(message), "{message}");
        }
        assert!(!["Why? I will look.", "Why?\nRunning:\n- tests", ""].into_iter().any(ends_with_question));
    }
}
