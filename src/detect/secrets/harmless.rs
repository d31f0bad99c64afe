//! What the general rules take for a credential, and its place shows to be none.

use std::ops::Range;

use super::value::is_uuid;
use super::words;
use crate::detect::alphabet::Alphabet;
use crate::detect::text::{self, at, before, contains_any, is_quote, line_before, skip, skip_back};

pub fn is_harmless(bytes: &[u8], range: &Range<usize>) -> bool {
    let (value, lead) = (&bytes[range.clone()], line_before(bytes, range.start, 96));
    let name_end = skip_back(lead, lead.len(), 8, |byte| is_quote(byte) || b" :=>*".contains(&byte));
    let name = &lead[skip_back(lead, name_end, 48, |byte| Alphabet::Url.has(byte))..name_end];
    is_commit(bytes, range)
        || is_record_of_session(name, value, lead)
        || is_sealed(bytes, range, lead)
        || is_key_of_member(bytes, range)
        || is_form_token(name, lead)
        || is_go_version(value)
        // The public members of a JSON Web Key.
        || matches!(name, b"kid" | b"x" | b"y" | b"n" | b"x5t")
        || name.eq_ignore_ascii_case(b"key") && contains_any(&lead[..name_end], " cache ")
}

/// `action@1a2b…`, or the hash that starts a line of `git log` after a subject that ends in "token".
fn is_commit(bytes: &[u8], range: &Range<usize>) -> bool {
    let has_subject =
        matches!(before(bytes, range.start), 0 | b'\n') && matches!(at(bytes, range.end), b' ' | b'\t' | b'|');
    let above = bytes[..range.start].trim_ascii_end();
    let follows_commit = || {
        let line = line_before(above, above.len(), 400);
        Alphabet::Hex.run_end(line, 0) == range.len() && line.len() > range.len()
    };
    Alphabet::Hex.has_all(&bytes[range.clone()])
        && (range.len() == 40 && before(bytes, range.start) == b'@'
            || has_subject && (follows_commit() || range.len() == 40 && !above.ends_with(b":")))
}

/// Tools name their runs with a hash or a UUID. A browser's session is in a cookie or an address.
fn is_record_of_session(name: &[u8], value: &[u8], lead: &[u8]) -> bool {
    let last = text::words(name).filter(|word| !word.eq_ignore_ascii_case(b"id")).last().unwrap_or_default();
    let is_id =
        value.iter().all(|byte| Alphabet::Hex.has(*byte) || *byte == b'-') || value.get(..36).is_some_and(is_uuid);
    let is_of_browser = contains_any(lead, "cookie,?session,&session") || text::words(name).any(words::is_provider);
    last.eq_ignore_ascii_case(b"session") && is_id && value.len() <= 48 && !is_of_browser
}

/// Ciphertext that is made to be committed: of SOPS, Sealed Secrets, Ansible, Jasypt or dotenvx.
fn is_sealed(bytes: &[u8], range: &Range<usize>, lead: &[u8]) -> bool {
    let value = &bytes[range.clone()];
    let starts = ["enc[", "enc(", "encrypted:", "{cipher}", "$ansible_vault", "!vault"];
    let opening = lead.array_windows().rposition(|four| four == b"ENC[");
    starts.iter().any(|start| text::starts_with(value, start.as_bytes()) || lead.ends_with(start.as_bytes()))
        || opening.is_some_and(|at| !lead[at..].contains(&b']'))
        // A sealed secret starts with the length of its session key.
        || value.len() >= 100 && matches!(value, [b'A', b'g', b'A'..=b'D', ..]) && Alphabet::Token.has_all(value)
}

fn is_key_of_member(bytes: &[u8], range: &Range<usize>) -> bool {
    bytes[range.end..].starts_with(b"\":") && is_uuid(&bytes[range.clone()])
}

/// A token against forged requests opens nothing without its session.
fn is_form_token(name: &[u8], lead: &[u8]) -> bool {
    let tag = &lead[lead.len().saturating_sub(56)..];
    let names = |text: &[u8]| {
        contains_any(text, "csrf,xsrf,authenticity,requestverification,data-phx-") && !contains_any(text, "secret,key")
    };
    names(name) || words::is_value_label(name) && names(tag)
}

/// `v0.0.0-20260410103409-4f9c1ab07de3`
fn is_go_version(value: &[u8]) -> bool {
    let time = |start| skip(value, start, 15, |byte| byte.is_ascii_digit()) == start + 14;
    matches!(value, [b'v', b'0'..=b'9', ..])
        && (1..value.len().min(40)).any(|at| b"-.".contains(&value[at - 1]) && time(at))
}
