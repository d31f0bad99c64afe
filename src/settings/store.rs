//! Making a planned write: one writer at a time, each file replaced whole, and a record kept for `undo`.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use tempfile::NamedTempFile;

use super::plan::{Change, Plan, Role};
use super::{Places, history};
use crate::files;

/// Held until dropped. The client does not take it, so a plan is also compared with the files before it is made.
pub struct Lock {
    _file: File,
}

pub fn lock(patience: Duration) -> Result<Lock> {
    let path = Places::state()?.join("lock");
    let cannot = || format!("cannot lock {}", path.display());
    let file = files::open_private(&path).with_context(cannot)?;
    let started = Instant::now();
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(Lock { _file: file }),
            Err(TryLockError::Error(error)) => return Err(error).with_context(cannot),
            Err(TryLockError::WouldBlock) if started.elapsed() > patience => {
                bail!("another hookctl has held {} for too long; end it and try again", path.display())
            }
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(3)),
        }
    }
}

/// New contents, written beside their files but not yet in their place. Up to here a full disk harms nothing.
pub struct Staged<'a>(Vec<(&'a Change, Option<NamedTempFile>)>);

pub fn stage<'a>(changes: impl Iterator<Item = &'a Change>) -> Result<Staged<'a>> {
    let stage_one = |change: &'a Change| {
        let mode = change.mode.or((change.role == Role::Private).then_some(0o600));
        let staged = change.after.as_ref().map(|bytes| stage_file(&change.path, bytes, mode)).transpose();
        Ok((change, staged.with_context(|| format!("cannot write {}; nothing was changed", change.path.display()))?))
    };
    changes.map(stage_one).collect::<Result<_>>().map(Staged)
}

impl Staged<'_> {
    pub fn put_in_place(self) -> Result<()> {
        for (change, staged) in self.0 {
            let done = match staged {
                Some(staged) => staged.persist(&change.path).map(drop).map_err(|failure| failure.error),
                None => delete(&change.path),
            };
            done.with_context(|| format!("cannot replace {}", change.path.display()))?;
        }
        Ok(())
    }
}

/// Makes the write. Returns false, having changed nothing, if someone edited a file since the plan read it.
pub fn commit(plan: &Plan, _lock: &Lock) -> Result<bool> {
    if let Some((from, to)) = &plan.program_copy {
        copy_program(from, to).with_context(|| format!("cannot write {}; nothing was changed", to.display()))?;
    }
    if plan.changes().next().is_none() {
        return Ok(true);
    }
    let staged = stage(plan.changes())?;
    // Recorded first: `undo` copes with a write that was cut short, but not with one that it never heard of.
    let record = plan.undoes.is_none().then(|| history::record(plan)).transpose()?;
    if !plan.is_current() {
        record.map(fs::remove_file).transpose()?;
        return Ok(false);
    }
    staged.put_in_place()?;
    plan.undoes.as_ref().map(fs::remove_file).transpose()?;
    Ok(true)
}

/// The copy takes the original's time, which is how a later run knows that it is current.
fn copy_program(from: &Path, to: &Path) -> io::Result<()> {
    let staged = to.with_added_extension("new");
    to.parent().map(fs::create_dir_all).transpose()?;
    let copy = || {
        fs::copy(from, &staged)?;
        let file = File::options().write(cfg!(windows)).read(true).open(&staged)?;
        file.set_modified(from.metadata()?.modified()?)?;
        file.sync_all()
    };
    copy().and_then(|()| fs::rename(&staged, to)).inspect_err(|_| drop(fs::remove_file(&staged)))
}

/// Replaces a file of hookctl's own, or creates it.
pub fn write_private(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        path.parent().map(files::create_private_folder).transpose()?;
        stage_file(path, bytes, Some(0o600))?.persist(path).map_err(|failure| failure.error)
    };
    write().map(drop).with_context(|| format!("cannot write {}", path.display()))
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

/// The permission bits of a file, on systems that have them.
pub fn mode_of(path: &Path) -> Option<u32> {
    #[cfg(unix)]
    return fs::metadata(path).ok().map(|metadata| std::os::unix::fs::MetadataExt::mode(&metadata) & 0o7777);
    #[cfg(not(unix))]
    return path.exists().then_some(0o755);
}

/// Also removes the folders that were made for the file, if nothing else is in them.
fn delete(path: &Path) -> io::Result<()> {
    fs::remove_file(path)?;
    for folder in path.ancestors().skip(1).take_while(|it| it.ends_with("hookctl") || it.ends_with(".claude")) {
        let _ = fs::remove_dir(folder);
    }
    Ok(())
}
