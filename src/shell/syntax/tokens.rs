//! Operators, keywords and heredocs: the tokens that the grammar gets.

use std::sync::Arc;

use brush_parser::{ParseError, ParserOptions, SourcePosition, SourceSpan, Token, ast};

use super::{Error, Lexer, Piece, Written};
use crate::shell::is_listed;

/// Longest first.
const BASH_OPERATORS: &str = "<<< &>> ;;& &> ;& |&";
const OPERATORS: &str = "<<- && || ;; << >> <& >& <> >| & | ; < > ( ) \n";

/// Where the next word stands, which decides whether it can be a keyword.
#[derive(Clone, Copy, Default, PartialEq)]
enum Place {
    #[default]
    Command,
    Argument,
    FunctionName,
    LoopVariable,
    AfterLoopVariable,
    CaseSubject,
    AfterCaseSubject,
    Pattern,
    /// Inside `[[ ]]`, which is handed on as a simple command.
    Test,
}

struct Heredoc {
    word: usize,
    end: String,
    strips_tabs: bool,
    expands: bool,
}

#[derive(Default)]
struct Stream {
    tokens: Vec<Token>,
    place: Place,
    /// What closes each open construct, innermost last.
    closers: Vec<&'static str>,
    /// Those whose bodies start on the next line.
    heredocs: Vec<Heredoc>,
}

impl Lexer<'_> {
    /// Parses to the end of the text, or through the `)` that ends a substitution.
    pub(super) fn program(&mut self, in_substitution: bool) -> Result<ast::Program, Error> {
        self.budget.enter()?;
        let mut stream = Stream::default();
        loop {
            self.skip_blanks();
            if in_substitution && stream.closers.is_empty() && stream.place != Place::Test && self.eat(")") {
                break;
            }
            if self.rest.is_empty() {
                let test = (stream.place == Place::Test).then_some("]]");
                match test.or(stream.closers.last().copied()).or(in_substitution.then_some(")")) {
                    Some(closer) => return Err(self.error(format!("missing `{closer}`"))),
                    None => break,
                }
            }
            // The grammar reads the last branch of a `case` twice, so each level of them doubles its work.
            self.budget.steps(1 << stream.closers.iter().filter(|closer| **closer == "esac").count().min(20))?;
            self.token(&mut stream)?;
        }
        self.budget.leave();
        brush_parser::parse_tokens(&stream.tokens, &ParserOptions::default())
            .map_err(|error| self.explain(&error, &stream.tokens))
    }

    fn explain(&self, error: &ParseError, tokens: &[Token]) -> Error {
        let ParseError::ParsingNear(position) = error else { return self.error("unexpected end of input") };
        let message = match tokens.get(position.column) {
            Some(Token::Operator(text, _)) if text != "\n" => format!("syntax error near `{text}`"),
            _ => "syntax error".to_owned(),
        };
        Error::Syntax { message, line: position.line }
    }

    fn token(&mut self, stream: &mut Stream) -> Result<(), Error> {
        let may_be_arithmetic = matches!(stream.place, Place::Command | Place::LoopVariable) && self.is_bash();
        if may_be_arithmetic && let Some(expression) = self.arithmetic("((")? {
            let pieces = vec![Piece::Text { text: "((".to_owned(), quoted: true }, expression];
            self.push_word(stream, Written { raw: "((".into(), line: self.line, pieces });
        } else if stream.place == Place::Command && self.rest.starts_with("!(") {
            // Only here is this a negated subshell, and not a glob.
            let keyword = self.take(1);
            self.on_keyword(stream, keyword)?;
        } else if let Some(operator) = self.operator() {
            self.on_operator(stream, operator)?;
        } else {
            let word = self.word()?;
            let is_descriptor = self.rest.starts_with(['<', '>']) && word.raw.parse::<u16>().is_ok();
            if is_descriptor && stream.place != Place::Test && !word.raw.starts_with('+') {
                self.push(stream, Token::Word, &word.raw);
            } else if !self.on_keyword(stream, &word.raw)? {
                self.push_word(stream, word);
            }
        }
        Ok(())
    }

    fn operator(&mut self) -> Option<&'static str> {
        if self.at_process_substitution() { None } else { self.any_operator() }
    }

    pub(super) fn any_operator(&mut self) -> Option<&'static str> {
        if !self.rest.starts_with(['&', '|', ';', '<', '>', '(', ')', '\n']) {
            return None;
        }
        let extra = self.is_bash().then_some(BASH_OPERATORS);
        extra.into_iter().chain([OPERATORS]).flat_map(|list| list.split(' ')).find(|operator| self.eat(operator))
    }

    fn on_operator(&mut self, stream: &mut Stream, operator: &'static str) -> Result<(), Error> {
        let place = stream.place;
        match operator {
            _ if place == Place::Test => return Ok(()),
            "<<" | "<<-" => return self.start_heredoc(stream, operator == "<<-"),
            "\n" | "(" | "|" if matches!(place, Place::Pattern | Place::AfterCaseSubject) => {}
            "\n" if place == Place::AfterLoopVariable => {}
            ")" if place == Place::Pattern => stream.place = Place::Command,
            ";;" | ";&" | ";;&" => stream.place = Place::Pattern,
            "(" => {
                match stream.tokens.last().map(Token::to_str) {
                    // The grammar would take `( (a) )` for arithmetic.
                    Some("(") => self.push(stream, Token::Operator, "\n"),
                    Some("<" | ">") => return Err(self.error("unexpected `(`")),
                    _ => {}
                }
                self.open(stream, ")", Place::Command)?;
            }
            ")" => self.close(stream, ")")?,
            _ if operator.contains(['<', '>']) => stream.place = Place::Argument,
            _ => stream.place = Place::Command,
        }
        self.push(stream, Token::Operator, operator);
        if operator == "\n" {
            for heredoc in std::mem::take(&mut stream.heredocs) {
                self.read_heredoc(&heredoc)?;
            }
        }
        Ok(())
    }

    /// Handles `word` if it is a keyword in this place.
    fn on_keyword(&mut self, stream: &mut Stream, word: &str) -> Result<bool, Error> {
        let mut keyword = word;
        match (stream.place, word) {
            (Place::AfterCaseSubject, "in") => stream.place = Place::Pattern,
            (Place::AfterLoopVariable, "in") => stream.place = Place::Argument,
            (Place::AfterLoopVariable | Place::Command, "do") => stream.place = Place::Command,
            (Place::Pattern | Place::Command, "esac") => self.close(stream, word)?,
            (Place::Command, "fi" | "done" | "}") => self.close(stream, word)?,
            (Place::Command, "if") => self.open(stream, "fi", Place::Command)?,
            (Place::Command, "{") => self.open(stream, "}", Place::Command)?,
            (Place::Command, "while" | "until") => self.open(stream, "done", Place::Command)?,
            (Place::Command, "case") => self.open(stream, "esac", Place::CaseSubject)?,
            (Place::Command, "for" | "select") if word == "for" || self.is_bash() => {
                keyword = "for";
                self.open(stream, "done", Place::LoopVariable)?;
            }
            (Place::Command, "function") if self.is_bash() => stream.place = Place::FunctionName,
            (Place::Command, "then" | "elif" | "else" | "!") => {}
            // Before a simple command these are wrappers like any other; before a compound one they are dropped.
            (Place::Command, "time" | "coproc") if self.is_bash() && self.at_compound_command() => return Ok(true),
            _ => return Ok(false),
        }
        self.push(stream, Token::Word, keyword);
        Ok(true)
    }

    fn at_compound_command(&self) -> bool {
        let next = self.rest.trim_start_matches([' ', '\t']);
        next.starts_with('(') || is_listed("{ if for while until case", next.split([' ', '\n']).next().unwrap_or(""))
    }

    fn open(&mut self, stream: &mut Stream, closer: &'static str, place: Place) -> Result<(), Error> {
        stream.closers.push(closer);
        stream.place = place;
        self.budget.enter()
    }

    fn close(&mut self, stream: &mut Stream, closer: &str) -> Result<(), Error> {
        if stream.closers.pop() != Some(closer) {
            return Err(self.error(format!("unexpected `{closer}`")));
        }
        stream.place = Place::Command;
        self.budget.leave();
        Ok(())
    }

    fn push_word(&mut self, stream: &mut Stream, word: Written) {
        stream.place = match (stream.place, &*word.raw) {
            (Place::Command, "[[") if self.is_bash() => Place::Test,
            (Place::Test, "]]") | (Place::FunctionName, _) => Place::Command,
            (Place::Test | Place::Pattern, _) => stream.place,
            (Place::LoopVariable, _) => Place::AfterLoopVariable,
            (Place::CaseSubject, _) => Place::AfterCaseSubject,
            _ => Place::Argument,
        };
        self.push(stream, Token::Word, &format!("w{}", self.words.len()));
        self.words.push(word);
    }

    fn push(&self, stream: &mut Stream, kind: fn(String, SourceSpan) -> Token, text: &str) {
        // Equal indexes tell the grammar that a descriptor touches its operator; the column finds a token again.
        let line = self.line - usize::from(text == "\n" && self.line > 1);
        let position = Arc::new(SourcePosition { index: 0, line, column: stream.tokens.len() });
        stream.tokens.push(kind(text.to_owned(), SourceSpan { start: position.clone(), end: position }));
    }

    /// The grammar gets a here-string, whose word is filled in when the body arrives.
    fn start_heredoc(&mut self, stream: &mut Stream, strips_tabs: bool) -> Result<(), Error> {
        self.skip_blanks();
        let tag = self.word()?.raw;
        if tag.is_empty() {
            return Err(self.error("missing word after `<<`"));
        }
        let end = brush_parser::unquote_str(&tag);
        stream.heredocs.push(Heredoc { word: self.words.len(), expands: *end == *tag, end, strips_tabs });
        self.push(stream, Token::Operator, "<<<");
        self.push_word(stream, Written::default());
        Ok(())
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
        self.words[heredoc.word] = Written { raw, line, pieces };
        Ok(())
    }
}
