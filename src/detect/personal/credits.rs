//! Addresses that their owners publish: in copyright notices, comments, package metadata and manuals.

use std::cell::OnceCell;

use super::words;
use crate::detect::keywords::Keywords;
use crate::detect::text::{self, before, contains_any, line_before};

/// How far from a mark an address still belongs to its document, in bytes.
const REACH: usize = 800;

/// What shows the kind of document that an address is in. A record has an `author` too, so that word is no mark.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    /// A package's manifest, or the head of a list of authors.
    Credits,
    /// The source of a manual page.
    Manual,
}

static MARKS: Keywords<Mark, 4> = Keywords::new([
    (
        Mark::Credits,
        r#""devdependencies","dependencies","engines","scripts","bugs","main":,"contributors","maintainers""#,
    ),
    (Mark::Credits, r#""license": "mit,"license": "isc,"license": "apache,"license": "bsd"#),
    (Mark::Credits, "authors =,maintainers =,authors\n,contributors\n,maintainer:,author-email:,maintainer-email:"),
    (Mark::Manual, "\n.sh ,\n.pp\n,\n.tp\n,\n.br\n,\n.br "),
]);

pub struct Credits<'a> {
    bytes: &'a [u8],
    /// In order. They are looked for only once an address needs them.
    marks: OnceCell<Vec<(usize, Mark)>>,
}

impl<'a> Credits<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, marks: OnceCell::new() }
    }

    /// Whether the address that begins at `start` is a credit.
    pub fn has(&self, start: usize) -> bool {
        let bytes = self.bytes;
        let line = line_before(bytes, start, 120);
        let text = line.trim_ascii_start();
        let lead = &bytes[start.saturating_sub(160)..start];
        // Mail and `git log` name authors too, but those are records.
        let is_log = text.starts_with(b"Author:") && (line.len() == start || contains_any(lead, "commit "));
        if is_log || ["From:", "To:", "Cc:"].iter().any(|header| text.starts_with(header.as_bytes())) {
            return false;
        }
        let is_comment = matches!(text, [b'#', b' ', ..] | [b'/', b'/' | b'*', ..] | [b';' | b'%', ..])
            || line.starts_with(b" *")
            || line.starts_with(b"__");
        let has_name = matches!(before(bytes, start), b'<' | b'(');
        let is_listed = || {
            text::words(lead).any(words::is_credit)
                || !lead.is_ascii() && contains_any(lead, "著者,作者,翻訳,저자,번역")
        };
        // The second is a manual page's comment, without its backslash.
        let is_notice = ["copyright", ".\"", "author-email:", "maintainer-email:"]
            .iter()
            .any(|start| text::starts_with(text, start.as_bytes()));
        is_notice
            || has_name && is_comment
            || (has_name || is_comment) && is_listed()
            || (has_name || text == br#""email": ""#) && self.is_near(start, Mark::Credits)
            || self.is_in_manual(start)
    }

    /// A manual's lines begin with a dot every so often. Looking for one first spares logs the search for marks.
    fn is_in_manual(&self, start: usize) -> bool {
        let around = &self.bytes[start.saturating_sub(REACH / 2)..self.bytes.len().min(start + REACH / 4)];
        memchr::memchr_iter(b'\n', around).any(|end| text::at(around, end + 1) == b'.')
            && self.is_near(start, Mark::Manual)
    }

    fn is_near(&self, start: usize, mark: Mark) -> bool {
        let marks = self.marks.get_or_init(|| {
            let mut marks = Vec::new();
            MARKS.find(self.bytes, |mark, word| marks.push((word.end, mark)));
            marks
        });
        let first = marks.partition_point(|&(place, _)| place + REACH < start);
        marks[first..].iter().take_while(|&&(place, _)| place < start + REACH).any(|&(_, found)| found == mark)
    }
}
