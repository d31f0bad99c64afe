//! The files that hooks run, and text in which checks look for mistakes.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::rc::Rc;
use std::time::Duration;

use super::finding::Place;
use crate::client::{Hook, hook_shell};
use crate::shell::{self, Dialect};
use crate::sys::files::{self, MEGABYTE};
use crate::sys::paths::mode_of;
use crate::sys::process;

pub struct File {
    pub path: PathBuf,
    pub is_folder: bool,
    pub is_executable: bool,
    /// Empty for what is not a script of ordinary size.
    pub text: String,
    syntax_errors: [OnceCell<Option<(String, usize)>>; 2],
}

impl File {
    pub fn read(path: &Path) -> Option<File> {
        let is_executable = mode_of(path)? & 0o111 != 0;
        let bytes = files::read(path, MEGABYTE / 2).ok().filter(|bytes| !bytes.contains(&0)).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes).into_owned();
        Some(File {
            path: path.to_owned(),
            is_folder: path.is_dir(),
            is_executable,
            text,
            syntax_errors: Default::default(),
        })
    }

    /// The words of the `#!` line.
    pub fn shebang(&self) -> Option<Vec<&str>> {
        Some(self.text.lines().next()?.strip_prefix("#!")?.split_whitespace().collect())
    }

    /// The program that the `#!` line names, looking past `env`.
    pub fn interpreter(&self) -> Option<&str> {
        match self.shebang()?.as_slice() {
            [env, rest @ ..] if env.ends_with("/env") => {
                rest.iter().find(|it| !it.starts_with('-') && !it.contains('=')).copied()
            }
            words => words.first().copied(),
        }
    }

    /// The message and the line. The shell itself, which only parses here, has the last word on a long script.
    pub fn syntax_error(&self, dialect: Dialect) -> Option<&(String, usize)> {
        let check = || {
            let Err(shell::Error::Syntax { message, line }) = shell::check_syntax(&self.text, dialect) else {
                return None;
            };
            let usual = hook_shell::usual();
            let program = if dialect == Dialect::Bash { usual.bash() } else { usual.sh().map(Path::to_owned) };
            let parse = |program| {
                process::run(Command::new(program).env_clear().arg("-n"), self.text.as_bytes(), Duration::from_secs(2))
                    .ok()?
            };
            let is_accepted =
                self.text.len() > 200 && program.and_then(parse).is_some_and(|output| output.status.success());
            (!is_accepted).then_some((message, line))
        };
        self.syntax_errors[usize::from(dialect == Dialect::Bash)].get_or_init(check).as_ref()
    }
}

pub enum Code {
    Inline(String),
    Script(Rc<File>),
}

impl Code {
    pub fn text(&self) -> &str {
        match self {
            Code::Inline(command) => command,
            Code::Script(file) => &file.text,
        }
    }

    /// Each line that is not a comment, with its number.
    pub fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        (1..)
            .zip(self.text().lines().map(str::trim))
            .filter(|(_, line)| !line.starts_with(['#', '*']) && !line.starts_with("//"))
    }

    /// Whether it loads code of its own, which may do what it seems to leave out.
    pub fn has_helpers(&self) -> bool {
        let is_local_import = |line: &str| {
            has_any(line, &["require(", "import ", "from "]) && has_any(line, &["'./", "\"./", "'../", "\"../"])
        };
        self.lines().any(|(_, line)| {
            line.starts_with("source ") || line.starts_with(". ") || line.contains("sys.path") || is_local_import(line)
        })
    }

    pub fn place<'a>(&self, hook: &Hook<'a>, line: usize) -> Place<'a> {
        match self {
            Code::Inline(_) => Place::of(hook),
            Code::Script(file) => Place::Line(file.path.clone(), line),
        }
    }
}

/// Whether `word` stands in `text` with no letter, digit or underscore touching it.
pub fn has_word(text: &str, word: &str) -> bool {
    let joins = |letter: char| letter.is_alphanumeric() || letter == '_';
    text.match_indices(word).any(|(at, _)| !text[..at].ends_with(joins) && !text[at + word.len()..].starts_with(joins))
}

pub fn has_any(text: &str, parts: &[&str]) -> bool {
    parts.iter().any(|part| text.contains(part))
}

/// Without spaces and quotes, so that JSON reads alike in every language.
pub fn bare(text: &str) -> String {
    text.replace([' ', '\\', '"', '\''], "")
}
