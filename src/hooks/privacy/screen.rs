//! Putting placeholders in place of what the guards find, on every route alike.

use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;

use aho_corasick::{AhoCorasick, MatchKind};
use anyhow::Result;

use super::guard::Guard;
use super::ledger::{Ledger, List};
use super::message::{names, summary};
use super::placeholder::{pieces, stands_alone, tag_of};
use crate::detect::{self, Class, Finding, placeholder};
use crate::sys::files;

/// A shorter piece of a file's value would also turn up by chance.
const SHORTEST_PIECE: usize = 4;

pub struct Screen<'a> {
    guards: Vec<&'a Guard>,
    ledger: &'a Ledger,
    /// The pieces of the values in the files that the texts show, each with what was found.
    from_files: Option<(AhoCorasick, Vec<Finding>)>,
    /// The same for the values that `allow_paths` lets through.
    allowed: HashSet<String>,
    hidden: Vec<(Class, &'static str)>,
    has_hidden_news: bool,
}

impl<'a> Screen<'a> {
    pub fn new(guards: Vec<&'a Guard>, ledger: &'a Ledger) -> Screen<'a> {
        Screen { guards, ledger, from_files: None, allowed: HashSet::new(), hidden: Vec::new(), has_hidden_news: false }
    }

    /// For texts that show these files in part, or with marks in them: what a file holds is found wherever it stands.
    pub fn showing(self, paths: &[impl AsRef<Path>]) -> Result<Screen<'a>> {
        let (mut patterns, mut found, mut allowed) = (Vec::new(), Vec::new(), HashSet::new());
        for path in paths.iter().map(AsRef::as_ref) {
            let text = files::read_lossy(path, files::SIZE_LIMIT).unwrap_or_default();
            let heeded = Vec::from_iter(self.guards.iter().filter(|guard| !guard.allows_path(path)));
            for finding in self.find_directly(&text) {
                if !heeded.iter().any(|guard| guard.kind.class == finding.class) {
                    allowed.extend(pieces(&text, finding.range.clone()).map(|piece| text[piece].to_owned()));
                    continue;
                }
                for piece in pieces(&text, finding.range.clone()).filter(|piece| piece.len() >= SHORTEST_PIECE) {
                    patterns.push(text[piece].to_owned());
                    found.push(finding.clone());
                }
            }
        }
        let build = || AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(&patterns);
        Ok(Screen { from_files: (!found.is_empty()).then(build).transpose()?.map(|it| (it, found)), allowed, ..self })
    }

    fn find_directly(&self, text: &str) -> Vec<Finding> {
        if self.guards.iter().all(|guard| guard.detector.find(text).is_empty()) {
            return Vec::new();
        }
        let detectors = Vec::from_iter(self.guards.iter().map(|guard| guard.detector_for_files()));
        self.ledger.unknown(text, detect::find_all(&detectors, text))
    }

    /// What `text` holds that the model does not have yet.
    pub fn find(&self, text: &str) -> Vec<Finding> {
        let mut findings = self.find_directly(text);
        findings.retain(|it| !pieces(text, it.range.clone()).all(|piece| self.allowed.contains(&text[piece])));
        let Some((searcher, found)) = &self.from_files else { return findings };
        let places = searcher.find_iter(text).filter(|place| stands_alone(text, &place.range()));
        findings.extend(places.map(|place| Finding { range: place.range(), ..found[place.pattern()].clone() }));
        detect::merge(findings)
    }

    pub fn hide(&mut self, text: &str, findings: &[Finding]) -> Result<String> {
        if findings.is_empty() {
            return Ok(text.to_owned());
        }
        let placeholders = self.ledger.placeholders()?;
        let mut parts: Vec<(Range<usize>, &str, u64)> = Vec::new();
        for finding in findings {
            let digested = |piece: Range<usize>| (piece.clone(), finding.kind, placeholders.digest(&text[piece]));
            parts.extend(pieces(text, finding.range.clone()).map(digested));
            self.hidden.push((finding.class, finding.kind));
        }
        self.has_hidden_news |= self.ledger.add_digests(List::Hidden, parts.iter().map(|(.., digest)| *digest));
        let spelled = parts.into_iter().map(|(piece, kind, digest)| (piece, placeholder::spell(kind, &tag_of(digest))));
        Ok(detect::replace(text, spelled))
    }

    /// Whether it hid a value that had not been hidden in this conversation before.
    pub fn has_hidden_news(&self) -> bool {
        self.has_hidden_news
    }

    /// The guards whose findings it has hidden.
    pub fn finders(&self) -> Vec<&'a Guard> {
        let has_hidden = |guard: &&Guard| self.hidden.iter().any(|(class, _)| *class == guard.kind.class);
        self.guards.iter().copied().filter(has_hidden).collect()
    }

    pub fn notice(&self, subject: &str) -> String {
        let kinds = summary(self.hidden.iter().map(|(_, kind)| *kind));
        format!("{} hid {kinds} in {subject} from the model.", names(&self.finders()))
    }
}
