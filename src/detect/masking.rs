//! Merging findings, and replacing them.

use std::cmp::Reverse;
use std::ops::Range;

use super::finding::Finding;

pub const MASK: &str = "****";

/// `text` with each of `findings`, which are in order and apart, replaced.
pub fn mask(text: &str, findings: &[Finding], mut replacement: impl FnMut(&Finding) -> String) -> String {
    let mut masked = String::with_capacity(text.len());
    let mut copied = 0;
    for finding in findings {
        masked.push_str(&text[copied..finding.range.start]);
        masked.push_str(&replacement(finding));
        copied = finding.range.end;
    }
    masked + &text[copied..]
}

/// Sorts `findings` and joins those that overlap. A certain finding gives the result its kind.
pub(super) fn merge(mut findings: Vec<Finding>) -> Vec<Finding> {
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

/// Moves `findings`, in order and apart, from a rewritten text back to the original. Each of `replaced` is a range of
/// the original and the length of what took its place.
pub(super) fn restore_ranges(findings: &mut [Finding], replaced: impl Iterator<Item = (Range<usize>, usize)>) {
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
    for finding in findings {
        finding.range = restore(finding.range.start, false)..restore(finding.range.end, true);
    }
}
