//! The `instead` option: commands that the user wants done another way, each with the user's own advice.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use indexmap::IndexMap;

use super::entry::Entry;
use crate::shell::Command;

/// The longest key comes first, so that `git push` wins over `git`.
#[derive(Default)]
pub struct Instead<'a>(Vec<(Entry, &'a str)>);

impl<'a> Instead<'a> {
    pub fn parse(option: &'a IndexMap<String, String>, home: &Path) -> Result<Instead<'a>> {
        let mut pairs = Vec::from_iter(option);
        pairs.sort_by_key(|(key, _)| std::cmp::Reverse(key.len()));
        let rule = |(key, advice): (&String, &'a String)| {
            ensure!(!advice.trim().is_empty(), "`instead.{key}` has no advice; say what to do, or list it in `deny`");
            Ok((Entry::parse(key, home, true).with_context(|| format!("`instead.{key}`"))?, advice.trim()))
        };
        pairs.into_iter().map(rule).collect::<Result<_>>().map(Instead)
    }

    /// `all` is the line that `command` belongs to.
    pub fn advice(&self, command: &Command, all: &[Command]) -> Option<&'a str> {
        let (entry, advice) = self.0.iter().find(|(entry, _)| entry.matches(command, all))?;
        // `uv run python` runs `python`, and is just what "Use uv run" asks for.
        let is_advised = |wrapper: &Command| {
            let words = advice.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '-');
            words.filter(|word| !word.is_empty()).any(|word| word == wrapper.program()) && !entry.names(wrapper)
        };
        (!command.wrappers(all).any(is_advised)).then_some(advice)
    }
}
