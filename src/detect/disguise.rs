//! Seeing through what pasting does to a value: escapes, colour codes, UTF-16, full-width forms and percent-encoding.

use std::ops::Range;

use super::finding::Finding;
use super::masking::{MASK, restored};
use super::text::{at, skip, skip_back, starts_with};
use super::{placeholder, scan};

/// A long text is rewritten a section at a time, to save memory.
const SECTION: usize = 256 * 1024;
/// How much of a section is read again with the next, for a name whose value is on a later line.
const OVERLAP: usize = 2 * 1024;

/// A stretch of text, and what it stands for.
struct Edit {
    range: Range<usize>,
    plain: Plain,
}

#[derive(Clone, Copy)]
enum Plain {
    Nothing,
    Char(char),
    /// A placeholder reads as stars, so that no rule can tell the two masks apart.
    Stars,
}

/// What `rule` finds in `text` with its disguises taken off.
pub fn find_plain(text: &str, rule: &dyn Fn(&str) -> Vec<Finding>) -> Vec<Finding> {
    if !is_disguised(text) {
        return rule(text);
    }
    let line_end = |from: usize| skip(text.as_bytes(), from.min(text.len()), usize::MAX, |byte| byte != b'\n');
    let mut findings = Vec::new();
    let mut section = 0..line_end(SECTION);
    loop {
        let found = find_edited(text, section.clone(), edits, rule);
        if section.end == text.len() {
            findings.extend(found);
            return findings;
        }
        let next = line_end(section.end - OVERLAP);
        if found.iter().any(|finding| finding.range.end > section.end - OVERLAP) {
            // A key or a table may go on past the cut.
            section.end = text.len();
        } else {
            findings.extend(found);
            section = next..line_end(next + SECTION);
        }
    }
}

/// What `rule` finds in `text` as it is written, and with each disguise taken off.
pub fn find_in_any_form(text: &str, rule: &dyn Fn(&str) -> Vec<Finding>) -> Vec<Finding> {
    let mut findings = [rule(text), find_percent_encoded(text, rule)].concat();
    findings.extend(is_disguised(text).then(|| find_plain(text, rule)).into_iter().flatten());
    findings
}

pub fn is_disguised(text: &str) -> bool {
    edits(text).next().is_some()
}

/// What `rule` finds in the percent-encoded words of `text`, decoded.
///
/// This adds to a search of the text as it stands, since `%40` and `%2F` in a URL's password are part of it.
pub fn find_percent_encoded(text: &str, rule: &dyn Fn(&str) -> Vec<Finding>) -> Vec<Finding> {
    let bytes = text.as_bytes();
    let in_word = |byte: u8| byte.is_ascii_graphic() && !matches!(byte, b'"' | b'<' | b'>');
    let mut findings = Vec::new();
    let mut done = 0;
    for percent in memchr::memchr_iter(b'%', bytes) {
        if percent >= done && percent_edit(bytes, percent).is_some() {
            done = skip(bytes, percent, usize::MAX, in_word);
            let start = skip_back(bytes, percent, usize::MAX, in_word);
            // Anything shorter holds no value worth a search.
            if done - start >= 10 {
                findings.extend(find_edited(text, start..done, percent_edits, rule));
            }
        }
    }
    findings
}

/// Whether `range` lies inside a placeholder.
pub fn is_in_placeholder(text: &str, range: &Range<usize>) -> bool {
    let open = skip_back(text.as_bytes(), range.start + 1, 80, |byte| byte != b'[');
    open > 0 && placeholder::at(text, open - 1).is_some_and(|it| range.end <= it.range.end)
}

fn find_edited<'a, Edits: Iterator<Item = Edit>>(
    text: &'a str,
    part: Range<usize>,
    edits: impl Fn(&'a str) -> Edits,
    rule: &dyn Fn(&str) -> Vec<Finding>,
) -> Vec<Finding> {
    let (offset, text) = (part.start, &text[part]);
    let mut plain = String::with_capacity(text.len());
    let mut copied = 0;
    for edit in edits(text) {
        plain.push_str(&text[copied..edit.range.start]);
        match edit.plain {
            Plain::Nothing => {}
            Plain::Char(c) => plain.push(c),
            Plain::Stars => plain.push_str(MASK),
        }
        copied = edit.range.end;
    }
    plain.push_str(&text[copied..]);

    let length = |edit: Edit| match edit.plain {
        Plain::Nothing => (edit.range, 0),
        Plain::Char(c) => (edit.range, c.len_utf8()),
        Plain::Stars => (edit.range, MASK.len()),
    };
    let mut findings = restored(rule(&plain), || edits(text).map(length));
    for finding in &mut findings {
        finding.range = finding.range.start + offset..finding.range.end + offset;
    }
    findings
}

fn edits(text: &str) -> impl Iterator<Item = Edit> {
    let may_begin_edit = |byte: u8, next: u8| {
        (byte == b'\\')
            | (byte == 0x1b)
            | (byte == b'&')
            // How the letters of `ordinary_form` begin in UTF-8.
            | (byte == 0xc2)
            | ((byte == 0xe2) & (next <= 0x88))
            | (byte == 0xe3)
            | (byte == 0xef)
            | ((byte == b'[') & (next == b'R'))
            | ((byte != 0) & (byte < 0x80) & (next == 0))
    };
    let mut done = 0;
    scan::pairs(text.as_bytes(), may_begin_edit).filter_map(move |start| {
        if is_utf16_at(text.as_bytes(), start) && start + 1 >= done {
            done = start + 2;
            return Some(Edit { range: start + 1..done, plain: Plain::Nothing });
        }
        if start < done {
            return None;
        }
        let (length, plain) = disguise_at(text, start)?;
        done = start + length;
        Some(Edit { range: start..done, plain })
    })
}

/// Printed as it is, UTF-16 has a zero after each letter. A zero alone separates two things, and stays.
fn is_utf16_at(bytes: &[u8], start: usize) -> bool {
    let is_zero = |at: usize| bytes.get(at) == Some(&0);
    is_zero(start + 1) && (is_zero(start + 3) || is_zero(start.wrapping_sub(1)))
}

/// The length and meaning of the disguise that begins at `start`.
fn disguise_at(text: &str, start: usize) -> Option<(usize, Plain)> {
    let (before, rest) = text.split_at(start);
    let bytes = rest.as_bytes();
    match rest.chars().next()? {
        // Japanese keyboards put a long-vowel mark for a hyphen.
        c @ ('ー' | 'ｰ') => {
            before.ends_with(|c| matches!(c, '0'..='9' | '０'..='９')).then_some((c.len_utf8(), Plain::Char('-')))
        }
        '\\' => escape(bytes),
        '\x1b' => colour_code(bytes, 1),
        '[' => placeholder::at(rest, 0).map(|it| (it.range.end, Plain::Stars)),
        '&' => entity(bytes),
        c => ordinary_form(c).map(|plain| (c.len_utf8(), plain)),
    }
}

fn ordinary_form(c: char) -> Option<Plain> {
    Some(match c {
        '！'..='～' => Plain::Char(char::from((u32::from(c) - 0xfee0) as u8)),
        '\u{a0}' | '\u{2002}'..='\u{200a}' | '\u{202f}' | '\u{3000}' => Plain::Char(' '),
        '‐'..='–' | '−' => Plain::Char('-'),
        '‘' | '’' => Plain::Char('\''),
        '“' | '”' => Plain::Char('"'),
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}' | '\u{feff}' => Plain::Nothing,
        _ => return None,
    })
}

/// JSON inside JSON doubles its backslashes, so any few of them count as one.
fn escape(bytes: &[u8]) -> Option<(usize, Plain)> {
    let letter = skip(bytes, 0, 8, |byte| byte == b'\\');
    let rest = &bytes[letter..];
    let c = match *rest.first()? {
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        byte @ (b'"' | b'\'' | b'/') => char::from(byte),
        b'u' => {
            return match char::from_u32(hex_number(rest.get(1..5)?)?)? {
                '\x1b' => colour_code(bytes, letter + 5),
                c => Some((letter + 5, ordinary_form(c).unwrap_or(Plain::Char(c)))),
            };
        }
        b'e' => return colour_code(bytes, letter + 1),
        _ if starts_with(rest, b"x1b") || rest.starts_with(b"033") => {
            return colour_code(bytes, letter + 3);
        }
        _ => return None,
    };
    Some((letter + 1, Plain::Char(c)))
}

/// A terminal control sequence whose escape character is `start` bytes long.
fn colour_code(bytes: &[u8], start: usize) -> Option<(usize, Plain)> {
    if !matches!(at(bytes, start), b'[' | b'(') || bytes[start..].starts_with(placeholder::OPENING.as_bytes()) {
        return None;
    }
    let last = skip(bytes, start + 1, 40, |byte| matches!(byte, b'0'..=b';' | b'?'));
    at(bytes, last).is_ascii_alphabetic().then_some((last + 1, Plain::Nothing))
}

fn entity(bytes: &[u8]) -> Option<(usize, Plain)> {
    let end = skip(bytes, 1, 6, |byte| byte != b';');
    let c = match bytes.get(1..=end)? {
        b"quot;" => '"',
        b"apos;" => '\'',
        b"amp;" => '&',
        b"lt;" => '<',
        b"gt;" => '>',
        [b'#', b'x', digits @ .., b';'] => char::from_u32(hex_number(digits)?)?,
        [b'#', digits @ .., b';'] => char::from_u32(str::from_utf8(digits).ok()?.parse().ok()?)?,
        _ => return None,
    };
    Some((end + 1, Plain::Char(c)))
}

fn percent_edits(text: &str) -> impl Iterator<Item = Edit> {
    let percents = text.bytes().enumerate().filter(|&(_, byte)| byte == b'%');
    percents.filter_map(|(start, _)| percent_edit(text.as_bytes(), start))
}

/// An address inside an address is encoded again, so that `%3D` becomes `%253D`.
fn percent_edit(bytes: &[u8], start: usize) -> Option<Edit> {
    let decode = |digits: usize| {
        let code = u8::try_from(hex_number(bytes.get(digits..digits + 2)?)?).ok().filter(u8::is_ascii)?;
        Some(Edit { range: start..digits + 2, plain: Plain::Char(char::from(code)) })
    };
    bytes[start..].starts_with(b"%25").then(|| decode(start + 3)).flatten().or_else(|| decode(start + 1))
}

fn hex_number(digits: &[u8]) -> Option<u32> {
    digits.iter().try_fold(0, |number, &digit| Some(number << 4 | char::from(digit).to_digit(16)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_pass_misses_no_letter_with_an_ordinary_form() {
        for letter in ('\0'..=char::MAX).filter(|letter| ordinary_form(*letter).is_some()) {
            assert!(is_disguised(&letter.to_string()), "{letter:?}");
        }
    }
}
