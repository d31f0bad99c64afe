//! Which projects a conversation is about.

use std::path::PathBuf;

use crate::hooks::context::shelf::Shelf;

/// Notes the projects that a prompt `named`, and tells whether the conversation was about none of them.
///
/// One that begins without naming any is about the project that it started in, if `started_in` knows one.
pub fn moves<'a>(
    session: &str,
    named: impl Iterator<Item = &'a PathBuf>,
    started_in: impl FnOnce() -> Option<PathBuf>,
) -> bool {
    let Some(shelf) = Shelf::of(super::HOOK.name).ok().filter(|_| !session.is_empty()) else { return false };
    let before = shelf.get(session);
    let mut now: Vec<String> = named.map(|folder| folder.display().to_string()).collect();
    if now.is_empty() && before.is_none() {
        now.extend(started_in().map(|folder| folder.display().to_string()));
    }
    if now.is_empty() {
        return false;
    }
    let text = now.join("\n");
    if before.as_ref() != Some(&text) {
        // A reminder is a courtesy: it is not worth a complaint on every prompt.
        let _ = shelf.put(session, &text);
    }
    before.is_some_and(|before| !before.lines().any(|folder| now.iter().any(|named| named == folder)))
}
