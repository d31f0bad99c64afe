//! `@file` in a prompt: the client attaches the file, and no hook sees it go.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::file_scan::{self, ATTACHMENT_LIMIT, Leak};
use super::{Guard, instruction_files};

/// The most files that one prompt may mention.
const MOST_FILES: usize = 1000;

#[derive(PartialEq, Eq, Hash, Debug)]
pub struct Mention<'a> {
    pub path: &'a str,
    pub lines: RangeInclusive<usize>,
}

/// The mentions that the client takes from `text`.
pub fn parse(text: &str) -> impl Iterator<Item = Mention<'_>> {
    memchr::memchr_iter(b'@', text.as_bytes()).filter_map(|at| {
        let before = text[..at].chars().next_back();
        before.is_none_or(|letter| letter.is_whitespace() || "。、？！\u{FEFF}".contains(letter)).then_some(())?;
        // No path is longer, and the search for its end must not be either.
        let rest = &text[at + 1..text.floor_char_boundary(at + 1024)];
        let target = match rest.strip_prefix('"').and_then(|quoted| quoted.split_once('"')) {
            Some((quoted, _)) => quoted,
            // A bare mention ends at its last ASCII letter or digit, which drops punctuation and particles.
            None => rest
                .split(char::is_whitespace)
                .next()?
                .trim_end_matches(|it: char| !it.is_ascii_alphanumeric() && it != '_'),
        };
        let (path, fragment) = target.split_once('#').unwrap_or((target, ""));
        (!path.is_empty()).then(|| Mention { path, lines: line_range(fragment).unwrap_or(1..=usize::MAX) })
    })
}

/// `L2` or `L1-2`. Anything else may attach the whole file.
fn line_range(fragment: &str) -> Option<RangeInclusive<usize>> {
    let numbers = fragment.strip_prefix('L')?;
    let (first, last) = numbers.split_once('-').unwrap_or((numbers, numbers));
    let number = |text: &str| text.parse().ok().filter(|number| *number > 0 && !text.starts_with('+'));
    Some(number(first)?..=number(last)?)
}

/// What `guard` finds in the files that `text` attaches, and in the instruction files that come along with them.
pub fn leaks(guard: &Guard, text: &str, cwd: &Path) -> Result<Vec<Leak>> {
    let mut attached: HashMap<PathBuf, Vec<RangeInclusive<usize>>> = HashMap::new();
    let mut missing = HashSet::new();
    for mention in parse(text) {
        if missing.contains(mention.path) {
            continue;
        }
        match dunce::canonicalize(guard.setup.places.expand(mention.path, cwd)) {
            Ok(path) => attached.entry(path).or_default().push(mention.lines),
            Err(_) => drop(missing.insert(mention.path)),
        }
        ensure!(attached.len() <= MOST_FILES, "the prompt mentions more than {MOST_FILES} files; mention fewer");
    }
    let mut attached: Vec<_> = attached.into_iter().collect();
    attached.sort_by(|one, other| one.0.cmp(&other.0));
    let mut leaks = Vec::new();
    for (path, ranges) in &attached {
        let text = file_scan::read(path, ATTACHMENT_LIMIT).unwrap_or_default();
        leaks.extend(guard.leaks(path, &text, |_, lines| ranges.iter().any(|range| file_scan::overlap(range, &lines))));
    }
    leaks.extend(instruction_files::leaks_on_the_way_to(guard, attached.iter().map(|(path, _)| path.as_path())));
    Ok(leaks)
}
