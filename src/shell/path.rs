//! Paths as the shell reads them, without a look at the disk.

use std::path::{Component, Path, PathBuf};

use super::word::UNKNOWN;
use crate::sys::system::{System, split_drive};

/// Whether no part of `path` is [`UNKNOWN`].
pub fn is_known(path: &Path) -> bool {
    !path.to_string_lossy().contains(UNKNOWN)
}

/// The path that `text` names from `cwd`. Text with an unknown start may be absolute, so it is not joined.
pub fn join(cwd: &Path, text: &str, system: System) -> PathBuf {
    system.join(if text.starts_with(UNKNOWN) { Path::new("") } else { cwd }, text)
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
            // A drive is a root, also where this system does not take it for one.
            Component::ParentDir if normal.to_str().and_then(split_drive).is_some_and(|(_, rest)| rest.is_empty()) => {}
            Component::ParentDir => drop(normal.pop()),
            _ => normal.push(component),
        }
    }
    normal
}
