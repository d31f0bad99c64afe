//! A write that has been worked out but not made: each file as it was read, and as it shall be.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use json_patch::PatchOperation;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::repository::Repository;
use super::{Document, Source, history};
use crate::files;
use crate::protocol::json::is_blank;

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
}

#[derive(Default, Debug)]
pub struct Plan {
    files: Vec<Change>,
    /// What the user should know before confirming.
    pub notes: Vec<String>,
    /// A program to copy first, from where and to where. `undo` leaves it, since other entries may run it.
    pub program_copy: Option<(PathBuf, PathBuf)>,
    /// The record that this plan takes back, if it is an undo.
    pub undoes: Option<PathBuf>,
}

/// Patterns for everything of a project's `.claude` that belongs to one user.
const LOCAL_FILES: [&str; 2] = ["**/.claude/settings.local.json", "**/.claude/hookctl/*.local.*"];

impl Plan {
    /// The file as planned so far. Reading it makes the plan depend on it.
    pub fn file(&mut self, path: &Path) -> Result<&mut Change> {
        let path = resolve(path)?;
        let index = self.files.iter().position(|file| file.path == path).unwrap_or(self.files.len());
        if index == self.files.len() {
            let before = files::read_if_present(&path)?;
            self.files.push(Change { path, after: before.clone(), before, mode: None, role: Role::Shown });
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

    /// Whether every file that the plan read is still as it was.
    pub fn is_current(&self) -> bool {
        self.files.iter().all(|file| files::read_if_present(&file.path).is_ok_and(|now| now == file.before))
    }

    /// A settings file that can be edited without loss.
    pub fn document(&mut self, path: &Path) -> Result<Document> {
        let document = Document::parse(self.file(path)?.after.as_deref().unwrap_or_default());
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
    pub fn depend_on(&mut self, source: &Source) -> Result<()> {
        let planned = files::decode_lossy(self.file(&source.path)?.after.as_deref().unwrap_or_default());
        ensure!(planned == source.document.text, "{} was edited just now; try again", source.path.display());
        Ok(())
    }

    /// Refuses a settings file that the client would reject whole.
    pub fn require_loadable(&mut self, path: &Path) -> Result<()> {
        let document = self.document(path)?;
        let Some(fault) = document.faults().into_iter().find(|fault| fault.drops_file) else {
            return Ok(());
        };
        let offset = document.locate([&*fault.pointer])[0].start;
        bail!(rejection(path, &document, offset, &fault.message, "Mend it (see `hookctl doctor`), or pass --force"))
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

    /// Where the plan brings the settings back to what they were before earlier writes, brings back those very bytes.
    ///
    /// The text alone cannot tell whether `{ }`, an empty file or no file at all was there first.
    pub fn prefer_earlier_bytes(&mut self, path: &Path) -> Result<()> {
        let file = self.file(path)?;
        let meaning =
            |bytes: &Option<Vec<u8>>| without_blank_hooks(Document::parse(bytes.as_deref().unwrap_or_default()).value);
        let intended = meaning(&file.after);
        if let Some(earlier) = history::earlier_versions(file).find(|earlier| meaning(earlier) == intended) {
            file.after = earlier;
        }
        Ok(())
    }

    /// Lists the user's own files of a project's `.claude` folder in the repository's private ignore file.
    pub fn keep_local_files_out_of_git(&mut self, folder: &Path) -> Result<()> {
        let Some(repository) = Repository::around(folder) else { return Ok(()) };
        let file = self.file(&repository.common_dir.join("info/exclude"))?;
        file.role = Role::Incidental;
        let bytes = file.after.get_or_insert_default();
        for pattern in LOCAL_FILES {
            if !String::from_utf8_lossy(bytes).lines().any(|line| line == pattern) {
                let separator = if bytes.last().is_some_and(|last| *last != b'\n') { "\n" } else { "" };
                bytes.extend(format!("{separator}{pattern}\n").bytes());
            }
        }
        Ok(())
    }
}

fn rejection(path: &Path, document: &Document, offset: usize, cause: &str, way_out: &str) -> String {
    format!(
        "{}, {}: {cause}\nThe client ignores this whole file, so nothing was written. {way_out}.",
        path.display(),
        document.position(offset)
    )
}

fn without_blank_hooks(mut settings: Value) -> Value {
    if let Some(events) = settings.get_mut("hooks").and_then(Value::as_object_mut) {
        events.retain(|_, groups| !is_blank(groups));
    }
    if let Some(members) = settings.as_object_mut() {
        members.retain(|key, value| key != "hooks" || !is_blank(value));
    }
    settings
}

/// Follows every link in `path`, also to a file or a folder that does not exist yet.
fn resolve(path: &Path) -> Result<PathBuf> {
    let mut path = path.to_owned();
    for hops in 0.. {
        if let Ok(real) = dunce::canonicalize(&path) {
            return Ok(real);
        }
        ensure!(hops < 40, "{} is a loop of links", path.display());
        let Ok(target) = fs::read_link(&path) else { break };
        path = path.parent().unwrap_or(&path).join(target);
    }
    Ok(match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) => resolve(folder)?.join(name),
        _ => path,
    })
}
