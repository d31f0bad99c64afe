//! Random tokens of no known format, which their prefix or their place gives away.

use std::ops::Range;

use super::randomness::{has_both_cases, is_random};
use super::search::Name;
use super::value::{Role, is_lookup_key, is_placeholder, is_public_value, is_uuid};
use super::words;
use crate::detect::alphabet::Alphabet;
use crate::detect::text::{
    self, at, contains_any, is_in_sentence, is_quote, line_before, skip, skip_back, word_before,
};

/// How far after a name in a sentence its value may begin, in bytes.
const REACH: usize = 56;
/// How far it may begin if it is a UUID, or no word of a sentence.
const CLOSE_REACH: usize = 16;
/// Anything longer is data.
const MAX_LENGTH: usize = 512;
/// What follows a token that is the subject of its sentence.
const SUBJECT_LINKS: &[&str] = &["is ", "が", "は", "가", "이", "는", "은"];
/// What follows a token that its sentence calls by a name.
const NAMING_LINKS: &[&str] =
    &["as ", "is my ", "is the ", "is our ", "still ", "a valid ", "という", "って", "라는", "이라는"];

/// Whether `token` is random and comes soon after `name`, with only a sentence's words between.
pub fn follows_name(bytes: &[u8], token: &Range<usize>, name: &Name) -> bool {
    let Some(between) = bytes.get(name.range.end..token.start).filter(|between| between.len() <= REACH) else {
        return false;
    };
    let is_sure = !matches!(name.role, Role::Key | Role::Hint);
    let assigned = between.strip_suffix(b" = ").or_else(|| between.strip_prefix(b">{")).filter(|_| is_sure);
    if !is_prose(assigned.unwrap_or(between)) {
        return false;
    }
    let value = &bytes[token.clone()];
    let is_close = between.len() <= CLOSE_REACH;
    let is_placed = is_close && is_sure || assigned.is_some() || !is_lookup_key(value) && is_in_sentence(bytes, token);
    // "Fix the token bug (3f2a...)" ends in a hash, and "the token is 3f2a..." in a token.
    let is_announced = || {
        assigned.is_some() || between.contains(&b':') || text::words(between).last().is_none_or(words::is_announcing)
    };
    let is_plausible = has_both_cases(value) || name.role != Role::Hint && (is_close || is_sure) && is_announced();
    is_placed && is_plausible && is_opaque(value)
}

/// Whether `token` is random and the sentence goes on to name it: "... is my API key".
pub fn precedes_name(bytes: &[u8], token: &Range<usize>, name: &Name) -> bool {
    let Some(between) = bytes.get(token.end..name.range.start).filter(|between| between.len() <= REACH / 2) else {
        return false;
    };
    if between.contains(&b'\n') {
        return false;
    }
    let begins_with = |links: &[&str]| links.iter().any(|link| between.trim_ascii_start().starts_with(link.as_bytes()));
    let is_linked = match name.role {
        Role::Hint => false,
        Role::Key => between.len() <= CLOSE_REACH && begins_with(SUBJECT_LINKS),
        _ => between.len() <= CLOSE_REACH && begins_with(SUBJECT_LINKS) || begins_with(NAMING_LINKS),
    };
    is_linked && is_prose(between) && is_opaque(&bytes[token.clone()])
}

/// Whether `token` is the rest of an address that ends in a key, and if so where the key is. A version is otherwise
/// followed by the name of a resource, and a `hooks.` host serves nothing else.
pub fn key_in_path(bytes: &[u8], token: &Range<usize>) -> Option<Range<usize>> {
    let address = bytes[token.clone()].strip_prefix(b"//")?;
    let mut parts = address.rsplit(|&byte| byte == b'/');
    let (key, folder) = (parts.next()?, parts.next()?);
    let is_placed =
        matches!(folder, [b'v', b'1'..=b'9']) || address.starts_with(b"hook.") || address.starts_with(b"hooks.");
    (is_placed && key.len() >= 20 && !is_uuid(key) && is_opaque(key)).then(|| token.end - key.len()..token.end)
}

fn is_prose(between: &[u8]) -> bool {
    between.iter().all(|byte| !b"=;{}[]<>/|_".contains(byte) && !byte.is_ascii_digit())
        && between.iter().filter(|&&byte| byte == b'\n').count() <= 2
        && !names_something_harmless(between)
}

/// Whether `token` is random and given to a provider's bare name, as in `algolia = "..."`.
pub fn follows_provider(bytes: &[u8], token: &Range<usize>) -> bool {
    let is_provider = |word: &[u8]| word.len() >= 4 && words::is_provider(word);
    token.len() >= 20 && is_provider(word_before(bytes, token.start, 5)) && is_opaque(&bytes[token.clone()])
}

/// Whether `token` needs no name: it has a prefix and a random body, as most providers now make them; or it is
/// random, unlike a hash, and stands in a sentence, an environment variable or a constant.
pub fn gives_itself_away(bytes: &[u8], token: &Range<usize>) -> bool {
    let value = &bytes[token.clone()];
    if value.len() > MAX_LENGTH || !could_be_random(value) {
        return false;
    }
    let (prefix, body) = value.split_at(prefix_length(value));
    let is_alone = is_in_sentence(bytes, token);
    let is_placed = || match setting_name(bytes, token) {
        // An environment variable seldom holds an id, so a shorter value will do.
        Some(name) if !name.iter().any(u8::is_ascii_lowercase) => {
            is_unlike_hash(value) || Alphabet::Word.has_all(value) && has_both_cases(value)
        }
        name => (name.is_some() || is_alone || is_constant(bytes, token)) && is_unlike_hash(value),
    };
    let is_evident =
        prefix.len() >= 3 && fits_prefix(prefix, body, is_alone) && is_opaque(body) || is_placed() && is_opaque(value);
    // Ids are kept short, so `re_` before a long body marks a key.
    let is_long = is_alone && body.len() >= 32 && has_both_cases(body);
    let is_ids_mark = |word| words::is_id_prefix(word) && (!is_long || names_something_harmless(word));
    is_evident
        && !is_public_value(value)
        && !text::words(prefix).any(is_ids_mark)
        && !words::is_thing(word_before(bytes, token.start, 2))
        && !names_something_harmless(if is_alone {
            line_before(bytes, token.start, 24)
        } else {
            word_before(bytes, token.start, 6)
        })
        && !is_wrapped_data(bytes, token)
}

/// A quick look that rules out most identifiers and paths.
fn could_be_random(value: &[u8]) -> bool {
    let is_break = |&&[last, next]: &&[u8; 2]| {
        (last.is_ascii_lowercase() & Alphabet::Upper.has(next)) | (last.is_ascii_digit() & next.is_ascii_alphabetic())
    };
    value.array_windows().filter(is_break).count() >= 3
        || Alphabet::Alnum.has_all(&value[value.len() - 16..]) && value[..12].contains(&b'_')
}

/// The length of a beginning such as `acme_live_`.
fn prefix_length(value: &[u8]) -> usize {
    let mut length = 0;
    for _ in 0..4 {
        let end = skip(value, length, 14, |byte| Alphabet::Alnum.has(byte));
        let part = &value[length..end];
        let is_label = part.first().is_some_and(u8::is_ascii_alphabetic)
            && part.iter().filter(|byte| byte.is_ascii_digit()).count() <= 2
            && !has_both_cases(&part[1..]);
        if !is_label || !matches!(at(value, end), b'_' | b'-' | b'.') {
            break;
        }
        length = end + 1;
    }
    length
}

/// The less the prefix and the place say, the longer the body has to be.
fn fits_prefix(prefix: &[u8], body: &[u8], is_alone: bool) -> bool {
    let is_telling = text::words(prefix).any(words::is_secret_prefix);
    let is_hex = body.iter().all(|&byte| Alphabet::Hex.has(byte) || byte == b'-');
    match (is_telling, is_hex) {
        (true, true) => body.len() >= 24,
        (true, false) => body.len() >= 16 && (has_both_cases(body) || !body.contains(&b'-') || body.len() >= 30),
        (false, true) => {
            is_alone
                && body.len() >= 32
                && prefix.iter().filter(|&&byte| byte == b'-').count() < 2
                && (prefix.ends_with(b"_") || !is_uuid(body))
        }
        (false, false) if is_alone => body.len() >= if has_both_cases(body) { 16 } else { 20 },
        (false, false) => body.len() >= 30 && prefix.ends_with(b"_") && Alphabet::Url.has_all(body),
    }
}

fn is_unlike_hash(value: &[u8]) -> bool {
    let is_base36 = value.len() >= 32 && Alphabet::Alnum.has_all(value);
    let is_labelled_hash = value.contains(&b'-') && is_lookup_key(value);
    (24..=256).contains(&value.len())
        && (has_both_cases(value) || is_base36)
        && !Alphabet::Hex.has_all(&value[1..])
        && !value.starts_with(b"0x")
        && !is_labelled_hash
}

/// The name in a line that is `name=token`, unless it names something harmless.
fn setting_name<'a>(bytes: &'a [u8], token: &Range<usize>) -> Option<&'a [u8]> {
    let line = bytes[..skip_back(bytes, token.start, 1, is_quote)].strip_suffix(b"=")?;
    let line = line_before(line, line.len(), 64);
    let name = line.strip_prefix(b"export ").unwrap_or(line);
    let is_alone = at(bytes, skip(bytes, token.end, 1, is_quote)).is_ascii_control();
    let is_variable = name.iter().all(|&byte| Alphabet::Upper.has(byte) || byte == b'_');
    let is_setting = name.len() >= 3 && (is_variable || is_alone && Alphabet::Dotted.has_all(name));
    (is_setting && !names_something_harmless(name)).then_some(name)
}

/// Whether `token` is all of a literal in `name = "..."`, with a key's length and none of base64's punctuation.
fn is_constant(bytes: &[u8], token: &Range<usize>) -> bool {
    matches!(bytes[..token.start], [.., b' ', b'=', b' ', b'"' | b'\''])
        && at(bytes, token.end) == bytes[token.start - 1]
        && (30..=64).contains(&token.len())
        && Alphabet::Alnum.has_all(&bytes[token.clone()])
}

/// Whether `value` is random, and no file name, path or placeholder.
fn is_opaque(value: &[u8]) -> bool {
    let is_word = |part: &[u8], min_length| part.len() >= min_length && part.iter().all(u8::is_ascii_lowercase);
    let has_extension =
        value.contains(&b'.') && value.rsplit(|&byte| byte == b'.').take(1).any(|last| is_word(last, 2));
    let has_folder = value.contains(&b'/') && value.split(|&byte| byte == b'/').any(|part| is_word(part, 4));
    value.len() <= MAX_LENGTH
        && !has_extension
        && !has_folder
        && is_random(value)
        && !is_placeholder(value)
        && !is_public_value(value)
}

fn names_something_harmless(lead: &[u8]) -> bool {
    text::words(lead).any(|word| words::is_identifier(word) || words::is_public(word))
        || !lead.is_ascii() && contains_any(lead, "コミット,ハッシュ,公開鍵,커밋,해시,공개")
}

/// Whether `token` is one of several lines of base64, as in a certificate.
fn is_wrapped_data(bytes: &[u8], token: &Range<usize>) -> bool {
    const LINE: usize = 48;
    let is_padding = |byte: u8| byte.is_ascii_whitespace() || is_quote(byte) || byte == b'\\';
    let in_data = |byte: u8| Alphabet::Any64.has(byte);
    let above = skip_back(bytes, token.start, 40, is_padding);
    let below = skip(bytes, token.end, 40, is_padding);
    above - skip_back(bytes, above, LINE, in_data) == LINE
        || token.len() >= LINE && skip(bytes, below, LINE, in_data) - below == LINE
        || bytes[..above].ends_with(b"-----")
}
