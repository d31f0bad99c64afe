//! Personal data: addresses and numbers, with their checksums and the labels beside them.

mod credits;
mod email;
mod iban;
mod identity;
mod labels;
mod number;
mod numbers;
mod phone;
mod words;

use std::ops::Range;

use super::base64;
use super::finding::{Class, Finding};
use super::scan::{self, is_among};
pub use email::{is_made_up_address, is_stock_address};
use labels::Labels;

/// The kinds of personal data that can be searched for.
pub const PERSONAL_KINDS: &[&str] = &["email", "phone", "card", "iban", "us-ssn", "jp-my-number", "kr-rrn"];

/// A set of [`PERSONAL_KINDS`], a bit each.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Kinds(u8);

impl Kinds {
    /// The error is the first kind that is unknown.
    pub fn new(kinds: &[String]) -> Result<Self, String> {
        let add = |set, kind: &String| Self::bit(kind).map(|bit| set | bit).ok_or_else(|| kind.clone());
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
    let mut findings = find_written(text.as_bytes(), kinds);
    findings.extend(find_encoded(text.as_bytes(), kinds));
    findings
}

/// The addresses that `text` gives for the authors of commits. No search reports them there.
pub fn commit_authors(text: &str) -> Vec<Finding> {
    let authors =
        email::addresses(text.as_bytes()).filter(|it| credits::is_author_of_commit(text.as_bytes(), it.start));
    authors.map(|range| Finding { range, kind: "email", class: Class::Personal, certain: false }).collect()
}

/// Each stretch of base64, such as a JWT's claims, that has personal data inside.
fn find_encoded(bytes: &[u8], kinds: Kinds) -> impl Iterator<Item = Finding> {
    let mut done = 0;
    let in_word = |byte: u8| is_among(byte | 0x20, b'a', 26) | is_among(byte, b'0', 10);
    scan::long_runs::<16>(bytes, in_word).filter_map(move |run| {
        // Encoded text has a capital every few characters, unlike the hashes that fill logs.
        if run < done || !bytes[run..run + 8].iter().any(u8::is_ascii_uppercase) {
            return None;
        }
        let (decoded, range) = base64::text_at(bytes, run)?;
        done = range.end;
        // Anything longer is a file, such as a source map.
        let inside = (decoded.len() <= 4096).then(|| find_written(&decoded, kinds))?;
        inside.into_iter().next().map(|finding| Finding { range, ..finding })
    })
}

fn find_written(bytes: &[u8], kinds: Kinds) -> Vec<Finding> {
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
