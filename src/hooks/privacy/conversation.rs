//! What the guards remember of one conversation. None of it is text of the conversation.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::guard::Guard;
use crate::model::Session;
use crate::sys::files;
use crate::sys::notes::Notes;

const FOLDER: &str = "conversations";

const HELD: &str = "held";
/// The descriptions of skills and their kin were found clean.
pub const LISTINGS_CHECKED: &str = "listings";
/// An instruction file that held a finding when the client read it: its checksum, a space and its path.
pub const READ_INSTRUCTIONS: &str = "instructions";
/// The model has been shown placeholders.
pub const REDACTED: &str = "redacted";
/// Starts the name of the note on each file that the model has edited.
pub const EDITED: &str = "edited-";

/// As long as the client keeps a conversation by default.
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 3600);

pub struct Conversation<'a> {
    pub session: &'a Session,
    id: String,
    /// Those that concern all guards.
    pub notes: Notes,
}

impl<'a> Conversation<'a> {
    pub fn of(session: &'a Session) -> Conversation<'a> {
        let id: String = session.id.chars().filter(char::is_ascii_alphanumeric).take(64).collect();
        Conversation { session, notes: Notes::under(&format!("{FOLDER}/{id}-all")), id }
    }

    pub fn notes_of(&self, guard: &Guard) -> Notes {
        Notes::under(&format!("{FOLDER}/{}-{}", self.id, guard.kind.name))
    }

    /// Beside the transcript: the second place for the one note whose loss would be a leak.
    fn spare_hold(&self, guard: &Guard) -> Option<PathBuf> {
        Some(self.session.transcript.parent()?.join(format!("{}.{}-held", self.id, guard.kind.name)))
    }

    /// Notes that the conversation holds `what`, which the next request would carry, so that none may be sent.
    pub fn hold(&self, guard: &Guard, what: &str) -> Result<()> {
        let noted = if self.id.is_empty() { Ok(()) } else { self.notes_of(guard).put(HELD, what) };
        let Some(spare) = self.spare_hold(guard).filter(|_| noted.is_err()) else { return noted };
        // On a full disk the file stays empty, and still counts.
        let _ = files::open_private(&spare)?.write_all(what.as_bytes());
        Ok(())
    }

    /// Those of `guards` that have stopped the conversation, and what it holds.
    pub fn held<'g>(&self, guards: &[&'g Guard]) -> Option<(Vec<&'g Guard>, String)> {
        let note = |guard| self.notes_of(guard).get(HELD).or_else(|| files::read_text(&self.spare_hold(guard)?).ok());
        let (holders, mut notes): (Vec<_>, Vec<_>) = guards.iter().filter_map(|it| Some((*it, note(it)?))).unzip();
        notes.dedup();
        let what = Some(notes.join(" and ")).filter(|what| !what.is_empty()).unwrap_or("a finding".to_owned());
        (!holders.is_empty()).then_some((holders, what))
    }

    pub fn release(&self, guard: &Guard) {
        [HELD, READ_INSTRUCTIONS].into_iter().for_each(|note| self.notes_of(guard).forget(note));
        let _ = self.spare_hold(guard).map(fs::remove_file);
    }

    /// The client has started afresh: it reads instructions anew and tracks no file yet.
    pub fn start(&self, guards: &[&Guard]) {
        self.notes.names().iter().filter(|name| name.starts_with(EDITED)).for_each(|name| self.notes.forget(name));
        for notes in guards.iter().map(|guard| self.notes_of(guard)) {
            [READ_INSTRUCTIONS, LISTINGS_CHECKED].into_iter().for_each(|note| notes.forget(note));
        }
        let all = Notes::under(FOLDER);
        let is_stale = |name: &&String| !name.starts_with(&self.id) && all.age(name) > Some(KEPT_FOR);
        all.names().iter().filter(is_stale).for_each(|name| all.forget(name));
    }
}
