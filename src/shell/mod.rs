//! What a shell command line would run. Nothing here runs anything.
//!
//! [`analyze`] flattens a line into its simple commands, and [`changes`] names the paths that one of them touches.

mod args;
mod budget;
mod builtins;
mod changes;
mod expand;
mod find;
mod output;
mod path;
mod scope;
mod syntax;
#[cfg(test)]
mod tests;
mod walk;
mod wrappers;

use std::path::{Path, PathBuf};
use std::rc::Rc;

pub use args::{Args, is_listed};
pub use changes::{Change, Effect, changes};
pub use output::joined;
pub use path::{join, normalize};
pub use syntax::{alternatives, split, unescape};
pub use wrappers::is_shell;

/// Stands in a word, a path or an input for a part that only running the line would tell.
pub const UNKNOWN: char = '\u{FFFC}';

/// The simple commands that `source` may run, in order.
///
/// Every branch counts as taken, and a function's body counts where it is called. A wrapper such as `sudo` or `sh -c`
/// is listed, and then what it runs.
pub fn analyze(source: &str, context: &Context) -> Result<Vec<Command>, Error> {
    walk::commands(source, context)
}

/// Checks the syntax alone, as `sh -n` does.
pub fn check_syntax(source: &str, dialect: Dialect) -> Result<(), Error> {
    syntax::parse(source, dialect, &mut budget::Budget::default()).map(drop)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    /// What dash accepts. `[[` parses, as the name of a program.
    Posix,
    #[default]
    Bash,
}

/// What is known before the line starts.
#[derive(Clone, Debug, Default)]
pub struct Context {
    pub dialect: Dialect,
    pub cwd: PathBuf,
    /// `~` comes from `HOME`. A variable that is not here is unknown, and `${NAME:-default}` gives its default.
    pub variables: Vec<(String, String)>,
    /// What `git rev-parse --show-toplevel` prints.
    pub repository: Option<PathBuf>,
}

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RedirectKind {
    Read,
    Write,
    Append,
    /// `>&2`: the target is a descriptor.
    Duplicate,
    /// A heredoc or here-string: the target is its text.
    Here,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Redirect {
    pub kind: RedirectKind,
    pub descriptor: i32,
    pub target: Word,
}

#[derive(Clone, Debug, Default)]
pub struct Command {
    /// The program and its arguments. Empty for bare assignments, and for the redirections of a compound command.
    pub words: Vec<Word>,
    pub assignments: Vec<(String, Word)>,
    pub redirects: Vec<Redirect>,
    /// The text on standard input, from a pipe or a heredoc.
    pub input: Option<Rc<str>>,
    /// The index of the command whose output is piped in.
    pub piped_from: Option<usize>,
    /// The index of the wrapper, shell or function call that runs this command.
    pub parent: Option<usize>,
    /// The working folder after earlier `cd`. It may hold [`UNKNOWN`].
    pub cwd: PathBuf,
    /// Where it would run instead if the last `cd` failed, as in `cd a; b` but not `cd a && b`.
    pub cwd_if_cd_failed: Option<PathBuf>,
    /// Whether it runs on another machine or in a container.
    pub is_remote: bool,
    /// Counted from 1. Text handed to another shell has the line of the command that hands it over.
    pub line: usize,
}

impl Command {
    /// The program's name without its folder, `.exe` or a version as in `npx rimraf@5`; empty if there is none.
    pub fn program(&self) -> &str {
        self.words.first().map_or("", |word| program_name(&word.text))
    }

    pub fn arguments(&self) -> &[Word] {
        self.words.get(1..).unwrap_or_default()
    }

    /// The path that `text` names for this command. `..` and links are left for the caller to resolve.
    pub fn path(&self, text: &str) -> PathBuf {
        join(&self.cwd, text)
    }
}

fn program_name(text: &str) -> &str {
    // No file's name is longer, and this is asked often.
    let text = &text[text.ceil_char_boundary(text.len().saturating_sub(255))..];
    let name = text.rsplit(['/', '\\']).next().unwrap_or(text);
    let is_version = |text: &str| text.starts_with(|it: char| it.is_ascii_digit() || it == '^') || text == "latest";
    let name = name.split_once('@').filter(|(_, version)| is_version(version)).map_or(name, |(name, _)| name);
    name.strip_suffix(".exe").unwrap_or(name)
}

/// Whether no part of `path` is [`UNKNOWN`].
pub fn is_known(path: &Path) -> bool {
    !path.to_string_lossy().contains(UNKNOWN)
}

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
