//! A word as a program gets it.

use std::rc::Rc;

/// Stands in a word, a path or an input for a part that only running the line would tell.
pub const UNKNOWN: char = '\u{FFFC}';

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word {
    /// After expansion and quote removal, with [`UNKNOWN`] for unknown parts. Globs are left as they are.
    pub text: String,
    /// As written. Words that come from splitting one written word share it.
    pub raw: Rc<str>,
}

impl Word {
    /// The text, if all of it is known.
    pub fn value(&self) -> Option<&str> {
        (!self.text.contains(UNKNOWN)).then_some(&self.text)
    }

    pub fn literal(text: &str) -> Self {
        Self { text: text.to_owned(), raw: text.into() }
    }
}

/// With spaces between them, as `echo` and `eval` join them.
pub fn joined(words: &[Word]) -> String {
    words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ")
}
