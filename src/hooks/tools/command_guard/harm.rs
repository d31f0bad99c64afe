//! What a command would do, and how firmly it is stopped.

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Level {
    Ask,
    Deny,
}

#[derive(Clone, Copy)]
pub struct Harm {
    pub level: Level,
    /// Completes "the command ...".
    pub does: &'static str,
    pub safer: &'static str,
}
