//! Paths as the shell reads them, without a look at the disk.

use std::path::{Component, Path, PathBuf};

use super::word::UNKNOWN;

/// Whether no part of `path` is [`UNKNOWN`].
pub fn is_known(path: &Path) -> bool {
    !path.to_string_lossy().contains(UNKNOWN)
}

/// The path that `text` names from `cwd`. Text with an unknown start may be absolute, so it is not joined.
pub fn join(cwd: &Path, text: &str) -> PathBuf {
    match text.as_bytes() {
        // Git Bash spells `C:\x` as `/c/x`.
        [b'/', drive] | [b'/', drive, b'/', ..] if cfg!(windows) => {
            PathBuf::from(format!("{}:/{}", char::from(drive.to_ascii_uppercase()), text.get(3..).unwrap_or("")))
        }
        _ if text.starts_with(UNKNOWN) => PathBuf::from(text),
        _ => cwd.join(text),
    }
}

/// Removes `.` and `..`, as `cd` does.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            // The parent of an unknown folder is unknown.
            Component::ParentDir if normal.file_name().is_some_and(|name| !is_known(name.as_ref())) => {
                normal = PathBuf::from(UNKNOWN.to_string());
            }
            Component::ParentDir => drop(normal.pop()),
            _ => normal.push(component),
        }
    }
    normal
}
