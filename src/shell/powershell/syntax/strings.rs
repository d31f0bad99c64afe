//! Strings, bare words and variables.

use super::parser::{Parsed, Parser, ends_word, is_double_quote, is_in_name, is_quote, is_single_quote};
use super::tree::Node;
use crate::shell::error::Error;

/// A text with expansions in it, as it is being read.
#[derive(Default)]
struct Pieces(Vec<Node>);

impl Pieces {
    fn push(&mut self, character: char) {
        match self.0.last_mut() {
            Some(Node::Text(text)) => text.push(character),
            _ => self.0.push(Node::Text(character.into())),
        }
    }

    fn finish(mut self) -> Node {
        if matches!(self.0[..], [Node::Text(_)]) { self.0.remove(0) } else { Node::Joined(self.0) }
    }
}

fn missing(closer: &str, line: usize) -> Error {
    Error::Syntax { message: format!("missing `{closer}`"), line }
}

impl Parser<'_> {
    pub fn at_string(&self) -> bool {
        self.rest.strip_prefix('@').unwrap_or(self.rest).starts_with(is_quote)
    }

    pub fn string(&mut self) -> Parsed<Node> {
        let (line, is_here_string) = (self.line, self.eat("@"));
        let expands = self.take_char().is_some_and(is_double_quote);
        let (is_closer, closer): (fn(char) -> bool, _) =
            if expands { (is_double_quote, "\"") } else { (is_single_quote, "'") };
        let mut pieces = Pieces::default();
        if is_here_string {
            self.take_while(|it| matches!(it, ' ' | '\t' | '\r'));
            let at_end = |text: &str| {
                let line = text.strip_prefix("\r\n").or(text.strip_prefix('\n'));
                line.and_then(|it| it.strip_prefix(is_closer)).is_some_and(|rest| rest.starts_with('@'))
            };
            if !at_end(self.rest) {
                self.eat("\n");
            }
            while !at_end(self.rest) {
                self.piece(&mut pieces, expands)?.ok_or_else(|| missing(&format!("{closer}@"), line))?;
            }
            self.take_while(|it| it != '@');
            self.eat("@");
            return Ok(pieces.finish());
        }
        // A doubled quote stands for one.
        while !self.eat_if(is_closer) || self.rest.starts_with(is_closer) {
            self.piece(&mut pieces, expands)?.ok_or_else(|| missing(closer, line))?;
        }
        Ok(pieces.finish())
    }

    /// A word without quotes at its start.
    pub fn bare_word(&mut self) -> Parsed<Node> {
        let mut pieces = Pieces::default();
        while let Some(next) = self.peek().filter(|next| !ends_word(*next)) {
            if is_quote(next) {
                self.budget.steps(1)?;
                pieces.0.push(self.string()?);
            } else if self.rest.starts_with("`\n") || self.rest.starts_with("`\r") {
                break;
            } else {
                self.piece(&mut pieces, true)?;
            }
        }
        Ok(pieces.finish())
    }

    /// Reads a character, an escape or an expansion. `None` at the end of the text.
    fn piece(&mut self, pieces: &mut Pieces, expands: bool) -> Parsed<Option<()>> {
        if expands && self.eat("$(") {
            pieces.0.push(self.statements(")")?);
        } else if expands && self.at_variable() {
            self.budget.steps(1)?;
            pieces.0.push(self.variable());
        } else if expands && self.eat("`") {
            pieces.push(match self.take_char() {
                Some('n') => '\n',
                Some('r') => '\r',
                Some('t') => '\t',
                other => other.unwrap_or('`'),
            });
        } else {
            return Ok(self.take_char().map(|character| pieces.push(character)));
        }
        Ok(Some(()))
    }

    pub fn at_variable(&self) -> bool {
        self.rest.strip_prefix('$').is_some_and(|rest| rest.starts_with(|it| is_in_name(it) || "{?^$".contains(it)))
    }

    pub fn variable(&mut self) -> Node {
        self.eat("$");
        let mut name = String::new();
        if self.eat("{") {
            name += self.take_while(|it| it != '}');
            self.eat("}");
        } else if !self.eat_if(|it| "?^$".contains(it)) {
            name += self.take_while(is_in_name);
            if self.rest.strip_prefix(':').is_some_and(|rest| rest.starts_with(is_in_name)) {
                name += self.take(1);
                name += self.take_while(is_in_name);
            }
        }
        let name = name.to_lowercase();
        match name.split_once(':').unwrap_or(("", &name)) {
            ("script" | "global", name) => Node::Variable { name: name.to_owned(), is_outer: true },
            ("local" | "private" | "using" | "variable", name) => Node::variable(name),
            ("", "psitem") => Node::variable("_"),
            _ => Node::variable(&name),
        }
    }
}
