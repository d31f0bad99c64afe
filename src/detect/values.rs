//! Values that are known to be private, and so are found wherever they stand.

use std::cell::OnceCell;
use std::ops::Range;

use aho_corasick::{AhoCorasick, MatchKind};
use indexmap::IndexMap;

use super::disguise::find_in_any_form;
use super::finding::{Class, Finding};
use super::gutter::pieces;
use super::secrets::is_distinctive;
use super::text::{at, before};

/// Up to so many, searching for each in turn is quicker than building an automaton.
const FEW: usize = 16;

#[derive(Default)]
pub struct Values {
    /// Each with what it was found to be.
    values: IndexMap<String, Finding>,
    searcher: OnceCell<Option<AhoCorasick>>,
}

/// Whether the rules might miss the value, or a line of it, in another place.
pub fn needs_context(text: &str, finding: &Finding) -> bool {
    finding.class != Class::Word
        && (!finding.certain && finding.kind != "email" || text[finding.range.clone()].contains('\n'))
}

/// The pieces of a finding that would not also turn up by chance.
pub fn telling_pieces<'a>(text: &'a str, finding: &Finding) -> impl Iterator<Item = &'a str> {
    let pieces = pieces(text, finding.range.clone());
    pieces.map(|piece| &text[piece]).filter(|piece| !piece.starts_with("-----") && is_distinctive(piece.as_bytes()))
}

/// Whether what stands at `range` is that value, and no part of a longer word or number.
pub fn is_whole(text: &str, range: &Range<usize>) -> bool {
    let (bytes, value) = (text.as_bytes(), &text.as_bytes()[range.clone()]);
    let is_mixed = value.iter().any(u8::is_ascii_alphabetic) && !value.iter().all(u8::is_ascii_alphabetic);
    let is_apart = !before(bytes, range.start).is_ascii_alphanumeric()
        || matches!(bytes[..range.start], [.., b'\\', _] | [.., b' ', b'-', _]);
    is_mixed && value.len() >= 10 || is_apart && !at(bytes, range.end).is_ascii_alphanumeric()
}

impl Values {
    pub fn add(&mut self, value: &str, found: &Finding) {
        if !value.is_empty() && !self.values.contains_key(value) {
            self.values.insert(value.to_owned(), found.clone());
            self.searcher.take();
        }
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// In no order, and they may overlap.
    pub fn find(&self, text: &str) -> Vec<Finding> {
        if self.is_empty() { Vec::new() } else { find_in_any_form(text, &|plain| self.find_as_written(plain)) }
    }

    fn find_as_written(&self, text: &str) -> Vec<Finding> {
        let build = || AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(self.values.keys()).ok();
        let places: Vec<(usize, Range<usize>)> = match self
            .searcher
            .get_or_init(|| (self.values.len() > FEW).then(build)?)
        {
            Some(searcher) => searcher.find_iter(text).map(|it| (it.pattern().as_usize(), it.range())).collect(),
            None => {
                let values = self.values.keys().enumerate();
                let starts = |value| memchr::memmem::find_iter(text.as_bytes(), value);
                values.flat_map(|(index, value)| starts(value).map(move |at| (index, at..at + value.len()))).collect()
            }
        };
        let whole = places.into_iter().filter(|(_, range)| is_whole(text, range));
        whole.map(|(index, range)| Finding { range, ..self.values[index].clone() }).collect()
    }
}
