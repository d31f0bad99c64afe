use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::client::claude::places::Places;
use crate::shell;
use crate::sys::system::{System, split_drive};

/// Finds the files that a text names from one folder. Most such names are handles in a paste, and lead nowhere.
pub struct Finder<'a> {
    folder: &'a Path,
    places: &'a Places,
    pub misses: usize,
    /// The folder's names in their loose form, once so many were missing that asking for each would be slow.
    names: Option<HashSet<String>>,
}

impl<'a> Finder<'a> {
    pub fn new(folder: &'a Path, places: &'a Places) -> Self {
        Finder { folder, places, misses: 0, names: None }
    }

    pub fn find(&mut self, name: &str) -> Option<PathBuf> {
        let first = name
            .split(['/', '\\'])
            .next()
            .filter(|first| !matches!(*first, "" | "." | "~") && !name.contains("..") && split_drive(name).is_none());
        if first.zip(self.names.as_ref()).is_some_and(|(first, names)| !names.contains(&loosely(first))) {
            return None;
        }
        // As the client does, `..` is resolved in the text, before any link.
        let path = shell::normalize(&self.places.expand(name, self.folder));
        if path.exists() {
            return Some(path);
        }
        self.misses += 1;
        if self.misses == 256 {
            let lower = |entry: fs::DirEntry| loosely(&entry.file_name().to_string_lossy());
            self.names = fs::read_dir(self.folder).ok().map(|entries| entries.flatten().map(lower).collect());
        }
        None
    }
}

/// Equal for all that any system takes for one name: a Mac's rules are the widest, and Windows drops a last dot.
fn loosely(name: &str) -> String {
    System::MacOs.key(name.trim_end_matches('.')).into_owned()
}
