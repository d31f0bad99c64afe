//! Personal data.

use regex::Regex;

use super::{Class, Error, Finding};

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
    let formats = [("email", r"[A-Za-z0-9._+-]+@[a-z0-9.-]+\.[a-z]{2,}"), ("phone", "0[1789]0-[0-9]{4}-[0-9]{4}")];
    let mut findings = Vec::new();
    for (kind, format) in formats.into_iter().filter(|(kind, _)| kinds.contains(kind)) {
        let regex = Regex::new(format).expect("valid format");
        let matches = regex.find_iter(text);
        findings.extend(matches.map(|found| Finding {
            range: found.range(),
            kind,
            class: Class::Personal,
            certain: true,
        }));
    }
    findings
}
