//! The files that the model has seen with placeholders in them.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::conversation::{Conversation, SHOWN, short};
use super::guard::Guard;
use super::sources::Sources;
use crate::detect::Class;
use crate::sys::{files, paths};

#[derive(Serialize, Deserialize)]
struct Shown {
    path: PathBuf,
    modified: Option<SystemTime>,
    /// How often it held each secret then, by its digest.
    secrets: BTreeMap<u64, usize>,
}

fn note(path: &Path) -> String {
    format!("{SHOWN}{}", short(path.as_os_str().as_encoded_bytes()))
}

/// The file as it is now, if `guards` find anything in it.
fn look_at(path: &Path, guards: &[&Guard], conversation: &Conversation) -> Option<Shown> {
    let (modified, text) = (files::modified(path), files::read_lossy(path, files::SIZE_LIMIT)?);
    let mut findings = Vec::from_iter(guards.iter().flat_map(|guard| guard.news_in(&text, &conversation.ledger)));
    let sources = Sources::of_files(&[], &guards.first()?.setup.places.project);
    findings.retain(|finding| !sources.file_excuses(path, &text, finding));
    let placeholders = conversation.ledger.placeholders().ok()?;
    let mut secrets = BTreeMap::new();
    for finding in findings.iter().filter(|finding| finding.class == Class::Secret) {
        *secrets.entry(placeholders.digest(&text[finding.range.clone()])).or_default() += 1;
    }
    (!findings.is_empty()).then(|| Shown { path: path.to_owned(), modified, secrets })
}

/// Any of `candidates` may be what a redacted text came from.
pub fn add(candidates: &[PathBuf], guards: &[&Guard], conversation: &Conversation) {
    for path in candidates.iter().filter(|_| !conversation.session.is_rehearsal).map(|path| paths::real(path)) {
        let is_new = conversation.notes.age(&note(&path)).is_none();
        if let Some(shown) = is_new.then(|| look_at(&path, guards, conversation)).flatten() {
            let _ = conversation.notes.put_json(&note(&path), &shown);
        }
    }
}

/// With their links followed.
pub fn all(conversation: &Conversation) -> Vec<PathBuf> {
    conversation.notes.all::<Shown>(SHOWN).into_iter().map(|(_, shown)| shown.path).collect()
}

/// The next change of `path` has been judged beforehand.
pub fn expect_change(path: &Path, conversation: &Conversation) {
    if conversation.notes.age(&note(path)).is_some() {
        let shown = Shown { path: path.to_owned(), modified: None, secrets: BTreeMap::new() };
        let _ = conversation.notes.put_json(&note(path), &shown);
    }
}

/// Brings the notes up to date, and returns the files that have lost a secret since the last time.
pub fn review<'a>(guards: impl FnOnce() -> Vec<&'a Guard>, conversation: &Conversation) -> Vec<PathBuf> {
    let (guards, mut damaged) = (LazyCell::new(guards), Vec::new());
    for (note, earlier) in conversation.notes.all::<Shown>(SHOWN) {
        if files::modified(&earlier.path).is_some_and(|now| Some(now) == earlier.modified) {
            continue;
        }
        let now = look_at(&earlier.path, &guards, conversation);
        if !earlier
            .secrets
            .iter()
            .all(|(secret, count)| now.as_ref().and_then(|now| now.secrets.get(secret)) >= Some(count))
        {
            damaged.push(earlier.path);
        }
        match now {
            Some(now) => drop(conversation.notes.put_json(&note, &now)),
            None => conversation.notes.forget(&note),
        }
    }
    damaged
}
