//! `@file` in a prompt: the client attaches the file, and no hook sees it go.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use indexmap::IndexMap;

use super::attachment::Attachment;
use super::finder::Finder;
use super::{changes, instructions};
use crate::client::claude::places::Places;
use crate::sys::files;

/// The most files that one prompt may mention, and the most paths that must be looked up in vain.
const MOST_FILES: usize = 1000;
const MOST_MISSES: usize = 50_000;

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
            Some((quoted, _)) => quoted.trim(),
            // A bare mention ends at its last ASCII letter or digit, which drops punctuation and particles.
            None => rest
                .split(|letter: char| letter.is_whitespace() || letter == '\u{FEFF}')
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

/// The files that `text` attaches, and the instruction files that come along with them.
pub fn attached(text: &str, cwd: &Path, places: &Places) -> Result<Vec<Attachment>> {
    let mut ranges_of: IndexMap<&str, Vec<RangeInclusive<usize>>> = IndexMap::new();
    parse(text).for_each(|mention| ranges_of.entry(mention.path).or_default().push(mention.lines));
    let mut finder = Finder::new(cwd, places);
    let mut attached: Vec<(PathBuf, _)> = Vec::new();
    for (name, ranges) in ranges_of {
        attached.extend(finder.find(name).map(|path| (path, ranges)));
        let is_within_limits = attached.len() <= MOST_FILES && finder.misses <= MOST_MISSES;
        ensure!(is_within_limits, "the prompt mentions over {MOST_FILES} files, or {MOST_MISSES} paths; mention fewer");
    }
    let along = instructions::on_the_way_to(attached.iter().map(|(path, _)| path.as_path()), places);
    let read = |(path, lines): (PathBuf, _)| {
        let text = files::read_lossy(&path, changes::SIZE_LIMIT).unwrap_or_else(|| listing(&path));
        Attachment { path, text, lines, is_standing: false }
    };
    Ok(attached.into_iter().map(read).chain(along).collect())
}

/// Of a folder, the client attaches the first names.
fn listing(folder: &Path) -> String {
    let entries = folder.read_dir().into_iter().flatten().flatten().take(1000);
    entries.map(|entry| entry.file_name().to_string_lossy().into_owned() + "\n").collect()
}
