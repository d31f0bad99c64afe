//! The rules that need no list from the user, run on every reading of a text.

use super::finding::{Class, Finding};
use super::{disguise, gutter, personal, samples, secrets};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BuiltIn {
    Secrets,
    Personal(personal::Kinds),
}

impl BuiltIn {
    pub fn class(self) -> Class {
        match self {
            Self::Secrets => Class::Secret,
            Self::Personal(_) => Class::Personal,
        }
    }

    fn find_as_written(self, text: &str) -> Vec<Finding> {
        match self {
            Self::Secrets => secrets::find(text),
            Self::Personal(kinds) => personal::find(text, kinds),
        }
    }
}

/// What each of `all` finds, in no order. Taking off gutters and disguises costs as much as a search, so they share it.
pub fn find(all: &[BuiltIn], text: &str) -> Vec<Finding> {
    if all.is_empty() {
        return Vec::new();
    }
    let rules = |text: &str| all.iter().flat_map(|rules| rules.find_as_written(text)).collect();
    let find = |plain: &str| {
        [rules(plain), gutter::find_beneath(plain, &rules), disguise::find_percent_encoded(plain, &rules)].concat()
    };
    let mut findings = gutter::find_unnumbered(text, &|text| disguise::find_plain(text, &find));
    findings.retain(|finding| !samples::is_of_a_test(text, finding));
    findings
}
