//! Which projects a conversation is about.

use std::path::PathBuf;

use crate::model::Session;
use crate::sys::notes::{self, Notes};

/// Notes the projects that a prompt `named`, and tells whether the conversation was about none of them.
///
/// One that begins without naming any is about the project that it started in, if `started_in` knows one.
pub fn moves<'a>(
    session: &Session,
    named: impl Iterator<Item = &'a PathBuf>,
    started_in: impl FnOnce() -> Option<PathBuf>,
) -> bool {
    if session.id.is_empty() || session.is_rehearsal {
        return false;
    }
    let (notes, name) = (Notes::under("repo-switcher"), notes::name_for(&session.id));
    let before = notes.get(&name);
    let mut now: Vec<String> = named.map(|folder| folder.display().to_string()).collect();
    if now.is_empty() && before.is_none() {
        now.extend(started_in().map(|folder| folder.display().to_string()));
    }
    if now.is_empty() {
        return false;
    }
    let text = now.join("\n");
    if before.as_ref() != Some(&text) {
        notes.make_room(256);
        // A reminder is a courtesy: it is not worth a complaint on every prompt.
        let _ = notes.put(&name, &text);
    }
    before.is_some_and(|before| !before.lines().any(|folder| now.iter().any(|named| named == folder)))
}
