//! Text to syntax tree.
//!
//! brush-parser supplies the grammar and the tree. The tokens are cut here, because its own tokenizer and word parser
//! recurse without a bound, backtrack exponentially, and lose their place in a heredoc inside `$(...)`, which is how
//! Claude writes commit messages. The grammar sees each word as a reference into [`Script::words`].

mod split;
mod tokens;
mod words;

use std::rc::Rc;

use brush_parser::ast;

use super::budget::Budget;
use super::{Dialect, Error};

pub use split::{alternatives, split};
pub use words::unescape;

pub struct Script {
    pub program: ast::Program,
    words: Vec<Written>,
}

impl Script {
    pub fn size(&self) -> usize {
        self.words.len()
    }

    /// The word that a name in the tree refers to.
    pub fn word(&self, reference: &str) -> Result<&Written, Error> {
        let index = reference.strip_prefix('w').and_then(|digits| digits.parse::<usize>().ok());
        index
            .and_then(|index| self.words.get(index))
            .ok_or_else(|| Error::Syntax { message: format!("unexpected `{reference}`"), line: 1 })
    }
}

/// A word before expansion.
#[derive(Default)]
pub struct Written {
    pub raw: Rc<str>,
    pub line: usize,
    pub pieces: Vec<Piece>,
}

impl Written {
    /// The name in `NAME=value`, `NAME+=value` or `NAME[i]=value`.
    pub fn assigned_name(&self) -> Option<&str> {
        let (name, rest) = self.raw.split_at(name_length(&self.raw));
        let rest = if rest.starts_with('[') { rest.split_once(']')?.1 } else { rest };
        (!name.is_empty() && (rest.starts_with('=') || rest.starts_with("+="))).then_some(name)
    }
}

pub enum Piece {
    Text {
        text: String,
        quoted: bool,
    },
    Variable {
        name: String,
        default: Option<Vec<Piece>>,
        quoted: bool,
    },
    Substitution {
        program: ast::Program,
        quoted: bool,
    },
    /// `<(...)` or `>(...)`.
    Process(ast::Program),
    /// The elements in `NAME=(...)`.
    Array(Vec<Vec<Piece>>),
    /// Arithmetic and the like: the value is not worked out, but substitutions inside still run.
    Opaque(Vec<Piece>),
}

pub fn parse(source: &str, dialect: Dialect, budget: &mut Budget) -> Result<Script, Error> {
    let mut words = Vec::new();
    let mut lexer = Lexer { rest: source, line: 1, dialect, is_verbatim: false, words: &mut words, budget };
    let program = lexer.program(false)?;
    Ok(Script { program, words })
}

/// The length of the variable name that `text` starts with.
fn name_length(text: &str) -> usize {
    if text.starts_with(|first: char| first.is_ascii_digit()) {
        return 0;
    }
    text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count()
}

struct Lexer<'a> {
    rest: &'a str,
    line: usize,
    dialect: Dialect,
    /// Whether variables and substitutions are kept as text.
    is_verbatim: bool,
    words: &'a mut Vec<Written>,
    budget: &'a mut Budget,
}

impl<'a> Lexer<'a> {
    /// A lexer for text that was cut out of this one's.
    fn nested<'b>(&'b mut self, text: &'b str, line: usize) -> Lexer<'b> {
        Lexer { rest: text, line, dialect: self.dialect, is_verbatim: false, words: self.words, budget: self.budget }
    }

    fn is_bash(&self) -> bool {
        self.dialect == Dialect::Bash
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.line += taken.bytes().filter(|byte| *byte == b'\n').count();
        self.rest = rest;
        taken
    }

    fn take_until(&mut self, is_end: impl Fn(u8) -> bool) -> &'a str {
        self.take(self.rest.bytes().position(is_end).unwrap_or(self.rest.len()))
    }

    fn take_char(&mut self) -> &'a str {
        self.take(self.rest.chars().next().map_or(0, char::len_utf8))
    }

    fn eat(&mut self, prefix: &str) -> bool {
        let found = self.rest.starts_with(prefix);
        if found {
            self.take(prefix.len());
        }
        found
    }

    /// Skips blanks, line continuations and a comment, up to the next token or newline.
    fn skip_blanks(&mut self) {
        while self.eat(" ") || self.eat("\t") || self.eat("\\\n") {}
        if self.rest.starts_with('#') {
            self.take_until(|byte| byte == b'\n');
        }
    }

    fn error(&self, message: impl Into<String>) -> Error {
        Error::Syntax { message: message.into(), line: self.line }
    }
}
