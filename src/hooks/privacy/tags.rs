//! Allow tags, with which the user lets one prompt through.

use super::guard::Guard;
use super::kinds::KINDS;

pub struct Tags(Vec<&'static str>);

impl Tags {
    /// Those at the very start of a prompt, or of a slash command's arguments.
    pub fn of(prompt: &str) -> Tags {
        let is_name = |letter: char| letter.is_alphanumeric() || "-_:.".contains(letter);
        let arguments =
            prompt.strip_prefix('/').and_then(|rest| rest.trim_start_matches(is_name).strip_prefix([' ', '\u{3000}']));
        let mut rest = arguments.map_or(prompt, |arguments| arguments.trim_start_matches(' '));
        let next = || {
            let tag = KINDS.iter().filter_map(|kind| kind.tag).find(|tag| rest.starts_with(tag))?;
            rest = rest[tag.len()..].trim_start_matches([' ', '\u{3000}']);
            Some(tag)
        };
        Tags(std::iter::from_fn(next).collect())
    }

    pub fn skip(&self, guard: &Guard) -> bool {
        guard.kind.tag.is_some_and(|tag| self.0.contains(&tag))
    }

    pub fn heeded<'a>(&self, guards: Vec<&'a Guard>) -> Vec<&'a Guard> {
        guards.into_iter().filter(|guard| !self.skip(guard)).collect()
    }

    pub fn skipped<'a>(&self, guards: Vec<&'a Guard>) -> Vec<&'a Guard> {
        guards.into_iter().filter(|guard| self.skip(guard)).collect()
    }
}
