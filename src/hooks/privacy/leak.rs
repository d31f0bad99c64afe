//! Searching the files that the client is about to send.

use std::path::PathBuf;

use indexmap::IndexSet;

use super::guard::Guard;
use crate::client::attachments::{Attachment, instructions};
use crate::detect::{self, Finding};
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
pub fn find<'a>(guards: &[&'a Guard], attachments: &[Attachment]) -> Vec<Leak<'a>> {
    attachments.iter().flat_map(|attachment| guards.iter().flat_map(|guard| in_one(guard, attachment))).collect()
}

fn in_one<'a>(guard: &'a Guard, attachment: &Attachment) -> Vec<Leak<'a>> {
    let Attachment { path, text, is_standing, .. } = attachment;
    if guard.detector.find(text).is_empty() || guard.allows_path(path) {
        return Vec::new();
    }
    let mut lines = LineCounter::new(text);
    let leak = |finding: Finding| {
        let (line, last_line) = (lines.at(finding.range.start), lines.at(finding.range.end.saturating_sub(1)));
        let counts = attachment.sends(line..=last_line) && (!is_standing || (guard.kind.is_grave)(&finding));
        let fingerprint = || detect::fingerprint(&text[finding.range]);
        counts.then(|| Leak { guard, path: path.clone(), line, kind: finding.kind, fingerprint: fingerprint() })
    };
    let leaks: Vec<Leak> = guard.detector_for_files().find(text).into_iter().filter_map(leak).collect();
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
pub fn list(leaks: &[Leak]) -> String {
    let place = |leak: &Leak| format!("{}:{} ({})", leak.path.display(), leak.line, leak.kind);
    let places: IndexSet<String> = leaks.iter().map(place).collect();
    let shown = Vec::from_iter(places.iter().take(5).cloned()).join(", ");
    if places.len() > 5 { format!("{shown} and {} more", places.len() - 5) } else { shown }
}
