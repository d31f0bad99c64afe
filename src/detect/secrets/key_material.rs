//! Private keys in PEM, OpenSSH, PGP, PuTTY and JSON form, whole or cut short, and wallets' seed phrases.

use std::ops::Range;

use super::randomness::{has_both_cases, is_random, is_wordy};
use super::search::Search;
use super::value::{Role, is_placeholder};
use super::words;
use crate::detect::alphabet::Alphabet;
use crate::detect::table::Tables;
use crate::detect::text::{at, contains_any, skip, skip_back, word_before};

/// The shortest real body, that of an Ed25519 key, has 64 characters.
const MIN_BODY: usize = 32;
/// Fields such as `Proc-Type` and `Comment` may come before the body.
const MAX_FIELDS: usize = 240;
/// Quotes, line numbers or a log's prefix may come between its lines.
const MAX_GAP: usize = 96;

impl Search<'_> {
    /// Reads the key whose header holds `cue`, and says how far it got.
    pub(super) fn read_private_key(&mut self, cue: Range<usize>, tables: &mut Tables) -> usize {
        let bytes = self.bytes;
        let is_putty = bytes[cue.end - 1] == b':';

        let label = skip_back(bytes, cue.start, 32, in_label)..skip(bytes, cue.end, 8, in_label);
        let is_armoured = contains_any(&bytes[label.clone()], "begin") && at(bytes, label.end) == b'-';
        if bytes[label.clone()].starts_with(b"END ") && at(bytes, label.end) == b'-' {
            // The end of a key whose start was cut off.
            let footer = skip_back(bytes, label.start, 5, |byte| byte == b'-');
            let start = body_start(bytes, footer);
            if footer - start >= MIN_BODY {
                self.confirm("private-key", start..skip(bytes, label.end, 5, |byte| byte == b'-'));
            }
            return cue.end;
        }
        if !is_putty && !is_armoured {
            // Only words, then: the name of a value that may follow.
            self.follow_name(Role::Key, cue.end - "key".len()..cue.end, tables);
            return cue.end;
        }
        let header =
            skip_back(bytes, label.start, 5, |byte| byte == b'-')..skip(bytes, label.end, 5, |byte| byte == b'-');
        let (body, read) = read_body(bytes, header.end);
        let end = footer_end(bytes, body.end);
        if body.len() >= MIN_BODY && !is_placeholder(&bytes[body.start..body.start + MIN_BODY]) {
            let start = if is_putty { body.start } else { header.start };
            self.confirm("private-key", start..end.unwrap_or(body.end));
        }
        read.max(end.unwrap_or(0))
    }

    /// Reads the private members of the object that has a `kty` at `inside`, and says how far it got.
    pub(super) fn read_json_web_key(&mut self, inside: usize, read: usize) -> usize {
        let bytes = self.bytes;
        let start = skip_back(bytes, inside, inside - read, |byte| byte != b'{');
        let end = skip(bytes, inside, usize::MAX, |byte| byte != b'}');
        for colon in (start..end).filter(|&index| bytes[index] == b':') {
            let first = skip(bytes, colon + 1, 3, |byte| byte == b' ' || byte == b'"');
            let value = first..Alphabet::Url.run_end(bytes, first);
            if value.len() >= 22
                && words::is_private_member(word_before(bytes, colon, 2))
                && is_random(&bytes[value.clone()])
            {
                self.confirm("private-key", value);
            }
        }
        end
    }

    /// Reads the twelve or more short words that follow a name such as `mnemonic`.
    pub(super) fn read_seed_phrase(&mut self, name_end: usize) {
        let bytes = self.bytes;
        let start = skip(bytes, name_end, 12, |byte| !byte.is_ascii_alphanumeric());
        let start = if bytes[start..].starts_with(b"is ") { start + "is ".len() } else { start };
        let end = skip(bytes, start, 220, |byte| byte.is_ascii_lowercase() || byte == b' ');
        let phrase = bytes[start..end].trim_ascii_end();
        let parts = || phrase.split(|&byte| byte == b' ');
        // The standard's list has no words of grammar, and a sample repeats one word.
        let is_listed =
            |word: &[u8]| (3..=8).contains(&word.len()) && !matches!(word, b"the" | b"and" | b"for" | b"are");
        if matches!(parts().count(), 12 | 15 | 18 | 21 | 24)
            && parts().all(is_listed)
            && parts().next() != parts().nth(1)
        {
            self.suspect("seed-phrase", start..start + phrase.len());
        }
    }
}

/// The lines of base64 after `start`, and how far they were looked for.
fn read_body(bytes: &[u8], start: usize) -> (Range<usize>, usize) {
    let mut body = start..start;
    let (mut next, mut last_length) = (start, 0);
    while next < bytes.len() && !bytes[next..].starts_with(b"-----") {
        let gap = next - body.end;
        if gap > if body.is_empty() { MAX_FIELDS } else { MAX_GAP } {
            break;
        }
        let end = skip(bytes, next, usize::MAX, |byte| Alphabet::Base64.has(byte) || byte == b'=');
        let line = &bytes[next..end];
        let is_full = line.len() >= 20 && has_both_cases(line) && !is_wordy(line);
        let is_last = last_length >= 60 && gap <= 2 && line.len() >= 4 && has_both_cases(&line[1..]);
        let is_padded = !body.is_empty() && line.len().is_multiple_of(4) && line.ends_with(b"=");
        if is_full || is_last || is_padded {
            body = if body.is_empty() { next } else { body.start }..end;
            last_length = line.len();
        }
        next = end.max(next + 1);
    }
    (body, next)
}

/// Where the lines of base64 above `footer` begin.
fn body_start(bytes: &[u8], footer: usize) -> usize {
    let mut start = footer;
    loop {
        let end = skip_back(bytes, start, 24, |byte| byte.is_ascii_whitespace());
        let line = skip_back(bytes, end, 80, |byte| Alphabet::Base64.has(byte) || byte == b'=')..end;
        let is_full = line.len() >= 60 && has_both_cases(&bytes[line.clone()]);
        if end == start || line.is_empty() || !is_full && start != footer || is_placeholder(&bytes[line.clone()]) {
            return start;
        }
        start = line.start;
    }
}

fn footer_end(bytes: &[u8], body_end: usize) -> Option<usize> {
    // The last line may be short, and PGP adds a line for its checksum.
    let window = &bytes[body_end..bytes.len().min(body_end + 2 * MAX_GAP)];
    let label = body_end + memchr::memmem::find(window, b"--END ")? + "--".len();
    let label_end = skip(bytes, label, 40, in_label);
    Some(skip(bytes, label_end, 5, |byte| byte == b'-'))
}

fn in_label(byte: u8) -> bool {
    Alphabet::Upper.has(byte) || byte == b' '
}
