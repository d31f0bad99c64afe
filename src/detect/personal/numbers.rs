//! Finds the numbers of a text, however their digits are grouped, and asks each rule about them.

use std::ops::Range;

use super::labels::Labels;
use super::number::{MAX_DIGITS, Number};
use super::{identity, phone};
use crate::detect::alphabet::Alphabet;
use crate::detect::scan::{self, is_among};
use crate::detect::text::{self, at, before, skip, skip_back, word_before};

const MIN_DIGITS: usize = 8;

pub fn find(bytes: &[u8], labels: &Labels, report: &mut impl FnMut(&'static str, Range<usize>)) {
    let in_number =
        |byte: u8| is_among(byte, b'0', 10) | is_among(byte, b'-', 2) | is_among(byte, b'(', 2) | (byte == b' ');
    let mut next = 0;
    for run in scan::long_runs::<8>(bytes, in_number) {
        if run > next {
            next = wrapped_start(bytes, run).filter(|&start| start >= next).unwrap_or(run);
        }
        while next < run || in_number(at(bytes, next)) {
            if !bytes[next].is_ascii_digit() {
                next += 1;
            } else if let Some(end) = log_number_end(bytes, next) {
                next = end;
            } else if let Some((kind, range)) = read_number(bytes, labels, next) {
                next = range.end;
                report(kind, range);
            } else {
                // Only a space lets another number begin: the rest of a date or a version is none.
                next = skip(bytes, next, usize::MAX, |byte| in_number(byte) && byte != b' ');
            }
        }
    }
}

/// Where the date, time, version or IP address at `start` ends. Logs are full of them, and no rule need be asked.
fn log_number_end(bytes: &[u8], start: usize) -> Option<usize> {
    match bytes[start..] {
        [b'2', b'0', b'0'..=b'9', _, b'-', b'0' | b'1', _, b'-', b'0'..=b'3', b'0'..=b'9', b'T' | b' ', ..] => {
            Some(start + "2000-01-01".len())
        }
        [b'0'..=b'9', b'0'..=b'9', b':', ..] => Some(start + 2),
        // A country's code is the only short group that a dot follows.
        [b'1'..=b'9', b'0'..=b'9', b'.', ..] | [b'2'..=b'9', b'.', ..] if before(bytes, start) != b'+' => {
            Some(skip(bytes, start, usize::MAX, |byte| byte.is_ascii_digit() || byte == b'.'))
        }
        _ => None,
    }
}

/// Where the first group of a number begins, if it ends the line above `line` and is too short to be found itself.
fn wrapped_start(bytes: &[u8], line: usize) -> Option<usize> {
    if before(bytes, line) != b'\n' || log_number_end(bytes, line).is_some() {
        return None;
    }
    let end = skip_back(bytes, line, 3, |byte| b"\r\n -".contains(&byte));
    let start = skip_back(bytes, end, 7, |byte| byte.is_ascii_digit() || b"()- ".contains(&byte));
    (start < end).then_some(start)
}

/// The longest personal number whose first digit is at `first`.
fn read_number(bytes: &[u8], labels: &Labels, first: usize) -> Option<(&'static str, Range<usize>)> {
    let start = number_start(bytes, first)?;
    let mut number = Number::new(bytes, labels, start);
    let mut longest = None;
    let mut next = first;
    let mut is_wrapped = false;
    while number.add_group(next..skip(bytes, next, MAX_DIGITS + 1, |byte| byte.is_ascii_digit())).is_some() {
        // Rows end and begin with numbers too; only a sentence is wrapped.
        if number.digits().len() >= MIN_DIGITS
            && ends_number(bytes, &number)
            && (!is_wrapped || number.is_in_sentence())
        {
            longest = kind_of(&number).map(|kind| (kind, number.range.clone())).or(longest);
        }
        next = skip(bytes, number.range.end, 3, |byte| b" -.()".contains(&byte));
        let mut is_separator =
            matches!(&bytes[number.range.end..next], [_] | b") " | b" (" | b")-" | b"-(" | b"- " | b" - ");
        if !is_wrapped
            && longest.is_none()
            && let Some(line) = text::after_line_break(bytes, next)
        {
            is_wrapped = true;
            is_separator = matches!(&bytes[number.range.end..next], [] | b" " | b"-" | b")")
                && text::is_wrapped_at(bytes, next)
                && log_number_end(bytes, line).is_none();
            next = line;
        }
        if !is_separator || !at(bytes, next).is_ascii_digit() {
            break;
        }
    }
    longest
}

/// Where the number begins, with its `+` or bracket; nowhere, if the digits are the tail of something else.
fn number_start(bytes: &[u8], first: usize) -> Option<usize> {
    let mut start = first - usize::from(before(bytes, first) == b'+');
    if before(bytes, start) == b'(' && at(bytes, skip(bytes, first, 5, |byte| byte.is_ascii_digit())) == b')' {
        start -= 1;
    }
    let is_attached = match before(bytes, start) {
        b'.' | b'-' | b'/' if text::starts_with(&bytes[start.saturating_sub(4)..], b"tel") => false,
        b'/' => Alphabet::Alnum.has(before(bytes, start - 1)),
        // A minus sign or a decimal point, unless a phone's leading zero follows.
        b'.' | b'-' => Alphabet::Alnum.has(before(bytes, start - 1)) || bytes[first] != b'0',
        b')' | b']' => bytes[start] == b'+',
        b'#' | b'$' | b'\\' | b'%' => true,
        byte => Alphabet::Word.has(byte) && !word_before(bytes, start, 0).eq_ignore_ascii_case(b"tel"),
    };
    (!is_attached).then_some(start)
}

fn ends_number(bytes: &[u8], number: &Number) -> bool {
    let end = number.range.end;
    let is_grouped = number.groups().len() > 1;
    let is_last = match at(bytes, end) {
        b'.' | b'-' | b':' => !Alphabet::Alnum.has(at(bytes, end + 1)),
        // An extension may follow a phone number.
        byte => !Alphabet::Word.has(byte) || byte == b'x' && is_grouped,
    };
    let count = |bracket: u8| number.written().iter().filter(|&&byte| byte == bracket).count();
    is_last
        && count(b'(') <= count(b')')
        && !(is_grouped && number.is_joined_by(b' ') && has_neighbouring_group(bytes, &number.range))
}

/// Whether `range` is part of a longer row of groups of four, as in a dump of memory.
fn has_neighbouring_group(bytes: &[u8], range: &Range<usize>) -> bool {
    let is_group = |word: Option<&[u8]>| word.is_some_and(|word| word.len() == 4 && Alphabet::Hex.has_all(word));
    let earlier = bytes[range.start.saturating_sub(6)..range.start].strip_suffix(b" ");
    let later = bytes[range.end..bytes.len().min(range.end + 6)].strip_prefix(b" ");
    is_group(earlier.and_then(|text| text.rsplit(u8::is_ascii_whitespace).next()))
        || is_group(later.and_then(|text| text.split(u8::is_ascii_whitespace).next()))
}

fn kind_of(number: &Number) -> Option<&'static str> {
    let is_plain = number.written()[0].is_ascii_digit();
    match () {
        () if is_plain && identity::is_rrn(number) => Some("kr-rrn"),
        () if is_plain && identity::is_card(number) => Some("card"),
        () if is_plain && identity::is_my_number(number) => Some("jp-my-number"),
        () if is_plain && identity::is_ssn(number) => Some("us-ssn"),
        () => phone::is_phone(number).then_some("phone"),
    }
}
