//! What git ignores among the names in one folder. The folder itself may be ignored: the user asked for it by name.
//!
//! Compiling a usual .gitignore takes longer than the whole hook may. So a search for each rule's plain letters
//! first picks the few rules and names that could match, and only those meet the real matcher.

use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use memchr::memmem;

use super::Name;
use crate::files;
use crate::hooks::Setup;
use crate::hooks::context::git_config;
use crate::settings::repository::Repository;

/// `names` holds no hidden one.
pub fn remove(names: &mut Vec<Name>, folder: &Path, setup: &Setup) {
    let mut suspects = Suspects::among(names);
    let rules: Vec<(Gitignore, &Path)> = rule_files(folder, setup)
        .iter()
        .filter_map(|(file, base)| Some((file, folder.strip_prefix(base).ok()?)))
        .filter_map(|(file, inside)| Some((compile(file, inside, &mut suspects)?, inside)))
        .collect();
    let is_ignored = |name: &Name| {
        let mut verdicts = rules.iter().map(|(rules, inside)| rules.matched(inside.join(&name.text), name.is_folder));
        verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    };
    let mut is_suspect = suspects.marks.into_iter();
    names.retain(|name| !(is_suspect.next() == Some(true) && is_ignored(name)));
}

/// Each file of rules with the folder that they start from, the one that wins a conflict first.
fn rule_files(folder: &Path, setup: &Setup) -> Vec<(PathBuf, PathBuf)> {
    let repository = Repository::around(folder);
    let top = repository.as_ref().map_or_else(|| setup.project(), |repository| repository.root.clone());
    let bases = folder.ancestors().take_while(|base| *base == folder || base.starts_with(&top));
    let mut files: Vec<_> = bases.map(|base| (base.join(".gitignore"), base.to_owned())).collect();
    if let Some(repository) = repository {
        let others = [repository.common_dir.join("info/exclude"), git_config::excludes_file(&setup.places)];
        files.extend(others.map(|file| (file, top.clone())));
    }
    files
}

/// `None` if no rule in `file` could match a name in the folder that is `inside` the file's own.
fn compile(file: &Path, inside: &Path, suspects: &mut Suspects) -> Option<Gitignore> {
    let bytes = files::read(file, files::SIZE_LIMIT).ok()?;
    let text = files::decode_lossy(&bytes);
    let rules = text.lines().filter(|line| !line.trim().is_empty() && !line.starts_with('#'));
    let mut rules = rules.filter(|rule| !is_for_another_folder(rule, inside) && suspects.mark(rule)).peekable();
    rules.peek()?;
    let mut builder = GitignoreBuilder::new(".");
    for rule in rules {
        // Git passes over a malformed rule too.
        let _ = builder.add_line(None, rule);
    }
    builder.build().ok()
}

/// As `.vscode/*` is for `drafts`.
fn is_for_another_folder(rule: &str, inside: &Path) -> bool {
    let Some((folders, _)) = pattern(rule).rsplit_once('/') else { return false };
    let mut plain = folders.split('/').filter(|folder| !folder.is_empty() && !folder.contains(['*', '?']));
    !folders.contains(['[', '{', '\\']) && plain.any(|folder| inside.iter().all(|own| own != folder))
}

/// The rule without what says how it applies.
fn pattern(rule: &str) -> &str {
    rule.strip_prefix('!').unwrap_or(rule).trim_end().trim_end_matches('/')
}

struct Suspects<'a> {
    names: &'a [Name],
    /// Every name between slashes, so that one search covers them all and can ask for a name's start or end.
    joined: String,
    /// Where the slash before each name is.
    starts: Vec<usize>,
    marks: Vec<bool>,
}

impl<'a> Suspects<'a> {
    fn among(names: &'a [Name]) -> Suspects<'a> {
        let (mut joined, mut starts) = (String::new(), Vec::with_capacity(names.len()));
        for name in names {
            starts.push(joined.len());
            joined.extend(["/", &name.text, "/"]);
        }
        Suspects { names, joined, starts, marks: vec![false; names.len()] }
    }

    /// Marks the names that `rule` could match, and tells whether there are any.
    fn mark(&mut self, rule: &str) -> bool {
        let only_folders = rule.trim_end().ends_with('/');
        let mut any = false;
        for at in memmem::find_iter(self.joined.as_bytes(), &plain_letters(rule)) {
            let index = self.starts.partition_point(|start| *start <= at).saturating_sub(1);
            if self.names.get(index).is_some_and(|name| name.is_folder || !only_folders) {
                (self.marks[index], any) = (true, true);
            }
        }
        any
    }
}

/// The longest run of letters that `/NAME/` must hold for the rule's last component to match it.
fn plain_letters(rule: &str) -> String {
    let last = format!("/{}/", pattern(rule).rsplit('/').next().unwrap_or_default());
    // Nothing is known between the first class, choice or escape and the last. One may have begun before the slash.
    let head = last.split(['[', '{', '\\']).next().filter(|head| !head.contains([']', '}']));
    let tail = last.rsplit([']', '}', '\\']).next().filter(|tail| !tail.contains(['[', '{']));
    let runs = head.into_iter().chain(tail).flat_map(|plain| plain.split(['*', '?']));
    runs.max_by_key(|run| run.len()).unwrap_or("/").to_owned()
}
