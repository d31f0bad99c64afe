//! The text of a prompt.

use anyhow::Result;
use indexmap::IndexMap;

use super::attached::Along;
use super::conversation::Conversation;
use super::guard::Guard;
use super::guards::{Guards, Ruling};
use super::ledger::{Ledger, List};
use super::tags::Tags;
use super::wording::{self, block, names, stop, summary};
use super::{clipboard, shown_files};
use crate::client::payload::paste_markers;
use crate::client::transcript;
use crate::detect::{self, Finding, MASK};
use crate::messages::{Message, kinds, message};
use crate::model::relay::Coverage;
use crate::model::{Prompt, PromptKind, Verdict};
use crate::sys::files::LineCounter;

pub fn judge(guards: &Guards, prompt: &Prompt, conversation: &Conversation) -> Result<Ruling> {
    let coverage = match prompt.kind {
        PromptKind::Command { .. } | PromptKind::Compaction => conversation.coverage(&guards.own()),
        _ => conversation.begin_turn(&guards.own()),
    };
    let tags = Tags::of(&prompt.text);
    let (own, skipped) = (tags.heeded(guards.own()), tags.skipped(guards.own()));
    if !Found::in_text(&prompt.text, own.clone(), &conversation.ledger).finders().is_empty() {
        return Ok(about_text(guards, prompt, &tags, conversation));
    }
    skipped.iter().for_each(|guard| conversation.release(guard));
    if coverage == Coverage::None {
        hold_what_waits(&own, conversation)?;
    }
    if let Some((holders, what)) = conversation.held(&own) {
        return Ok(stop(&holders, what));
    }
    if let Some(ruling) = (Along { guards, prompt, conversation, tags: &tags, coverage }).judge()? {
        return Ok(ruling);
    }
    let let_through = Found::in_text(&prompt.text, skipped, &conversation.ledger);
    let excepted = let_through.finders();
    conversation.ledger.add(List::Known, &prompt.text, &let_through.merged());
    // What has changed between turns is the user's own doing.
    shown_files::review(|| guards.all_or_own(), conversation);
    let verdict = Verdict { is_excepted: !excepted.is_empty(), ..Verdict::pass() };
    Ok(Ruling::by(excepted, verdict))
}

/// Some rows join the conversation behind the hooks' back, and go out with the next prompt.
fn hold_what_waits(guards: &[&Guard], conversation: &Conversation) -> Result<()> {
    for text in transcript::waiting_texts(&conversation.session.transcript) {
        for guard in guards.iter().filter(|guard| conversation.held(&[guard]).is_none()) {
            let findings = guard.news_in(&text, &conversation.ledger);
            if !findings.is_empty() {
                let kinds = summary(findings.iter().map(|finding| finding.kind));
                conversation.hold(guard, &message!("found-in", kinds, place = message!("place-command-or-output")))?;
            }
        }
    }
    Ok(())
}

fn about_text(guards: &Guards, prompt: &Prompt, tags: &Tags, conversation: &Conversation) -> Ruling {
    let found = Found::in_text(&prompt.text, tags.heeded(guards.all_or_own()), &conversation.ledger);
    let finders = found.finders();
    match &prompt.kind {
        PromptKind::TaskNotice(task) => {
            block(&finders, [message!("task-notice-withheld", guards = names(&finders), task, kinds = found.kinds())])
        }
        PromptKind::Goal | PromptKind::Compaction => {
            let what = message!("found-in", kinds = found.kinds(), place = message!("place-command"));
            finders.iter().for_each(|guard| drop(conversation.hold(guard, &what)));
            stop(&finders, what)
        }
        PromptKind::Typed | PromptKind::Command { .. } => found.block(found.offer_copy(guards, conversation)),
    }
}

/// What some guards find in a text that the user typed.
pub struct Found<'a> {
    text: &'a str,
    guards: Vec<&'a Guard>,
    ledger: &'a Ledger,
    by_guard: Vec<(&'a Guard, Vec<Finding>)>,
}

impl<'a> Found<'a> {
    pub fn in_text(text: &'a str, guards: Vec<&'a Guard>, ledger: &'a Ledger) -> Found<'a> {
        let find = |guard: &Guard| {
            detect::merge([guard.detector.find(text), ledger.unknown(text, guard.recognise(text, ledger))].concat())
        };
        let mut by_guard = Vec::from_iter(guards.iter().map(|guard| (*guard, find(guard))));
        by_guard.retain(|(_, findings)| !findings.is_empty());
        by_guard.iter().for_each(|(_, findings)| ledger.note_kinds(findings));
        Found { text, guards, ledger, by_guard }
    }

    pub fn finders(&self) -> Vec<&'a Guard> {
        self.by_guard.iter().map(|(guard, _)| *guard).collect()
    }

    fn merged(&self) -> Vec<Finding> {
        detect::merge(self.by_guard.iter().flat_map(|(_, findings)| findings.clone()).collect())
    }

    fn kinds(&self) -> Message {
        summary(self.merged().iter().map(|finding| finding.kind))
    }

    /// All that must go from `text` for it to pass.
    pub fn to_mask(&self, text: &str) -> Vec<Finding> {
        let mut findings = detect::find_all(&Vec::from_iter(self.guards.iter().map(|guard| &guard.detector)), text);
        findings
            .extend(self.guards.iter().flat_map(|guard| self.ledger.unknown(text, guard.recognise(text, self.ledger))));
        detect::merge(findings)
    }

    /// The prompt as the user would type it again.
    pub fn as_typed(&self) -> String {
        detect::replace(self.text, paste_markers(self.text).map(|marker| (marker, "")))
    }

    /// `advice` says how to send it masked.
    pub fn block(&self, advice: Message) -> Ruling {
        let finders = self.finders();
        let (guards, kinds) = (names(&finders), self.kinds());
        let opening = match where_found(self.text, &self.merged()) {
            Some(places) => message!("prompt-blocked-at", guards, kinds, places),
            None => message!("prompt-blocked", guards, kinds),
        };
        let mut lines = vec![opening, advice];
        lines.extend(wording::tags(&finders).map(|tags| message!("send-as-it-is", tags)));
        lines.extend(self.by_guard.iter().filter_map(|(guard, findings)| {
            wording::how_to_allow(guard, findings.iter().map(|it| detect::fingerprint(&self.text[it.range.clone()])))
        }));
        block(&finders, lines)
    }

    pub fn offer_copy(&self, guards: &Guards, conversation: &Conversation) -> Message {
        let masked = || {
            guards.all()?;
            let typed = self.as_typed();
            Ok(detect::mask(&typed, &self.to_mask(&typed), |_| MASK.to_owned()))
        };
        let copies = self.finders().iter().any(|guard| guard.options.clipboard) && !conversation.session.is_rehearsal;
        match copies.then(|| clipboard::copy(masked)) {
            Some(Ok(())) => message!("prompt-on-clipboard", mask = MASK),
            Some(Err(cause)) => message!("prompt-not-copied", cause),
            None => message!("prompt-take-out"),
        }
    }
}

/// "line 212 (GitHub token)", for a prompt of several lines. Those of a paste count from its start.
fn where_found(text: &str, findings: &[Finding]) -> Option<Message> {
    text.trim().contains('\n').then_some(())?;
    let mut markers = paste_markers(text).enumerate().peekable();
    let (mut lines, mut lines_before, mut is_in_paste) = (LineCounter::new(text), 0, false);
    let mut places: IndexMap<Message, &str> = IndexMap::new();
    for finding in findings {
        while let Some((index, marker)) = markers.next_if(|(_, marker)| marker.start < finding.range.start) {
            is_in_paste = index % 2 == 0;
            lines_before = if is_in_paste { lines.at(marker.start) } else { 0 };
        }
        let line = lines.at(finding.range.start) - lines_before;
        let place = if is_in_paste { message!("place-pasted-line", line) } else { message!("place-line", line) };
        places.entry(place).or_insert(finding.kind);
        if places.len() > 5 {
            break;
        }
    }
    Some(Message::first_of(
        5,
        places.into_iter().map(|(place, kind)| message!("found-at", place, kind = kinds::name(kind))),
    ))
}
