//! The `message` option of the guards on tool calls.

use crate::messages::Message;

/// `reason`, and below it what the user has written for such a case, if anything.
pub fn with_own_words(reason: Message, words: &str) -> Message {
    match words.trim() {
        "" => reason,
        words => Message::lines([reason, words.into()]),
    }
}
