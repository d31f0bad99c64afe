//! Putting one file in place of another, and deleting one, although it is open, running or read-only.
//!
//! Unix minds none of that. Windows refuses while an editor, a virus scanner or a hook has the file open.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::Duration;
use std::{fs, thread};

use tempfile::NamedTempFile;

use super::paths;
use super::system::System;

/// Windows' error for a file that another program has open.
const SHARING_VIOLATION: i32 = 32;

/// Gives `staged` the name `path`. If that fails, it is deleted.
pub fn persist(staged: NamedTempFile, path: &Path) -> io::Result<()> {
    // The crate's own `persist` fails on Windows wherever `path` is open, even where the standard library's would not.
    let (_, staged) = staged.keep()?;
    rename(&staged, path).inspect_err(|_| drop(fs::remove_file(&staged)))
}

/// What replaces a read-only file on Windows is read-only too.
fn rename(from: &Path, to: &Path) -> io::Result<()> {
    let is_read_only = System::HERE == System::Windows && to.metadata().is_ok_and(|it| it.permissions().readonly());
    if !is_read_only {
        return patiently(|| fs::rename(from, to));
    }
    paths::set_mode(to, 0o644)?;
    let renamed = patiently(|| fs::rename(from, to));
    let _ = paths::set_mode(to, 0o444);
    renamed
}

/// Windows lets a running program be renamed, but not replaced. The old one then stays until the next time.
pub fn program(from: &Path, to: &Path) -> io::Result<()> {
    let aside = to.with_added_extension("old");
    if System::HERE == System::Windows {
        let _ = fs::remove_file(&aside);
        if fs::rename(from, to).is_ok() {
            return Ok(());
        }
        if fs::rename(to, &aside).is_ok() {
            return rename(from, to).inspect_err(|_| drop(fs::rename(&aside, to)));
        }
    }
    rename(from, to)
}

/// A file, and what [`program`] has left of it.
pub fn delete(path: &Path) -> io::Result<()> {
    if path.extension().is_some_and(|ending| ending == "exe") {
        let _ = fs::remove_file(path.with_added_extension("old"));
    }
    patiently(|| fs::remove_file(path))
}

/// On Windows, tries for about a second while a file is in use.
pub fn patiently(mut step: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    let is_in_use = |error: &io::Error| {
        error.kind() == ErrorKind::PermissionDenied || error.raw_os_error() == Some(SHARING_VIOLATION)
    };
    for _ in 0..50 {
        match step() {
            Err(error) if System::HERE == System::Windows && is_in_use(&error) => {
                thread::sleep(Duration::from_millis(20))
            }
            result => return result,
        }
    }
    step()
}
