//! Searching the files that the client is about to send.

use std::path::PathBuf;

use indexmap::IndexSet;

use super::guard::Guard;
pub use super::ledger::Ledger;
use super::ledger::List;
use super::sources::Sources;
use crate::client::attachments::{Attachment, instructions};
use crate::detect::{self, Finding};
use crate::messages::{Message, kinds, message};
use crate::sys::files::LineCounter;

/// A finding in a file, without its value.
pub struct Leak<'a> {
    pub guard: &'a Guard,
    pub path: PathBuf,
    pub line: usize,
    pub kind: &'static str,
    pub fingerprint: String,
}

/// In a standing attachment, only what is worth stopping all work for counts.
pub fn find<'a>(guards: &[&'a Guard], attachments: &[Attachment], ledger: &Ledger) -> Vec<Leak<'a>> {
    attachments.iter().flat_map(|it| guards.iter().flat_map(|guard| in_one(guard, it, ledger))).collect()
}

/// Lets the mod pass what `attachments` hold, where `guards` are skipped or allow the file.
pub fn admit(guards: &[&Guard], attachments: &[Attachment], ledger: &Ledger, is_skipped: impl Fn(&Guard) -> bool) {
    for (guard, attachment) in guards.iter().flat_map(|guard| attachments.iter().map(move |it| (guard, it))) {
        if is_skipped(guard) || guard.allows_path(&attachment.path) {
            let list = if is_skipped(guard) { List::Known } else { List::Allowed };
            ledger.add(list, &attachment.text, &guard.find_in_file(&attachment.text));
        }
    }
}

fn in_one<'a>(guard: &'a Guard, attachment: &Attachment, ledger: &Ledger) -> Vec<Leak<'a>> {
    let Attachment { path, text, is_standing, .. } = attachment;
    let (mut findings, sources) = (guard.news_in(text, ledger), Sources::of_files(&[], &guard.setup.places.project));
    findings.retain(|finding| !sources.file_excuses(path, text, finding));
    if findings.is_empty() || guard.allows_path(path) {
        return Vec::new();
    }
    let mut lines = LineCounter::new(text);
    let leak = |finding: Finding| {
        let (line, last_line) = (lines.at(finding.range.start), lines.at(finding.range.end.saturating_sub(1)));
        let counts = attachment.sends(line..=last_line) && (!is_standing || (guard.kind.is_grave)(&finding));
        let fingerprint = || detect::fingerprint(&text[finding.range]);
        counts.then(|| Leak { guard, path: path.clone(), line, kind: finding.kind, fingerprint: fingerprint() })
    };
    let leaks: Vec<Leak> = findings.into_iter().filter_map(leak).collect();
    if *is_standing && !leaks.is_empty() && instructions::is_excluded(path, &guard.setup.places) {
        Vec::new()
    } else {
        leaks
    }
}

/// The guards that found `leaks`, each once and in their order.
pub fn finders<'a>(leaks: &[Leak<'a>]) -> Vec<&'a Guard> {
    let mut guards: Vec<&Guard> = leaks.iter().map(|leak| leak.guard).collect();
    guards.sort_by_key(|guard| guard.key());
    guards.dedup_by_key(|guard| guard.key());
    guards
}

/// The first few places, for a message.
pub fn list(leaks: &[Leak]) -> Message {
    const SHOWN: usize = 5;
    let places = IndexSet::<_>::from_iter(leaks.iter().map(|leak| (&leak.path, leak.line, leak.kind)));
    let shown = places.iter().take(SHOWN).map(|(path, line, kind)| {
        message!("found-at", place = format!("{}:{line}", path.display()), kind = kinds::name(kind))
    });
    let items = Message::Items(shown.collect());
    if places.len() > SHOWN { message!("list-and-count", items, count = places.len() - SHOWN) } else { items }
}
