//! Putting the real values back in place of their placeholders.

use std::collections::{HashMap, HashSet};

use crate::detect::{self, Finding, pieces, placeholder};
use crate::hooks::privacy::placeholder::{Placeholders, traces};

/// `content` with the values of `findings` in `file` in place of their placeholders; `None` if one is not there.
pub fn values(content: &str, file: &str, findings: &[Finding], placeholders: &Placeholders) -> Option<String> {
    // A file may hold such text of its own, as this project's tests do.
    let literal: HashSet<&str> = placeholder::find(file).map(|placeholder| placeholder.tag).collect();
    let mut places: HashMap<&str, Vec<_>> = HashMap::new();
    for placeholder in placeholder::find(content).filter(|placeholder| !literal.contains(placeholder.tag)) {
        places.entry(placeholder.tag).or_default().push(placeholder.range);
    }
    let mut values: HashMap<String, Vec<&str>> = HashMap::new();
    for piece in findings.iter().flat_map(|finding| pieces(file, finding.range.clone())) {
        values.entry(placeholders.tag(&file[piece.clone()])).or_default().push(&file[piece]);
    }
    let mut parts = Vec::new();
    for (tag, ranges) in places {
        // U+FFFD stands for bytes that were not text, and those could not be written back.
        let values = values.get(tag).filter(|values| values.iter().all(|value| !value.contains('\u{FFFD}')))?;
        // Among many values two may share a tag. Their order then tells them apart.
        let is_clear = values.len() == ranges.len() || values.iter().all(|value| *value == values[0]);
        parts.extend(is_clear.then_some(ranges)?.into_iter().zip(values.iter().copied().cycle()));
    }
    parts.sort_by_key(|(range, _)| range.start);
    Some(detect::replace(content, parts))
}

pub fn adds_placeholders(before: &str, after: &str) -> bool {
    let earlier: HashSet<&str> = traces(before).collect();
    traces(after).any(|trace| !earlier.contains(trace))
}
