//! `*`, `?` and `[a-z]`, matched without compiling anything: a guard starts anew for every tool call.

use super::system::System;

/// The most members of a class, and the most patterns that braces stand for. Both bound the work on hostile text.
const CLASS_LIMIT: usize = 100;
pub const CHOICE_LIMIT: usize = 256;

/// `*` also matches `/`; callers that mind match one component at a time.
pub fn matches(pattern: &str, text: &str) -> bool {
    // Spares a scan of a long text for the commonest form.
    if let Some(suffix) = pattern.strip_prefix('*').filter(|suffix| !has_wildcard(suffix) && !suffix.contains('\\')) {
        return text.ends_with(suffix);
    }
    let (mut pattern, mut text) = (pattern, text.chars());
    let mut after_star = None;
    loop {
        if let Some(rest) = pattern.strip_prefix('*') {
            if rest.is_empty() {
                return true;
            }
            (pattern, after_star) = (rest, Some((rest, text.clone())));
            continue;
        }
        let Some(character) = text.next() else { return pattern.is_empty() };
        match (step(pattern, character), &mut after_star) {
            (Some(rest), _) => pattern = rest,
            (None, Some((rest, from))) => {
                from.next();
                (pattern, text) = (rest, from.clone());
            }
            (None, None) => return false,
        }
    }
}

pub fn has_wildcard(text: &str) -> bool {
    text.contains(['*', '?', '['])
}

/// Whether a shell's glob matches the file `name`. Only a dot matches a leading dot.
pub fn glob_matches(glob: &str, name: &str) -> bool {
    (glob.starts_with('.') || !name.starts_with('.')) && matches(glob, name)
}

/// How one shell on one system matches a glob against the name of a file.
#[derive(Clone, Copy, Default)]
pub struct Globbing {
    pub system: System,
    /// Case never counts, and `*` also matches a leading dot, as for PowerShell, cmd and `find -iname`.
    pub is_loose: bool,
}

impl Globbing {
    pub fn matches(self, glob: &str, name: &str) -> bool {
        let (glob, name) = (self.system.key(glob), self.system.key(name));
        glob_matches(&glob, &name) || self.is_loose && matches(&glob.to_lowercase(), &name.to_lowercase())
    }
}

/// Each character, escape and class of `pattern`, with its offset. A `[` that is not closed comes alone.
pub fn elements(pattern: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let (start, rest) = (end, pattern.get(end..).filter(|rest| !rest.is_empty())?);
        let class = rest.strip_prefix('[').and_then(split_class).map(|(_, after)| after);
        end = pattern.len() - class.or_else(|| Some(split_member(rest)?.1)).map_or(0, str::len);
        Some((start, &pattern[start..end]))
    })
}

/// `*.{a,b}` as `*.a` and `*.b`. `None` if a `{` is not closed, or there are more than [`CHOICE_LIMIT`].
pub fn expand_braces(pattern: &str) -> Option<Vec<String>> {
    let (mut done, mut waiting) = (Vec::new(), vec![pattern.to_owned()]);
    while let Some(pattern) = waiting.pop() {
        let Some((open, _)) = elements(&pattern).filter(|(_, element)| *element == "{").last() else {
            done.push(pattern);
            continue;
        };
        let (close, _) = elements(&pattern).find(|(at, element)| *at > open && *element == "}")?;
        for choice in pattern[open + 1..close].rsplit(',') {
            let expanded = [&pattern[..open], choice.trim(), &pattern[close + 1..]].concat();
            if !waiting.contains(&expanded) {
                waiting.push(expanded);
            }
        }
        if done.len() + waiting.len() > CHOICE_LIMIT {
            return None;
        }
    }
    done.sort_unstable();
    done.dedup();
    Some(done)
}

/// What is left of `pattern`, if its first element matches `character`.
fn step(pattern: &str, character: char) -> Option<&str> {
    let mut rest = pattern.chars();
    let is_match = match rest.next()? {
        '?' => true,
        '\\' => rest.next() == Some(character),
        '[' if let Some((class, after)) = split_class(rest.as_str()) => {
            return in_class(class, character).then_some(after);
        }
        literal => literal == character,
    };
    is_match.then_some(rest.as_str())
}

/// The members of a class whose `[` came before `text`, and what follows its `]`.
fn split_class(text: &str) -> Option<(&str, &str)> {
    let members = text.strip_prefix(['!', '^']).unwrap_or(text);
    // A `]` in first place is a member.
    let mut rest = members.strip_prefix(']').unwrap_or(members);
    for _ in 0..CLASS_LIMIT {
        if let Some(after) = rest.strip_prefix(']') {
            return Some((&text[..text.len() - rest.len()], after));
        }
        rest = split_named_class(rest).map(|(_, after)| after).or_else(|| Some(split_member(rest)?.1))?;
    }
    None
}

/// `[:digit:]` and its kin.
fn split_named_class(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix("[:")?;
    let (name, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_lowercase).count());
    Some((name, rest.strip_prefix(":]")?))
}

fn split_member(text: &str) -> Option<(char, &str)> {
    let mut rest = text.strip_prefix('\\').unwrap_or(text).chars();
    Some((rest.next()?, rest.as_str()))
}

fn in_class(class: &str, character: char) -> bool {
    let members = class.strip_prefix(['!', '^']);
    let (mut rest, mut found) = (members.unwrap_or(class), false);
    while let Some((first, after)) = split_member(rest) {
        if let Some((name, after)) = split_named_class(rest) {
            (found, rest) = (found || in_named_class(name, character), after);
        } else {
            let (last, after) = after.strip_prefix('-').and_then(split_member).unwrap_or((first, after));
            (found, rest) = (found || character == first || (first..=last).contains(&character), after);
        }
    }
    found != members.is_some()
}

fn in_named_class(name: &str, character: char) -> bool {
    match name {
        "alnum" => character.is_ascii_alphanumeric(),
        "alpha" => character.is_ascii_alphabetic(),
        "blank" => matches!(character, ' ' | '\t'),
        "cntrl" => character.is_ascii_control(),
        "digit" => character.is_ascii_digit(),
        "graph" => character.is_ascii_graphic(),
        "lower" => character.is_ascii_lowercase(),
        "print" => matches!(character, ' '..='~'),
        "punct" => character.is_ascii_punctuation(),
        "space" => character.is_ascii_whitespace(),
        "upper" => character.is_ascii_uppercase(),
        "xdigit" => character.is_ascii_hexdigit(),
        _ => false,
    }
}
