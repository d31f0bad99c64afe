//! Personal data: addresses and numbers, with their checksums and the labels beside them.

mod email;
mod iban;
mod identity;
mod labels;
mod numbers;
mod phone;
mod words {
    include!(concat!(env!("OUT_DIR"), "/personal_words.rs"));
}

use std::ops::Range;

use super::{Class, Error, Finding};
use labels::Labels;

/// The kinds of personal data that can be searched for.
pub const PERSONAL_KINDS: &[&str] = &["email", "phone", "card", "iban", "us-ssn", "jp-my-number", "kr-rrn"];

/// A set of [`PERSONAL_KINDS`], a bit each.
#[derive(Clone, Copy)]
pub(super) struct Kinds(u8);

impl Kinds {
    pub fn new(kinds: &[String]) -> Result<Self, Error> {
        let add = |set, kind: &String| Self::bit(kind).map(|bit| set | bit).ok_or_else(|| Error::Kind(kind.clone()));
        kinds.iter().try_fold(if kinds.is_empty() { u8::MAX } else { 0 }, add).map(Self)
    }

    fn contains(self, kind: &str) -> bool {
        Self::bit(kind).is_some_and(|bit| self.0 & bit != 0)
    }

    fn bit(kind: &str) -> Option<u8> {
        PERSONAL_KINDS.iter().position(|known| *known == kind).map(|index| 1 << index)
    }
}

pub(super) fn find(text: &str, kinds: Kinds) -> Vec<Finding> {
    let bytes = text.as_bytes();
    let labels = Labels::new(bytes);
    let mut findings = Vec::new();
    let mut report = |kind: &'static str, range: Range<usize>| {
        if kinds.contains(kind) {
            findings.push(Finding { range, kind, class: Class::Personal, certain: false });
        }
    };
    email::find(bytes).for_each(|range| report("email", range));
    iban::find(bytes, &labels).for_each(|range| report("iban", range));
    numbers::find(bytes, &labels, &mut report);
    findings
}
