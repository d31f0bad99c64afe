//! One simple command, with all that is known of its surroundings.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::path::join;
use super::word::Word;
use crate::sys::system::System;
use crate::sys::wildcard::Globbing;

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
    /// For a command of PowerShell or cmd, its own words. `words` then restate it as the Unix command that does the same.
    pub written: Option<Rc<[Word]>>,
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
    /// Whose rules its paths follow.
    pub system: System,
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

    /// The command as it was written, if `words` restate it.
    pub fn as_written(&self) -> Option<Command> {
        let words = self.written.as_deref()?.to_vec();
        Some(Command { words, cwd: self.cwd.clone(), system: self.system, ..Command::default() })
    }

    pub fn globbing(&self) -> Globbing {
        Globbing { system: self.system, is_loose: self.written.is_some() }
    }

    /// The commands among `all` that run this one, the nearest first.
    pub fn wrappers<'a>(&self, all: &'a [Command]) -> impl Iterator<Item = &'a Command> + use<'a> {
        std::iter::successors(self.parent, |inner| all[*inner].parent).map(|index| &all[index])
    }

    /// The path that `text` names for this command. `..` and links are left for the caller to resolve.
    pub fn path(&self, text: &str) -> PathBuf {
        self.path_from(&self.cwd, text)
    }

    pub fn path_from(&self, folder: &Path, text: &str) -> PathBuf {
        join(folder, text, self.system)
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
