//! What a search gives.

use std::ops::Range;

/// Which guard a finding concerns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Secret,
    Personal,
    Word,
}

/// A value that should not leave the machine.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// Bytes of the searched text, on character boundaries.
    pub range: Range<usize>,
    /// What the value is, in kebab-case.
    pub kind: &'static str,
    pub class: Class,
    /// The value's own shape gives it away. False where a general rule judged it by its surroundings.
    pub certain: bool,
}
