//! The words of a line as they are written: quotes removed, nothing expanded.

use super::grammar;
use super::lexer::{Dialect, Lexer};
use crate::shell::budget::Budget;

/// The words of `text`. An operator, or a line break between commands, is a word of its own, and a comment is left
/// out. `None` if a quote is not closed.
pub fn split(text: &str) -> Option<Vec<String>> {
    let mut budget = Budget::default();
    let mut lexer = Lexer::new(text.trim_matches('\n'), Dialect::Bash, grammar::script, &mut budget);
    let mut words = Vec::new();
    loop {
        words.push(match lexer.operator() {
            Some(operator) => lexer.take(operator.len()).to_owned(),
            None if lexer.at_process_substitution() => lexer.take(1).to_owned(),
            None if lexer.rest.is_empty() => return Some(words),
            None => lexer.verbatim_word().ok()?.0,
        });
    }
}

/// The words of each command, if `line` is nothing but simple commands joined by `||`: no redirection, substitution,
/// comment or second line.
pub fn alternatives(line: &str) -> Option<Vec<Vec<String>>> {
    let mut budget = Budget::default();
    let mut lexer = Lexer::new(line.trim_matches('\n'), Dialect::Bash, grammar::script, &mut budget);
    let (mut commands, mut words) = (Vec::new(), Vec::new());
    while !lexer.rest.trim_start().starts_with('#') && lexer.line == 1 {
        if lexer.at_word() && !lexer.at_process_substitution() && (!words.is_empty() || lexer.keyword().is_none()) {
            words.push(lexer.verbatim_word().ok().filter(|(_, is_plain)| *is_plain)?.0);
            continue;
        }
        commands.push(Some(std::mem::take(&mut words)).filter(|words| !words.is_empty())?);
        if !lexer.accept("||") {
            return (lexer.rest.is_empty() && lexer.line == 1).then_some(commands);
        }
    }
    None
}
