//! The git repository around a folder, read from its files: starting git would cost more than a whole hook may.

use std::path::{Path, PathBuf};

use crate::files;

pub struct Repository {
    /// The top of the working tree that holds the folder.
    pub root: PathBuf,
    /// The `.git` folder that all working trees share.
    pub common_dir: PathBuf,
}

impl Repository {
    pub fn around(folder: &Path) -> Option<Repository> {
        let root = folder.ancestors().find(|folder| folder.join(".git").exists())?;
        let follow = |base: &Path, file: &str, prefix: &str| {
            let text = files::read_text(&base.join(file)).ok()?;
            dunce::canonicalize(base.join(text.strip_prefix(prefix)?.trim())).ok()
        };
        let git_dir = follow(root, ".git", "gitdir:").unwrap_or_else(|| root.join(".git"));
        let common_dir = follow(&git_dir, "commondir", "").unwrap_or(git_dir);
        Some(Repository { root: root.to_owned(), common_dir })
    }

    /// For a linked working tree, the checkout that it was made from.
    pub fn main_checkout(&self) -> &Path {
        self.common_dir.parent().filter(|_| self.common_dir.ends_with(".git")).unwrap_or(&self.root)
    }
}
