//! Operators, keywords and heredocs.

use std::cell::OnceCell;
use std::rc::Rc;

use super::lexer::{Heredoc, Lexer, WORD_ENDS};
use super::tree::{Piece, Written};
use crate::shell::args::is_listed;
use crate::shell::error::Error;

/// Longest first.
const BASH_OPERATORS: &str = "<<< &>> ;;& &> ;& |&";
const OPERATORS: &str = "\n <<- && || ;; << >> <& >& <> >| & | ; < > ( )";
const BASH_KEYWORDS: &str = "[[ function select";
const KEYWORDS: &str = "! { } if then elif else fi for while until do done case in esac";

impl<'a> Lexer<'a> {
    /// The operator that comes next, without taking it.
    pub fn operator(&mut self) -> Option<&'static str> {
        self.skip_blanks();
        self.rest.bytes().next().filter(|first| WORD_ENDS.contains(first) && !self.at_process_substitution())?;
        let lists = self.is_bash().then_some(BASH_OPERATORS).into_iter().chain([OPERATORS]);
        lists.flat_map(|list| list.split(' ')).find(|operator| self.rest.starts_with(operator))
    }

    /// The next word without taking it, if it is a keyword where a command may start.
    pub fn keyword(&mut self) -> Option<&'a str> {
        self.skip_blanks();
        let length = self.rest.bytes().take_while(|byte| byte.is_ascii_lowercase() || b"!{}[".contains(byte)).count();
        let (word, after) = self.rest.split_at(length);
        let is_whole = after.trim_start_matches("\\\n").bytes().next().is_none_or(|next| WORD_ENDS.contains(&next));
        (is_whole && (is_listed(KEYWORDS, word) || self.is_bash() && is_listed(BASH_KEYWORDS, word))).then_some(word)
    }

    pub fn token(&mut self) -> Option<&'a str> {
        self.operator().or_else(|| self.keyword())
    }

    pub fn at_word(&mut self) -> bool {
        self.operator().is_none() && !self.rest.is_empty()
    }

    /// Takes `token` if it comes next.
    pub fn accept(&mut self, token: &str) -> bool {
        self.skip_blanks();
        self.rest.starts_with(token) && self.token() == Some(token) && self.eat(token)
    }

    pub fn require(&mut self, token: &str) -> Result<(), Error> {
        match self.accept(token) {
            true => Ok(()),
            false if self.token().is_some() => Err(self.unexpected()),
            false => Err(self.error(format!("missing `{token}`"))),
        }
    }

    pub fn require_word(&mut self) -> Result<Written, Error> {
        self.budget.steps(1)?;
        if self.at_word() { self.word() } else { Err(self.unexpected()) }
    }

    /// A word is not quoted in the message, since it may hold a secret.
    pub fn unexpected(&mut self) -> Error {
        match self.token() {
            Some("\n") => self.error("unexpected end of line"),
            Some(token) => self.error(format!("unexpected `{token}`")),
            None if self.rest.is_empty() => self.error("unexpected end of input"),
            None => self.error("unexpected word"),
        }
    }

    /// Takes line breaks and the heredocs that start after them, and says whether there were any.
    pub fn line_breaks(&mut self) -> Result<bool, Error> {
        let mut found = false;
        while self.accept("\n") {
            self.budget.steps(1)?;
            found = true;
            for heredoc in std::mem::take(&mut self.heredocs) {
                self.read_heredoc(&heredoc)?;
            }
        }
        Ok(found)
    }

    /// Reads the word after `<<`, and gives the place that the body will be put in.
    pub fn start_heredoc(&mut self, strips_tabs: bool) -> Result<Rc<OnceCell<Written>>, Error> {
        if !self.at_word() {
            return Err(self.error("missing word after `<<`"));
        }
        let (start, body) = (self.rest, Rc::default());
        let (end, _) = self.verbatim_word()?;
        let expands = !start[..start.len() - self.rest.len()].replace("\\\n", "").contains(['\'', '"', '\\']);
        self.heredocs.push(Heredoc { body: Rc::clone(&body), end, strips_tabs, expands });
        Ok(body)
    }

    fn read_heredoc(&mut self, heredoc: &Heredoc) -> Result<(), Error> {
        let line = self.line;
        let mut body = String::new();
        while !self.rest.is_empty() {
            let text = self.take_until(|byte| byte == b'\n');
            let text = if heredoc.strips_tabs { text.trim_start_matches('\t') } else { text };
            self.eat("\n");
            if text == heredoc.end {
                break;
            }
            body.extend([text, "\n"]);
        }
        body.pop();
        self.budget.bytes(body.len())?;
        let raw = body.as_str().into();
        let pieces = match heredoc.expands {
            true => self.nested(&body, line).heredoc_pieces()?,
            false => vec![Piece::Text { text: body, quoted: true }],
        };
        heredoc.body.get_or_init(|| Written { raw, line, pieces });
        Ok(())
    }
}
