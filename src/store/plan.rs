//! A write that has been worked out but not made: each file as it was read, and as it shall be.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use json_patch::PatchOperation;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::document::Document;
use crate::sys::git::Repository;
use crate::sys::program::Program;
use crate::sys::{files, paths};

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// The user's own, and shown in the diff.
    #[default]
    Shown,
    /// hookctl's private notes: mode 0600, and not shown.
    Private,
    /// Shown, but a later edit of it does not stand in the way of `undo`.
    Incidental,
}

#[derive(Debug)]
pub struct Change {
    /// With links resolved, so that a link stays a link.
    pub path: PathBuf,
    /// `None` is no file.
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
    /// The permission bits to set; otherwise they stay.
    pub mode: Option<u32>,
    pub role: Role,
    /// Its other lines are secret too, so the diff shows only those that change.
    pub is_confidential: bool,
    pub allows_comments: bool,
}

#[derive(Default, Debug)]
pub struct Plan {
    files: Vec<Change>,
    /// What the write is for, in plain words, shown above the diff.
    pub summary: Vec<String>,
    /// What the user should know before confirming.
    pub notes: Vec<String>,
    /// The program to link to first. `undo` leaves the link, since other entries may need it.
    pub program: Option<Program>,
    /// Files and folders to delete last. `undo` does not bring them back.
    pub discards: Vec<PathBuf>,
    /// The record that this plan takes back, if it is an undo.
    pub undoes: Option<PathBuf>,
}

impl Plan {
    /// The file as planned so far. Reading it makes the plan depend on it.
    pub fn file(&mut self, path: &Path) -> Result<&mut Change> {
        let path = resolve(path)?;
        let index = self.files.iter().position(|file| file.path == path).unwrap_or(self.files.len());
        if index == self.files.len() {
            let before = files::read_if_present(&path)?;
            self.files.push(Change {
                path,
                after: before.clone(),
                before,
                mode: None,
                role: Role::Shown,
                is_confidential: false,
                allows_comments: false,
            });
        }
        Ok(&mut self.files[index])
    }

    /// What `path` will hold, if this plan has touched it.
    pub fn planned(&self, path: &Path) -> Option<&Option<Vec<u8>>> {
        let path = (!self.files.is_empty()).then(|| resolve(path).ok())??;
        self.files.iter().find(|file| file.path == path).map(|file| &file.after)
    }

    pub fn changes(&self) -> impl Iterator<Item = &Change> {
        self.files.iter().filter(|file| file.before != file.after || file.mode.is_some())
    }

    pub fn is_empty(&self) -> bool {
        self.changes().next().is_none() && self.program.is_none() && self.discards.is_empty()
    }

    /// Whether every file that the plan read is still as it was.
    pub fn is_current(&self) -> bool {
        self.files.iter().all(|file| files::read_if_present(&file.path).is_ok_and(|now| now == file.before))
    }

    /// A settings file that can be edited without loss.
    pub fn document(&mut self, path: &Path) -> Result<Document> {
        let file = self.file(path)?;
        let document = Document::parse_as(file.after.as_deref().unwrap_or_default(), file.allows_comments);
        if let Some(error) = &document.syntax_error {
            bail!(rejection(path, &document, error.offset, &error.cause, "Mend it, or try `hookctl doctor --fix`"));
        }
        if !document.value.is_object() {
            bail!(rejection(path, &document, 0, "the settings must be an object", "Write them between { and }"));
        }
        if document.is_lossy {
            let position = document.position(document.text.find('\u{FFFD}').unwrap_or_default());
            bail!("{}, {position}: these bytes are not valid text; save the file as UTF-8", path.display());
        }
        Ok(document)
    }

    /// Edits that address values by their place need the plan to start from the text in which those were found.
    pub fn depend_on(&mut self, path: &Path, document: &Document) -> Result<()> {
        self.file(path)?.allows_comments = document.allows_comments;
        let planned = files::decode_lossy(self.file(path)?.after.as_deref().unwrap_or_default());
        ensure!(planned == document.text, "{} was edited just now; try again", path.display());
        Ok(())
    }

    pub fn patch(&mut self, path: &Path, plan: impl FnOnce(&Document) -> Result<Vec<PatchOperation>>) -> Result<()> {
        let document = self.document(path)?;
        let in_file = || path.display().to_string();
        let patch = plan(&document).with_context(in_file)?;
        if !patch.is_empty() {
            self.file(path)?.after = Some(document.patched(&patch).with_context(in_file)?.to_bytes());
        }
        Ok(())
    }

    /// Notes of hookctl's own, as planned so far; the default if there are none.
    pub fn read_private<T: DeserializeOwned + Default>(&mut self, path: &Path) -> Result<T> {
        let notes = self.file(path)?.after.as_deref().map(serde_json::from_slice).transpose();
        Ok(notes.with_context(|| format!("cannot read {}; mend or delete it", path.display()))?.unwrap_or_default())
    }

    /// Stores such notes, or with `None` deletes them.
    pub fn write_private(&mut self, path: &Path, notes: Option<&impl Serialize>) -> Result<()> {
        let file = self.file(path)?;
        (file.after, file.role) = (notes.map(serde_json::to_vec_pretty).transpose()?, Role::Private);
        Ok(())
    }

    /// Lists `patterns` in the private ignore file of the repository around `folder`.
    pub fn keep_out_of_git(&mut self, folder: &Path, patterns: &[&str]) -> Result<()> {
        let Some(repository) = Repository::around(folder) else { return Ok(()) };
        let file = self.file(&repository.common_dir.join("info/exclude"))?;
        file.role = Role::Incidental;
        let bytes = file.after.get_or_insert_default();
        for pattern in patterns {
            if !String::from_utf8_lossy(bytes).lines().any(|line| line == *pattern) {
                let separator = if bytes.last().is_some_and(|last| *last != b'\n') { "\n" } else { "" };
                bytes.extend(format!("{separator}{pattern}\n").bytes());
            }
        }
        Ok(())
    }
}

/// The message for a settings file that the client rejects whole.
pub fn rejection(path: &Path, document: &Document, offset: usize, cause: &str, way_out: &str) -> String {
    format!(
        "{}, {}: {cause}\nThe client ignores this whole file, so nothing was written. {way_out}.",
        path.display(),
        document.position(offset)
    )
}

fn resolve(path: &Path) -> Result<PathBuf> {
    paths::resolve(path, true, |_| anyhow::Ok(()))?.with_context(|| format!("{} is a loop of links", path.display()))
}
