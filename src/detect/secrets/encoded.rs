//! Credentials inside base64.

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::{Search, find_at_depth};
use crate::detect::alphabet::Alphabet;
use crate::detect::text::{after_line_break, skip, skip_blanks};

const MAX_DEPTH: usize = 2;

impl Search<'_> {
    /// If `token` is text in base64 with a credential inside, reports all of it and says where it ends.
    pub(super) fn read_base64(&mut self, token: &Range<usize>) -> Option<usize> {
        let bytes = self.bytes;
        if self.depth >= MAX_DEPTH
            || token.len() < 20
            || token.start < self.decoded_end
            || !begins_as_text(&bytes[token.clone()])
        {
            return None;
        }
        let in_base64 = |byte: u8| Alphabet::Any64.has(byte);
        let mut line = token.start..skip(bytes, token.start, usize::MAX, in_base64);
        let mut encoded = bytes[line.clone()].to_vec();
        while line.len() >= 60
            && line.len().is_multiple_of(4)
            && let Some(next) = after_line_break(bytes, line.end).map(|next| skip_blanks(bytes, next))
            && let next = (next..skip(bytes, next, usize::MAX, in_base64))
            && decode(&bytes[next.clone()]).is_some_and(|text| is_text(&text))
        {
            encoded.extend_from_slice(&bytes[next.clone()]);
            line = next;
        }
        self.decoded_end = skip(bytes, line.end, 2, |byte| byte == b'=');
        let decoded = decode(&encoded)?;
        let inside = find_at_depth(&String::from_utf8_lossy(&decoded), self.depth + 1);
        // A bare random string is how encoded ids and cursors look as well.
        let mut finding =
            inside.into_iter().filter(|found| found.kind != "generic-token").max_by_key(|found| found.certain)?;
        finding.range = token.start..self.decoded_end;
        self.findings.push(finding);
        Some(self.decoded_end)
    }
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
    if !matches!(token[0], b'C' | b'D' | b'I'..=b'Z' | b'a'..=b'f') {
        return false;
    }
    let digits: [u8; 12] = std::array::from_fn(|at| standard_digit(&token[at]));
    let mut decoded = [0; 9];
    STANDARD_NO_PAD.decode_slice(digits, &mut decoded).is_ok() && is_text(&decoded)
}

fn standard_digit(digit: &u8) -> u8 {
    match digit {
        b'-' => b'+',
        b'_' => b'/',
        &digit => digit,
    }
}
