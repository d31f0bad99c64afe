//! A place in the text, and the ways to move it on.

use std::cell::OnceCell;
use std::rc::Rc;

use super::tree::{List, Written};
use crate::shell::budget::Budget;
use crate::shell::error::Error;

/// What ends a word outside quotes.
pub const WORD_ENDS: &[u8] = b" \t\n&|;<>()";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    /// What dash accepts. `[[` parses, as the name of a program.
    Posix,
    #[default]
    Bash,
    PowerShell,
}

/// Parses commands through the given closer, or to the end of the text.
pub type Grammar = fn(&mut Lexer, Option<&str>) -> Result<List, Error>;

pub struct Heredoc {
    pub body: Rc<OnceCell<Written>>,
    pub end: String,
    pub strips_tabs: bool,
    pub expands: bool,
}

pub struct Lexer<'a> {
    pub rest: &'a str,
    pub line: usize,
    pub budget: &'a mut Budget,
    /// For the commands inside a word, as in `$(...)`.
    pub grammar: Grammar,
    /// Those whose bodies start on the next line.
    pub heredocs: Vec<Heredoc>,
    /// Whether variables and substitutions are kept as text.
    pub is_verbatim: bool,
    dialect: Dialect,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, dialect: Dialect, grammar: Grammar, budget: &'a mut Budget) -> Self {
        Self { rest: text, line: 1, budget, grammar, heredocs: Vec::new(), is_verbatim: false, dialect }
    }

    /// A lexer for text that was cut out of this one's.
    pub fn nested<'b>(&'b mut self, text: &'b str, line: usize) -> Lexer<'b> {
        Lexer { line, ..Lexer::new(text, self.dialect, self.grammar, self.budget) }
    }

    pub fn is_bash(&self) -> bool {
        self.dialect == Dialect::Bash
    }

    pub fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.line += taken.bytes().filter(|byte| *byte == b'\n').count();
        self.rest = rest;
        taken
    }

    pub fn take_until(&mut self, is_end: impl Fn(u8) -> bool) -> &'a str {
        self.take(self.rest.bytes().position(is_end).unwrap_or(self.rest.len()))
    }

    pub fn take_char(&mut self) -> &'a str {
        self.take(self.rest.chars().next().map_or(0, char::len_utf8))
    }

    pub fn eat(&mut self, prefix: &str) -> bool {
        let found = self.rest.starts_with(prefix);
        if found {
            self.take(prefix.len());
        }
        found
    }

    pub fn at_process_substitution(&self) -> bool {
        self.is_bash() && (self.rest.starts_with("<(") || self.rest.starts_with(">("))
    }

    /// Skips blanks, line continuations and a comment, up to the next token or newline.
    pub fn skip_blanks(&mut self) {
        while self.eat(" ") || self.eat("\t") || self.eat("\\\n") {}
        if self.rest.starts_with('#') {
            self.take_until(|byte| byte == b'\n');
        }
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::Syntax { message: message.into(), line: self.line }
    }
}
