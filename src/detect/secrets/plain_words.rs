//! Passwords made of plain words. Variables, types and messages look the same, so their place has to tell.

use std::ops::Range;

use super::randomness::{has_both_cases, is_random};
use super::value::{Role, Syntax, is_credential, is_placeholder};
use super::words;
use crate::detect::alphabet::Alphabet;
use crate::detect::text::{self, at, before, contains_any, skip, skip_back};

/// The password of plain words that is given to `name`, where `value` is what the usual syntax reads there.
pub fn assigned(bytes: &[u8], name: &Range<usize>, value: Range<usize>, syntax: Syntax) -> Option<Range<usize>> {
    // `is_password`, `resetPassword` and `invalid_password` name flags, actions and messages.
    if text::words(&bytes[name.clone()]).any(words::is_password_talk) {
        return None;
    }
    let text = &bytes[value.clone()];
    let is_quoted = text::is_quote(before(bytes, value.start));
    let is_constant = !bytes[name.clone()].iter().any(u8::is_ascii_lowercase);
    if let Some(groups) = app_password(bytes, value.start) {
        return Some(groups);
    }
    let is_found = match syntax {
        _ if is_quoted && text.contains(&b' ') => is_phrase(text),
        // A translation of the word "password" begins with a capital too, but no constant holds one.
        Syntax::Quoted | Syntax::Loose => is_quoted && is_constant && is_word(text),
        Syntax::Bare => is_word(text) && is_in_settings(bytes, name, &value),
        _ => false,
    };
    is_found.then_some(value)
}

/// Whether `value` could be a password of letters alone, and is nothing that code or a sentence would say there.
pub fn is_word(value: &[u8]) -> bool {
    const ENDINGS: &str = "ed ing ble ive lly al ent ant ous ory ary ic less ful ion ate ete case where";
    if !(7..=40).contains(&value.len()) || !value.iter().all(u8::is_ascii_alphabetic) {
        return false;
    }
    let is_variable = value[0].is_ascii_lowercase() && has_both_cases(value);
    let is_state = !has_both_cases(&value[1..]) && ENDINGS.split(' ').any(|ending| value.ends_with(ending.as_bytes()));
    let is_coded = |word| {
        words::is_code_word(word) || words::is_password_talk(word) || words::is_about(word) || words::is_technical(word)
    };
    value.iter().any(u8::is_ascii_lowercase)
        && !is_variable
        && !is_state
        && !text::words(value).any(is_coded)
        && !contains_any(value, "pass,pwd,secret,test,value,field,input,text,wort,woord")
        && is_credential(value, Role::Password, Syntax::Setting)
}

/// Whether `value` is a passphrase: several words that are no label and no message.
pub fn is_phrase(value: &[u8]) -> bool {
    let parts = || value.split(|&byte| byte == b' ');
    let is_sentence_case =
        value[0].is_ascii_uppercase() && parts().skip(1).any(|part| at(part, 0).is_ascii_lowercase());
    (3..=10).contains(&parts().count())
        && value.len() >= 14
        && parts().all(|part| !part.is_empty() && Alphabet::Alnum.has_all(part.strip_suffix(b"!").unwrap_or(part)))
        && !is_sentence_case
        && !contains_any(value, "pass,secret,test")
        && !text::words(value).any(|word| words::is_password_talk(word) || words::is_code_word(word))
        && !is_placeholder(value)
}

/// Whether the value ends a line of settings, or a pair in a form or a connection string. Code would go on with a
/// comma or a bracket, or put blanks around `=`.
fn is_in_settings(bytes: &[u8], name: &Range<usize>, value: &Range<usize>) -> bool {
    let ends_line = matches!(at(bytes, value.end), 0 | b'\r' | b'\n');
    let next_name = skip(bytes, bytes.len().min(value.end + 1), 24, |byte| Alphabet::Dotted.has(byte));
    let has_next_pair =
        b"&; ".contains(&at(bytes, value.end)) && next_name > value.end + 1 && at(bytes, next_name) == b'=';
    let lead = before(bytes, skip_back(bytes, name.start, 80, |byte| b" -".contains(&byte)));
    match &bytes[name.end..value.start] {
        b"=" => ends_line || has_next_pair || at(bytes, value.end) == b';' && lead == b';',
        b": " => ends_line && matches!(lead, 0 | b'\n' | b'/'),
        _ => false,
    }
}

/// Google shows the passwords that it makes for programs as four groups of four small letters.
pub fn app_password(bytes: &[u8], start: usize) -> Option<Range<usize>> {
    let range = start..start + 19;
    let groups = || bytes[range.clone()].split(|&byte| byte == b' ');
    let is_shaped = range.end <= bytes.len()
        && groups().all(|group| group.len() == 4 && group.iter().all(u8::is_ascii_lowercase))
        && !Alphabet::Alnum.has(at(bytes, range.end));
    (is_shaped && is_random(&bytes[range.clone()])).then_some(range)
}
