//! From a written word to the words that a program gets.

use super::budget::Budget;
use super::error::Error;
use super::scope::{Scope, Value};
use super::syntax::tree::{List, Piece, Written};
use super::word::{UNKNOWN, Word};

// Unicode noncharacters mark what is syntax, not text, while a word is being built.
const OPEN_BRACE: char = '\u{FDD0}';
const COMMA: char = '\u{FDD1}';
const CLOSE_BRACE: char = '\u{FDD2}';
const WORD_BREAK: char = '\u{FDD3}';
/// Makes a word of `""`.
const EMPTY: char = '\u{FDD4}';

/// Whether the result may be several words.
#[derive(Clone, Copy, PartialEq)]
enum Split {
    Yes,
    No,
}

/// The shell that runs the commands inside a word.
pub trait Shell {
    fn budget(&mut self) -> &mut Budget;
    fn output_of(&mut self, commands: &List, scope: &Scope) -> Result<String, Error>;
    /// The path from which the output of `commands` can be read.
    fn pipe_from(&mut self, commands: &List, scope: &Scope) -> Result<String, Error>;
}

pub fn words(shell: &mut impl Shell, written: &Written, scope: &Scope) -> Result<Vec<Word>, Error> {
    let texts = fields(shell, &written.pieces, scope)?;
    Ok(texts.into_iter().map(|text| Word { text, raw: written.raw.clone() }).collect())
}

/// Expands without splitting, as for an assignment or a redirection.
pub fn word(shell: &mut impl Shell, written: &Written, scope: &Scope) -> Result<Word, Error> {
    let mut text = String::new();
    append(shell, &mut text, &written.pieces, Split::No, scope)?;
    Ok(Word { text, raw: written.raw.clone() })
}

/// Carries out `NAME=value`, and gives the whole word.
pub fn assign(shell: &mut impl Shell, written: &Written, scope: &mut Scope) -> Result<Word, Error> {
    let name = written.assigned_name().unwrap_or_default();
    let appends = written.raw[name.len()..].starts_with('+');
    let earlier = scope.get(name).filter(|_| appends).unwrap_or_default();
    shell.budget().bytes(earlier.iter().map(|element| element.len() + size_of::<String>()).sum())?;
    if let [_, Piece::Array(elements)] = &written.pieces[..] {
        let mut values = earlier.to_vec();
        for element in elements {
            values.extend(fields(shell, element, scope)?);
        }
        scope.set(name, values.into());
        return Ok(Word { text: format!("{name}={UNKNOWN}"), raw: written.raw.clone() });
    }
    let word = word(shell, written, scope)?;
    match word.text.split_once('=') {
        Some((left, value)) if !left.contains('[') => scope.set(name, [earlier.concat() + value].into()),
        _ => scope.forget(name),
    }
    Ok(word)
}

fn fields(shell: &mut impl Shell, pieces: &[Piece], scope: &Scope) -> Result<Vec<String>, Error> {
    let mut marked = String::new();
    append(shell, &mut marked, pieces, Split::Yes, scope)?;
    if marked.is_ascii() && !marked.is_empty() {
        return Ok(vec![marked]);
    }
    let mut fields = Vec::new();
    let mut pending = vec![marked];
    while let Some(text) = pending.pop() {
        shell.budget().bytes(text.len())?;
        if let Some((before, inside, after)) = innermost_braces(&text) {
            let choices = brace_choices(inside);
            if let [only] = choices[..] {
                pending.push([before, "{", only, "}", after].concat());
                continue;
            }
            for choice in choices.iter().rev() {
                shell.budget().steps(1)?;
                shell.budget().bytes(text.len())?;
                pending.push([before, choice, after].concat());
            }
            continue;
        }
        for field in text.split(WORD_BREAK).filter(|field| !field.is_empty()) {
            shell.budget().steps(1)?;
            fields.push(field.chars().filter(|character| *character != EMPTY).map(unmark).collect());
        }
    }
    Ok(fields)
}

fn append(
    shell: &mut impl Shell,
    out: &mut String,
    pieces: &[Piece],
    split: Split,
    scope: &Scope,
) -> Result<(), Error> {
    for piece in pieces {
        let before = out.len();
        match piece {
            Piece::Text { text, quoted: false } if split == Split::Yes => out.extend(text.chars().map(mark)),
            Piece::Text { text, quoted } => push_value(out, text, *quoted, split),
            Piece::Variable { name, default, quoted } => {
                let value = scope.get(name);
                shell.budget().steps(value.as_ref().map_or(0, |elements| elements.len()))?;
                match (value, default) {
                    (value, Some(default)) if value.as_ref().is_none_or(|value| value.iter().all(String::is_empty)) => {
                        append(shell, out, default, split, scope)?;
                    }
                    (Some(value), _) => push_elements(out, &value, *quoted, split),
                    (None, _) => out.push(UNKNOWN),
                }
            }
            Piece::Substitution { commands, quoted } => {
                push_value(out, shell.output_of(commands, scope)?.trim_end_matches('\n'), *quoted, split);
            }
            Piece::Process(commands) => out.push_str(&shell.pipe_from(commands, scope)?),
            Piece::Opaque(inner) => {
                append(shell, &mut String::new(), inner, Split::No, scope)?;
                out.push(UNKNOWN);
            }
            Piece::Array(elements) => {
                for element in elements {
                    append(shell, out, element, Split::No, scope)?;
                }
            }
        }
        shell.budget().steps(1)?;
        shell.budget().bytes(out.len() - before)?;
    }
    Ok(())
}

fn push_elements(out: &mut String, elements: &Value, quoted: bool, split: Split) {
    for (index, element) in elements.iter().enumerate() {
        if index > 0 {
            out.push(if split == Split::Yes { WORD_BREAK } else { ' ' });
        }
        push_value(out, element, quoted, split);
    }
}

fn push_value(out: &mut String, value: &str, quoted: bool, split: Split) {
    match (split, quoted) {
        (Split::Yes, true) if value.is_empty() => out.push(EMPTY),
        (Split::Yes, false) => {
            out.extend(
                value.chars().map(|character| if character.is_ascii_whitespace() { WORD_BREAK } else { character }),
            );
        }
        _ => out.push_str(value),
    }
}

fn innermost_braces(text: &str) -> Option<(&str, &str, &str)> {
    let first_open = text.find(OPEN_BRACE)?;
    let close = first_open + text[first_open..].find(CLOSE_BRACE)?;
    let (before, inside) = text[..close].rsplit_once(OPEN_BRACE)?;
    Some((before, inside, &text[close + CLOSE_BRACE.len_utf8()..]))
}

/// A range is represented by its two ends.
fn brace_choices(inside: &str) -> Vec<&str> {
    let is_end = |end: &str| end.len() == 1 || end.parse::<i64>().is_ok();
    match inside.split_once("..") {
        Some((first, last)) if is_end(first) && is_end(last) => vec![first, last],
        _ => inside.split(COMMA).collect(),
    }
}

fn mark(character: char) -> char {
    match character {
        '{' => OPEN_BRACE,
        ',' => COMMA,
        '}' => CLOSE_BRACE,
        other => other,
    }
}

fn unmark(character: char) -> char {
    match character {
        OPEN_BRACE => '{',
        COMMA => ',',
        CLOSE_BRACE => '}',
        other => other,
    }
}
