//! Which values the model has in one conversation, and which it was shown placeholders for. Only keyed hashes are kept.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, HashSet};

use anyhow::Result;

use super::placeholder::Placeholders;
use super::shapes::{self, Shapes};
use crate::detect::{self, Finding, pieces};
use crate::sys::notes::Notes;

#[derive(Clone, Copy)]
pub enum List {
    /// Values that the model wrote, or that the user sent with an allow tag.
    Known,
    /// Those that it has read in a file of `allow_paths`. In any other file they are still hidden.
    Allowed,
    /// Those that it has read where they were no more than samples.
    Excused,
    Hidden,
}

impl List {
    pub fn note(self) -> &'static str {
        ["known", "allowed", "excused", "hidden"][self as usize]
    }
}

/// The note on the hidden values that no rule would find again by themselves.
pub const SHAPES: &str = "shapes";
/// Of so many values of one text, that is.
const MOST_SHAPES: usize = 1000;

pub struct Ledger {
    notes: Notes,
    placeholders: OnceCell<Placeholders>,
    lists: [OnceCell<RefCell<HashSet<u64>>>; 4],
    shapes: OnceCell<Shapes>,
    /// Of what this run has found.
    kinds: RefCell<BTreeSet<&'static str>>,
}

impl Ledger {
    pub fn new(notes: Notes) -> Ledger {
        Ledger {
            notes,
            placeholders: OnceCell::new(),
            lists: Default::default(),
            shapes: OnceCell::new(),
            kinds: RefCell::default(),
        }
    }

    pub fn placeholders(&self) -> Result<&Placeholders> {
        let Some(placeholders) = self.placeholders.get() else {
            let loaded = Placeholders::load()?;
            return Ok(self.placeholders.get_or_init(|| loaded));
        };
        Ok(placeholders)
    }

    fn list(&self, list: List) -> &RefCell<HashSet<u64>> {
        self.lists[list as usize].get_or_init(|| {
            let text = self.notes.get(list.note()).unwrap_or_default();
            RefCell::new(text.lines().filter_map(|line| u64::from_str_radix(line, 16).ok()).collect())
        })
    }

    /// Of each piece of the value; none where there is no key.
    fn digests(&self, text: &str, finding: &Finding) -> Vec<u64> {
        let Ok(placeholders) = self.placeholders() else { return Vec::new() };
        pieces(text, finding.range.clone()).map(|piece| placeholders.digest(&text[piece])).collect()
    }

    pub fn add(&self, list: List, text: &str, findings: &[Finding]) {
        if !findings.is_empty() {
            self.add_digests(list, findings.iter().flat_map(|finding| self.digests(text, finding)));
        }
    }

    /// Returns whether any was new. Where notes cannot be kept, values are hidden that need not be.
    pub fn add_digests(&self, list: List, digests: impl Iterator<Item = u64>) -> bool {
        let mut listed = self.list(list).borrow_mut();
        let lines: String = digests.filter(|digest| listed.insert(*digest)).map(|it| format!("{it:x}\n")).collect();
        let _ = (!lines.is_empty()).then(|| self.notes.append(list.note(), &lines));
        !lines.is_empty()
    }

    pub fn is_empty(&self, list: List) -> bool {
        self.list(list).borrow().is_empty()
    }

    /// Whether all of the value is listed.
    pub fn has(&self, list: List, text: &str, finding: &Finding) -> bool {
        let digests = if self.is_empty(list) { Vec::new() } else { self.digests(text, finding) };
        !digests.is_empty() && digests.iter().all(|digest| self.list(list).borrow().contains(digest))
    }

    fn shapes(&self) -> &Shapes {
        self.shapes.get_or_init(|| Shapes::parse(self.notes.get(SHAPES).unwrap_or_default()))
    }

    /// Has later runs know these values again, wherever they stand.
    pub fn remember(&self, text: &str, findings: &[Finding]) -> Result<()> {
        let (placeholders, mut seen) = (self.placeholders()?, HashSet::new());
        let pieces = findings.iter().filter(|it| detect::needs_context(text, it));
        let pieces =
            pieces.flat_map(|finding| detect::telling_pieces(text, finding).map(move |piece| (piece, finding)));
        let new = pieces.filter(|(piece, _)| seen.insert(*piece) && !self.shapes().has(placeholders.digest(piece)));
        let lines: String =
            new.take(MOST_SHAPES).map(|(piece, finding)| shapes::line(piece, finding, placeholders)).collect();
        let _ = (!lines.is_empty()).then(|| self.notes.append(SHAPES, &lines));
        Ok(())
    }

    pub fn recognise(&self, text: &str) -> Vec<Finding> {
        let placeholders = (!self.shapes().is_empty()).then(|| self.placeholders().ok()).flatten();
        placeholders
            .map(|placeholders| detect::find_in_any_form(text, &|it| self.shapes().find(it, placeholders)))
            .unwrap_or_default()
    }

    /// Those of `findings` that the model does not have.
    pub fn unknown(&self, text: &str, mut findings: Vec<Finding>) -> Vec<Finding> {
        findings.retain(|finding| !self.has(List::Known, text, finding));
        self.note_kinds(&findings);
        findings
    }

    pub fn note_kinds(&self, findings: &[Finding]) {
        self.kinds.borrow_mut().extend(findings.iter().map(|finding| finding.kind));
    }

    pub fn kinds_found(&self) -> Vec<&'static str> {
        self.kinds.borrow().iter().copied().collect()
    }

    /// Whether the model was shown a placeholder for any piece of the value.
    pub fn has_hidden(&self, text: &str, finding: &Finding) -> bool {
        self.digests(text, finding).iter().any(|digest| self.list(List::Hidden).borrow().contains(digest))
    }
}
