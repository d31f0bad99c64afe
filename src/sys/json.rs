//! JSON as JavaScript reads it.

use std::borrow::Cow;

use json_patch::jsonptr::{self, Pointer, PointerBuf};
use jsonc_parser::Scanner;
use jsonc_parser::tokens::Token;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// Bytes that are not text, and lone surrogates, are read as U+FFFD.
pub fn parse<T: DeserializeOwned>(bytes: &[u8]) -> serde_json::Result<T> {
    serde_json::from_slice(bytes)
        .or_else(|_| serde_json::from_str(&without_lone_surrogates(&String::from_utf8_lossy(bytes))))
}

/// `text` with each escaped lone surrogate written as `\ufffd`, which is as long.
///
/// JavaScript writes and accepts them, where it cut an emoji in half; Rust's parsers refuse them.
pub fn without_lone_surrogates(text: &str) -> Cow<'_, str> {
    let unit_at = |at: usize| u16::from_str_radix(text.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let mut result = Cow::Borrowed(text);
    let mut next = 0;
    for at in memchr::memchr_iter(b'\\', text.as_bytes()) {
        if at < next {
            continue;
        }
        next = at + 2;
        match unit_at(at) {
            Some(0xD800..=0xDBFF) if matches!(unit_at(at + 6), Some(0xDC00..=0xDFFF)) => next = at + 12,
            Some(0xD800..=0xDFFF) => result.to_mut().replace_range(at..at + 6, "\\ufffd"),
            _ => {}
        }
    }
    result
}

/// `text` with a space for each byte of its comments, so that offsets stay.
pub fn without_comments(text: &str) -> String {
    let (mut result, mut scanner) = (text.to_owned(), Scanner::new(text, &Default::default()));
    while let Ok(Some(token)) = scanner.scan() {
        if matches!(token, Token::CommentLine(_) | Token::CommentBlock(_)) {
            let range = scanner.token_start()..scanner.token_end();
            result.replace_range(range.clone(), &" ".repeat(range.len()));
        }
    }
    result
}

pub fn child<'a>(parent: &Pointer, token: impl Into<jsonptr::Token<'a>>) -> PointerBuf {
    parent.with_trailing_token(token)
}

/// A value's type, as a message names it.
pub fn type_name(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "a boolean",
        Value::Number(_) => "a number",
        Value::String(_) => "a string",
        Value::Array(_) => "an array",
        Value::Object(_) => "an object",
    }
}

/// Null, `[]` or `{}`.
pub fn is_blank(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Array(items) => items.is_empty(),
        Value::Object(members) => members.is_empty(),
        _ => false,
    }
}

/// Each string in `value`, at any depth.
pub fn strings(value: &Value) -> impl Iterator<Item = &str> {
    let mut pending = vec![value];
    std::iter::from_fn(move || {
        loop {
            match pending.pop()? {
                Value::String(text) => return Some(text.as_str()),
                Value::Array(items) => pending.extend(items),
                Value::Object(members) => pending.extend(members.values()),
                _ => {}
            }
        }
    })
}

/// `json` with all that is not ASCII escaped, so that no code page can change it.
pub fn in_ascii(json: &str) -> String {
    let mut ascii = String::with_capacity(json.len());
    for unit in json.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii() => ascii.push(byte.into()),
            _ => ascii += &format!("\\u{unit:04x}"),
        }
    }
    ascii
}
