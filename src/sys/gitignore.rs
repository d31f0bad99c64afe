//! Patterns in gitignore syntax. The `ignore` crate compiles regexes for them, which takes longer than a whole run.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use super::system::{System, split_drive, split_git_bash_drive};
use super::wildcard;

#[derive(Clone, Default)]
pub struct Pattern {
    /// As the user wrote it, for messages.
    pub text: String,
    /// It starts with `!`.
    pub is_exception: bool,
    /// It ends with `/`.
    pub only_folders: bool,
    /// The folder that `globs` start from; empty for anywhere.
    base: PathBuf,
    /// One for each component.
    globs: Vec<String>,
    dialect: Dialect,
}

#[derive(Clone, Copy)]
enum Dialect {
    /// Takes names for one where the system does, as `.ENV` and `.env`.
    Lenient(System),
    /// Minds case, and takes `?` or a class for one byte.
    Git,
}

impl Default for Dialect {
    fn default() -> Dialect {
        Dialect::Lenient(System::HERE)
    }
}

impl Dialect {
    fn system(self) -> System {
        if let Dialect::Lenient(system) = self { system } else { System::Linux }
    }

    fn matches(self, glob: &str, name: &str) -> bool {
        if matches!(self, Dialect::Git) && glob.contains(['?', '[']) && !name.is_ascii() {
            let [glob, name] = [glob, name].map(|text| text.bytes().map(char::from).collect::<String>());
            return wildcard::matches(&glob, &name);
        }
        wildcard::matches(&self.system().key(glob), &self.system().key(name))
    }
}

/// Whether `patterns` take in `path` or a folder above it.
pub fn covers(patterns: &[Pattern], path: &Path) -> bool {
    deciding(patterns, path, false).is_some_and(|pattern| !pattern.is_exception)
}

/// The pattern that matches closest to the file; of equals, the last. With `contents`, one that names a path inside
/// counts too.
pub fn deciding<'a>(patterns: &'a [Pattern], path: &Path, contents: bool) -> Option<&'a Pattern> {
    let names = names(path);
    let depths = patterns.iter().filter_map(|pattern| Some((pattern.deepest_match(path, &names)?, pattern)));
    let inside = || {
        let globs: Vec<String> = names.iter().map(ToString::to_string).collect();
        patterns.iter().find(|pattern| pattern.is_reached_by(&globs))
    };
    depths.max_by_key(|(depth, _)| *depth).map(|(_, pattern)| pattern).or_else(|| contents.then(inside)?)
}

fn names(path: &Path) -> Vec<Cow<'_, str>> {
    path.iter().map(|name| name.to_string_lossy()).collect()
}

/// The drive or the share that a pattern starts with, and the rest from its slash on.
fn split_windows_root(body: &str) -> Option<(PathBuf, &str)> {
    let from_git_bash = || split_git_bash_drive(body).filter(|_| body.starts_with("//"));
    if let Some((drive, rest)) = split_drive(body).or_else(from_git_bash) {
        return Some((format!("{drive}:/").into(), if rest.len() > 1 { rest } else { "/**" }));
    }
    let end = body.strip_prefix("//")?.match_indices('/').nth(1).map_or(body.len(), |(at, _)| at + 2);
    Some(match body.split_at(end) {
        (share, _) if wildcard::has_wildcard(share) => (PathBuf::new(), body),
        (share, rest) => (format!("{share}/").into(), if rest.len() > 1 { rest } else { "/**" }),
    })
}

impl Pattern {
    /// Beyond gitignore: `~/` starts at the home folder, `//` at the root of the disk, and `../` leaves the project.
    pub fn new(text: &str, project: &Path, home: &Path) -> Pattern {
        Pattern::on(System::HERE, text, project, home)
    }

    /// The same, by the rules of `system`. On Windows it may also start with `C:/`, `//c/` or `//server/share/`.
    pub fn on(system: System, text: &str, project: &Path, home: &Path) -> Pattern {
        let body = text.strip_prefix('!').unwrap_or(text).trim_end();
        let under = |root: &Path| {
            let root = system.with_slashes(root.to_str()?);
            let (start, rest) = body.split_at_checked(root.len())?;
            (system.same_name(start, &root) && rest.starts_with('/')).then_some(rest)
        };
        let (mut base, rest) = if let Some(rest) = body.strip_prefix('~').filter(|rest| rest.starts_with('/')) {
            (home.to_owned(), rest)
        } else if let Some(rooted) = (system == System::Windows).then(|| split_windows_root(body)).flatten() {
            rooted
        } else if body.starts_with("//") {
            (PathBuf::from("/"), body)
        } else {
            let root = [project, home].into_iter().find_map(|root| Some((root.to_owned(), under(root)?)));
            root.unwrap_or_else(|| (project.to_owned(), body))
        };
        let mut globs = Vec::new();
        for name in rest.split('/').filter(|name| !matches!(*name, "" | ".")) {
            match name {
                ".." if globs.is_empty() && rest.contains('/') => drop(base.pop()),
                _ => globs.push(name.to_owned()),
            }
        }
        Pattern { dialect: Dialect::Lenient(system), ..Pattern::assemble(text, rest, base, globs) }
    }

    /// A line of an ignore file in the folder `base`, exactly as git reads it. `None` if it can match nothing.
    pub fn of_git(line: &str, base: &Path) -> Option<Pattern> {
        let body = (!line.starts_with('#')).then(|| line.strip_prefix('!').unwrap_or(line))?;
        let (at, last) = wildcard::elements(body).filter(|(_, element)| *element != " ").last()?;
        let body = &body[..at + last.len()];
        let inner = body.strip_suffix('/').unwrap_or(body);
        let mut globs = vec![String::new()];
        for (_, element) in wildcard::elements(inner.strip_prefix('/').unwrap_or(inner)) {
            match element {
                "[" | "\\" => return None,
                "/" | "\\/" => globs.push(String::new()),
                "*" if globs.last()? == "**" => {}
                _ => globs.last_mut()?.push_str(element),
            }
        }
        Some(Pattern { dialect: Dialect::Git, ..Pattern::assemble(line, body, base.to_owned(), globs) })
    }

    /// `globs` are the components of `body`, whose slashes say where it applies.
    fn assemble(text: &str, body: &str, base: PathBuf, mut globs: Vec<String>) -> Pattern {
        if !body.trim_end_matches('/').contains('/') {
            globs.insert(0, "**".to_owned());
        }
        // `a/**` is what is in `a`, not `a` itself.
        if globs.last().is_some_and(|last| last == "**") {
            globs.push("*".to_owned());
        }
        let (is_exception, only_folders) = (text.starts_with('!'), body.ends_with('/'));
        Pattern { text: text.to_owned(), is_exception, only_folders, base, globs, ..Pattern::default() }
    }

    /// For a pattern that is not anchored, and is to hold outside the project too.
    pub fn anywhere(system: System, text: &str) -> Pattern {
        Pattern::on(system, text, Path::new(""), Path::new(""))
    }

    pub fn exactly(system: System, path: &Path) -> Pattern {
        Pattern { base: path.to_owned(), dialect: Dialect::Lenient(system), ..Pattern::default() }
    }

    /// Whether it matches `path` itself, not just a folder above it.
    pub fn matches_whole(&self, path: &Path) -> bool {
        let names = names(path);
        self.deepest_match(path, &names) == Some(names.len())
    }

    /// Its last component, if it applies to the names in `folder`. Test each with [`Pattern::matches_name`].
    pub fn name_glob_in(&self, folder: &Path) -> Option<&str> {
        let ((last, parents), inside) = (self.globs.split_last()?, names(folder.strip_prefix(&self.base).ok()?));
        deepest_match(self.dialect, parents, &inside, |depth| depth == inside.len()).map(|_| last.as_str())
    }

    pub fn matches_name(&self, name: &str) -> bool {
        self.globs.last().is_some_and(|glob| self.dialect.matches(glob, name))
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
        // As a glob, the backslash of Windows' root would be an escape.
        let slashed = |name: &str| self.dialect.system().with_slashes(name).into_owned();
        let globs = Vec::from_iter(globs.iter().map(|glob| slashed(glob)));
        let names = Vec::from_iter(names(&named).iter().map(|name| Cow::from(slashed(name))));
        !self.is_exception && deepest_match(self.dialect, &globs, &names, |_| true).is_some() && named.exists()
    }

    /// The number of components in the longest start of `path` that matches.
    fn deepest_match(&self, path: &Path, names: &[Cow<str>]) -> Option<usize> {
        let start = self.base.iter().count();
        let is_same = |own: &str, name| self.dialect.system().same_name(own, name);
        let base_matches = self.base.iter().zip(names).all(|(own, name)| is_same(&own.to_string_lossy(), name));
        if start > names.len() || !base_matches {
            return None;
        }
        let is_folder = |depth| start + depth < names.len() || path.is_dir();
        let accepts = |depth| !self.only_folders || is_folder(depth);
        deepest_match(self.dialect, &self.globs, &names[start..], accepts).map(|depth| start + depth)
    }
}

/// The most leading `names` that `globs` match, among the counts that `accepts` takes.
fn deepest_match(
    dialect: Dialect,
    globs: &[String],
    names: &[Cow<str>],
    accepts: impl Fn(usize) -> bool,
) -> Option<usize> {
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
            reached[n + 1] |= reached[n] && glob != "**" && dialect.matches(glob, name);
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
                prop_assert_eq!(covers(&patterns, &root.join(&path)), expected, "{}", path);
            }
        }
    }
}
