//! What hookctl says to the user, in English, Japanese and Korean. The words are in `templates/_messages/`.

pub mod catalogue;
pub mod choice;
pub mod kinds;
mod language;
mod locale;
mod message;

pub use language::Language;
pub use message::Message;
pub(crate) use message::message;
