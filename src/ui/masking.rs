//! Keeping secrets out of what is printed.

use std::ops::Range;

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;

use crate::detect::{self, Detector, MASK};
use crate::store::document::with_syntax;

/// A text, and the parts of it that must not be shown.
pub struct MaskedText<'a> {
    text: &'a str,
    /// In order, and apart.
    hidden: Vec<Range<usize>>,
}

impl<'a> MaskedText<'a> {
    /// In JSON, any longer value under `env` or `headers` may be a secret, whatever it looks like.
    pub fn new(text: &'a str) -> MaskedText<'a> {
        let findings = Detector::secrets(&[], &[]).map(|detector| detector.find(text)).unwrap_or_default();
        let mut hidden: Vec<_> = findings.into_iter().map(|finding| finding.range).collect();
        if text.contains("\"env\"") || text.contains("\"headers\"") {
            with_syntax(text, |root| collect_sensitive(root, false, &mut hidden));
            hidden.sort_by_key(|range| range.start);
            hidden.dedup_by(|later, earlier| {
                (later.start < earlier.end).then(|| earlier.end = earlier.end.max(later.end)).is_some()
            });
        }
        MaskedText { text, hidden }
    }

    /// Line breaks stay, so that line numbers do.
    fn part(&self, part: Range<usize>) -> String {
        let first = self.hidden.partition_point(|range| range.end <= part.start);
        let stars = |range: &Range<usize>| {
            let (start, end) = (range.start.max(part.start), range.end.min(part.end));
            (
                start - part.start..end - part.start,
                MASK.to_owned() + &"\n".repeat(self.text[start..end].matches('\n').count()),
            )
        };
        detect::replace(
            &self.text[part.clone()],
            self.hidden[first..].iter().take_while(|it| it.start < part.end).map(stars),
        )
    }

    /// The rest of the line from `start`, cut at about `length` bytes.
    pub fn excerpt(&self, start: usize, length: usize) -> String {
        let start = self.text.floor_char_boundary(start);
        let window = &self.text[start..self.text.floor_char_boundary(start + length)];
        let line = window.lines().next().unwrap_or_default();
        let ellipsis = if line.len() == window.len() && start + line.len() < self.text.len() { " ..." } else { "" };
        self.part(start..start + line.len()).trim().to_owned() + ellipsis
    }
}

/// `text` without its secrets.
pub fn masked(text: &str) -> String {
    MaskedText::new(text).part(0..text.len())
}

fn collect_sensitive(value: &ast::Value, inside: bool, ranges: &mut Vec<Range<usize>>) {
    match value {
        ast::Value::StringLit(text) if inside && text.value.len() > 5 => ranges.push(text.start() + 1..text.end() - 1),
        ast::Value::Array(array) => array.elements.iter().for_each(|item| collect_sensitive(item, inside, ranges)),
        ast::Value::Object(object) => {
            for member in &object.properties {
                collect_sensitive(&member.value, inside || matches!(member.name.as_str(), "env" | "headers"), ranges);
            }
        }
        _ => {}
    }
}
