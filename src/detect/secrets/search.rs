//! One search of one text, which every rule adds its findings to.

use std::collections::VecDeque;
use std::ops::Range;

use super::value::Role;
use crate::detect::finding::{Class, Finding};

pub type Rules<'a> = &'a dyn Fn(&str) -> Vec<Finding>;

pub struct Name {
    pub range: Range<usize>,
    pub role: Role,
}

#[derive(Default)]
pub struct Search<'a> {
    pub text: &'a str,
    pub bytes: &'a [u8],
    pub findings: Vec<Finding>,
    /// Names with no value assigned, in order. They vouch for a random token soon after them.
    pub mentions: VecDeque<Name>,
    /// What searches decoded base64, unless enough layers of it have been taken off.
    pub find_in_decoded: Option<Rules<'a>>,
    /// Base64 before this has been decoded.
    pub decoded_end: usize,
}

impl Search<'_> {
    /// Reports a value that its surroundings gave away.
    pub fn suspect(&mut self, kind: &'static str, range: Range<usize>) {
        self.findings.push(Finding { range, kind, class: Class::Secret, certain: false });
    }

    /// Reports a value that its own shape gave away.
    pub fn confirm(&mut self, kind: &'static str, range: Range<usize>) {
        self.findings.push(Finding { range, kind, class: Class::Secret, certain: true });
    }
}
