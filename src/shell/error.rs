//! Why a line cannot be followed.

use crate::messages::{Message, message};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    Syntax {
        message: String,
        line: usize,
    },
    /// Too long or too deeply nested to follow. A shell may well accept it.
    TooComplex,
}

impl From<Error> for Message {
    fn from(error: Error) -> Message {
        match error {
            Error::Syntax { message: problem, line } => message!("shell-syntax", problem, line),
            Error::TooComplex => message!("shell-too-complex"),
        }
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        Message::from(self.clone()).fmt(formatter)
    }
}

impl std::error::Error for Error {}
