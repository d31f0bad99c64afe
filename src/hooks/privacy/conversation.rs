//! What a guard remembers of one conversation. None of it is text of the conversation.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};

use super::guard::Kind;
use crate::files;
use crate::protocol::Payload;
use crate::settings::Places;

const HELD: &str = "held";
/// The descriptions of skills and their kin were found clean.
pub const LISTINGS_CHECKED: &str = "listings";
/// The model has been shown placeholders.
pub const REDACTED: &str = "redacted";
/// An instruction file that held a finding when the client read it: its checksum, a space and its path.
pub const READ_INSTRUCTIONS: &str = "instructions";
/// Starts the name of the note on each file that the model has edited.
pub const EDITED: &str = "edited-";

/// As long as the client keeps a conversation by default.
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 3600);

/// A folder of small notes, one a file, so that hooks running side by side lose none.
pub struct Conversation {
    folder: Option<PathBuf>,
    /// Beside the transcript: the second place for the one note whose loss would be a leak.
    spare_hold: Option<PathBuf>,
}

impl Conversation {
    pub fn of(kind: &Kind, payload: &Payload) -> Conversation {
        Conversation::named(kind.name, payload)
    }

    pub fn named(owner: &str, payload: &Payload) -> Conversation {
        let id: String = payload.session_id.chars().filter(char::is_ascii_alphanumeric).take(64).collect();
        let state = Places::state().ok().filter(|_| !id.is_empty());
        let spare_hold = payload.transcript_path.parent().map(|folder| folder.join(format!("{id}.{owner}-held")));
        Conversation {
            folder: state.map(|state| state.join("conversations").join(format!("{id}-{owner}"))),
            spare_hold,
        }
    }

    /// Notes that the conversation holds `what`, which the next request would carry, so that none may be sent.
    pub fn hold(&self, what: &str) -> Result<()> {
        let noted = self.write(HELD, what);
        let Some(spare) = self.spare_hold.as_ref().filter(|_| noted.is_err() || self.folder.is_none()) else {
            return noted;
        };
        // On a full disk the file stays empty, and still counts.
        let _ = files::open_private(spare)?.write_all(what.as_bytes());
        Ok(())
    }

    pub fn held(&self) -> Option<String> {
        let what = self.read(HELD).or_else(|| files::read_text(self.spare_hold.as_ref()?).ok())?;
        Some(if what.is_empty() { "a finding".to_owned() } else { what })
    }

    pub fn release(&self) {
        [HELD, READ_INSTRUCTIONS].into_iter().for_each(|note| self.forget(note));
        let _ = self.spare_hold.as_ref().map(fs::remove_file);
    }

    pub fn path(&self, note: &str) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(note))
    }

    pub fn read(&self, note: &str) -> Option<String> {
        files::read_text(&self.path(note)?).ok()
    }

    pub fn write(&self, note: &str, text: &str) -> Result<()> {
        let Some(folder) = &self.folder else { return Ok(()) };
        let written = files::create_private_folder(folder).and_then(|()| fs::write(folder.join(note), text));
        written.with_context(|| format!("cannot write in {}", folder.display()))
    }

    pub fn forget(&self, note: &str) {
        let _ = self.path(note).map(fs::remove_file);
    }

    pub fn notes(&self, prefix: &str) -> Vec<String> {
        let entries = self.folder.iter().flat_map(fs::read_dir).flatten().flatten();
        entries
            .filter_map(|entry| entry.file_name().into_string().ok())
            .filter(|name| name.starts_with(prefix))
            .collect()
    }

    /// The client has started afresh: it reads instructions anew and tracks no file yet.
    pub fn start(&self) {
        self.notes(EDITED)
            .iter()
            .map(String::as_str)
            .chain([READ_INSTRUCTIONS, LISTINGS_CHECKED])
            .for_each(|note| self.forget(note));
        for entry in self.folder.iter().filter_map(|folder| fs::read_dir(folder.parent()?).ok()).flatten().flatten() {
            let age = entry.metadata().ok().and_then(|metadata| metadata.modified().ok()?.elapsed().ok());
            if age > Some(KEPT_FOR) && Some(entry.path()) != self.folder {
                let _ = fs::remove_dir_all(entry.path());
            }
        }
    }
}
