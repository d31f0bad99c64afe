//! Whether each value of a text is still in its revision, whole and as often.

use std::collections::HashMap;
use std::ops::Range;

use aho_corasick::{AhoCorasick, MatchKind};
use anyhow::Result;
use indexmap::{IndexMap, IndexSet};

use crate::detect::{Finding, pieces};

/// What a model writes for a value that it has not seen, in lower case.
const STAND_INS: [&str; 10] =
    ["redacted", "****", "=***", ": ***", "\"***\"", "'***'", "xxxx", "•••", "<hidden", "[hidden"];

/// Of so many lost values it is asked whether a part was left behind.
const MOST_EXAMINED: usize = 10;

pub struct Loss<'a> {
    pub finding: &'a Finding,
    /// A part of the value is left, or a stand-in has taken its place. Nobody means that.
    pub is_accident: bool,
}

pub fn find<'a>(before: &str, findings: &'a [Finding], after: &str) -> Result<Option<Loss<'a>>> {
    // A value is the numbers of its pieces, so that their indentation and their line ends may change.
    let mut all_pieces: IndexSet<&str> = IndexSet::new();
    let mut values: IndexMap<Vec<usize>, &Finding> = IndexMap::new();
    for finding in findings {
        let numbers = pieces(before, finding.range.clone()).map(|piece| all_pieces.insert_full(&before[piece]).0);
        values.entry(numbers.collect()).or_insert(finding);
    }
    let searcher = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(&all_pieces)?;
    let [old, new] = [before, after].map(|text| Tally::of(text, &searcher));
    let is_lost =
        |value: &[usize]| [false, true].iter().any(|alone| new.count(value, *alone) < old.count(value, *alone));
    let lost = Vec::from_iter(values.iter().filter(|(value, _)| is_lost(value)).take(MOST_EXAMINED));
    let leaves_a_part = |value: &[usize]| {
        let first = value.first().map_or("", |piece| all_pieces[*piece]);
        let (head, tail) = (first.floor_char_boundary(first.len() / 3), first.floor_char_boundary(first.len() * 2 / 3));
        let parts = if value.len() > 1 {
            value.iter().map(|it| all_pieces[*it]).collect()
        } else {
            vec![&first[..head], &first[tail..]]
        };
        let strays =
            |part: &str, text: &str, tally: &Tally| text.matches(part).count().saturating_sub(tally.count(value, true));
        parts.iter().take(100).any(|part| part.len() >= 4 && strays(part, after, &new) > strays(part, before, &old))
    };
    let gains_stand_ins = || {
        let [before, after] = [before, after].map(str::to_lowercase);
        STAND_INS.iter().any(|mark| after.matches(mark).count() > before.matches(mark).count())
    };
    let cut = lost.iter().find(|(value, _)| leaves_a_part(value));
    Ok(cut.or(lost.first()).map(|(_, finding)| Loss { finding, is_accident: cut.is_some() || gains_stand_ins() }))
}

/// The pieces of values in one text, in their order.
struct Tally {
    places: Vec<Place>,
    /// The indices of each piece's places.
    of_piece: HashMap<usize, Vec<usize>>,
}

struct Place {
    piece: usize,
    stands_alone: bool,
    /// Only spaces, quotes and their like stand between it and the place before.
    follows_on: bool,
}

impl Tally {
    fn of(text: &str, searcher: &AhoCorasick) -> Tally {
        let (mut tally, mut end) = (Tally { places: Vec::new(), of_piece: HashMap::new() }, 0);
        for found in searcher.find_iter(text) {
            let mut gap = text[end..found.start()].split(r"\n").flat_map(|part| part.split(r"\r"));
            let follows_on = !gap.any(|part| part.contains(char::is_alphanumeric));
            let piece = found.pattern().as_usize();
            tally.of_piece.entry(piece).or_default().push(tally.places.len());
            tally.places.push(Place { piece, stands_alone: stands_alone(text, &found.range()), follows_on });
            end = found.end();
        }
        tally
    }

    fn count(&self, value: &[usize], only_alone: bool) -> usize {
        let places_of = |piece: &usize| self.of_piece.get(piece).map_or(&[][..], Vec::as_slice);
        // From its rarest piece, since all keys of a kind start with the same line.
        let Some((offset, rarest)) = value.iter().map(places_of).enumerate().min_by_key(|(_, places)| places.len())
        else {
            return 0;
        };
        let runs = rarest.iter().filter_map(|index| self.places.get(index.checked_sub(offset)?..)?.get(..value.len()));
        let is_whole = |run: &&[Place]| {
            run.iter().zip(value).all(|(place, piece)| place.piece == *piece && (place.stands_alone || !only_alone))
                && run[1..].iter().all(|place| place.follows_on)
        };
        runs.filter(is_whole).count()
    }
}

/// Whether the text at `range` is a value by itself, and no part of a longer one.
fn stands_alone(text: &str, range: &Range<usize>) -> bool {
    let joins = |letter: char| letter.is_ascii_alphanumeric() || "_-!#$%^~+".contains(letter);
    let before = &text[..range.start];
    (!before.ends_with(joins) || before.ends_with(r"\n")) && !text[range.end..].starts_with(joins)
}
