//! What every context hook does with what it gathered: mask it, fit it, label it, and tell the user what went wrong.

use std::borrow::Cow;

use anyhow::Result;

use super::fit;
use crate::client::{CONTEXT_CAP, Places, Sources};
use crate::detect::{self, Detector};
use crate::hooks::hook::Setup;
use crate::hooks::privacy;
use crate::messages::{Message, message};
use crate::model::{Input, Verdict};
use crate::ui;

#[derive(Default)]
pub struct Reply {
    /// For the model. Parts share the room, so that a long one does not crowd out the others.
    pub parts: Vec<String>,
    /// For the user.
    pub reminder: Option<Message>,
    /// For the user too. What did work is still sent.
    pub problems: Vec<anyhow::Error>,
}

impl Reply {
    pub fn add(&mut self, part: Result<String>) {
        match part {
            Ok(part) => self.parts.extend(Some(part).filter(|part| !part.is_empty())),
            Err(problem) => self.problems.push(problem),
        }
    }

    /// The parts, for a check that lets no problem by.
    pub fn without_problems(self) -> Result<Vec<String>> {
        describe(&self.problems).map_or(Ok(self.parts), |trouble| Err(trouble.into()))
    }
}

/// Runs a context hook, unless the client wrote the prompt itself.
pub fn answer(hook: &str, setup: &Setup, input: &Input, gather: impl FnOnce() -> Result<Reply>) -> Result<Verdict> {
    if input.event.is_task_notice() {
        return Ok(Verdict::pass());
    }
    let Reply { parts, reminder, problems } = gather()?;
    let trouble = describe(&problems);
    if parts.is_empty() {
        return trouble.map_or(Ok(Verdict::pass()), |trouble| Err(trouble.into()));
    }
    let detectors = detectors(&setup.places)?;
    let label = format!("[{hook}] ");
    let text = fit::fit(&parts, CONTEXT_CAP - label.len(), |part| detect::masked(&detectors, part));
    let notices: Vec<Message> = reminder.into_iter().chain(trouble).collect();
    let notice = (!notices.is_empty()).then(|| message!("about", subject = hook, text = Message::Lines(notices)));
    Ok(Verdict { context: Some(label + &text), notice, ..Verdict::pass() })
}

/// No guard sees what a hook adds, so whatever an installed guard would stop is masked here; secrets always are.
pub fn detectors(places: &Places) -> Result<Vec<Detector>> {
    let guards = privacy::configured(&Sources::for_hook(places), places, &[])?;
    Ok(guards.into_iter().map(|guard| guard.detector).chain([Detector::secrets(&[], &[])?]).collect())
}

/// A name that cannot pose as further lines of context.
pub fn one_line(name: &str) -> Cow<'_, str> {
    let is_plain = name.bytes().all(|byte| (b' '..=b'~').contains(&byte));
    if is_plain { name.into() } else { ui::printable(name).replace('\n', r"\n").into() }
}

/// A problem may quote what a command printed.
fn describe(problems: &[anyhow::Error]) -> Option<Message> {
    const SHOWN: usize = 3;
    let mut causes: Vec<Message> = problems.iter().take(SHOWN).map(Message::from).collect();
    if problems.len() > SHOWN {
        causes.push(message!("more-problems", count = problems.len() - SHOWN));
    }
    (!causes.is_empty())
        .then(|| Message::Lines(causes).with_texts(&|text| ui::printable(&ui::masked(text)).into_owned()))
}
