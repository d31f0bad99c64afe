//! What a command would do, and how firmly it is stopped.

use crate::messages::{Message, message};

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Level {
    Ask,
    Deny,
}

#[derive(Clone, Copy)]
pub struct Harm {
    pub level: Level,
    /// Of the message that says what the command does. Its attribute `safer` says what to do instead.
    id: &'static str,
}

impl Harm {
    pub const fn ask(id: &'static str) -> Harm {
        Harm { level: Level::Ask, id }
    }

    pub const fn deny(id: &'static str) -> Harm {
        Harm { level: Level::Deny, id }
    }

    pub fn reason(self, command: Message) -> Message {
        message!("command-harms", harm = message!(self.id, command), safer = message!(format!("{}.safer", self.id)))
    }

    /// For the record: the English sentence without its command.
    pub fn kind(self) -> String {
        message!(self.id, command = "").to_string().trim_matches([' ', '.']).to_owned()
    }
}
