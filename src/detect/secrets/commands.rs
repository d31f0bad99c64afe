//! Passwords that no name precedes: after a program's short flag, in SQL and among a call's arguments.

use std::ops::Range;

use super::assignment::read_value;
use super::search::Search;
use super::value::{Role, Syntax, is_credential};
use crate::detect::text::{at, contains_any, skip, skip_blanks, starts_with, word_before};

const MAX_COMMAND: usize = 400;

/// How a program takes its password.
#[derive(Clone, Copy)]
pub enum Command {
    /// After this short flag.
    Password(u8),
    /// Joined to `-p`; after a space comes a database's name.
    AttachedPassword,
    /// After `-u` and a colon.
    UserAndPassword,
    /// As the last argument, after a user.
    Last,
    /// As the next string literal.
    Quoted,
    /// As the first argument, printed into a pipe to a program that reads a password.
    Piped,
}

impl Search<'_> {
    /// Reads the arguments of the program whose name is `cue`, and says from where another may be read.
    pub(super) fn read_command(&mut self, command: Command, cue: Range<usize>) -> usize {
        let bytes = self.bytes;
        // Each cue ends in a space, or in a space and the dash of the first flag.
        let arguments = cue.end - if bytes[cue.end - 1] == b'-' { 2 } else { 1 };
        let ends_line =
            |&end: &usize| bytes[end] == b'\n' && !bytes[..end].ends_with(b"\\") && !bytes[..end].ends_with(b"\\\r");
        let limit = bytes.len().min(arguments + MAX_COMMAND);
        let end = (arguments..limit).find(ends_line).unwrap_or(limit);
        // Only after a flag that names the user, or asks for batch mode, is the last argument a password.
        let flags = "/user:,/u:, -b, -cb, -nb";
        if matches!(command, Command::Last) && !contains_any(&bytes[arguments..end], flags) {
            return end;
        }
        let mut read = end;
        for start in (arguments + 1..end).filter(|&start| bytes[start - 1] == b' ') {
            if let Some(password) = password_in(bytes, command, arguments..start) {
                self.suspect("password", password);
            } else if matches!(&bytes[start..end], [b'&' | b'|' | b';', ..]) {
                read = start;
                break;
            }
        }
        read
    }

    /// Reads the literals of a call such as `login("name", "password")`.
    pub(super) fn read_arguments(&mut self, start: usize) {
        let bytes = self.bytes;
        let end = skip(bytes, start, 160, |byte| !matches!(byte, b'(' | b')' | b'\n'));
        let commas = || (start..end).filter(|&index| bytes[index] == b',');
        // The password is the second of `(user, password)`, and the third of `(host, user, password, ...)`.
        let usual = commas().take(2).last();
        for comma in commas() {
            let syntax = if Some(comma) == usual { Syntax::Cell } else { Syntax::Loose };
            if let Some((range, Syntax::Quoted)) = read_value(bytes, skip_blanks(bytes, comma + 1), Syntax::Bare)
                && is_credential(&bytes[range.clone()], Role::Password, syntax)
            {
                self.suspect("password", range);
            }
        }
    }
}

/// The password in the argument that follows the `passed` ones.
fn password_in(bytes: &[u8], command: Command, passed: Range<usize>) -> Option<Range<usize>> {
    let argument = passed.end;
    let flag = (at(bytes, argument) == b'-').then(|| at(bytes, argument + 1));
    let start = match command {
        Command::Password(letter) if flag == Some(letter) => skip_blanks(bytes, argument + 2),
        Command::AttachedPassword if flag == Some(b'p') => argument + 2,
        Command::UserAndPassword if matches!(flag, Some(b'u' | b'U')) => skip_blanks(bytes, argument + 2),
        Command::UserAndPassword if starts_with(&bytes[argument..], b"--user ") => argument + "--user ".len(),
        Command::Last if bytes[passed.clone()].windows(2).any(|pair| matches!(pair, b" /" | b" -")) => {
            let end = skip(bytes, argument, 80, |byte| byte.is_ascii_graphic());
            let is_last = at(bytes, end) != b' ' || at(bytes, end + 1) == b'/';
            (is_last && bytes[argument] != b'/').then_some(argument)?
        }
        Command::Piped if passed.len() == 1 => {
            let line = &bytes[argument..skip(bytes, argument, 200, |byte| byte != b'\n')];
            let reader = line.splitn(2, |&byte| byte == b'|').nth(1)?;
            contains_any(reader, "-stdin,passwd,sudo -s,--with-token").then_some(argument)?
        }
        Command::Quoted if matches!(bytes[argument], b'\'' | b'"') && passed.len() < 40 => {
            let word = word_before(bytes, argument, 1);
            (word.eq_ignore_ascii_case(b"by") || word.eq_ignore_ascii_case(b"string")).then_some(argument)?
        }
        _ => return None,
    };
    let (range, _) = read_value(bytes, start, Syntax::Setting)?;
    let value = &bytes[range.clone()];
    match command {
        Command::Piped if value.contains(&b':') => secret_of_login(bytes, range, Syntax::Setting),
        Command::UserAndPassword => secret_of_login(bytes, range, Syntax::Setting),
        // Without its password, the command would end in the user.
        Command::Last => is_credential(value, Role::Password, Syntax::Bare).then_some(range),
        // `docker run mongo -p 27017:27017`
        Command::Password(_) if value.iter().all(|&byte| byte.is_ascii_digit() || byte == b':') => None,
        _ => is_credential(value, Role::Password, Syntax::Setting).then_some(range),
    }
}

/// The password of `user:password`; or the user, where a service takes a key in that place.
pub fn secret_of_login(bytes: &[u8], login: Range<usize>, syntax: Syntax) -> Option<Range<usize>> {
    let colon = skip(bytes, login.start, login.len(), |byte| byte != b':');
    let (user, password) = (login.start..colon, (colon + 1).min(login.end)..login.end);
    let is_users_name = bytes[user.clone()] == bytes[password.clone()];
    if !is_users_name && is_credential(&bytes[password.clone()], Role::Password, syntax) {
        return Some(password);
    }
    is_credential(&bytes[user.clone()], Role::Key, Syntax::Quoted).then_some(user)
}
