//! Finds the numbers of a text, however their digits are grouped, and asks each rule about them.

use std::ops::Range;

use super::labels::{Label, Labels};
use super::{identity, phone, words};
use crate::detect::alphabet::Alphabet;
use crate::detect::scan::{self, is_among};
use crate::detect::text::{self, at, before, is_in_sentence, line_before, skip, skip_back, word_before};

const MIN_DIGITS: usize = 8;
const MAX_DIGITS: usize = 19;
const MAX_GROUPS: usize = 7;

/// Groups of digits, such as `+1 (617) 555-0123`.
pub struct Number<'a> {
    bytes: &'a [u8],
    labels: &'a Labels<'a>,
    range: Range<usize>,
    digits: [u8; MAX_DIGITS],
    digit_count: usize,
    groups: [u8; MAX_GROUPS],
    group_count: usize,
}

impl Number<'_> {
    pub fn written(&self) -> &[u8] {
        &self.bytes[self.range.clone()]
    }

    /// The digits alone, in ASCII.
    pub fn digits(&self) -> &[u8] {
        &self.digits[..self.digit_count]
    }

    /// The length of each group of digits.
    pub fn groups(&self) -> &[u8] {
        &self.groups[..self.group_count]
    }

    /// The value of some of the digits.
    pub fn value(&self, digits: Range<usize>) -> u32 {
        self.digits[digits].iter().fold(0, |value, digit| value * 10 + u32::from(digit - b'0'))
    }

    /// Whether only `separator`, or a line break, stands between the groups.
    pub fn is_joined_by(&self, separator: u8) -> bool {
        self.written().iter().all(|&byte| byte.is_ascii_digit() || byte == separator || byte.is_ascii_control())
    }

    pub fn has_label(&self, label: Label) -> bool {
        self.labels.has(self.range.start, label)
    }

    /// Whether the word before the number says that it is something else, such as an id or a time.
    pub fn is_named_otherwise(&self) -> bool {
        let lead = line_before(self.bytes, self.range.start, 16);
        words::is_other_number(word_before(self.bytes, self.range.start, 5))
            || !lead.is_ascii() && text::contains_any(lead, "注文番号,伝票番号,追跡番号,주문번호,송장번호,바코드")
    }

    /// Whether the number is a word of a sentence that does not call it something else.
    pub fn is_in_sentence(&self) -> bool {
        let lead = line_before(self.bytes, self.range.start, 24);
        is_in_sentence(self.bytes, &self.range)
            && !text::words(lead).any(words::is_other_number)
            && !text::contains_any(lead, "注文,伝票,アカウント,주문,송장,계정")
    }

    /// Whether it stands among other bare numbers, as in an array or a sum.
    pub fn is_among_numbers(&self) -> bool {
        let is_gap = |byte: u8| b" ,\n[]()*/+-L".contains(&byte);
        let left = before(self.bytes, skip_back(self.bytes, self.range.start, 16, is_gap));
        let right = at(self.bytes, skip(self.bytes, self.range.end, 16, is_gap));
        left.is_ascii_digit() && right.is_ascii_digit()
    }

    /// Whether Korean comes just before it and does not call it something else, as a name in a row does.
    pub fn follows_korean(&self) -> bool {
        let is_hangul = |lead: &u8| matches!(lead, 0xea..=0xed);
        line_before(self.bytes, self.range.start, 8).iter().any(is_hangul) && !self.is_named_otherwise()
    }

    pub fn begins_line(&self) -> bool {
        self.range.start > 0 && before(self.bytes, self.range.start) == b'\n'
    }
}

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
    let mut number =
        Number { bytes, labels, range: start..first, digits: [0; _], digit_count: 0, groups: [0; _], group_count: 0 };
    let mut longest = None;
    let mut next = first;
    let mut is_wrapped = false;
    while number.group_count < MAX_GROUPS {
        let group = &bytes[next..skip(bytes, next, MAX_DIGITS + 1, |byte| byte.is_ascii_digit())];
        let Some(digits) = number.digits.get_mut(number.digit_count..number.digit_count + group.len()) else { break };
        digits.copy_from_slice(group);
        number.digit_count += group.len();
        number.groups[number.group_count] = group.len() as u8;
        number.group_count += 1;
        number.range.end = next + group.len();
        // Rows end and begin with numbers too; only a sentence is wrapped.
        if number.digit_count >= MIN_DIGITS && ends_number(&number) && (!is_wrapped || number.is_in_sentence()) {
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

fn ends_number(number: &Number) -> bool {
    let (bytes, end) = (number.bytes, number.range.end);
    let is_grouped = number.group_count > 1;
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
