//! The words of a line as they are written: quotes removed, nothing expanded.

use super::{Budget, Dialect, Lexer, Piece};
use crate::shell::is_listed;

/// The words of `text`. An operator, or a line break between commands, is a word of its own, and a comment is left
/// out. `None` if a quote is not closed.
pub fn split(text: &str) -> Option<Vec<String>> {
    let (mut table, mut budget) = Default::default();
    let mut lexer = verbatim(text, &mut table, &mut budget);
    let mut words = Vec::new();
    loop {
        lexer.skip_blanks();
        if lexer.rest.is_empty() {
            return Some(words);
        }
        words.push(match lexer.any_operator() {
            Some(operator) => operator.to_owned(),
            None => text_of(lexer.plain_word().ok()?),
        });
    }
}

/// The words of each command, if `line` is nothing but simple commands joined by `||`: no redirection, substitution,
/// comment or second line.
pub fn alternatives(line: &str) -> Option<Vec<Vec<String>>> {
    let (mut table, mut budget) = Default::default();
    let mut lexer = verbatim(line, &mut table, &mut budget);
    let (mut commands, mut words) = (Vec::new(), Vec::<String>::new());
    loop {
        while lexer.eat(" ") || lexer.eat("\t") {}
        if lexer.rest.is_empty() || lexer.rest.starts_with("||") {
            words.first().filter(|first| !is_listed("! { [[ if for while until case", first))?;
            commands.push(std::mem::take(&mut words));
            if !lexer.eat("||") {
                return Some(commands);
            }
        } else {
            let is_word = !lexer.rest.starts_with(['#', '\n']) && !lexer.rest.starts_with("\\\n");
            let pieces = lexer.plain_word().ok().filter(|pieces| is_word && !pieces.is_empty())?;
            words.push(pieces.iter().all(|piece| matches!(piece, Piece::Text { .. })).then(|| text_of(pieces))?);
        }
    }
}

fn verbatim<'a>(text: &'a str, words: &'a mut Vec<super::Written>, budget: &'a mut Budget) -> Lexer<'a> {
    Lexer { rest: text.trim_matches('\n'), line: 1, dialect: Dialect::Bash, is_verbatim: true, words, budget }
}

fn text_of(pieces: Vec<Piece>) -> String {
    pieces
        .into_iter()
        .filter_map(|piece| if let Piece::Text { text, .. } = piece { Some(text) } else { None })
        .collect()
}
