//! The credentials in a place that exists to hold them. There a name is enough, whatever the value looks like.

use std::ops::Range;

use super::names::name_around;
use super::randomness::is_random;
use super::search::Search;
use super::strength::is_distinctive;
use super::value::{Role, Syntax, is_placeholder, is_public_value, is_reference};
use super::{CUES, Cue, assignment, words};
use crate::detect::base64;
use crate::detect::text;

/// Anything longer is a key in a format that the rules know.
const MAX_VALUE: usize = 512;

/// Calls `found` with the role and the range of each credential's name in `bytes`.
fn names(bytes: &[u8], mut found: impl FnMut(Role, Range<usize>)) {
    CUES.find(bytes, |cue, word| {
        if let Cue::Name(role) = cue
            && bytes[word.start].is_ascii()
            && let Some(name) = name_around(bytes, role, word)
        {
            found(name.role, name.range);
        }
    });
}

fn is_worth_knowing(name: &[u8], role: Role, value: &[u8]) -> bool {
    let last = text::words(name).filter(|word| !words::is_stage(word)).last().unwrap_or_default();
    // In `SECRETS_BACKEND` or `SESSION_ID`, only a random value is a credential, or none is.
    let is_named = words::is_password(last)
        || words::is_credential(last) && role != Role::Key
        || text::contains_any(last, "passw,secret,token");
    let is_path =
        matches!(value, [b'/', ..] | [_, b':', b'\\' | b'/', ..]) && name.to_ascii_uppercase().ends_with(b"PWD");
    (6..=MAX_VALUE).contains(&value.len())
        && role != Role::Hint
        && (is_named || value.len() >= 16 && is_random(value))
        && is_distinctive(value)
        && !(is_path || is_placeholder(value) || is_reference(value) || is_public_value(value))
}

/// The credentials that a variable holds: its value, the keys of a list or a header, or a connection's password.
pub fn variable_secrets(name: &str, value: &str) -> Vec<String> {
    let last = name.rsplit('_').next().unwrap_or(name).to_ascii_uppercase();
    let name = match last.as_str() {
        "PAT" | "SK" | "AUTH" if value.contains(|it: char| it.is_ascii_digit()) => "API_KEY",
        "HEADER" if name.to_ascii_uppercase().contains("AUTH") => "API_KEY",
        "KEYS" | "TOKENS" | "SECRETS" => &name[..name.len() - 1],
        _ => name,
    };
    let mut secrets = Vec::new();
    names(name.as_bytes(), |role, _| {
        let parts = value.split([',', ' ', '}']).map(|part| part.split_once(":-").map_or(part, |(_, default)| default));
        let parts = parts.filter(|part| part.len() < value.len() && (part.len() >= 16 || value.starts_with("${")));
        let worthy =
            [value].into_iter().chain(parts).filter(|it| is_worth_knowing(name.as_bytes(), role, it.as_bytes()));
        secrets.extend(worthy.map(str::to_owned));
    });
    if value.contains("://") {
        secrets.extend(url_passwords(value).map(str::to_owned));
    }
    let of_mysql = value.split_once("@tcp(").and_then(|(login, _)| login.split_once(':'));
    let fields = value.split([';', '&', '?']).filter_map(|field| field.split_once('='));
    let passwords =
        fields.filter(|(name, _)| ["password", "pwd"].iter().any(|it| name.trim().eq_ignore_ascii_case(it)));
    let passwords = passwords.chain(of_mysql).map(|(_, password)| password);
    secrets
        .extend(passwords.filter(|it| is_worth_knowing(b"password", Role::Password, it.as_bytes())).map(str::to_owned));
    secrets
}

/// The passwords of the addresses in `text`.
fn url_passwords(text: &str) -> impl Iterator<Item = &str> {
    let mut search = Search { text, bytes: text.as_bytes(), ..Search::default() };
    search.find_url_passwords();
    search.findings.into_iter().map(|found| &text[found.range]).filter(|value| is_distinctive(value.as_bytes()))
}

/// The credentials in a file of settings, in any of the usual syntaxes.
pub fn stored_secrets(text: &str) -> Vec<String> {
    let bytes = text.as_bytes();
    let mut values = Vec::from_iter(url_passwords(text).map(str::to_owned));
    names(bytes, |role, name| {
        let Some((range, syntax)) = assignment::value_after(bytes, &name) else { return };
        let (name, value) = (&bytes[name], &bytes[range.clone()]);
        if (syntax != Syntax::Loose || name == b"password") && is_worth_knowing(name, role, value) {
            values.extend(text.get(range).map(str::to_owned));
        } else if let Some(login) = base64::decode(value).filter(|it| name.ends_with(b"auth") && base64::is_text(it)) {
            let password = String::from_utf8_lossy(&login).split_once(':').map(|(_, it)| it.to_owned());
            let password = password.filter(|it| is_distinctive(it.as_bytes()));
            values.extend(password.into_iter().flat_map(|it| [it, text[range.clone()].to_owned()]));
        }
    });
    values
}
