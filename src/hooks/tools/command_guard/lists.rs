//! The named lists of `lists.txt`.

use std::sync::LazyLock;

use crate::sys::wildcard;

const TEXT: &str = include_str!("../../../../templates/command-guard/lists.txt");

/// Each title, with the text under it.
static LISTS: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| {
    let sections = TEXT.split('[').skip(1).filter_map(|section| section.split_once(']'));
    // A comment belongs to the title below it.
    sections.map(|(title, rest)| (title, rest.split('#').next().unwrap_or(rest))).collect()
});

pub fn items(title: &str) -> impl Iterator<Item = &'static str> {
    let (_, items) = LISTS.iter().find(|(name, _)| *name == title).expect("a title in lists.txt");
    items.split_ascii_whitespace()
}

pub fn has(title: &str, text: &str) -> bool {
    items(title).any(|pattern| wildcard::matches(pattern, text))
}
