//! What the user sees and answers.

pub mod ask;
pub mod diff;
pub mod table;

use std::borrow::Cow;
use std::io::Write;
use std::ops::Range;

use anstyle::{AnsiColor, Style};
use jsonc_parser::ast;
use jsonc_parser::common::Ranged;

use crate::detect::{self, Detector};
use crate::settings::document::with_syntax;

pub const BOLD: Style = Style::new().bold();
pub const RED: Style = AnsiColor::Red.on_default();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
pub const CYAN: Style = AnsiColor::Cyan.on_default();

pub const MASK: &str = "****";

/// Prints text that may hold styles. They are dropped where NO_COLOR is set or the output is no terminal.
pub fn print(styled: &str) {
    // A closed pipe is the reader's choice, and must not stop a write half-way.
    let _ = anstream::stdout().lock().write_all(styled.as_bytes());
}

pub fn say(line: &str) {
    print(&format!("{}\n", printable(line)));
}

pub fn warn(line: &str) {
    print(&format!("{YELLOW}{BOLD}warning:{BOLD:#} {}\n", printable(line)));
}

pub fn error(line: &str) {
    let _ = writeln!(anstream::stderr(), "{RED}{BOLD}error:{BOLD:#} {}", printable(line));
}

pub fn print_json(value: &impl serde::Serialize) -> anyhow::Result<()> {
    let _ = std::io::stdout().write_all((serde_json::to_string_pretty(value)? + "\n").as_bytes());
    Ok(())
}

/// Text from files or hooks, with whatever could steer the terminal written as an escape.
pub fn printable(text: &str) -> Cow<'_, str> {
    let steers = |letter: char| {
        letter.is_control() && !matches!(letter, '\n' | '\t')
            || matches!(letter, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
    };
    if !text.contains(steers) {
        return text.into();
    }
    text.chars()
        .map(|letter| if steers(letter) { letter.escape_default().to_string() } else { letter.into() })
        .collect()
}

/// `text` without its secrets.
pub fn masked(text: &str) -> String {
    let findings = Detector::secrets(&[], &[]).map(|detector| detector.find(text)).unwrap_or_default();
    // Line numbers must survive, so a secret's line breaks do.
    detect::mask(text, &findings, |finding| {
        MASK.to_owned() + &"\n".repeat(text[finding.range.clone()].matches('\n').count())
    })
}

/// A file's text without its secrets. Any longer value of `env` or `headers` may be one, whatever it looks like.
pub fn masked_file(text: &str) -> String {
    let mut ranges = Vec::new();
    if text.contains("\"env\"") || text.contains("\"headers\"") {
        with_syntax(text, |root| collect_sensitive(root, false, &mut ranges));
    }
    let mut result = String::with_capacity(text.len());
    let mut cursor = 0;
    for range in ranges {
        result.extend([&text[cursor..range.start], MASK]);
        cursor = range.end;
    }
    masked(&(result + &text[cursor..]))
}

fn collect_sensitive(value: &ast::Value, inside: bool, ranges: &mut Vec<Range<usize>>) {
    match value {
        ast::Value::StringLit(text) if inside && text.value.len() > 5 => ranges.push(text.start() + 1..text.end() - 1),
        ast::Value::Array(array) => array.elements.iter().for_each(|item| collect_sensitive(item, inside, ranges)),
        ast::Value::Object(object) => {
            for member in &object.properties {
                collect_sensitive(&member.value, inside || matches!(member.name.as_str(), "env" | "headers"), ranges);
            }
        }
        _ => {}
    }
}

/// "1 hook", "2 hooks".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
