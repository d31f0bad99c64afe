//! Whether any file of a folder has changed, by whatever means, with or without git.

use std::collections::BTreeMap;
use std::fs::Metadata;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use ignore::{DirEntry, WalkBuilder};
use serde::{Deserialize, Serialize};

use crate::client::names::FOLDER;
use crate::shell::is_listed;
use crate::sys::git::Repository;
use crate::sys::{folders, paths};

/// A folder that takes longer to look through counts as changed.
const PATIENCE: Duration = Duration::from_secs(2);

/// What tools keep for themselves. Running a test changes these, also where no .gitignore names them.
const NOT_WORK: &str =
    ".git .hg .svn .jj node_modules __pycache__ .venv .gradle .idea .coverage .eslintcache .DS_Store";

#[derive(Serialize, Deserialize)]
pub struct Snapshot {
    pub folder: PathBuf,
    /// Of the names, sizes and times of its files. `None` if there are too many.
    digest: Option<u64>,
    /// The files that the model has edited by name. These count even where git ignores them.
    edited: BTreeMap<PathBuf, Option<u64>>,
}

impl Snapshot {
    pub fn of(folder: &Path) -> Snapshot {
        Snapshot { folder: folder.to_owned(), digest: digest(folder), edited: BTreeMap::new() }
    }

    /// To be called before `file` is edited.
    pub fn follow(&mut self, file: PathBuf) {
        if file.starts_with(&self.folder) {
            self.edited.entry(file).or_insert_with_key(|file| stamp_of(file));
        }
    }

    pub fn has_changed(&self) -> bool {
        self.edited.iter().any(|(file, before)| stamp_of(file) != *before)
            || self.digest.is_none()
            || digest(&self.folder) != self.digest
    }
}

fn digest(folder: &Path) -> Option<u64> {
    let (started, own_notes) = (Instant::now(), folders::state().map(|it| paths::real(&it)).unwrap_or_default());
    let is_work = move |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_cache = || is_folder(entry) && (entry.path() == own_notes || entry.path().join("CACHEDIR.TAG").exists());
        name != FOLDER && !is_listed(NOT_WORK, &name) && !is_cache()
    };
    // Outside a repository, a .gitignore further up belongs to something else.
    let is_in_repository = Repository::around(folder).is_some();
    let mut walk = WalkBuilder::new(folder);
    walk.hidden(false).ignore(false).require_git(is_in_repository).parents(is_in_repository).filter_entry(is_work);
    let mut sum = 0_u64;
    for entry in walk.build().flatten().filter(|entry| !is_folder(entry)) {
        if started.elapsed() > PATIENCE {
            return None;
        }
        // A sum does not depend on the order in which the system lists files.
        sum = sum.wrapping_add(entry.metadata().map_or(0, |metadata| stamp(entry.path(), &metadata)));
    }
    Some(sum)
}

fn is_folder(entry: &DirEntry) -> bool {
    entry.file_type().is_some_and(|kind| kind.is_dir())
}

fn stamp_of(file: &Path) -> Option<u64> {
    file.metadata().ok().map(|metadata| stamp(file, &metadata))
}

fn stamp(file: &Path, metadata: &Metadata) -> u64 {
    let mut hasher = DefaultHasher::new();
    (file, metadata.len(), metadata.modified().ok(), paths::mode_in(metadata)).hash(&mut hasher);
    hasher.finish()
}
