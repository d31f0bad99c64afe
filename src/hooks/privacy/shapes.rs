//! Finding values again of which only a keyed hash is kept.
//!
//! A value's length and four bits of each end say where in a text a hash is worth trying.

use std::collections::{BTreeSet, HashMap};

use super::placeholder::Placeholders;
use crate::detect::{self, Class, Finding};

#[derive(Default)]
pub struct Shapes {
    /// By the bits of the first byte: lengths, and the bits of the last byte.
    ends: [BTreeSet<(usize, u8)>; 16],
    kinds: HashMap<u64, (Class, &'static str)>,
}

fn bits(byte: u8) -> u8 {
    byte % 16
}

/// A line that [`Shapes::parse`] reads.
pub fn line(piece: &str, finding: &Finding, placeholders: &Placeholders) -> String {
    let [first, last] = [piece.bytes().next(), piece.bytes().next_back()].map(|byte| bits(byte.unwrap_or(0)));
    let is_secret = finding.class == Class::Secret;
    format!("{:x} {} {first} {last} {is_secret} {}\n", placeholders.digest(piece), piece.len(), finding.kind)
}

impl Shapes {
    pub fn parse(lines: String) -> Shapes {
        let mut shapes = Shapes::default();
        // Findings borrow their kinds for as long as the process runs.
        for line in lines.leak().lines() {
            shapes.add(line);
        }
        shapes
    }

    fn add(&mut self, line: &'static str) -> Option<()> {
        let [digest, length, first, last, is_secret, kind] = Vec::from_iter(line.split(' '))[..] else { return None };
        let class = if is_secret == "true" { Class::Secret } else { Class::Personal };
        self.kinds.insert(u64::from_str_radix(digest, 16).ok()?, (class, kind));
        let length = length.parse().ok().filter(|length| *length > 0)?;
        self.ends.get_mut(first.parse::<usize>().ok()?)?.insert((length, last.parse().ok()?));
        Some(())
    }

    pub fn is_empty(&self) -> bool {
        self.kinds.is_empty()
    }

    pub fn has(&self, digest: u64) -> bool {
        self.kinds.contains_key(&digest)
    }

    pub fn find(&self, text: &str, placeholders: &Placeholders) -> Vec<Finding> {
        let (bytes, mut findings) = (text.as_bytes(), Vec::new());
        let goes_on = |lead: u8, last: u8| last.is_ascii_alphanumeric() && lead != b'-' && lead != b'\\';
        let may_start = |start: &usize| !matches!(bytes[..*start], [.., lead, last] if goes_on(lead, last));
        for start in
            (0..bytes.len()).filter(|start| !self.ends[usize::from(bits(bytes[*start]))].is_empty()).filter(may_start)
        {
            for (length, last) in &self.ends[usize::from(bits(bytes[start]))] {
                let range = start..start + length;
                if bytes.get(range.end - 1).is_some_and(|byte| bits(*byte) == *last)
                    && let Some(value) = text.get(range.clone())
                    && detect::is_whole(text, &range)
                    && let Some(&(class, kind)) = self.kinds.get(&placeholders.digest(value))
                {
                    findings.push(Finding { range, kind, class, certain: false });
                }
            }
        }
        findings
    }
}
