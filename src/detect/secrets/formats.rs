//! Matches the providers' formats of `templates/secret-guard/formats.toml`.

use std::ops::Range;

use super::format_index::{BUCKETS, RUN, UNBOUNDED, bucket_by_length, bucket_by_prefix};
use super::randomness::{is_random, is_wordy};
use super::value::is_placeholder;
use crate::detect::alphabet::Alphabet;
use crate::detect::text::{at, before, skip, skip_back};

// An entry is where its shape starts and ends in `SHAPES`, then where its kind does in `KINDS`.
include!(concat!(env!("OUT_DIR"), "/formats.rs"));

/// No format is shorter, and no shorter string can be told to be random without a name.
pub const MIN_TOKEN: usize = 16;
/// An attempt that reads this far and fails is not made again inside what it read.
const LONG_ATTEMPT: usize = 160;

/// The kind and range of the credential that begins at `start`.
pub fn format_at(bytes: &[u8], start: usize) -> Option<(&'static str, Range<usize>)> {
    Formats::default().starting_with(bytes, start..Alphabet::Alnum.run_end(bytes, start))
}

/// Tries the formats at places that come in the order of the text.
#[derive(Default)]
pub struct Formats {
    /// The start of a shape in `SHAPES`, and how far it has read in vain.
    exhausted: Vec<(u16, usize)>,
}

impl Formats {
    /// The kind and range of the credential that begins with `word`, a whole run of letters and digits.
    #[inline(always)]
    pub fn starting_with(&mut self, bytes: &[u8], word: Range<usize>) -> Option<(&'static str, Range<usize>)> {
        let buckets =
            [bucket_by_prefix(*bytes[word.start..].first_chunk()?), bucket_by_length(word.len(), at(bytes, word.end))];
        for bucket in buckets {
            for entry in BUCKET_STARTS[bucket]..BUCKET_STARTS[bucket + 1] {
                if let Some(found) = self.try_entry(ENTRIES[usize::from(entry)], bytes, word.start) {
                    return Some(found);
                }
            }
        }
        None
    }

    fn try_entry(&mut self, entry: [u16; 4], bytes: &[u8], start: usize) -> Option<(&'static str, Range<usize>)> {
        let [shape_start, shape_end, kind_start, kind_end] = entry.map(usize::from);
        if self.exhausted.iter().any(|&(shape, end)| shape == entry[0] && start < end) {
            return None;
        }
        let shape = &SHAPES[shape_start..shape_end];
        let (matched, end) = read_shape(shape, bytes, start);
        if matched {
            let kind = &KINDS[kind_start..kind_end];
            if is_credible(kind, shape, bytes, start..end) {
                return Some((kind, scheme_start(bytes, start, kind)..token_end(bytes, end)));
            }
        }
        if end - start > LONG_ATTEMPT {
            self.exhausted.retain(|&(_, end)| end > start);
            self.exhausted.push((entry[0], end));
        }
        None
    }
}

/// Whether the text from `start` has `shape`, and how far it was read.
#[inline]
fn read_shape(mut shape: &[u8], bytes: &[u8], start: usize) -> (bool, usize) {
    let mut end = start;
    loop {
        match *shape {
            [] => return (!Alphabet::Alnum.has(at(bytes, end)) || !Alphabet::Alnum.has(before(bytes, end)), end),
            [code, min, max, ref rest @ ..] if code >= RUN => {
                let alphabet = Alphabet::ALL[usize::from(code - RUN)];
                let limit = if max == UNBOUNDED { usize::MAX } else { usize::from(max) };
                let run = end..skip(bytes, end, limit, |byte| alphabet.has(byte));
                if run.len() < usize::from(min) {
                    return (false, run.end);
                }
                (shape, end) = (rest, run.end);
            }
            [literal, ref rest @ ..] if literal == at(bytes, end) => (shape, end) = (rest, end + 1),
            _ => return (false, end),
        }
    }
}

/// Whether a match is no placeholder, no identifier and no accident inside base64.
fn is_credible(kind: &str, shape: &[u8], bytes: &[u8], range: Range<usize>) -> bool {
    let prefix = &shape[..shape.iter().position(|&code| code >= RUN).unwrap_or(0)];
    let body = &bytes[range.start + prefix.len()..range.end];
    if is_placeholder(body) {
        return false;
    }
    // It is what people type to try the guard, words and all.
    if kind == "sk-api-key" {
        return !matches!(before(bytes, range.start), b'-' | b'_') || is_random(body);
    }
    // Prefixes such as `ghp_` and `AKIA` do not occur by chance; `cio` and `EAAA` do.
    let is_marked =
        prefix.len() == 4 && (!Alphabet::Alnum.has_all(prefix) || matches!(prefix, b"AKIA" | b"AIza" | b"LTAI"));
    if is_marked || prefix.len() > 4 {
        return !is_wordy(body);
    }
    let lead = &bytes[skip_back(bytes, range.start, 32, |byte| Alphabet::Any64.has(byte))..range.start];
    is_random(body) && (lead.len() < 20 || is_wordy(lead))
}

/// A webhook's shape leaves out the start of its address.
fn scheme_start(bytes: &[u8], start: usize, kind: &str) -> usize {
    let host = skip_back(bytes, start, 80, |byte| Alphabet::Dotted.has(byte));
    if kind.ends_with("-webhook") && bytes[..host].ends_with(b"https://") { host - "https://".len() } else { start }
}

/// Providers lengthen their tokens, so a finding takes in whatever is still attached to the match.
fn token_end(bytes: &[u8], end: usize) -> usize {
    let mut end = skip_back(bytes, end, 3, |byte| byte == b'.');
    loop {
        end = skip(bytes, Alphabet::Url.run_end(bytes, end), 2, |byte| byte == b'=');
        let rest = &bytes[end..skip(bytes, end, 32, |byte| Alphabet::Token.has(byte))];
        end += match rest {
            [b'.', b'0'..=b'9', ..] if rest.len() > 8 => 1,
            [b'.' | b'+' | b'/' | b'~', more @ ..] if is_random(more) => 1,
            [next, ..] if Alphabet::Url.has(*next) => 0,
            _ => return end,
        };
    }
}
