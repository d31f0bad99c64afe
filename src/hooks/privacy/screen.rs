//! Putting placeholders in place of what the guards find, on every route alike.

use std::collections::HashSet;
use std::ops::Range;

use anyhow::Result;

use super::guard::Guard;
use super::ledger::{Ledger, List};
use super::placeholder::tag_of;
use super::sources::Sources;
use super::wording::{names, summary};
use crate::detect::{self, Class, Finding, Values, pieces, placeholder};
use crate::messages::{Message, message};

/// A shorter piece of a file's value would also turn up by chance.
const SHORTEST_PIECE: usize = 4;

pub struct Screen<'a> {
    guards: Vec<&'a Guard>,
    ledger: &'a Ledger,
    sources: Option<&'a Sources>,
    /// What the files that the texts show hold, where a part of them would not tell.
    from_files: Values,
    /// The pieces of the values in those of the files that `allow_paths` lets through.
    allowed: HashSet<String>,
    hidden: Vec<(Class, &'static str)>,
    has_hidden_news: bool,
}

impl<'a> Screen<'a> {
    pub fn new(guards: Vec<&'a Guard>, ledger: &'a Ledger) -> Screen<'a> {
        let (from_files, allowed, hidden) = Default::default();
        Screen { guards, ledger, sources: None, from_files, allowed, hidden, has_hidden_news: false }
    }

    /// For texts that come from `sources`. A part of a file is judged with the file, unless `shown` has all of it.
    pub fn showing(mut self, sources: &'a Sources, shown: &str) -> Screen<'a> {
        for (path, text) in sources.texts(shown) {
            let (allowing, heeded): (Vec<&Guard>, _) = self.guards.iter().partition(|guard| guard.allows_path(&path));
            if sources.are_attached() {
                let findings = allowing.iter().flat_map(|guard| guard.find_in_file(&text));
                self.allowed
                    .extend(findings.flat_map(|it| pieces(&text, it.range)).map(|piece| text[piece].to_owned()));
            }
            let heeded = heeded.into_iter().filter(|it| it.kind.class != Class::Word && !shown.contains(text.trim()));
            for finding in heeded.flat_map(|guard| guard.find_in_file(&text)) {
                if detect::needs_context(&text, &finding) && !sources.file_excuses(&path, &text, &finding) {
                    let pieces = pieces(&text, finding.range.clone()).map(|piece| &text[piece]);
                    let telling = pieces.filter(|piece| piece.len() >= SHORTEST_PIECE && !piece.starts_with("-----"));
                    // A line of a key has no shape of its own.
                    telling
                        .for_each(|piece| self.from_files.add(piece, &Finding { certain: false, ..finding.clone() }));
                }
            }
        }
        Screen { sources: Some(sources), ..self }
    }

    /// Also finds what `findings` are in `text`, another form of the same data.
    pub fn add_values(&mut self, text: &str, findings: &[Finding]) {
        for finding in findings.iter().filter(|it| detect::needs_context(text, it) && it.range.len() >= SHORTEST_PIECE)
        {
            self.from_files.add(&text[finding.range.clone()], finding);
        }
    }

    /// All that the guards find in `text`, whether or not it needs hiding.
    pub fn find_every(&self, text: &str) -> Vec<Finding> {
        detect::merge([self.find_by_rules(text), self.find_again(text)].concat())
    }

    fn find_by_rules(&self, text: &str) -> Vec<Finding> {
        if detect::find_once(&Vec::from_iter(self.guards.iter().map(|guard| &guard.detector)), text).is_empty() {
            return Vec::new();
        }
        detect::find_all(&Vec::from_iter(self.guards.iter().map(|guard| guard.detector_for_files())), text)
    }

    /// Values that were found in another place.
    fn find_again(&self, text: &str) -> Vec<Finding> {
        let hidden_before =
            self.guards.iter().filter(|it| it.kind.class != Class::Word).flat_map(|it| it.recognise(text, self.ledger));
        self.from_files.find(text).into_iter().chain(hidden_before).collect()
    }

    /// What `text` holds that the model does not have, and that its source does not excuse.
    pub fn find(&self, text: &str) -> Vec<Finding> {
        let mut findings = self.find_by_rules(text);
        let mut again = self.find_again(text);
        if let Some(sources) = self.sources {
            let excused = Vec::from_iter(findings.extract_if(.., |finding| sources.excuses(text, finding)));
            self.ledger.add(List::Excused, text, &excused);
            let is_allowed = |finding: &mut Finding| {
                let mut finders = self.guards.iter().filter(|guard| guard.kind.class == finding.class);
                finders.all(|it| {
                    !it.options.allow_paths.is_empty()
                        && sources.searched_file(text, finding).is_some_and(|path| it.allows_path(&path))
                })
            };
            let allowed = Vec::from_iter(findings.extract_if(.., is_allowed).chain(again.extract_if(.., is_allowed)));
            self.ledger.add(List::Allowed, text, &allowed);
        }
        let mut findings = self.ledger.unknown(text, detect::merge([findings, again].concat()));
        findings.retain(|it| {
            self.allowed.is_empty() || !pieces(text, it.range.clone()).all(|piece| self.allowed.contains(&text[piece]))
        });
        // The model has the project's path, and needs it.
        let project = self.guards.first().map(|guard| guard.setup.places.project.to_string_lossy()).unwrap_or_default();
        findings.retain(|finding| !is_part_of(&project, text, finding));
        findings
    }

    pub fn hide(&mut self, text: &str, findings: &[Finding]) -> Result<String> {
        if findings.is_empty() {
            return Ok(text.to_owned());
        }
        let placeholders = self.ledger.placeholders()?;
        let mut parts: Vec<(Range<usize>, &str, u64)> = Vec::new();
        for finding in findings {
            let earlier = parts.len();
            let digested = |piece: Range<usize>| (piece.clone(), finding.kind, placeholders.digest(&text[piece]));
            parts.extend(pieces(text, finding.range.clone()).map(digested));
            // Lines of one key that were found one by one count once.
            let goes_on = finding.kind == "private-key" && parts.len() == earlier + 1;
            if !goes_on || self.hidden.last() != Some(&(finding.class, finding.kind)) {
                self.hidden.push((finding.class, finding.kind));
            }
        }
        self.ledger.remember(text, findings)?;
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

    pub fn notice(&self, place: Message) -> Message {
        let kinds = summary(self.hidden.iter().map(|(_, kind)| *kind));
        message!("hidden", guards = names(&self.finders()), kinds, place)
    }
}

/// Whether `finding` stands in `text` as a part of `public`.
pub fn is_part_of(public: &str, text: &str, finding: &Finding) -> bool {
    let offsets = public.match_indices(&text[finding.range.clone()]).map(|(offset, _)| offset);
    let mut starts = offsets.filter_map(|offset| finding.range.start.checked_sub(offset));
    starts.any(|start| text.get(start..).is_some_and(|rest| rest.starts_with(public)))
}
