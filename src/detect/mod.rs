//! Text in, findings out; and masking. Nothing here reads a file or the environment.

mod alphabet;
mod base64;
mod built_in;
mod disguise;
mod finding;
mod gutter;
mod keywords;
mod masking;
mod pairs;
mod patterns;
mod personal;
pub mod placeholder;
mod samples;
mod scan;
mod secrets;
mod table;
pub mod terms;
mod text;
mod values;

use std::borrow::Borrow;
use std::cell::LazyCell;

use built_in::BuiltIn;
pub use disguise::find_in_any_form;
pub use finding::{Class, Finding};
pub use gutter::{pieces, searched_path, without_gutters};
use masking::restored;
pub use masking::{MASK, mask, merge, replace, replace_bytes};
pub use pairs::distant_pairs;
use patterns::{AllowList, Patterns};
pub use patterns::{Error, fingerprint};
pub use personal::{PERSONAL_KINDS, commit_authors};
pub use samples::{is_guessable, is_made_up};
pub use secrets::{stored_secrets, variable_secrets};
use terms::Terms;
pub use values::{Values, is_whole, needs_context, telling_pieces};

/// Masking a value can expose its neighbour. Only contrived text needs more rounds than this.
const MAX_ROUNDS: usize = 6;
/// How far from a masked value, in bytes, a rule may come to another result.
const REACH: usize = 2048;

/// One guard's rules, with the user's additions and exceptions.
pub struct Detector {
    rules: Rules,
    patterns: Patterns,
    allowed: AllowList,
    known: LazyCell<Values, Box<dyn FnOnce() -> Values>>,
}

enum Rules {
    BuiltIn(BuiltIn),
    Words(Terms),
}

impl Detector {
    /// Finds credentials, and matches of the user's own `patterns`.
    pub fn secrets(patterns: &[String], allow: &[String]) -> Result<Self, Error> {
        Self::new(Rules::BuiltIn(BuiltIn::Secrets), patterns, allow)
    }

    /// Finds personal data of the given `kinds`, or of all [`PERSONAL_KINDS`] if none is given.
    pub fn personal(kinds: &[String], allow: &[String]) -> Result<Self, Error> {
        let kinds = personal::Kinds::new(kinds).map_err(Error::Kind)?;
        Self::new(Rules::BuiltIn(BuiltIn::Personal(kinds)), &[], allow)
    }

    /// Finds `words` as [`Terms`] does, and `patterns` in any case and width.
    pub fn words(words: &[String], patterns: &[String]) -> Result<Self, Error> {
        Self::new(Rules::Words(Terms::new(words.iter().map(String::as_str))), patterns, &[])
    }

    fn new(rules: Rules, patterns: &[String], allow: &[String]) -> Result<Self, Error> {
        let known = LazyCell::new(Box::new(Values::default) as _);
        let ignore_case = matches!(rules, Rules::Words(_));
        Ok(Self { rules, patterns: Patterns::new(patterns, ignore_case)?, allowed: AllowList::new(allow)?, known })
    }

    /// Also finds these secrets, whatever they look like. `values` is called when a search first needs them.
    pub fn knowing(self, values: impl FnOnce() -> Vec<String> + 'static) -> Self {
        let load = || {
            let found = Finding { range: 0..0, kind: "known-secret", class: Class::Secret, certain: true };
            let mut known = Values::default();
            values().iter().for_each(|value| known.add(value, &found));
            known
        };
        Self { known: LazyCell::new(Box::new(load)), ..self }
    }

    pub fn allows(&self, value: &str) -> bool {
        self.allowed.contains(value)
    }

    /// The findings in `text`, in order, with overlaps merged.
    pub fn find(&self, text: &str) -> Vec<Finding> {
        self.with_values(text, self.find_by_rules(text))
    }

    /// Without known and repeated values.
    pub fn find_by_rules(&self, text: &str) -> Vec<Finding> {
        self.with_options(text, built_in::find(self.built_in().as_slice(), text))
    }

    fn built_in(&self) -> Option<BuiltIn> {
        match self.rules {
            Rules::BuiltIn(rules) => Some(rules),
            Rules::Words(_) => None,
        }
    }

    /// Adds known values, and the other places of the values in `findings`.
    fn with_values(&self, text: &str, mut findings: Vec<Finding>) -> Vec<Finding> {
        // What needed its label on one line is the same value on the next.
        let mut repeated = Values::default();
        for finding in findings.iter().filter(|finding| needs_context(text, finding)) {
            telling_pieces(text, finding).for_each(|piece| repeated.add(piece, finding));
        }
        let mut others = repeated.find(text);
        others.extend((!text.is_empty()).then(|| self.known.find(text)).into_iter().flatten());
        others.retain(|other| {
            let next = findings.partition_point(|found| found.range.end < other.range.end);
            match findings.get_mut(next).filter(|found| found.range.start <= other.range.start) {
                // What a rule has found keeps the kind that the rule gave it.
                Some(found) => found.certain |= other.certain,
                None => {
                    return !disguise::is_in_placeholder(text, &other.range)
                        && !self.allows(&text[other.range.clone()]);
                }
            }
            false
        });
        findings.extend(others);
        merge(findings)
    }

    /// Adds what the user has listed to `findings`, and takes out what they allow.
    fn with_options(&self, text: &str, mut findings: Vec<Finding>) -> Vec<Finding> {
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
    let find = |text: &str| find_once(detectors, text);
    let mut findings = find(text);
    if masked_surroundings(text, &findings).iter().all(|stretch| find(stretch).is_empty()) {
        return findings;
    }
    for _ in 0..MAX_ROUNDS {
        let masks = || findings.iter().map(|finding| (finding.range.clone(), MASK.len()));
        let mut exposed = restored(find(&mask(text, &findings, |_| MASK.to_owned())), masks);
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

/// What each of `detectors` finds, merged.
pub fn find_once(detectors: &[impl Borrow<Detector>], text: &str) -> Vec<Finding> {
    let detectors = || detectors.iter().map(Borrow::<Detector>::borrow);
    // One search serves one set of rules a class, as only the class tells whose a finding is.
    let mut shared = Vec::from_iter(detectors().filter_map(Detector::built_in));
    shared.sort_by_key(|rules| rules.class());
    shared.dedup_by_key(|rules| rules.class());
    let found = built_in::find(&shared, text);
    let find = |detector: &Detector| match detector.built_in().filter(|rules| shared.contains(rules)) {
        Some(rules) => {
            let own = found.iter().filter(|finding| finding.class == rules.class()).cloned().collect();
            detector.with_values(text, detector.with_options(text, own))
        }
        None => detector.find(text),
    };
    merge(detectors().flat_map(find).collect())
}

/// The text around `findings`, each stretch by itself and masked.
fn masked_surroundings(text: &str, findings: &[Finding]) -> Vec<String> {
    let groups = findings.chunk_by(|one, next| next.range.start - one.range.end < 2 * REACH);
    let stretch = |group: &[Finding]| {
        let (first, last) = (group[0].range.start, group[group.len() - 1].range.end);
        let start = text.floor_char_boundary(first.saturating_sub(REACH));
        let end = text.ceil_char_boundary(last + REACH);
        let masks = group.iter().map(|it| (it.range.start - start..it.range.end - start, MASK));
        replace(&text[start..end], masks)
    };
    groups.map(stretch).collect()
}
