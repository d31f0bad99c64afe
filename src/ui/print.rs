//! Lines for the terminal.

use std::borrow::Cow;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};

use crate::messages::Message;
use crate::sys::program;

pub const BOLD: Style = Style::new().bold();
pub const RED: Style = AnsiColor::Red.on_default();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
pub const CYAN: Style = AnsiColor::Cyan.on_default();

/// Prints text that may hold styles. They are dropped where NO_COLOR is set or the output is no terminal.
pub fn print(styled: &str) {
    // A closed pipe is the reader's choice, and must not stop a write half-way.
    let _ = anstream::stdout().lock().write_all(styled.as_bytes());
}

pub fn say(line: &str) {
    print(&format!("{}\n", for_user(line)));
}

/// [`say`] in the user's language.
pub fn tell(message: &Message) {
    say(&message.for_user());
}

pub fn warn(line: &str) {
    print(&format!("{YELLOW}{BOLD}warning:{BOLD:#} {}\n", for_user(line)));
}

/// A line on standard error.
pub fn aside(line: &str) {
    let _ = writeln!(anstream::stderr(), "{}", for_user(line));
}

pub fn error(line: &str) {
    let _ = writeln!(anstream::stderr(), "{RED}{BOLD}error:{BOLD:#} {}", for_user(line));
}

fn for_user(line: &str) -> String {
    printable(&program::with_commands(line)).into_owned()
}

pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    print_bytes((serde_json::to_string_pretty(value)? + "\n").as_bytes())
}

/// Output for another program. One that stops reading has chosen to; a full disk is an error.
pub fn print_bytes(bytes: &[u8]) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write the output"),
    }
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

/// "1 hook", "2 hooks".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// "a, b and c".
pub fn enumerate(items: impl IntoIterator<Item = impl Into<Message>>) -> String {
    Message::all_of(items).to_string()
}

/// "12 bytes", "3.4 MB".
pub fn size(bytes: u64) -> String {
    match [("GB", 30), ("MB", 20), ("KB", 10)].into_iter().find(|(_, bits)| bytes >> bits > 0) {
        Some((unit, bits)) => format!("{:.1} {unit}", bytes as f64 / (1_u64 << bits) as f64),
        None => count(bytes as usize, "byte"),
    }
}

/// In the user's own time zone.
pub fn time(time: jiff::Timestamp) -> String {
    time.to_zoned_datetime(jiff::tz::TimeZone::system()).strftime("%F %T").to_string()
}
