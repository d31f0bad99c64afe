//! Why a line cannot be followed.

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    Syntax {
        message: String,
        line: usize,
    },
    /// Too long or too deeply nested to follow. A shell may well accept it.
    TooComplex,
}

impl std::fmt::Display for Error {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Syntax { message, line } => write!(formatter, "{message} on line {line}"),
            Self::TooComplex => formatter.write_str("too long or too deeply nested to follow"),
        }
    }
}

impl std::error::Error for Error {}
