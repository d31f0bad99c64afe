//! Merging findings, and replacing them.

use std::cmp::Reverse;
use std::ops::Range;

use super::finding::Finding;

pub const MASK: &str = "****";

/// `bytes` with something else in each of the ranges of `parts`, which are in order and apart.
pub fn replace_bytes(bytes: &[u8], parts: impl IntoIterator<Item = (Range<usize>, impl AsRef<str>)>) -> Vec<u8> {
    let (mut result, mut copied) = (Vec::with_capacity(bytes.len()), 0);
    for (range, replacement) in parts {
        result.extend_from_slice(&bytes[copied..range.start]);
        result.extend_from_slice(replacement.as_ref().as_bytes());
        copied = range.end;
    }
    result.extend_from_slice(&bytes[copied..]);
    result
}

pub fn replace(text: &str, parts: impl IntoIterator<Item = (Range<usize>, impl AsRef<str>)>) -> String {
    String::from_utf8(replace_bytes(text.as_bytes(), parts)).expect("ranges end on character boundaries")
}

/// `text` with each of `findings` replaced.
pub fn mask(text: &str, findings: &[Finding], mut replacement: impl FnMut(&Finding) -> String) -> String {
    replace(text, findings.iter().map(|finding| (finding.range.clone(), replacement(finding))))
}

/// Sorts `findings` and joins those that overlap. A certain finding gives the result its kind.
pub fn merge(mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.sort_by_key(|finding| (finding.range.start, Reverse(finding.range.end)));
    findings.dedup_by(|next, kept| {
        if next.range.start >= kept.range.end {
            return false;
        }
        let range = kept.range.start..kept.range.end.max(next.range.end);
        if next.certain && !kept.certain {
            kept.clone_from(next);
        }
        kept.range = range;
        true
    });
    findings
}

/// `findings` of a rewritten text, moved back to the original. Each of `replaced` is a range of the original and the
/// length of what took its place. Findings are merged within their class only, since each guard judges its own.
pub(super) fn restored<Replaced: Iterator<Item = (Range<usize>, usize)>>(
    mut findings: Vec<Finding>,
    replaced: impl Fn() -> Replaced,
) -> Vec<Finding> {
    findings.sort_by_key(|finding| finding.class);
    let classes = findings.chunk_by(|one, next| one.class == next.class);
    classes.flat_map(|class| restore_ranges(merge(class.to_vec()), replaced())).collect()
}

fn restore_ranges(mut findings: Vec<Finding>, replaced: impl Iterator<Item = (Range<usize>, usize)>) -> Vec<Finding> {
    let mut replaced = replaced.peekable();
    // Where the last replacement that was passed ends, in either text.
    let (mut original, mut rewritten) = (0, 0);
    let mut restore = |at: usize, is_end: bool| {
        while let Some((range, length)) = replaced.peek() {
            let start = rewritten + (range.start - original);
            if at < start || (at == start && is_end) {
                break;
            }
            if at < start + length {
                return if is_end { range.end } else { range.start };
            }
            (original, rewritten) = (range.end, start + length);
            replaced.next();
        }
        original + (at - rewritten)
    };
    for finding in &mut findings {
        finding.range = restore(finding.range.start, false)..restore(finding.range.end, true);
    }
    findings
}
