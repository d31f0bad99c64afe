//! Merging findings, and replacing them so that nothing is left to find.

use std::cmp::Reverse;

use super::{Detector, Finding};

pub(super) const STARS: &str = "****";

/// Masking a value can expose its neighbour. Only contrived text needs more rounds than this.
const MAX_ROUNDS: usize = 6;

/// The findings of all `detectors`, in order and merged. The text with these replaced passes every one of them.
pub fn find_all(detectors: &[Detector], text: &str) -> Vec<Finding> {
    let find = |text: &str| merge(detectors.iter().flat_map(|detector| detector.find(text)).collect());
    let mut findings = find(text);
    if findings.is_empty() {
        return findings;
    }
    for _ in 0..MAX_ROUNDS {
        let mut exposed = find(&mask(text, &findings, |_| STARS.to_owned()));
        unmask_ranges(&mut exposed, &findings);
        if exposed.is_empty() {
            return findings;
        }
        exposed.extend_from_slice(&findings);
        let grown = merge(exposed);
        // A user's pattern may match the stars themselves, which no further masking mends.
        if grown.iter().map(|finding| &finding.range).eq(findings.iter().map(|finding| &finding.range)) {
            return findings;
        }
        findings = grown;
    }
    findings.truncate(1);
    findings[0].range = 0..text.len();
    findings
}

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

/// Moves the ranges of `exposed` from the text in which `masked` became stars to the original text.
fn unmask_ranges(exposed: &mut [Finding], masked: &[Finding]) {
    let mut masked = masked.iter().map(|finding| &finding.range).peekable();
    // Where the last mask that was passed ends, in either text.
    let (mut original, mut starred) = (0, 0);
    let mut unmask = |at: usize, is_end: bool| {
        while let Some(&range) = masked.peek() {
            let stars = starred + (range.start - original);
            if at <= stars {
                break;
            }
            if at < stars + STARS.len() {
                return if is_end { range.end } else { range.start };
            }
            (original, starred) = (range.end, stars + STARS.len());
            masked.next();
        }
        original + (at - starred)
    };
    for finding in exposed {
        finding.range = unmask(finding.range.start, false)..unmask(finding.range.end, true);
    }
}
