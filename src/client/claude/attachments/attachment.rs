use std::ops::RangeInclusive;
use std::path::PathBuf;

/// A file that is about to be sent.
pub struct Attachment {
    pub path: PathBuf,
    pub text: String,
    /// The lines that are sent, counted from 1.
    pub lines: Vec<RangeInclusive<usize>>,
    /// It is part of the set-up, and goes with every request or every use of a command.
    pub is_standing: bool,
}

impl Attachment {
    pub fn standing(path: PathBuf, text: String) -> Attachment {
        let every_line = 1..=usize::MAX;
        Attachment { path, text, lines: vec![every_line], is_standing: true }
    }

    pub fn sends(&self, lines: RangeInclusive<usize>) -> bool {
        self.lines.iter().any(|sent| !sent.is_empty() && sent.start() <= lines.end() && lines.start() <= sent.end())
    }
}
