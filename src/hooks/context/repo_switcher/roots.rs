//! Finding the git repositories under a folder. It is done anew for each prompt, so a fresh clone is known at once.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

/// Enough for `ROOT/host/owner/name`.
const DEPTH: usize = 3;

/// The most folders to look at under one root, since the prompt is waiting.
const FOLDER_LIMIT: usize = 10_000;

/// Adds the repositories under `root` to `found`, nearest first. It does not look inside a repository.
pub fn search(root: &Path, excluded: &[String], found: &mut Vec<PathBuf>) -> Result<()> {
    let is_repository = |folder: &PathBuf| folder.join(".git").exists();
    let mut level = subfolders(root, excluded)
        .with_context(|| format!("cannot search {}; create the folder, or set other `roots`", root.display()))?;
    found.extend(Some(root.to_owned()).filter(is_repository));
    let mut seen = 0;
    for depth in 1..=DEPTH {
        for folder in std::mem::take(&mut level) {
            seen += 1;
            ensure!(seen <= FOLDER_LIMIT, "{} holds over {FOLDER_LIMIT} folders; set narrower `roots`", root.display());
            if is_repository(&folder) {
                found.push(folder);
            } else if depth < DEPTH {
                level.extend(subfolders(&folder, excluded).unwrap_or_default());
            }
        }
    }
    Ok(())
}

fn subfolders(folder: &Path, excluded: &[String]) -> std::io::Result<Vec<PathBuf>> {
    let is_wanted = |entry: &fs::DirEntry| {
        let name = entry.file_name();
        let name = name.to_string_lossy();
        let is_passed_over = name.starts_with('.') || name == "node_modules" || excluded.iter().any(|it| *it == name);
        !is_passed_over && entry.file_type().is_ok_and(|kind| kind.is_dir() || kind.is_symlink())
    };
    let mut folders: Vec<PathBuf> = fs::read_dir(folder)?.flatten().filter(is_wanted).map(|it| it.path()).collect();
    folders.sort_unstable_by(|one, other| one.as_os_str().cmp(other.as_os_str()));
    Ok(folders)
}
