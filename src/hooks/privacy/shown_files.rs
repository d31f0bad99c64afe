//! The files that the model has seen with placeholders in them.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::conversation::{Conversation, SHOWN, short};
use super::guard::Guard;
use crate::detect::Class;
use crate::sys::{files, paths};

#[derive(Serialize, Deserialize)]
struct Shown {
    path: PathBuf,
    modified: Option<SystemTime>,
    /// The digests of the secrets that it held then.
    secrets: BTreeSet<u64>,
}

fn note(path: &Path) -> String {
    format!("{SHOWN}{}", short(path.as_os_str().as_encoded_bytes()))
}

/// The file as it is now, if `guards` find anything in it.
fn look_at(path: &Path, guards: &[&Guard], conversation: &Conversation) -> Option<Shown> {
    let (modified, text) = (files::modified(path), files::read_lossy(path, files::SIZE_LIMIT)?);
    let findings = conversation.ledger.unknown(&text, guards.iter().flat_map(|it| it.find_in_file(&text)).collect());
    let placeholders = conversation.ledger.placeholders().ok()?;
    let secrets = findings.iter().filter(|it| it.class == Class::Secret);
    let secrets = secrets.map(|it| placeholders.digest(&text[it.range.clone()])).collect();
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
        let shown = Shown { path: path.to_owned(), modified: None, secrets: BTreeSet::new() };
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
        if !earlier.secrets.iter().all(|secret| now.as_ref().is_some_and(|now| now.secrets.contains(secret))) {
            damaged.push(earlier.path);
        }
        match now {
            Some(now) => drop(conversation.notes.put_json(&note, &now)),
            None => conversation.notes.forget(&note),
        }
    }
    damaged
}
