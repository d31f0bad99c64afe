//! Patterns in gitignore syntax. The `ignore` crate compiles regexes for them, which takes longer than a whole run.

use std::path::{Path, PathBuf};

use crate::hooks::tools::wildcard;

/// Where the usual file system takes `.ENV` for `.env`.
const IGNORES_CASE: bool = cfg!(any(target_os = "macos", windows));

#[derive(Clone)]
pub struct Pattern {
    pub text: String,
    /// It starts with `!`.
    pub is_exception: bool,
    /// The folder that `globs` start from; empty for anywhere.
    base: PathBuf,
    /// One for each component.
    globs: Vec<String>,
    only_folders: bool,
}

/// The pattern that matches closest to the file; of equals, the last. With `contents`, one that names a path inside
/// counts too.
pub fn deciding<'a>(patterns: &'a [Pattern], path: &Path, contents: bool) -> Option<&'a Pattern> {
    let names = names(path);
    let depths = patterns.iter().filter_map(|pattern| Some((pattern.deepest_match(path, &names)?, pattern)));
    let inside = || patterns.iter().filter(|_| contents).find(|pattern| pattern.is_reached_by(&names));
    depths.max_by_key(|(depth, _)| *depth).map(|(_, pattern)| pattern).or_else(inside)
}

fn names(path: &Path) -> Vec<String> {
    path.iter().map(|name| folded(&name.to_string_lossy())).collect()
}

fn folded(name: &str) -> String {
    if IGNORES_CASE { name.to_lowercase() } else { name.to_owned() }
}

impl Pattern {
    /// Beyond gitignore: `~/` starts at the home folder, `//` at the root of the disk, and `../` leaves the project.
    pub fn new(text: &str, project: &Path, home: &Path) -> Pattern {
        let body = text.strip_prefix('!').unwrap_or(text).trim_end();
        let under = |root: &Path| body.strip_prefix(root.to_str()?).filter(|rest| rest.starts_with('/'));
        let (mut base, rest) = if let Some(rest) = body.strip_prefix('~').filter(|rest| rest.starts_with('/')) {
            (home.to_owned(), rest)
        } else if body.starts_with("//") {
            (PathBuf::from("/"), body)
        } else {
            let root = [project, home].into_iter().find_map(|root| Some((root.to_owned(), under(root)?)));
            root.unwrap_or_else(|| (project.to_owned(), body))
        };
        let is_anchored = rest.trim_end_matches('/').contains('/');
        let mut globs = if is_anchored { Vec::new() } else { vec!["**".to_owned()] };
        for name in rest.split('/').filter(|name| !matches!(*name, "" | ".")) {
            match name {
                ".." if globs.is_empty() => drop(base.pop()),
                _ => globs.push(folded(name)),
            }
        }
        // `a/**` is what is in `a`, not `a` itself.
        if globs.last().is_some_and(|last| last == "**") {
            globs.push("*".to_owned());
        }
        Pattern {
            text: text.to_owned(),
            is_exception: text.starts_with('!'),
            base,
            globs,
            only_folders: rest.ends_with('/'),
        }
    }

    /// For a pattern that is not anchored, and is to hold outside the project too.
    pub fn anywhere(text: &str) -> Pattern {
        Pattern::new(text, Path::new(""), Path::new(""))
    }

    pub fn exactly(path: &Path) -> Pattern {
        Pattern {
            text: String::new(),
            is_exception: false,
            base: path.to_owned(),
            globs: Vec::new(),
            only_folders: false,
        }
    }

    /// The path that it names before any wildcard, and the globs after that. An unanchored one is tried at its base.
    fn named(&self) -> (PathBuf, &[String]) {
        let globs = self.globs.strip_prefix(&["**".to_owned()]).unwrap_or(&self.globs);
        let (literal, open) = globs.split_at(globs.iter().take_while(|glob| !wildcard::has_wildcard(glob)).count());
        (self.base.iter().chain(literal.iter().map(AsRef::as_ref)).collect(), open)
    }

    /// If the path that it names is a link, the file behind the link is meant as well.
    pub fn with_link_target(self) -> impl Iterator<Item = Pattern> {
        let (named, open) = self.named();
        let real = (named.exists() && !self.is_exception).then(|| dunce::canonicalize(&named).ok()).flatten();
        let twin =
            real.filter(|real| *real != named).map(|base| Pattern { base, globs: open.to_vec(), ..self.clone() });
        twin.into_iter().chain([self])
    }

    /// Whether the path that it names exists, and lies in what the components `globs` match.
    fn is_reached_by(&self, globs: &[String]) -> bool {
        let named = self.named().0;
        !self.is_exception && deepest_match(globs, &names(&named), |_| true).is_some() && named.exists()
    }

    /// The number of components in the longest start of `path` that matches.
    fn deepest_match(&self, path: &Path, names: &[String]) -> Option<usize> {
        let start = self.base.iter().count();
        let base_matches = self.base.iter().zip(names).all(|(own, name)| folded(&own.to_string_lossy()) == *name);
        if start > names.len() || !base_matches {
            return None;
        }
        let is_folder = |depth| start + depth < names.len() || path.is_dir();
        deepest_match(&self.globs, &names[start..], |depth| !self.only_folders || is_folder(depth)).map(|it| start + it)
    }
}

/// The most leading `names` that `globs` match, among the counts that `accepts` takes.
fn deepest_match(globs: &[String], names: &[String], accepts: impl Fn(usize) -> bool) -> Option<usize> {
    // `reached[n]` says whether the names so far can match the first `n` globs.
    let mut reached = vec![false; globs.len() + 1];
    reached[0] = true;
    let mut deepest = None;
    for depth in 0..=names.len() {
        for (n, glob) in globs.iter().enumerate() {
            reached[n + 1] |= reached[n] && glob == "**";
        }
        if std::mem::take(&mut reached[globs.len()]) && accepts(depth) {
            deepest = Some(depth);
        }
        let Some(name) = names.get(depth) else { break };
        for (n, glob) in globs.iter().enumerate().rev() {
            reached[n + 1] |= reached[n] && glob != "**" && wildcard::matches(glob, name);
            reached[n] &= glob == "**";
        }
    }
    deepest
}

#[cfg(test)]
mod tests {
    use ignore::gitignore::GitignoreBuilder;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    const PATTERN: &str = r"!?/?((a|b|ab|\*|\*\*|a\*|\?|\[a-b\]|\[!a\]b)/){0,2}(a|b|\*|\*\*|\*b|a\?)/?";

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn it_agrees_with_the_ignore_crate(
            texts in prop::collection::vec(PATTERN, 1..4),
            paths in prop::collection::vec("((a|b|ab|bb)/){0,3}(a|b|ab|bb)", 20),
        ) {
            let root = Path::new("/nowhere");
            let mut builder = GitignoreBuilder::new(root);
            for text in &texts {
                builder.add_line(None, text).unwrap();
            }
            let reference = builder.build().unwrap();
            let patterns: Vec<Pattern> = texts.iter().map(|text| Pattern::new(text, root, Path::new("/home"))).collect();
            for path in paths {
                // The crate also tries the root itself, under an empty name.
                let starts = Path::new(&path).ancestors().filter(|start| start != &Path::new(""));
                let mut matches = starts.enumerate().map(|(up, start)| reference.matched(start, up > 0));
                let expected = matches.find(|found| !found.is_none()).is_some_and(|found| found.is_ignore());
                let found = deciding(&patterns, &root.join(&path), false).is_some_and(|pattern| !pattern.is_exception);
                prop_assert_eq!(found, expected, "{}", path);
            }
        }
    }
}
