//! Credentials in addresses and cookies, and beside a database's host.

use std::ops::Range;

use super::commands::secret_of_login;
use super::formats::format_at;
use super::search::Search;
use super::value::{Role, Syntax, is_credential};
use super::words;
use crate::detect::alphabet::Alphabet;
use crate::detect::scan;
use crate::detect::text::{self, at, contains_any, is_quote, skip, skip_back};

impl Search<'_> {
    /// Finds the password of `scheme://user:password@host`, and of Go's `user:password@tcp(host)`.
    pub(super) fn find_url_passwords(&mut self) {
        let bytes = self.bytes;
        let in_url = |byte: u8| byte.is_ascii_graphic() && !is_quote(byte) && !matches!(byte, b'<' | b'>');
        let mut previous = 0;
        for sign in memchr::memchr_iter(b'@', bytes) {
            // A password may itself hold an `@`, so the login ends at the last.
            let host = sign + 1..skip(bytes, sign + 1, 80, |byte| in_url(byte) && !b"@:,;?".contains(&byte));
            if at(bytes, host.end) == b'@' {
                continue;
            }
            let word = skip_back(bytes, sign, (sign - previous).min(512), in_url)..sign;
            previous = sign;
            let start = if bytes[host.clone()].starts_with(b"tcp(") {
                skip_back(bytes, sign, word.len(), |byte| !matches!(byte, b'=' | b'('))
            } else if let Some(start) = login_start(bytes, word) {
                start
            } else {
                continue;
            };
            let is_sample = contains_any(&bytes[host.clone()], "example.") || bytes[host].starts_with(b"host");
            if let Some(secret) =
                secret_of_login(bytes, start..sign, if is_sample { Syntax::Bare } else { Syntax::Setting })
            {
                self.suspect("url-password", secret);
            }
        }
    }

    /// Reads the random part that follows `hooks/` in the address of any service's webhook.
    pub(super) fn read_webhook(&mut self, start: usize) {
        let bytes = self.bytes;
        // Zapier's addresses have no part long enough for the pass over tokens.
        if let Some(host) = bytes[..start].strip_suffix(b"hooks.zapier.com/hooks/")
            && let Some((kind, range)) = format_at(&bytes[..bytes.len().min(start + 80)], host.len())
        {
            return self.confirm(kind, range);
        }
        let token = start..skip(bytes, start, 128, |byte| Alphabet::Alnum.has(byte));
        if token.len() >= 20
            && !Alphabet::Token.has(at(bytes, token.end))
            && contains_any(text::line_before(bytes, start, 80), "https://")
            && is_credential(&bytes[token.clone()], Role::Key, Syntax::Quoted)
        {
            self.suspect("webhook", token);
        }
    }

    /// Reads the `name=value` pairs after `cue`, and says how far it got.
    pub(super) fn read_cookies(&mut self, cue: Range<usize>) -> usize {
        let bytes = self.bytes;
        let mut next = skip(bytes, cue.end, 8, |byte| is_quote(byte) || b":= [".contains(&byte));
        if next == cue.end {
            return next;
        }
        loop {
            let name = next..skip(bytes, next, 80, |byte| Alphabet::Dotted.has(byte));
            if name.is_empty() || at(bytes, name.end) != b'=' {
                return next;
            }
            let start = skip(bytes, name.end + 1, 1, |byte| byte == b'"');
            let value = start..skip(bytes, start, usize::MAX, |byte| {
                byte.is_ascii_graphic() && !is_quote(byte) && byte != b';'
            });
            let is_tracker = text::words(&bytes[name]).any(words::is_harmless_cookie);
            if !is_tracker && is_credential(&bytes[value.clone()], Role::Token, Syntax::Cell) {
                self.suspect("cookie", value.clone());
            }
            next = skip(bytes, value.end, 3, |byte| b"\"; ".contains(&byte));
        }
    }
}

/// Where the login begins in `word`, which ends before an `@`; nowhere, if the `@` is in the address's path.
fn login_start(bytes: &[u8], word: Range<usize>) -> Option<usize> {
    let start = word.start + bytes[word.clone()].array_windows().rposition(|three| three == b"://")? + "://".len();
    let authority = bytes[start..word.end].split(|&byte| byte == b'/').next()?;
    // A slash after a colon is in a password, unless the colon brings a port.
    let is_password =
        |after_colon: &[u8]| !Alphabet::Digit.has_all(after_colon) && after_colon[0].is_ascii_alphanumeric();
    let is_pattern = matches!(bytes[start], b'(' | b'[');
    let has_path = start + authority.len() < word.end;
    let is_login = !has_path || authority.splitn(2, |&byte| byte == b':').nth(1).is_some_and(is_password);
    (is_login && !is_pattern).then_some(start)
}

impl Search<'_> {
    /// Finds the password of `host:5432:database:user:password`.
    pub(super) fn find_pgpass_lines(&mut self) {
        let bytes = self.bytes;
        // The port is a number of four or five digits, or a star.
        let may_be_port = |byte: u8, next: u8| (byte == b':') & ((next == b'*') | (next == b'5') | (next == b'6'));
        for colon in scan::pairs(bytes, may_be_port) {
            let port = skip(bytes, colon + 1, 6, |byte| byte.is_ascii_digit() || byte == b'*');
            if at(bytes, port) != b':'
                || !matches!(bytes[colon + 1..port], [b'*'] | [_, b'4', b'3', _] | [b'6', b'5', b'4', b'3'])
            {
                continue;
            }
            let in_field = |byte: u8| Alphabet::Dotted.has(byte) || b"*@".contains(&byte);
            let field = |start: usize| {
                Some(skip(bytes, start, 64, in_field)).filter(|end| *end > start && at(bytes, *end) == b':')
            };
            let Some(user_end) = field(port + 1).and_then(|end| field(end + 1)) else { continue };
            let password =
                user_end + 1..skip(bytes, user_end + 1, 128, |byte| byte.is_ascii_graphic() && !is_quote(byte));
            let host = &bytes[skip_back(bytes, colon, 120, in_field)..colon];
            let is_address = Alphabet::Hex.has_all(host) || host.is_empty();
            if !is_address && is_credential(&bytes[password.clone()], Role::Password, Syntax::Setting) {
                self.suspect("password", password);
            }
        }
    }
}
