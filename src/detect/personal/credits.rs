//! Addresses that their owners publish: in copyright notices, comments, package metadata and manuals.

use std::cell::OnceCell;
use std::ops::Range;

use super::words;
use crate::detect::alphabet::Alphabet;
use crate::detect::gutter;
use crate::detect::keywords::Keywords;
use crate::detect::text::{self, before, contains_any, line_before, skip};

/// How far from a mark an address still belongs to its document, in bytes.
const REACH: usize = 800;

/// What shows the kind of document that an address is in. A record has an `author` too, so that word is no mark.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    /// A package's manifest, or the head of a list of authors.
    Credits,
    /// A list of people in a manifest, each with fields of their own.
    Maintainers,
    /// The description of an installed package.
    Metadata,
    /// The source of a manual page.
    Manual,
}

static MARKS: Keywords<Mark, 6> = Keywords::new([
    (
        Mark::Credits,
        r#""devdependencies","dependencies","engines","scripts","bugs","main":,"contributors","maintainers""#,
    ),
    (Mark::Credits, r#""license": "mit,"license": "isc,"license": "apache,"license": "bsd"#),
    (Mark::Credits, "authors\n,contributors\n,maintainer:,author-email:,maintainer-email:"),
    (Mark::Maintainers, "authors =,maintainers =,maintainers:"),
    (Mark::Metadata, "metadata-version,home-page"),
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
        let line = &line[gutter::length(line).unwrap_or(0)..];
        let text = line.trim_ascii_start();
        let lead = &bytes[start.saturating_sub(160)..start];
        if is_author_of_commit(bytes, start) {
            return true;
        }
        // Mail and articles name authors too, but those are records.
        if ["Author:", "From:", "To:", "Cc:"].iter().any(|header| line.starts_with(header.as_bytes()))
            && !self.is_near(start, Mark::Metadata)
        {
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
        let is_field = || matches!(text::words(text).last(), Some(b"email" | b"Email"));
        let is_authors_field = || {
            is_field()
                && text::words(text).take(2).any(words::is_credit)
                && !text.starts_with(b"\"")
                && contains_any(text, "=")
        };
        is_notice
            || is_authors_field()
            || is_field() && !text.starts_with(b"\"") && self.follows(start, Mark::Maintainers)
            || has_name && is_comment
            || (has_name || is_comment) && is_listed()
            || (has_name || text == br#""email": ""#)
                && (self.is_near(start, Mark::Credits) || self.is_near(start, Mark::Maintainers))
            || self.is_in_manual(start)
    }

    /// A manual's lines begin with a dot every so often. Looking for one first spares logs the search for marks.
    fn is_in_manual(&self, start: usize) -> bool {
        let around = &self.bytes[start.saturating_sub(REACH / 2)..self.bytes.len().min(start + REACH / 4)];
        memchr::memchr_iter(b'\n', around).any(|end| text::at(around, end + 1) == b'.')
            && self.is_near(start, Mark::Manual)
    }

    fn is_near(&self, start: usize, mark: Mark) -> bool {
        self.is_marked(start.saturating_sub(REACH)..start + REACH, mark)
    }

    fn follows(&self, start: usize, mark: Mark) -> bool {
        self.is_marked(start.saturating_sub(REACH)..start, mark)
    }

    fn is_marked(&self, range: Range<usize>, mark: Mark) -> bool {
        let marks = self.marks.get_or_init(|| {
            let mut marks = Vec::new();
            MARKS.find(self.bytes, |mark, word| marks.push((word.end, mark)));
            marks
        });
        let first = marks.partition_point(|&(place, _)| place < range.start);
        marks[first..].iter().take_while(|&&(place, _)| place < range.end).any(|&(_, found)| found == mark)
    }
}

/// Whether the address at `start` is where git prints who made a commit, which every clone shows.
pub fn is_author_of_commit(bytes: &[u8], start: usize) -> bool {
    if before(bytes, start) != b'<' {
        return false;
    }
    let whole = line_before(bytes, start, 200);
    // `git log --graph` draws before each line.
    let line = &whole[gutter::length(whole).unwrap_or(0)..];
    let line = &line[skip(line, 0, 40, |byte| b" \t|*/\\#-".contains(&byte))..];
    let label = &line[..skip(line, 0, 24, |byte| byte.is_ascii_alphabetic() || byte == b'-')];
    let around = &bytes[start.saturating_sub(200)..bytes.len().min(start + 200)];
    let is_in_log = || contains_any(around, "commit ,\ndate:   ,authordate:,commitdate:,tagger:, changed,mon sep 17");
    match (label, text::at(line, label.len())) {
        (b"Author" | b"Commit" | b"Committer" | b"Tagger", b':') => is_in_log(),
        (b"From", b':') => contains_any(around, "mon sep 17 00:00:00 2001"),
        (b"author" | b"committer" | b"tagger" | b"author-mail" | b"committer-mail", b' ') => true,
        (_, b':') if label.len() > 6 && label[label.len() - 3..].eq_ignore_ascii_case(b"-by") => true,
        // `git blame -e`
        _ => whole.ends_with(b" (<") && Alphabet::Hex.run_end(whole, usize::from(whole[0] == b'^')) >= 7,
    }
}
