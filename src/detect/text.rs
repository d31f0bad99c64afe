//! Looking around a place in a text. Every look is short, which keeps the rules linear.

use std::ops::Range;

/// The byte at `index`, or 0 outside the text.
#[inline]
pub fn at(bytes: &[u8], index: usize) -> u8 {
    bytes.get(index).copied().unwrap_or(0)
}

/// The byte before `index`, or 0 at the start.
#[inline]
pub fn before(bytes: &[u8], index: usize) -> u8 {
    at(bytes, index.wrapping_sub(1))
}

/// Where the bytes from `start` that pass `test` end, after `limit` of them at most.
#[inline]
pub fn skip(bytes: &[u8], start: usize, limit: usize, test: impl Fn(u8) -> bool) -> usize {
    start + bytes[start..].iter().take(limit).take_while(|&&byte| test(byte)).count()
}

/// Where the bytes before `end` that pass `test` begin, after `limit` of them at most.
#[inline]
pub fn skip_back(bytes: &[u8], end: usize, limit: usize, test: impl Fn(u8) -> bool) -> usize {
    end - bytes[..end].iter().rev().take(limit).take_while(|&&byte| test(byte)).count()
}

pub fn skip_blanks(bytes: &[u8], start: usize) -> usize {
    skip(bytes, start, 80, is_blank)
}

pub fn is_blank(byte: u8) -> bool {
    byte == b' ' || byte == b'\t'
}

pub fn is_quote(byte: u8) -> bool {
    matches!(byte, b'"' | b'\'' | b'`')
}

/// Where the next line begins, if `index` is at the end of a line.
pub fn after_line_break(bytes: &[u8], index: usize) -> Option<usize> {
    let index = index + usize::from(at(bytes, index) == b'\r');
    (at(bytes, index) == b'\n').then_some(index + 1)
}

/// Up to `limit` bytes of the line before `end`.
pub fn line_before(bytes: &[u8], end: usize, limit: usize) -> &[u8] {
    &bytes[skip_back(bytes, end, limit, |byte| byte != b'\n')..end]
}

/// Whether `bytes` begins with `lower`, in any case.
#[inline]
pub fn starts_with(bytes: &[u8], lower: &[u8]) -> bool {
    bytes.len() >= lower.len() && bytes.iter().zip(lower).all(|(byte, expected)| byte.to_ascii_lowercase() == *expected)
}

/// Whether `bytes` holds any of the comma-separated `needles`, in any case.
pub fn contains_any(bytes: &[u8], needles: &str) -> bool {
    let holds = |needle: &[u8]| {
        let Some(&first) = needle.first() else { return !bytes.is_empty() };
        memchr::memchr2_iter(first, first.to_ascii_uppercase(), bytes).any(|start| starts_with(&bytes[start..], needle))
    };
    needles.as_bytes().split(|&byte| byte == b',').any(holds)
}

/// Whether one word ends and another begins at `index`, as in `api_key`, `apiKey` and `APIKey`.
#[inline]
pub fn is_word_break(bytes: &[u8], index: usize) -> bool {
    let (last, next) = (before(bytes, index), at(bytes, index));
    !last.is_ascii_alphabetic()
        || !next.is_ascii_alphabetic()
        || (next.is_ascii_uppercase() && (last.is_ascii_lowercase() || at(bytes, index + 1).is_ascii_lowercase()))
}

/// The words of a name or a sentence, in ASCII letters.
pub fn words(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = skip(bytes, end, usize::MAX, |byte| !byte.is_ascii_alphabetic());
        end = (start + 1..=bytes.len()).find(|&index| is_word_break(bytes, index))?;
        Some(&bytes[start..end])
    })
}

/// The last word before `end`, with at most `gap` other characters after it.
pub fn word_before(bytes: &[u8], end: usize, gap: usize) -> &[u8] {
    let end = skip_back(bytes, end, gap, |byte| byte.is_ascii() && !byte.is_ascii_alphabetic() && byte != b'\n');
    let small = skip_back(bytes, end, 20, |byte| byte.is_ascii_lowercase());
    let capitals = if small == end { 20 } else { 1 };
    &bytes[skip_back(bytes, small, capitals, |byte| byte.is_ascii_uppercase())..end]
}

/// Whether `range` stands as a word of a sentence, or is all of the text: not as a part of code or of a table.
pub fn is_in_sentence(bytes: &[u8], range: &Range<usize>) -> bool {
    let start = skip_back(bytes, range.start, 2, |byte| is_quote(byte) || matches!(byte, b'(' | b'*'));
    let end = skip(bytes, range.end, 3, |byte| is_quote(byte) || b")*.,?!;".contains(&byte));
    let is_gap = |byte: u8| !byte.is_ascii_graphic();
    if !is_gap(before(bytes, start)) || !is_gap(at(bytes, end)) {
        return false;
    }
    let left = skip_back(bytes, start, 2, |byte| byte.is_ascii_whitespace());
    let right = skip(bytes, end, 2, |byte| byte.is_ascii_whitespace());
    if before(bytes, left) == b'=' {
        return false;
    }
    let left = skip_back(bytes, left, 1, |byte| b":,.?".contains(&byte));
    let word_start = skip_back(bytes, left, 16, |byte| byte.is_ascii_alphanumeric());
    let word_end = skip(bytes, right, 16, |byte| byte.is_ascii_alphabetic());
    let is_plain = |word: &[u8]| !word.is_empty() && word.iter().skip(1).all(u8::is_ascii_lowercase) && word[0] > b'9';
    let follows_word = is_plain(&bytes[word_start..left])
        && is_gap(before(bytes, word_start))
        && &bytes[word_start..left] != b"return";
    let precedes_word = is_plain(&bytes[right..word_end]) && b" .,?!'\0".contains(&at(bytes, word_end));
    // Japanese and Korean letters and their punctuation, but not the lines that tables are drawn with.
    let is_cjk = |lead: u8| matches!(lead, 0xe3..=0xed);
    follows_word
        || precedes_word
        || is_cjk(at(bytes, left.wrapping_sub(3)))
        || is_cjk(at(bytes, right))
        || (left == 0 && right == bytes.len())
}

/// Whether the line that ends at `end` is long enough to have been wrapped there.
pub fn is_wrapped_at(bytes: &[u8], end: usize) -> bool {
    const NARROWEST: usize = 20;
    line_before(bytes, end, NARROWEST).len() == NARROWEST
}
