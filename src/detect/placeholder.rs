//! `[REDACTED:kind:1a2b3c4d]`, which stands for a value in what the model reads.

use std::ops::Range;

use super::text::skip;

pub const OPENING: &str = "[REDACTED:";

const TAG_LENGTH: usize = 8;

pub struct Placeholder<'a> {
    pub range: Range<usize>,
    pub kind: &'a str,
    pub tag: &'a str,
}

pub fn spell(kind: &str, tag: &str) -> String {
    format!("{OPENING}{kind}:{tag}]")
}

pub fn is_tag(text: &str) -> bool {
    text.len() == TAG_LENGTH && text.bytes().all(|digit| digit.is_ascii_hexdigit())
}

/// The one that begins at `start`.
pub fn at(text: &str, start: usize) -> Option<Placeholder<'_>> {
    let rest = text.get(start..)?.strip_prefix(OPENING)?;
    let (kind, rest) =
        rest.split_at(skip(rest.as_bytes(), 0, 48, |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-')));
    let (tag, rest) = rest.strip_prefix(':')?.split_at_checked(TAG_LENGTH)?;
    let end = text.len() - rest.strip_prefix(']')?.len();
    is_tag(tag).then_some(Placeholder { range: start..end, kind, tag })
}

pub fn find(text: &str) -> impl Iterator<Item = Placeholder<'_>> {
    memchr::memmem::find_iter(text.as_bytes(), OPENING).filter_map(|start| at(text, start))
}
