//! What git ignores among the names in one folder. The folder itself may be ignored: the user asked for it by name.

use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use memchr::memmem;

use super::Name;
use crate::files;
use crate::hooks::Setup;
use crate::hooks::context::git_config;
use crate::settings::repository::Repository;

pub fn remove(names: &mut Vec<Name>, folder: &Path, setup: &Setup) {
    let all_names: String = names.iter().flat_map(|name| [name.text.as_str(), "/"]).collect();
    let rules: Vec<(Gitignore, &Path)> = rule_files(folder, setup)
        .iter()
        .filter_map(|(file, base)| Some((compile(file, &all_names)?, folder.strip_prefix(base).ok()?)))
        .collect();
    names.retain(|name| {
        let mut verdicts = rules.iter().map(|(rules, inside)| rules.matched(inside.join(&name.text), name.is_folder));
        !verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    });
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

/// Compiling a usual .gitignore takes longer than the whole hook may, so only rules that could match are compiled.
fn compile(file: &Path, all_names: &str) -> Option<Gitignore> {
    let bytes = files::read(file, files::SIZE_LIMIT).ok()?;
    let text = files::decode_lossy(&bytes);
    let rules = text.lines().filter(|line| !line.trim().is_empty() && !line.starts_with('#'));
    let mut rules = rules.filter(|rule| could_match(rule, all_names)).peekable();
    rules.peek()?;
    let mut builder = GitignoreBuilder::new(".");
    for rule in rules {
        // Git passes over a malformed rule too.
        let _ = builder.add_line(None, rule);
    }
    builder.build().ok()
}

/// Whether the names hold every run of plain letters in the rule's last component, up to its first class or escape.
fn could_match(rule: &str, all_names: &str) -> bool {
    let last = rule.trim_start_matches('!').trim_end().trim_end_matches('/').rsplit('/').next().unwrap_or_default();
    let plain = last.split(['[', '{', '\\']).next().unwrap_or_default();
    // Hidden names are already gone.
    !plain.starts_with('.')
        && plain.split(['*', '?']).all(|run| memmem::find(all_names.as_bytes(), run.as_bytes()).is_some())
}
