//! Tokens that a terminal or an editor broke over lines.

use std::ops::Range;

use super::formats::{MIN_TOKEN, format_at};
use super::randomness::{has_both_cases, is_random, is_wordy};
use super::search::Search;
use crate::detect::alphabet::Alphabet;
use crate::detect::text::{after_line_break, at, before, is_blank, is_wrapped_at, skip, skip_back, skip_blanks};

/// How much of a broken token is joined to learn its format.
const MAX_JOINED: usize = 2048;

impl Search<'_> {
    /// Where `token` ends, with the lines that continue it.
    pub(super) fn wrapped_end(&self, token: &Range<usize>) -> usize {
        let mut end = token.end;
        while token.len() >= MIN_TOKEN
            && let Some(next) = continuation(self.bytes, end)
        {
            let piece = &self.bytes[next.clone()];
            let is_another = piece.len() > 4 && self.bytes[token.start..].starts_with(&piece[..4]);
            if is_another || !is_tail(piece) || format_at(piece, 0).is_some() {
                break;
            }
            end = next.end;
        }
        end
    }

    /// Reports a known format that a line break at either end of `span` hides, and says where it ends.
    pub(super) fn read_broken_token(&mut self, span: &Range<usize>) -> Option<usize> {
        let bytes = self.bytes;
        let in_token = |byte: u8| Alphabet::Dotted.has(byte) || Alphabet::Base64.has(byte);
        let indent = skip_back(bytes, span.start, 16, is_blank);
        let line_above =
            (before(bytes, indent) == b'\n').then(|| skip_back(bytes, indent - 1, 2, |b| b"\r\\".contains(&b)));
        // A first piece long enough to be a span of its own was tried as one.
        let short_head = line_above.map(|end| skip_back(bytes, end, 32, in_token)..end).filter(|head| head.len() < 32);
        let own_head =
            continuation(bytes, span.end).map(|_| skip_back(bytes, span.end, span.len().min(256), in_token)..span.end);
        [short_head, own_head].into_iter().flatten().find_map(|head| self.join_from(head))
    }

    fn join_from(&mut self, head: Range<usize>) -> Option<usize> {
        let bytes = self.bytes;
        // Lines of base64 data follow one another; a token's first line follows something else.
        if head.is_empty() || follows_data(bytes, head.start) {
            return None;
        }
        let mut piece = continuation(bytes, head.end)?;
        let mut joined = bytes[head.clone()].to_vec();
        while joined.len() < MAX_JOINED && is_tail(&bytes[piece.clone()]) {
            joined.extend_from_slice(&bytes[piece.clone()]);
            if let Some((kind, _)) = format_at(&joined, 0).filter(|(_, range)| range.end > head.len()) {
                let end = self.wrapped_end(&(head.start..piece.end));
                self.confirm(kind, head.start..end);
                return Some(end);
            }
            piece = continuation(bytes, piece.end)?;
        }
        None
    }
}

fn follows_data(bytes: &[u8], start: usize) -> bool {
    let above = skip_back(bytes, start, 16, |byte| byte.is_ascii_whitespace());
    above - skip_back(bytes, above, 16, |byte| Alphabet::Token.has(byte)) == 16 && bytes[above..start].contains(&b'\n')
}

/// The first word of the next line, if `end` is the end of a line and that word is no name with a value.
fn continuation(bytes: &[u8], end: usize) -> Option<Range<usize>> {
    let line = after_line_break(bytes, end + usize::from(at(bytes, end) == b'\\'))?;
    let start = skip_blanks(bytes, line);
    let letters = skip(bytes, start, 256, |byte| Alphabet::Any64.has(byte) || byte == b'.');
    let padded = skip(bytes, letters, 2, |byte| byte == b'=');
    let piece = start..skip_back(bytes, padded, padded - start, |byte| byte == b'.');
    let is_name = Alphabet::Token.has(at(bytes, padded))
        || matches!(bytes[padded..], [b'(', ..] | [b' ', b'=', ..])
        || padded > letters && !has_both_cases(&bytes[piece.clone()]);
    if piece.is_empty() || is_name {
        return None;
    }
    (piece.len() >= MIN_TOKEN || is_wrapped_at(bytes, end)).then_some(piece)
}

/// Whether `piece` could be the rest of a random string. A short one has to look nothing like a word or a number.
fn is_tail(piece: &[u8]) -> bool {
    let is_mixed = piece.iter().any(u8::is_ascii_digit) && piece.iter().any(u8::is_ascii_alphabetic);
    match piece.len() {
        MIN_TOKEN.. => {
            is_random(piece) || piece.starts_with(b"AAAA") || !is_wordy(piece) && is_mixed && has_both_cases(piece)
        }
        _ => (is_mixed || has_both_cases(&piece[1..]) || piece.ends_with(b"=")) && !is_wordy(piece),
    }
}
