//! What git ignores among the names in one folder. The folder itself may be ignored: the user asked for it by name.

use std::path::{Path, PathBuf};

use memchr::memmem;

use crate::sys::files;
use crate::sys::gitignore::Pattern;
use crate::sys::wildcard;

/// The rules for `folder`, the one that wins a conflict first. `top` is the root of the repository or project;
/// `excludes` are git's other files of rules, the strongest first.
pub fn rules(folder: &Path, top: &Path, excludes: &[PathBuf]) -> Vec<Pattern> {
    let bases = folder.ancestors().take_while(|base| *base == folder || base.starts_with(top));
    let own = bases.map(|base| (base.join(".gitignore"), base));
    let mut rules = Vec::new();
    for (file, base) in own.chain(excludes.iter().map(|file| (file.clone(), top))) {
        let bytes = files::read(&file, files::SIZE_LIMIT).unwrap_or_default();
        rules.extend(files::decode_lossy(&bytes).lines().rev().filter_map(|line| Pattern::of_git(line, base)));
    }
    rules
}

/// For each of `names`, with whether it is a folder, whether `rules` ignore it.
///
/// Trying every rule on every name would be slow. One search over all names finds those with a rule's plain letters.
pub fn among(names: &[(&str, bool)], folder: &Path, rules: &[Pattern]) -> Vec<bool> {
    // Each name is between slashes, so that a search can ask for its start or end.
    let (mut joined, mut starts) = (String::new(), Vec::with_capacity(names.len()));
    for (name, _) in names {
        starts.push(joined.len());
        joined.extend(["/", name, "/"]);
    }
    let has_folders = names.iter().any(|(_, is_folder)| *is_folder);
    let mut verdicts = vec![None; names.len()];
    for rule in rules.iter().filter(|rule| has_folders || !rule.only_folders) {
        let Some(glob) = rule.name_glob_in(folder) else { continue };
        for at in memmem::find_iter(joined.as_bytes(), &plain_letters(glob)) {
            let index = starts.partition_point(|start| *start <= at) - 1;
            let (name, is_folder) = names[index];
            if verdicts[index].is_none() && (is_folder || !rule.only_folders) && rule.matches_name(name) {
                verdicts[index] = Some(!rule.is_exception);
            }
        }
    }
    verdicts.into_iter().map(|verdict| verdict == Some(true)).collect()
}

/// The longest run of letters that `/NAME/` must hold for `glob` to match it.
fn plain_letters(glob: &str) -> String {
    let elements = wildcard::elements(glob).map(|(_, it)| if it.starts_with(['*', '?', '[', '\\']) { "*" } else { it });
    let outline = format!("/{}/", elements.collect::<String>());
    outline.split('*').max_by_key(|run| run.len()).unwrap_or("/").to_owned()
}
