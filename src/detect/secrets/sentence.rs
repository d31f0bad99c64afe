//! Passwords in sentences: "the password for staging is ...", 「パスワードは…です」.

use std::ops::Range;

use super::assignment::LONG_VALUE;
use super::names::Role;
use super::value::{Syntax, is_credential};
use super::words;
use crate::detect::text::{at, contains_any, is_quote, skip, skip_back};

const MAX_WORDS: usize = 7;
/// The most Japanese or Korean text between two ASCII words, in bytes.
const MAX_GAP: usize = 36;
/// Three such characters or fewer after a name are a particle.
const MAX_PARTICLE: usize = 10;

/// The first of the words after `name` that is not all letters, if it could be a password.
pub fn password_after(bytes: &[u8], name: &Range<usize>) -> Option<Range<usize>> {
    if at(bytes, name.end).is_ascii_graphic() && !matches!(bytes[name.end], b'(' | b')' | b'/') {
        return None;
    }
    let mut next = name.end;
    // Whether the words so far lead up to a value, as "is" and は do.
    let mut is_announced = is_in_netrc(bytes, name);
    for _ in 0..MAX_WORDS {
        let start = skip(bytes, next, MAX_GAP, |byte| !byte.is_ascii_graphic() && byte != b'\n');
        let gap = &bytes[next..start];
        if !at(bytes, start).is_ascii_graphic() || !gap.is_ascii() && contains_any(gap, "。") {
            return None;
        }
        is_announced |= next == name.end && gap.len() <= MAX_PARTICLE && !gap.is_ascii();
        next = skip(bytes, start, LONG_VALUE, |byte| byte.is_ascii_graphic());
        let first = skip(bytes, start, 2, |byte| is_quote(byte) || matches!(byte, b'(' | b':'));
        let word = first..skip_back(bytes, next, next - first, |byte| is_quote(byte) || b".,?):;".contains(&byte));
        if !bytes[word.clone()].iter().all(u8::is_ascii_alphabetic) {
            let is_quoted = is_quote(bytes[start]) || gap.ends_with("「".as_bytes());
            let syntax = if is_announced || is_quoted { Syntax::Announced } else { Syntax::Loose };
            let is_assignment = bytes[word.clone()].iter().rev().skip(2).any(|&byte| byte == b'=');
            return (!is_assignment && is_credential(&bytes[word.clone()], Role::Password, syntax)).then_some(word);
        }
        if matches!(bytes[next - 1], b'.' | b'?' | b';') {
            return None;
        }
        is_announced = words::is_announcing(&bytes[word]) || bytes[next - 1] == b':';
    }
    None
}

/// Whether `name` follows a `login` and its value.
fn is_in_netrc(bytes: &[u8], name: &Range<usize>) -> bool {
    let lead = &bytes[name.start.saturating_sub(60)..name.start];
    lead.rsplit(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).nth(1) == Some(b"login")
}
