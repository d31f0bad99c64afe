//! Text that was encoded in base64.

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::alphabet::Alphabet;
use super::text::{after_line_break, at, skip, skip_blanks};

/// Anything shorter holds no value worth a search.
const MIN_LENGTH: usize = 20;

/// The text that is encoded from `start` on, over however many lines, and where its encoding stands.
#[inline]
pub fn text_at(bytes: &[u8], start: usize) -> Option<(Vec<u8>, Range<usize>)> {
    begins_as_text(bytes.get(start..start + MIN_LENGTH)?).then(|| read_lines(bytes, start))?
}

fn read_lines(bytes: &[u8], start: usize) -> Option<(Vec<u8>, Range<usize>)> {
    let mut line = start..Alphabet::Any64.run_end(bytes, start);
    let (mut encoded, mut width) = (bytes[line.clone()].to_vec(), None);
    // The first line may be short for what stands before it, and the last for what is left.
    while line.len() >= width.unwrap_or(MIN_LENGTH)
        && let Some(next) = after_line_break(bytes, line.end).map(|next| skip_blanks(bytes, next))
        && let next = (next..Alphabet::Any64.run_end(bytes, next))
        && !next.is_empty()
        && matches!(
            at(bytes, skip(bytes, next.end, 2, |byte| byte == b'=')),
            0 | b'\r' | b'\n' | b' ' | b'"' | b'\'' | b'<'
        )
        && decode(&[&encoded[encoded.len() / 4 * 4..], &bytes[next.clone()]].concat())
            .is_some_and(|text| could_be_text(&text))
    {
        encoded.extend_from_slice(&bytes[next.clone()]);
        width = width.or(Some(next.len().max(MIN_LENGTH)));
        line = next;
    }
    Some((decode(&encoded)?, start..skip(bytes, line.end, 2, |byte| byte == b'=')))
}

/// Like [`is_text`] for UTF-8, whose letters may be cut at either end.
fn could_be_text(bytes: &[u8]) -> bool {
    let whole = &bytes[skip(bytes, 0, 3, |byte| matches!(byte, 0x80..0xc0))..];
    let is_valid = str::from_utf8(whole).err().is_none_or(|error| error.error_len().is_none());
    is_valid && whole.iter().all(|byte| !byte.is_ascii_control() || byte.is_ascii_whitespace())
}

/// Decodes either alphabet, with or without padding.
pub fn decode(encoded: &[u8]) -> Option<Vec<u8>> {
    let standard: Vec<u8> = encoded.iter().take_while(|&&byte| byte != b'=').map(standard_digit).collect();
    // Text that was cut short ends in bits that belong to no byte.
    STANDARD_NO_PAD.decode(&standard).or_else(|_| STANDARD_NO_PAD.decode(&standard[..standard.len() / 4 * 4])).ok()
}

pub fn is_text(bytes: &[u8]) -> bool {
    !bytes.is_empty() && bytes.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace())
}

fn begins_as_text(token: &[u8]) -> bool {
    // The first digit holds the top bits of a byte, and rules out most tokens at once.
    if !matches!(token[0], b'C' | b'D' | b'I'..=b'Z' | b'a'..=b'f' | b'4'..=b'7') {
        return false;
    }
    let digits: [u8; 12] = std::array::from_fn(|at| standard_digit(&token[at]));
    let mut decoded = [0; 9];
    STANDARD_NO_PAD.decode_slice(digits, &mut decoded).is_ok() && could_be_text(&decoded)
}

fn standard_digit(digit: &u8) -> u8 {
    match digit {
        b'-' => b'+',
        b'_' => b'/',
        &digit => digit,
    }
}
