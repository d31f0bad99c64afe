//! The inside of a word: quotes, variables and substitutions.

use super::lexer::{Lexer, WORD_ENDS};
use super::tree::{List, Piece, Written, name_length};
use crate::shell::error::Error;

impl Lexer<'_> {
    pub fn word(&mut self) -> Result<Written, Error> {
        let (start, line) = (self.rest, self.line);
        let mut pieces = Vec::new();
        let name = name_length(start);
        let is_assignment = name > 0 && (start[name..].starts_with('=') || start[name..].starts_with("+="));
        if is_assignment {
            push_text(&mut pieces, self.take_until(|byte| byte == b'='), false);
            push_text(&mut pieces, self.take(1), false);
        }
        if is_assignment && self.is_bash() && self.eat("(") {
            pieces.push(self.array()?);
        }
        self.tilde(&mut pieces);
        loop {
            self.unquoted(&mut pieces, WORD_ENDS)?;
            let taken = &start[..start.len() - self.rest.len()];
            if self.at_process_substitution() {
                self.take(2);
                pieces.push(Piece::Process(self.substitution()?));
            } else if self.is_bash() && taken.ends_with(['@', '!', '?', '+', '*']) && self.eat("(") {
                // An extended glob, which may match anything.
                let inside = self.balanced(b"()")?;
                if let Some(Piece::Text { text, .. }) = pieces.last_mut() {
                    text.pop();
                }
                push_text(&mut pieces, "*", false);
                pieces.extend(inside.into_iter().filter(|piece| !matches!(piece, Piece::Text { .. })));
            } else {
                self.budget.bytes(taken.len())?;
                return Ok(Written { raw: taken.into(), line, pieces });
            }
        }
    }

    /// A word with its quotes removed and nothing expanded, and whether it is free of substitutions.
    pub fn verbatim_word(&mut self) -> Result<(String, bool), Error> {
        let mut pieces = Vec::new();
        self.is_verbatim = true;
        self.unquoted(&mut pieces, WORD_ENDS)?;
        self.is_verbatim = false;
        let texts = pieces.iter().map(|piece| if let Piece::Text { text, .. } = piece { Some(&**text) } else { None });
        Ok((texts.clone().flatten().collect(), texts.clone().all(|text| text.is_some())))
    }

    pub fn heredoc_pieces(&mut self) -> Result<Vec<Piece>, Error> {
        let mut pieces = Vec::new();
        self.quoted(&mut pieces, b"$`\\")?;
        Ok(pieces)
    }

    /// Arithmetic that starts with `opening`, unless it turns out to be a subshell in a subshell.
    pub fn arithmetic(&mut self, opening: &str) -> Result<Option<Piece>, Error> {
        let Some(inside) = self.rest.strip_prefix(opening) else { return Ok(None) };
        let mut depth = 1;
        let end = inside.bytes().position(|byte| {
            depth += i32::from(byte == b'(') - i32::from(byte == b')');
            depth == 0
        });
        self.budget.bytes(end.unwrap_or(inside.len()))?;
        if !end.is_some_and(|end| inside[end..].starts_with("))")) {
            return Ok(None);
        }
        self.take(opening.len());
        let pieces = self.balanced(b"()")?;
        self.expect(")")?;
        Ok(Some(Piece::Opaque(pieces)))
    }

    fn expect(&mut self, closer: &str) -> Result<(), Error> {
        if self.eat(closer) { Ok(()) } else { Err(self.error(format!("missing `{closer}`"))) }
    }

    fn array(&mut self) -> Result<Piece, Error> {
        self.budget.enter()?;
        let mut elements = Vec::new();
        loop {
            self.skip_blanks();
            if self.eat("\n") {
                continue;
            }
            self.budget.steps(1)?;
            let element = self.word()?;
            if element.raw.is_empty() {
                self.budget.leave();
                return self.expect(")").map(|()| Piece::Array(elements));
            }
            elements.push(element.pieces);
        }
    }

    fn tilde(&mut self, pieces: &mut Vec<Piece>) {
        let Some(after) = self.rest.strip_prefix('~') else { return };
        let length = after.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"_.+-".contains(byte)).count();
        if after[length..].starts_with(['"', '\'', '\\']) {
            return;
        }
        let variable = |name: &str| Piece::Variable { name: name.to_owned(), default: None, quoted: true };
        pieces.push(match &self.take(1 + length)[1..] {
            "" => variable("HOME"),
            "+" => variable("PWD"),
            "-" => variable("OLDPWD"),
            "root" => Piece::Text { text: "/root".to_owned(), quoted: true },
            user => Piece::Text { text: format!("/home/{user}"), quoted: true },
        });
    }

    /// Reads up to one of `stops` or the end.
    fn unquoted(&mut self, pieces: &mut Vec<Piece>, stops: &[u8]) -> Result<(), Error> {
        loop {
            let text = self.take_until(|byte| {
                !byte.is_ascii_alphanumeric() && (stops.contains(&byte) || b"\\'\"$`".contains(&byte))
            });
            if !text.is_empty() {
                self.budget.steps(1)?;
                push_text(pieces, text, false);
            }
            if self.eat("\\\n") {
                continue;
            } else if self.eat("\\") {
                push_text(pieces, self.take_char(), true);
            } else if self.eat("'") {
                push_text(pieces, self.take_until(|byte| byte == b'\''), true);
                self.expect("'")?;
            } else if self.is_bash() && self.eat("$'") {
                push_text(pieces, &unescape(self.escaped_until("'")?), true);
            } else if self.eat("\"") || (self.is_bash() && self.eat("$\"")) {
                if self.rest.starts_with('"') {
                    push_text(pieces, "", true);
                }
                self.quoted(pieces, b"$`\\\"")?;
                self.expect("\"")?;
            } else if self.rest.starts_with(['$', '`']) {
                self.expansion(pieces, false)?;
            } else {
                return Ok(());
            }
        }
    }

    /// Reads the inside of double quotes or of a heredoc, where only `special` bytes mean something.
    fn quoted(&mut self, pieces: &mut Vec<Piece>, special: &[u8]) -> Result<(), Error> {
        loop {
            let text = self.take_until(|byte| matches!(byte, b'$' | b'`' | b'\\' | b'"') && special.contains(&byte));
            if !text.is_empty() {
                push_text(pieces, text, true);
            }
            if self.eat("\\\n") {
                continue;
            } else if self.eat("\\") {
                let escapes = self.rest.bytes().next().is_some_and(|byte| special.contains(&byte));
                push_text(pieces, if escapes { self.take(1) } else { "\\" }, true);
            } else if self.rest.starts_with(['$', '`']) {
                self.expansion(pieces, true)?;
            } else {
                return Ok(());
            }
        }
    }

    /// Reads through the bracket that closes one already open.
    fn balanced(&mut self, brackets: &[u8; 2]) -> Result<Vec<Piece>, Error> {
        let mut pieces = Vec::new();
        let mut depth = 1;
        while depth > 0 {
            self.unquoted(&mut pieces, brackets)?;
            match self.take_char().bytes().next() {
                None => return Err(self.error(format!("missing `{}`", char::from(brackets[1])))),
                Some(bracket) => depth += if bracket == brackets[0] { 1 } else { -1 },
            }
        }
        Ok(pieces)
    }

    /// Reads through the first `closer` that no backslash escapes, and gives what came before it.
    fn escaped_until(&mut self, closer: &str) -> Result<&str, Error> {
        let mut is_escaped = false;
        let end = self.rest.bytes().position(|byte| {
            let is_end = !is_escaped && closer.as_bytes() == [byte];
            is_escaped = !is_escaped && byte == b'\\';
            is_end
        });
        let text = self.take(end.unwrap_or(self.rest.len()));
        self.expect(closer).map(|()| text)
    }

    /// Keeps an expansion as text, with an opaque piece after it if it is a substitution or is malformed.
    fn verbatim_expansion(&mut self, pieces: &mut Vec<Piece>, quoted: bool) -> Result<(), Error> {
        let start = self.rest;
        let mut ahead = self.nested(start, 1);
        let length = match ahead.expansion(&mut Vec::new(), quoted) {
            Ok(()) => Some(start.len() - ahead.rest.len()),
            Err(Error::Syntax { .. }) => None,
            Err(error) => return Err(error),
        };
        let written = self.take(length.unwrap_or(1));
        push_text(pieces, written, true);
        if length.is_none() || written.contains("$(") || written.contains('`') {
            pieces.push(Piece::Opaque(Vec::new()));
        }
        Ok(())
    }

    fn expansion(&mut self, pieces: &mut Vec<Piece>, quoted: bool) -> Result<(), Error> {
        if self.is_verbatim {
            return self.verbatim_expansion(pieces, quoted);
        }
        self.budget.steps(1)?;
        self.budget.enter()?;
        if let Some(arithmetic) = self.arithmetic("$((")? {
            pieces.push(arithmetic);
        } else if self.eat("$(") {
            pieces.push(Piece::Substitution { commands: self.substitution()?, quoted });
        } else if self.eat("`") {
            let line = self.line;
            let text = unescape_backquoted(self.escaped_until("`")?, quoted);
            self.budget.bytes(text.len())?;
            pieces.push(Piece::Substitution { commands: (self.grammar)(&mut self.nested(&text, line), None)?, quoted });
        } else if self.eat("${") {
            pieces.push(self.braced_variable(quoted)?);
        } else {
            self.take(1);
            match self.variable_name() {
                name if name.is_empty() => push_text(pieces, "$", quoted),
                name => pieces.push(Piece::Variable { name, default: None, quoted }),
            }
        }
        self.budget.leave();
        Ok(())
    }

    /// The commands through the `)` that ends them. A line break among them starts no heredoc from outside.
    fn substitution(&mut self) -> Result<List, Error> {
        let outer_heredocs = std::mem::take(&mut self.heredocs);
        let commands = (self.grammar)(self, Some(")"));
        self.heredocs = outer_heredocs;
        commands
    }

    fn variable_name(&mut self) -> String {
        let is_special = self.rest.starts_with(|first: char| first.is_ascii_digit() || "@*#?-$!".contains(first));
        self.take(if is_special { 1 } else { name_length(self.rest) }).to_owned()
    }

    fn braced_variable(&mut self, quoted: bool) -> Result<Piece, Error> {
        let name = self.variable_name();
        let all_elements = self.eat("[@]") || self.eat("[*]");
        let has_colon = self.eat(":");
        let operator = self.rest.chars().next().unwrap_or('}');
        let is_posix = "-=?+".contains(operator) || !has_colon && !"/^,[@".contains(operator);
        if !self.is_bash() && (all_elements || !is_posix) {
            return Err(self.error("bad substitution"));
        }
        let has_default = self.eat("-") || self.eat("=");
        let mut rest = Vec::new();
        self.tilde(&mut rest);
        // Within double quotes, an apostrophe in a default or a message is a plain character.
        let stops: &[u8] = if quoted && "-=?+".contains(operator) { b"}'" } else { b"}" };
        loop {
            push_text(&mut rest, self.take_until(|byte| b"}'\"\\$`".contains(&byte)), quoted);
            match self.rest.bytes().next() {
                None | Some(b'}') => break,
                Some(byte) if stops.contains(&byte) => push_text(&mut rest, self.take(1), true),
                Some(_) => self.unquoted(&mut rest, stops)?,
            }
        }
        self.expect("}")?;
        let trims_slash = matches!(&rest[..], [Piece::Text { text, .. }] if text == "%/");
        let is_plain_message = operator == '?' && rest.iter().all(|piece| matches!(piece, Piece::Text { .. }));
        Ok(match has_default || operator == '}' || trims_slash || is_plain_message {
            true => Piece::Variable { name, default: has_default.then_some(rest), quoted },
            false => Piece::Opaque(rest),
        })
    }
}

fn push_text(pieces: &mut Vec<Piece>, more: &str, is_quoted: bool) {
    match pieces.last_mut() {
        Some(Piece::Text { text, quoted }) if *quoted == is_quoted => text.push_str(more),
        _ => pieces.push(Piece::Text { text: more.to_owned(), quoted: is_quoted }),
    }
}

fn unescape_backquoted(text: &str, quoted: bool) -> String {
    let mut plain = String::new();
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        let is_escaped = |next: &char| character == '\\' && ("$`\\".contains(*next) || quoted && *next == '"');
        plain.push(characters.next_if(is_escaped).unwrap_or(character));
    }
    plain
}

/// Decodes the backslash escapes of `$'...'` and `printf`.
pub fn unescape(mut text: &str) -> String {
    let mut plain = String::new();
    while let Some((before, after)) = text.split_once('\\') {
        plain.push_str(before);
        let (skip, radix, most) = match after.bytes().next() {
            Some(b'x') => (1, 16, 2),
            Some(b'u') => (1, 16, 4),
            Some(b'U') => (1, 16, 8),
            _ => (0, 8, 3),
        };
        let digits = after[skip..].chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
        let coded = u32::from_str_radix(&after[skip..skip + digits], radix).ok().and_then(char::from_u32);
        let (character, length) = match (coded, after.chars().next()) {
            (Some(coded), _) => (coded, skip + digits),
            (_, Some('n')) => ('\n', 1),
            (_, Some('t')) => ('\t', 1),
            (_, Some('r')) => ('\r', 1),
            (_, Some(same @ ('\\' | '\'' | '"'))) => (same, 1),
            _ => ('\\', 0),
        };
        plain.push(character);
        text = &after[length..];
    }
    plain + text
}
