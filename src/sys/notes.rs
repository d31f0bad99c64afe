//! Short texts that hookctl keeps between runs. Each is a private file, so that runs side by side lose none.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use super::{files, folders, replace};

#[derive(Clone)]
pub struct Notes(Option<PathBuf>);

/// A name for the note on `subject`, which may be any text.
pub fn name_for(subject: impl AsRef<[u8]>) -> String {
    Sha256::digest(subject)[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}

impl Notes {
    /// Holds none, and keeps none.
    pub const NONE: Notes = Notes(None);

    /// Those in this subfolder of hookctl's own.
    pub fn under(folder: &str) -> Notes {
        Notes(folders::state().ok().map(|state| state.join(folder)))
    }

    pub fn path(&self, name: &str) -> Option<PathBuf> {
        Some(self.0.as_ref()?.join(name))
    }

    pub fn get(&self, name: &str) -> Option<String> {
        files::read_text(&self.path(name)?).ok()
    }

    pub fn age(&self, name: &str) -> Option<Duration> {
        self.path(name)?.metadata().ok()?.modified().ok()?.elapsed().ok()
    }

    pub fn put(&self, name: &str, text: &str) -> Result<()> {
        let folder = self.0.as_ref().context("there is no home folder to keep a note in")?;
        let write = || -> Result<()> {
            files::create_private_folder(folder)?;
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            file.write_all(text.as_bytes())?;
            Ok(replace::persist(file, &folder.join(name))?)
        };
        write().with_context(|| format!("cannot write in {}", folder.display()))
    }

    /// Adds `lines` to the note in one write, so that those of runs side by side do not mix.
    pub fn append(&self, name: &str, lines: &str) -> Result<()> {
        let path = self.path(name).context("there is no home folder to keep a note in")?;
        Ok(files::open_private(&path)?.write_all(lines.as_bytes())?)
    }

    /// Makes an empty note, and says whether another run has been first.
    pub fn is_taken(&self, name: &str) -> bool {
        let create = |folder: &PathBuf| {
            files::create_private_folder(folder).and_then(|()| fs::File::create_new(folder.join(name)))
        };
        self.0.as_ref().map(create).is_some_and(|made| made.is_err_and(|it| it.kind() == ErrorKind::AlreadyExists))
    }

    /// Another run may have been first, so a failure means nothing.
    pub fn forget(&self, name: &str) {
        let _ = self.path(name).map(|path| fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path)));
    }

    pub fn forget_all(&self, prefix: &str) {
        self.names().iter().filter(|name| name.starts_with(prefix)).for_each(|name| self.forget(name));
    }

    /// Those whose name starts with `prefix` and that hold a `T` as JSON, each with its name.
    pub fn all<T: DeserializeOwned>(&self, prefix: &str) -> Vec<(String, T)> {
        let read = |name: String| serde_json::from_str(&self.get(&name)?).ok().map(|note| (name, note));
        self.names().into_iter().filter(|name| name.starts_with(prefix)).filter_map(read).collect()
    }

    pub fn put_json(&self, name: &str, note: &impl Serialize) -> Result<()> {
        self.put(name, &serde_json::to_string(note)?)
    }

    pub fn names(&self) -> Vec<String> {
        let entries = self.0.iter().flat_map(fs::read_dir).flatten().flatten();
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
    }

    /// Once there are `capacity` notes, forgets the older half.
    pub fn make_room(&self, capacity: usize) {
        let mut names = self.names();
        if names.len() >= capacity {
            names.sort_by_cached_key(|name| self.age(name));
            names[capacity / 2..].iter().for_each(|name| self.forget(name));
        }
    }
}
