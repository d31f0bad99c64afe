//! A place in the text, and the ways to move it on.

use crate::shell::budget::Budget;
use crate::shell::error::Error;

pub type Parsed<T> = Result<T, Error>;

pub struct Parser<'a> {
    pub rest: &'a str,
    pub line: usize,
    pub budget: &'a mut Budget,
}

// PowerShell takes a word processor's dashes and quotes for the plain ones.

pub fn is_dash(character: char) -> bool {
    matches!(character, '-' | '–' | '—' | '―')
}

pub fn is_single_quote(character: char) -> bool {
    matches!(character, '\'' | '‘' | '’' | '‚' | '‛')
}

pub fn is_double_quote(character: char) -> bool {
    matches!(character, '"' | '“' | '”' | '„')
}

pub fn is_quote(character: char) -> bool {
    is_single_quote(character) || is_double_quote(character)
}

pub fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

pub fn ends_word(character: char) -> bool {
    character.is_whitespace() || matches!(character, ';' | '|' | '&' | '(' | ')' | '{' | '}' | ',')
}

/// The name that `text` starts with, and what follows it.
pub fn split_name(text: &str) -> (&str, &str) {
    text.split_at(text.find(|character| !is_in_name(character)).unwrap_or(text.len()))
}

impl<'a> Parser<'a> {
    pub fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    pub fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.line += taken.bytes().filter(|byte| *byte == b'\n').count();
        self.rest = rest;
        taken
    }

    pub fn take_char(&mut self) -> Option<char> {
        self.take(self.peek()?.len_utf8()).chars().next()
    }

    pub fn take_while(&mut self, is_taken: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|character| !is_taken(character)).unwrap_or(self.rest.len()))
    }

    pub fn eat(&mut self, prefix: &str) -> bool {
        let found = self.rest.starts_with(prefix);
        if found {
            self.take(prefix.len());
        }
        found
    }

    pub fn eat_if(&mut self, is_wanted: impl Fn(char) -> bool) -> bool {
        self.rest.starts_with(is_wanted) && self.take_char().is_some()
    }

    /// Skips blanks, line continuations and comments, up to the next token or line break.
    pub fn skip_blanks(&mut self) {
        loop {
            self.take_while(|it| it.is_whitespace() && !matches!(it, '\n' | '\r') || it == '\u{feff}');
            if self.rest.starts_with("<#") {
                self.take(self.rest.find("#>").map_or(self.rest.len(), |end| end + 2));
            } else if self.rest.starts_with('#') {
                self.take_while(|it| !matches!(it, '\n' | '\r'));
            } else if !self.eat("`\n") && !self.eat("`\r\n") {
                return;
            }
        }
    }

    pub fn skip_lines(&mut self) {
        self.skip_blanks();
        while self.eat_if(|it| matches!(it, '\n' | '\r')) {
            self.skip_blanks();
        }
    }

    /// Goes on to the next token, on whichever line, if `is_wanted` accepts the text from there. Otherwise it stays.
    pub fn reach(&mut self, is_wanted: impl Fn(&str) -> bool) -> bool {
        let before = (self.rest, self.line);
        self.skip_lines();
        let found = is_wanted(self.rest);
        if !found {
            (self.rest, self.line) = before;
        }
        found
    }

    /// The same, and takes the token.
    pub fn reach_past(&mut self, token: &str) -> bool {
        self.reach(|rest| rest.starts_with(token)) && self.eat(token)
    }

    pub fn at_end_of_command(&self) -> bool {
        self.peek().is_none_or(|next| matches!(next, '\n' | '\r' | ';' | '|' | '&' | ')' | '}'))
    }

    /// Pays for one level of nesting.
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.budget.enter()?;
        let parsed = parse(self)?;
        self.budget.leave();
        Ok(parsed)
    }

    /// What `item` parses, again and again up to `closer`. Another closer, or the end of the text, ends it too.
    pub fn items_until<T>(&mut self, closer: &str, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.nested(|parser| {
            let mut items = Vec::new();
            loop {
                parser.budget.steps(1)?;
                parser.skip_lines();
                if parser.eat(closer) || parser.peek().is_none_or(|next| matches!(next, ')' | '}')) {
                    return Ok(items);
                } else if parser.eat(";") || parser.eat(",") {
                    continue;
                }
                let left = parser.rest.len();
                items.push(item(parser)?);
                if parser.rest.len() == left {
                    parser.take_char();
                }
            }
        })
    }
}
