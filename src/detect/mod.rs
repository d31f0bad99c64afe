//! Text in, findings out; and masking. Nothing here reads a file or the environment.

mod alphabet;
mod base64;
mod disguise;
mod finding;
mod keywords;
mod masking;
mod patterns;
mod personal;
pub mod placeholder;
mod scan;
mod secrets;
mod table;
pub mod terms;
mod text;

use std::borrow::Borrow;

pub use finding::{Class, Finding};
use masking::restore_ranges;
pub use masking::{MASK, mask, merge, replace, replace_bytes};
use patterns::{AllowList, Patterns};
pub use patterns::{Error, fingerprint};
pub use personal::PERSONAL_KINDS;
use terms::Terms;

/// Masking a value can expose its neighbour. Only contrived text needs more rounds than this.
const MAX_ROUNDS: usize = 6;

/// One guard's rules, with the user's additions and exceptions.
pub struct Detector {
    rules: Rules,
    patterns: Patterns,
    allowed: AllowList,
}

enum Rules {
    Secrets,
    Personal(personal::Kinds),
    Words(Terms),
}

impl Detector {
    /// Finds credentials, and matches of the user's own `patterns`.
    pub fn secrets(patterns: &[String], allow: &[String]) -> Result<Self, Error> {
        Self::new(Rules::Secrets, patterns, allow)
    }

    /// Finds personal data of the given `kinds`, or of all [`PERSONAL_KINDS`] if none is given.
    pub fn personal(kinds: &[String], allow: &[String]) -> Result<Self, Error> {
        Self::new(Rules::Personal(personal::Kinds::new(kinds).map_err(Error::Kind)?), &[], allow)
    }

    /// Finds `words` as [`Terms`] does, and `patterns` in any case and width.
    pub fn words(words: &[String], patterns: &[String]) -> Result<Self, Error> {
        Self::new(Rules::Words(Terms::new(words.iter().map(String::as_str))), patterns, &[])
    }

    fn new(rules: Rules, patterns: &[String], allow: &[String]) -> Result<Self, Error> {
        let ignore_case = matches!(rules, Rules::Words(_));
        Ok(Self { rules, patterns: Patterns::new(patterns, ignore_case)?, allowed: AllowList::new(allow)? })
    }

    /// The findings in `text`, in order, with overlaps merged.
    pub fn find(&self, text: &str) -> Vec<Finding> {
        let mut findings = match &self.rules {
            Rules::Secrets => find_built_in(text, &secrets::find),
            Rules::Personal(kinds) => find_built_in(text, &|text| personal::find(text, *kinds)),
            Rules::Words(_) => Vec::new(),
        };
        if matches!(self.rules, Rules::Words(_)) || !self.patterns.is_empty() {
            // What the user listed may itself hold a backslash or a full-width letter, so both readings count.
            let listed = self.find_listed(text).into_iter();
            findings.extend(listed.filter(|finding| !disguise::is_in_placeholder(text, &finding.range)));
            if disguise::is_disguised(text) {
                findings.extend(disguise::find_plain(text, &|text| self.find_listed(text)));
            }
        }
        let mut findings = merge(findings);
        findings.retain(|finding| !self.allowed.contains(&text[finding.range.clone()]));
        findings
    }

    fn find_listed(&self, text: &str) -> Vec<Finding> {
        let matches = self.patterns.find(text);
        let Rules::Words(terms) = &self.rules else {
            let custom = |range| Finding { range, kind: "custom-pattern", class: Class::Secret, certain: true };
            return matches.map(custom).collect();
        };
        let ranges = terms.find(text).into_iter().map(|found| found.range).chain(matches);
        ranges.map(|range| Finding { range, kind: "listed-word", class: Class::Word, certain: true }).collect()
    }
}

/// The findings of all `detectors`, in order and merged. The text with these replaced passes every one of them.
pub fn find_all(detectors: &[impl Borrow<Detector>], text: &str) -> Vec<Finding> {
    let find = |text: &str| merge(detectors.iter().flat_map(|detector| detector.borrow().find(text)).collect());
    let mut findings = find(text);
    if findings.is_empty() {
        return findings;
    }
    for _ in 0..MAX_ROUNDS {
        let mut exposed = find(&mask(text, &findings, |_| MASK.to_owned()));
        restore_ranges(&mut exposed, findings.iter().map(|finding| (finding.range.clone(), MASK.len())));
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

/// `text` with [`MASK`] in place of all that `detectors` find.
pub fn masked(detectors: &[impl Borrow<Detector>], text: &str) -> String {
    mask(text, &find_all(detectors, text), |_| MASK.to_owned())
}

fn find_built_in(text: &str, rules: &dyn Fn(&str) -> Vec<Finding>) -> Vec<Finding> {
    disguise::find_plain(text, &|plain| {
        let mut findings = rules(plain);
        findings.extend(disguise::find_percent_encoded(plain, rules));
        findings
    })
}
