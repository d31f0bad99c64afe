//! What users add to the built-in rules: their own patterns, and the values that they allow.

use std::fmt;
use std::ops::Range;

use regex::{Regex, RegexBuilder};
use sha2::{Digest, Sha256};

use super::personal::PERSONAL_KINDS;

const FINGERPRINT_PREFIX: &str = "sha256:";
const FINGERPRINT_DIGITS: usize = 16;

/// An option that no detector can be made from.
#[derive(Debug)]
pub enum Error {
    Pattern { pattern: String, cause: regex::Error },
    Fingerprint(String),
    Kind(String),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pattern { pattern, cause } => {
                // The lines above the last only draw the pattern again.
                let cause = cause.to_string();
                let cause = cause.lines().last().unwrap_or_default().trim_start_matches("error: ");
                write!(f, "bad pattern `{pattern}`: {cause}")
            }
            Self::Fingerprint(item) => {
                write!(f, "bad fingerprint `{item}`: expected {FINGERPRINT_DIGITS} hex digits after the colon")
            }
            Self::Kind(kind) => write!(f, "unknown kind `{kind}`: expected one of {}", PERSONAL_KINDS.join(", ")),
        }
    }
}

impl std::error::Error for Error {}

/// Names a value without holding it, for an `allow` list.
pub fn fingerprint(value: &str) -> String {
    let digest = Sha256::digest(value);
    let digits: String = digest[..FINGERPRINT_DIGITS / 2].iter().map(|byte| format!("{byte:02x}")).collect();
    format!("{FINGERPRINT_PREFIX}{digits}")
}

pub(super) struct Patterns(Vec<Regex>);

impl Patterns {
    pub fn new<'a>(patterns: impl IntoIterator<Item = &'a String>, ignore_case: bool) -> Result<Self, Error> {
        let compile = |pattern: &String| {
            let regex = RegexBuilder::new(pattern).case_insensitive(ignore_case).build();
            regex.map_err(|cause| Error::Pattern { pattern: pattern.clone(), cause })
        };
        patterns.into_iter().map(compile).collect::<Result<_, _>>().map(Self)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn find<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let matches = self.0.iter().flat_map(|regex| regex.find_iter(text));
        matches.map(|found| found.range()).filter(|range| !range.is_empty())
    }
}

pub(super) struct AllowList {
    fingerprints: Vec<String>,
    patterns: Patterns,
}

impl AllowList {
    pub fn new(items: &[String]) -> Result<Self, Error> {
        let mut fingerprints = Vec::new();
        let mut patterns = Vec::new();
        for item in items {
            match item.strip_prefix(FINGERPRINT_PREFIX) {
                Some(digits) if digits.len() == FINGERPRINT_DIGITS && digits.bytes().all(|b| b.is_ascii_hexdigit()) => {
                    fingerprints.push(item.to_ascii_lowercase());
                }
                Some(_) => return Err(Error::Fingerprint(item.clone())),
                None => patterns.push(item),
            }
        }
        Ok(Self { fingerprints, patterns: Patterns::new(patterns, false)? })
    }

    pub fn contains(&self, value: &str) -> bool {
        self.patterns.find(value).next().is_some()
            || (!self.fingerprints.is_empty() && self.fingerprints.contains(&fingerprint(value)))
    }
}
