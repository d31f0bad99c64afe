//! Replacing files whole, and all of them or none.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

use super::plan::{Change, Role};
use crate::sys::{files, replace};

/// New contents, written beside their files but not yet in their place. Up to here a full disk harms nothing.
pub struct Staged<'a>(Vec<(&'a Change, Option<NamedTempFile>)>);

pub fn stage<'a>(changes: impl Iterator<Item = &'a Change>) -> Result<Staged<'a>> {
    let stage_one = |change: &'a Change| {
        let staged = stage_side(change, &change.after);
        Ok((change, staged.with_context(|| format!("cannot write {}; nothing was changed", change.path.display()))?))
    };
    changes.map(stage_one).collect::<Result<_>>().map(Staged)
}

fn stage_side(change: &Change, bytes: &Option<Vec<u8>>) -> io::Result<Option<NamedTempFile>> {
    let mode = change.mode.or((change.role == Role::Private).then_some(0o600));
    bytes.as_ref().map(|bytes| stage_file(&change.path, bytes, mode)).transpose()
}

impl Staged<'_> {
    /// If one file cannot be replaced, those before it get their old contents back.
    pub fn put_in_place(self) -> Result<()> {
        let mut done: Vec<&Change> = Vec::new();
        for (change, staged) in self.0 {
            if let Err(error) = put(&change.path, staged, change.after.as_deref()) {
                let restore =
                    |it: &&Change| stage_side(it, &it.before).and_then(|old| put(&it.path, old, it.before.as_deref()));
                let state = match done.iter().rev().try_for_each(restore) {
                    Ok(()) => "nothing was changed",
                    Err(_) => "`hookctl undo` takes back what was changed",
                };
                return Err(error).with_context(|| format!("cannot replace {}; {state}", change.path.display()));
            }
            done.push(change);
        }
        Ok(())
    }
}

/// With no `staged` file, deletes it. `bytes` are what that file holds.
fn put(path: &Path, staged: Option<NamedTempFile>, bytes: Option<&[u8]>) -> io::Result<()> {
    match staged.map_or_else(|| delete(path), |staged| replace::persist(staged, path)) {
        // A file that is mounted by itself, as in a container, can only be written in place.
        Err(error) if error.kind() == ErrorKind::ResourceBusy => {
            let empty: &[u8] = if path.extension().is_some_and(|it| it == "json") { b"{}\n" } else { b"" };
            let bytes = bytes.unwrap_or(empty);
            let mut file = File::options().write(true).open(path)?;
            file.write_all(bytes)?;
            file.set_len(bytes.len() as u64)?;
            file.sync_all()
        }
        other => other,
    }
}

/// Replaces a file of hookctl's own, or creates it.
pub fn write_private(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        path.parent().map(files::create_private_folder).transpose()?;
        replace::persist(stage_file(path, bytes, Some(0o600))?, path)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

fn stage_file(path: &Path, bytes: &[u8], mode: Option<u32>) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    // A fixed name, so that what a killed writer left behind is cleared by the next one.
    let name = format!(".{}.hookctl-new", path.file_name().unwrap_or_default().display());
    let _ = fs::remove_file(folder.join(&name));
    let mut builder = tempfile::Builder::new();
    builder.prefix(&name).rand_bytes(0);
    let mut staged = create_like(&mut builder, folder, fs::metadata(path).ok(), mode)?;
    staged.as_file_mut().write_all(bytes)?;
    staged.as_file().sync_all()?;
    Ok(staged)
}

#[cfg(unix)]
fn create_like(
    builder: &mut tempfile::Builder,
    folder: &Path,
    original: Option<fs::Metadata>,
    mode: Option<u32>,
) -> io::Result<NamedTempFile> {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
    let Some(mode) = mode.or(original.as_ref().map(MetadataExt::mode)) else {
        return builder.permissions(fs::Permissions::from_mode(0o666)).tempfile_in(folder);
    };
    let file = builder.tempfile_in(folder)?;
    if let Some(original) = original {
        // Only root can give a file away, and only root needs to.
        let _ = fchown(file.as_file(), Some(original.uid()), Some(original.gid()));
    }
    file.as_file().set_permissions(fs::Permissions::from_mode(mode))?;
    Ok(file)
}

#[cfg(not(unix))]
fn create_like(
    builder: &mut tempfile::Builder,
    folder: &Path,
    _: Option<fs::Metadata>,
    _: Option<u32>,
) -> io::Result<NamedTempFile> {
    builder.tempfile_in(folder)
}

/// Deletes a file, a link or a whole folder, if it is there.
pub fn discard(path: &Path) -> Result<()> {
    let deleted = match path.symlink_metadata() {
        Ok(metadata) if metadata.is_dir() => {
            replace::patiently(|| fs::remove_dir_all(path)).map(|()| delete_empty_folders(path))
        }
        Ok(_) => delete(path),
        Err(_) => Ok(()),
    };
    deleted.with_context(|| format!("cannot delete {}", path.display()))
}

fn delete(path: &Path) -> io::Result<()> {
    replace::delete(path).map(|()| delete_empty_folders(path))
}

/// Removes the folders that were made for `path`, up to the hidden one of the settings, if nothing else is in them.
fn delete_empty_folders(path: &Path) {
    let name = |folder: &Path| folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let is_made_for_it = |folder: &&Path| {
        let parent = folder.parent().map(name).unwrap_or_default();
        match name(folder).as_str() {
            "hooks" | "bin" => parent.starts_with("hookctl") || path.ends_with("hooks/hookctl.json"),
            "skills" | "lib" | "state" => parent.starts_with('.'),
            other => other.starts_with('.') || ["hookctl", "hookctl-local", "hookctl-managed"].contains(&other),
        }
    };
    for folder in path.ancestors().skip(1).take(4).take_while(is_made_for_it) {
        let _ = fs::remove_dir(folder);
    }
}
