//! The parts that the guards' messages share.

use indexmap::{IndexMap, IndexSet};

use super::guard::Guard;
use super::guards::Ruling;
use crate::messages::{Message, kinds, message};
use crate::model::Verdict;
use crate::sys::program;

/// "secret-guard and pii-guard".
pub fn names(guards: &[&Guard]) -> Message {
    Message::all_of(guards.iter().map(|guard| guard.kind.name).collect::<IndexSet<_>>())
}

/// "GitHub token (2), email address (1)".
pub fn summary<'a>(found: impl IntoIterator<Item = &'a str>) -> Message {
    let mut by_kind: IndexMap<&str, usize> = IndexMap::new();
    found.into_iter().for_each(|kind| *by_kind.entry(kind).or_default() += 1);
    // Several kinds of one provider may share a name.
    let mut by_name: IndexMap<Message, usize> = IndexMap::new();
    by_kind.into_iter().for_each(|(kind, count)| *by_name.entry(kinds::name(kind)).or_default() += count);
    Message::Items(by_name.into_iter().map(|(kind, count)| message!("found-count", kind, count)).collect())
}

/// What a prompt must start with to get past all of `guards`, if anything does.
pub fn tags(guards: &[&Guard]) -> Option<String> {
    let tags: Option<IndexSet<&str>> = guards.iter().map(|guard| guard.kind.tag).collect();
    Some(Vec::from_iter(tags?).join(" "))
}

pub fn held(guards: &[&Guard], found: Message) -> Message {
    let way_on =
        tags(guards).map_or(message!("conversation-clear"), |tags| message!("conversation-clear-or-send", tags));
    Message::lines([message!("conversation-stopped", guards = names(guards), found), way_on, mod_would_mask()])
}

pub fn mod_would_mask() -> Message {
    message!("mod-would-mask", doctor = program::command("doctor"))
}

/// `lines`, after the words in the `message` options of `guards`.
pub fn refusal(guards: &[&Guard], lines: impl IntoIterator<Item = Message>) -> Verdict {
    let words = IndexSet::<&str>::from_iter(guards.iter().map(|guard| guard.options.message.trim()));
    Verdict::block(Message::lines(words.into_iter().map(|text| Message::Private(text.to_owned())).chain(lines)))
}

pub fn block(guards: &[&Guard], lines: impl IntoIterator<Item = Message>) -> Ruling {
    Ruling::by(guards.iter().copied(), refusal(guards, lines))
}

pub fn stop(guards: &[&Guard], found: Message) -> Ruling {
    block(guards, [held(guards, found)])
}

/// The command that allows the first few values with these fingerprints.
pub fn how_to_allow(guard: &Guard, fingerprints: impl Iterator<Item = String>) -> Option<Message> {
    guard.kind.tag?;
    let distinct: IndexSet<String> = fingerprints.take(100).collect();
    let flags: Vec<_> = distinct.iter().take(5).flat_map(|it| ["--set".to_owned(), format!("allow+={it}")]).collect();
    Some(message!("allow-value", command = Message::Command(guard.setup.how_to_change(guard.kind.name, &flags))))
}
