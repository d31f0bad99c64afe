//! The pass over long tokens, which tries the known formats and then the rules for unknown ones.

use std::ops::Range;

use super::formats::{Formats, MIN_TOKEN};
use super::randomness::is_random;
use super::search::Search;
use super::unknown;
use super::value::{is_placeholder, is_uuid};
use crate::detect::alphabet::Alphabet;
use crate::detect::base64;
use crate::detect::scan::{self, is_among};
use crate::detect::text::{at, before, is_quote, skip, skip_back};

impl Search<'_> {
    pub(super) fn find_tokens(&mut self) {
        let bytes = self.bytes;
        let in_token = |byte: u8| {
            is_among(byte | 0x20, b'a', 26)
                | is_among(byte, b'0', 10)
                | (byte == b'_')
                | (byte == b'-')
                | (byte == b'+')
        };
        let mut formats = Formats::default();
        let mut done = 0;
        for run in scan::long_runs::<MIN_TOKEN>(bytes, in_token) {
            if run < done {
                continue;
            }
            if let Some(id) = plain_id(bytes, run) {
                done = id.end;
                if self.is_vouched_for(&id) {
                    self.suspect("generic-token", id);
                }
            } else {
                let start = skip_back(bytes, run, run - done, |byte| Alphabet::Token.has(byte));
                done = self.read_span(start..Alphabet::Token.run_end(bytes, run + MIN_TOKEN), &mut formats);
            }
        }
    }

    /// Reads a stretch such as `name=value` or a path, and says how far it got.
    fn read_span(&mut self, span: Range<usize>, formats: &mut Formats) -> usize {
        let bytes = self.bytes;
        let (mut done, mut next) = (span.start, span.start);
        let mut longest_word = 0;
        while next + MIN_TOKEN <= span.end {
            let word = next..Alphabet::Alnum.run_end(bytes, next);
            next = word.end + 1;
            longest_word = longest_word.max(word.len());
            if let Some((kind, range)) = formats.starting_with(bytes, word) {
                done = self.wrapped_end(&range);
                next = done;
                self.confirm(kind, range.start..done);
                if kind == "aws-access-key" {
                    self.find_aws_secret(done);
                }
            }
        }
        longest_word = longest_word.max(span.end.saturating_sub(next));
        if done == span.start {
            done = self.read_broken_token(&span).unwrap_or(done);
        }
        while longest_word >= 9 && done + MIN_TOKEN <= span.end {
            done = self.read_unknown_token(done);
        }
        done.max(span.end)
    }

    /// Judges the token that begins at `start`, and says where the next may begin.
    fn read_unknown_token(&mut self, start: usize) -> usize {
        let bytes = self.bytes;
        let token = token_at(bytes, start);
        if token.len() < MIN_TOKEN {
            return token.end + 1;
        }
        if let Some(end) = self.read_base64(token.start) {
            return end;
        }
        if let Some(key) = unknown::key_in_path(bytes, &token) {
            self.suspect("generic-token", key);
            return token.end;
        }
        if !self.is_vouched_for(&token) && !unknown::gives_itself_away(bytes, &token) {
            return token.end + 1;
        }
        let end = self.wrapped_end(&token);
        self.suspect("generic-token", token.start..end);
        end
    }

    /// If text in base64 with a credential inside begins at `start`, reports all of it and says where it ends.
    fn read_base64(&mut self, start: usize) -> Option<usize> {
        let find = self.find_in_decoded.filter(|_| start >= self.decoded_end)?;
        let (decoded, range) = base64::text_at(self.bytes, start)?;
        self.decoded_end = range.end;
        let inside = find(&String::from_utf8_lossy(&decoded));
        // A bare random string is how encoded ids and cursors look as well.
        let mut finding =
            inside.into_iter().filter(|found| found.kind != "generic-token").max_by_key(|found| found.certain)?;
        finding.range = range;
        self.findings.push(finding);
        Some(self.decoded_end)
    }

    /// Whether `token` is random, and beside a credential's name or a provider's.
    fn is_vouched_for(&mut self, token: &Range<usize>) -> bool {
        while self.mentions.get(1).is_some_and(|name| name.range.end <= token.start) {
            self.mentions.pop_front();
        }
        let is_named =
            |name| unknown::follows_name(self.bytes, token, name) || unknown::precedes_name(self.bytes, token, name);
        self.mentions.iter().take(3).any(is_named) || unknown::follows_provider(self.bytes, token)
    }

    /// An AWS secret key has no mark of its own, but travels with its access key.
    fn find_aws_secret(&mut self, after: usize) {
        let bytes = self.bytes;
        let start = skip(bytes, after, 16, |byte| !Alphabet::Base64.has(byte));
        let end = skip(bytes, start, 41, |byte| Alphabet::Base64.has(byte));
        if end - start == 40 && is_random(&bytes[start..end]) && !is_placeholder(&bytes[start..end]) {
            self.suspect("aws-secret-key", start..end);
        }
    }
}

/// The UUID or hash that stands by itself at `start`. Logs are full of them, and they fit no format.
fn plain_id(bytes: &[u8], start: usize) -> Option<Range<usize>> {
    if !Alphabet::Hex.has_all(&bytes[start..start + 8])
        || matches!(before(bytes, start), b'/' | b'.' | b'%' | b'~' | b'|')
    {
        return None;
    }
    let is_uuid = bytes.get(start..start + 36).is_some_and(is_uuid);
    let end = if is_uuid { start + 36 } else { Alphabet::Hex.run_end(bytes, start) };
    (!Alphabet::Token.has(at(bytes, end)) && !bytes[start..].starts_with(b"4b1d")).then_some(start..end)
}

/// The token at `start`, with its padding and without a full stop.
fn token_at(bytes: &[u8], start: usize) -> Range<usize> {
    // The two digits of a percent escape are no part of it.
    let start = if before(bytes, start) == b'%' { start + 2 } else { start };
    let end = skip(bytes, start, usize::MAX, |byte| Alphabet::Any64.has(byte) || byte == b'.');
    // An id and its secret are often joined by a colon.
    let is_pair = at(bytes, end) == b':' && end - start >= 8 && is_random(&bytes[start..end]);
    let end =
        if is_pair { skip_back(bytes, Alphabet::Any64.run_end(bytes, end + 1), 1, |byte| byte == b':') } else { end };
    let padded = skip(bytes, end, 2, |byte| byte == b'=');
    let next = at(bytes, padded);
    let is_assignment = Alphabet::Any64.has(next) || is_quote(next) && !(padded - start).is_multiple_of(4);
    let end = if is_assignment { end } else { padded };
    start..skip_back(bytes, end, end - start, |byte| byte == b'.')
}
