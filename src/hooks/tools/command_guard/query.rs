//! SQL and its relatives, cut into statements and reduced to their keywords.

use crate::hooks::site::Site;
use crate::shell::{self, Error};

/// The words that a statement's verdict can turn on, after its first few.
const TELLING_WORDS: &str = "where limit set drop cascade detach delete";
const LEADING_WORDS: usize = 8;
const VERBS: &str = "drop truncate delete update alter match flushall flushdb flush_all";
/// What may come before a statement without a semicolon between them.
const PREAMBLES: &str = "use go begin do with if";
/// After these, a verb is part of a clause, as in `ON CONFLICT DO UPDATE`.
const CLAUSE_WORDS: &str = "on do for key select";

/// Each statement as the words of a `query` command. Strings and comments are left out.
pub fn statements(mut text: &str, site: &Site) -> Result<Vec<Vec<String>>, Error> {
    let mut statements = Vec::new();
    let mut words: Vec<&str> = Vec::new();
    let mut previous = "";
    loop {
        let (token, rest) = next_token(text);
        text = rest;
        let first = words.first().copied().unwrap_or_default();
        // redis-cli ends a statement with the line, and so does sqlite3 for its dot commands.
        let is_one_line = first.starts_with('.') || words.len() <= 2 && is_among("select flushall flushdb", first);
        let ends = matches!(token, "" | ";") || token == "\n" && is_one_line;
        if is_among(PREAMBLES, first) && is_among(VERBS, token) && !is_among(CLAUSE_WORDS, previous) {
            words.clear();
        }
        previous = token;
        // The start of a condition tells whether it always holds.
        let has_room =
            words.len() < LEADING_WORDS || words.iter().rev().take(5).any(|it| it.eq_ignore_ascii_case("where"));
        if ends {
            if words.first().is_some_and(|verb| is_among(VERBS, verb)) {
                site.spend(1)?;
                statements.push(keywords(&words));
            }
            words.clear();
        } else if token.starts_with(is_word_character) || token == "{" {
            if has_room || words.len() < 64 && is_among(TELLING_WORDS, token) {
                words.push(token);
            }
        } else if token.starts_with(['"', '`', '=']) && has_room && !words.is_empty() {
            words.push(token);
        }
        if token.is_empty() {
            return Ok(statements);
        }
    }
}

fn keywords(words: &[&str]) -> Vec<String> {
    let mut words: Vec<String> = ["query"].iter().chain(words).map(|word| word.to_lowercase()).collect();
    // A condition that always holds limits nothing.
    if let Some(at) = words.iter().position(|word| word == "where")
        && shell::is_listed("1 1=1 0=0 true true=true 1=1and1=1", &words[at + 1..].concat())
    {
        words.truncate(at);
    }
    words
}

fn is_among(list: &str, word: &str) -> bool {
    (2..10).contains(&word.len())
        && list.as_bytes().split(|byte| *byte == b' ').any(|it| it.eq_ignore_ascii_case(word.as_bytes()))
}

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '.' | shell::UNKNOWN)
}

/// A word, a string, a comment or one character; empty at the end.
fn next_token(text: &str) -> (&str, &str) {
    let text = text.trim_start_matches([' ', '\t']);
    let through = |from: usize, end: &str| text[from..].find(end).map_or(text.len(), |at| from + at + end.len());
    let line = || text.find('\n').unwrap_or(text.len());
    text.split_at(match text.as_bytes() {
        [] => 0,
        [b'-', b'-', ..] | [b'#', b' ', ..] => line(),
        // A command of the client's own, such as psql's `\c name`.
        [b'\\', letter, ..] if letter.is_ascii_alphabetic() => text.find(['\n', ';']).unwrap_or(text.len()),
        [b'/', b'*', ..] => through(2, "*/"),
        [b'\'' | b'"' | b'`', ..] => through(1, &text[..1]),
        _ => text.find(|it| !is_word_character(it)).unwrap_or(text.len()).max(text.ceil_char_boundary(1)),
    })
}
