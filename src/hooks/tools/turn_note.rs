//! What a hook remembers of a conversation's turn between its events.

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::hooks::hook::Setup;
use crate::model::Session;
use crate::sys::notes::{self, Notes};

pub struct TurnNote {
    notes: Notes,
    name: String,
}

impl TurnNote {
    /// Each installation of `hook` has its own.
    pub fn of(hook: &str, setup: &Setup, session: &Session) -> TurnNote {
        TurnNote { notes: Notes::under(hook), name: notes::name_for(format!("{}\0{}", setup.scope.name(), session.id)) }
    }

    /// Lets `change` work on the note, and writes it only if that has changed it.
    pub fn update<T: Default + Serialize + DeserializeOwned, R>(&self, change: impl FnOnce(&mut T) -> R) -> Result<R> {
        let stored = self.notes.get(&self.name);
        let mut note: T = stored.as_ref().and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default();
        let before = serde_json::to_string(&note)?;
        let result = change(&mut note);
        let after = serde_json::to_string(&note)?;
        if after != before {
            if stored.is_none() {
                self.notes.make_room(256);
            }
            self.notes.put(&self.name, &after)?;
        }
        Ok(result)
    }
}
