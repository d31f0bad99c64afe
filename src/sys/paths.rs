//! Where a path leads, and how it is written down.

use std::fs::Metadata;
use std::io;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};

use super::system::System;

/// As in Linux.
const MAX_LINKS: usize = 40;

/// `text` as a path: `~` is `home`, and a relative path starts from `base`.
pub fn expand(text: &str, base: &Path, home: &Path) -> PathBuf {
    expand_on(System::HERE, text, base, home)
}

/// The same, by the rules of `system`.
pub fn expand_on(system: System, text: &str, base: &Path, home: &Path) -> PathBuf {
    let text = system.with_slashes(text);
    let in_home = text.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with('/'));
    let (base, text) = in_home.map_or((base, &*text), |rest| (home, rest.trim_start_matches('/')));
    system.join(base, text).components().collect()
}

/// `path` with each name that exists spelled as the disk has it: in its case, and not as Windows' `KEEP~1.TXT`.
///
/// A link in last place stays a link.
pub fn as_stored(path: &Path) -> PathBuf {
    let stored = |start: &Path| {
        let real = dunce::canonicalize(start).ok().filter(|_| !start.is_symlink())?;
        Some(real.iter().chain(path.strip_prefix(start).ok()?).collect())
    };
    let is_on_disk = path.is_absolute() && !path.starts_with("/dev");
    path.ancestors().filter(|_| is_on_disk).find_map(stored).unwrap_or_else(|| path.to_owned())
}

/// `path` with its links followed, if it exists.
pub fn real(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

/// The file that the system would reach by `path`, which need not exist; `None` in a loop of links.
///
/// Deleting or moving does not follow a link in last place. `look_up` hears of each step, and can end the search.
pub fn resolve<E>(
    path: &Path,
    follows_last: bool,
    mut look_up: impl FnMut(&Path) -> Result<(), E>,
) -> Result<Option<PathBuf>, E> {
    let mut pending = path.to_owned();
    'restart: for _ in 0..MAX_LINKS {
        let mut real = PathBuf::new();
        let mut rest = pending.components();
        while let Some(component) = rest.next() {
            look_up(&real)?;
            // Where the start is not known, neither is its parent.
            if component == Component::ParentDir && real.has_root() {
                real.pop();
                continue;
            }
            real.push(component);
            let is_last = rest.clone().next().is_none();
            // These lead to this process's own streams.
            let is_stream = real.starts_with("/dev") && !real.starts_with("/dev/shm");
            if real.is_absolute()
                && !is_stream
                && (follows_last || !is_last)
                && let Ok(target) = real.read_link()
            {
                real.pop();
                pending = real.join(target).components().chain(rest).collect();
                continue 'restart;
            }
        }
        return Ok(Some(dunce::simplified(&real).to_owned()));
    }
    Ok(None)
}

pub fn same_file(one: &Path, other: &Path) -> bool {
    one == other || real(one) == real(other)
}

/// A path as a command or an option holds it. Git Bash eats backslashes, and Windows takes slashes too.
pub fn as_text(path: &Path) -> Result<String> {
    let text =
        path.to_str().with_context(|| format!("{} is not valid Unicode, so JSON cannot hold it", path.display()))?;
    Ok(System::HERE.with_slashes(text).into_owned())
}

/// Whether the user owns `path` itself: of a link, not its target.
#[cfg(unix)]
pub fn is_own(path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    path.symlink_metadata().is_ok_and(|metadata| metadata.uid() == rustix::process::geteuid().as_raw())
}

/// Not known on this system.
#[cfg(not(unix))]
pub fn is_own(_: &Path) -> bool {
    false
}

/// The permission bits of a file, on systems that have them.
pub fn mode_of(path: &Path) -> Option<u32> {
    path.metadata().ok().map(|metadata| mode_in(&metadata))
}

pub fn mode_in(metadata: &Metadata) -> u32 {
    #[cfg(unix)]
    return std::os::unix::fs::MetadataExt::mode(metadata) & 0o7777;
    #[cfg(not(unix))]
    return if metadata.permissions().readonly() { 0o555 } else { 0o755 };
}

pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    #[cfg(unix)]
    let permissions = std::os::unix::fs::PermissionsExt::from_mode(mode);
    #[cfg(not(unix))]
    let permissions = {
        let mut permissions = path.metadata()?.permissions();
        permissions.set_readonly(mode & 0o200 == 0);
        permissions
    };
    std::fs::set_permissions(path, permissions)
}

/// From the bytes that a program such as git printed.
pub fn from_bytes(bytes: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into();
    #[cfg(not(unix))]
    return String::from_utf8_lossy(bytes).into_owned().into();
}
