//! The parts that the guards' messages share.

use indexmap::{IndexMap, IndexSet};

use super::guard::Guard;
use super::guards::Ruling;
use crate::model::Verdict;
use crate::sys::program;
use crate::ui;

/// "secret-guard and pii-guard".
pub fn names(guards: &[&Guard]) -> String {
    ui::enumerate(guards.iter().map(|guard| guard.kind.name).collect::<IndexSet<_>>())
}

/// "github-token (2), email (1)".
pub fn summary<'a>(kinds: impl IntoIterator<Item = &'a str>) -> String {
    let mut counts: IndexMap<&str, usize> = IndexMap::new();
    kinds.into_iter().for_each(|kind| *counts.entry(kind).or_default() += 1);
    counts.iter().map(|(kind, count)| format!("{kind} ({count})")).collect::<Vec<_>>().join(", ")
}

/// What a prompt must start with to get past all of `guards`, if anything does.
pub fn tags(guards: &[&Guard]) -> Option<String> {
    let tags: Option<IndexSet<&str>> = guards.iter().map(|guard| guard.kind.tag).collect();
    Some(Vec::from_iter(tags?).join(" "))
}

pub fn held(guards: &[&Guard], what: &str) -> String {
    let anyway =
        tags(guards).map(|tags| format!(", or start a prompt with {tags} to send it anyway")).unwrap_or_default();
    format!(
        "{} stopped this conversation: it now holds {what}, which cannot be redacted and would go out with the next \
         request. Nothing of it was sent.\nRun /clear to start afresh{anyway}. {}",
        names(guards),
        mod_would_mask()
    )
}

pub fn mod_would_mask() -> String {
    format!(
        "hookctl's mod masks such text and lets the work go on; `{}` says why it did not.",
        program::command("doctor")
    )
}

pub fn block(guards: &[&Guard], lines: impl IntoIterator<Item = String>) -> Ruling {
    Ruling::by(guards.iter().copied(), Verdict::block(Vec::from_iter(lines).join("\n")))
}

pub fn stop(guards: &[&Guard], what: &str) -> Ruling {
    block(guards, [held(guards, what)])
}

/// The command that allows the first few values with these fingerprints.
pub fn how_to_allow(guard: &Guard, fingerprints: impl Iterator<Item = String>) -> Option<String> {
    guard.kind.tag?;
    let distinct: IndexSet<String> = fingerprints.take(100).collect();
    let flags: Vec<_> = distinct.iter().take(5).flat_map(|it| ["--set".to_owned(), format!("allow+={it}")]).collect();
    Some(format!("If it is a false alarm for good: {}", guard.setup.how_to_change(guard.kind.name, &flags)))
}
