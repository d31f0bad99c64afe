//! The path by which entries run hookctl. It must outlive `cargo clean` and follow package upgrades.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::settings::Places;
use crate::settings::places::same_file;

pub struct Program {
    pub running: PathBuf,
    /// What entries name: the running program by a lasting name, or else a copy of it.
    pub lasting: PathBuf,
    /// Whether `lasting` is a copy that is missing or out of date.
    pub needs_copy: bool,
}

impl Program {
    pub fn find() -> Result<Program> {
        let running = env::current_exe().and_then(dunce::canonicalize).context("cannot find the running program")?;
        if let Some(lasting) = lasting_name(&running) {
            return Ok(Program { running, lasting, needs_copy: false });
        }
        let lasting = Places::program_copy()?;
        let stamp = |path: &Path| path.metadata().ok().map(|metadata| (metadata.len(), metadata.modified().ok()));
        let needs_copy = stamp(&running) != stamp(&lasting);
        Ok(Program { running, lasting, needs_copy })
    }
}

/// A package manager keeps a link such as `bin/hookctl` pointing at the current version, so links come first.
fn lasting_name(running: &Path) -> Option<PathBuf> {
    if is_build_output(running) {
        return None;
    }
    let name = format!("hookctl{}", env::consts::EXE_SUFFIX);
    let path = env::var_os("PATH").unwrap_or_default();
    let on_path = env::split_paths(&path).filter(|folder| folder.is_absolute()).map(|folder| folder.join(&name));
    let typed = env::args_os().next().and_then(|typed| std::path::absolute(typed).ok());
    let typed = typed.filter(|path| !path.components().any(|part| part.as_os_str() == ".."));
    let under_prefixes = running.ancestors().skip(2).map(|prefix| prefix.join("bin").join(&name));
    let mut candidates = on_path.chain(typed).chain([running.to_owned()]).chain(under_prefixes);
    candidates.find(|path| path.ends_with(&name) && !is_versioned(path) && same_file(path, running))
}

/// Build folders and tools' caches carry this tag, which says that they may be deleted at any time.
fn is_build_output(program: &Path) -> bool {
    let in_target = program.parent().is_some_and(|it| it.ends_with("target/release") || it.ends_with("target/debug"));
    let is_disposable = |folder: &Path| folder.join("CACHEDIR.TAG").exists() && !folder.join("pyvenv.cfg").exists();
    in_target || program.ancestors().skip(1).any(is_disposable)
}

/// Whether a folder on the way is named for a version, such as `1.2.0`, `v20.11` or `tool-1.2`.
pub fn is_versioned(path: &Path) -> bool {
    let has_version =
        |name: &[u8]| name.windows(3).any(|it| it[0].is_ascii_digit() && it[1] == b'.' && it[2].is_ascii_digit());
    path.parent().is_some_and(|folder| folder.iter().any(|name| has_version(name.as_encoded_bytes())))
}

/// A path as a command holds it. Git Bash eats backslashes, and Windows takes slashes too.
pub fn for_command(path: &Path) -> Result<String> {
    let text =
        path.to_str().with_context(|| format!("{} is not valid Unicode, so JSON cannot hold it", path.display()))?;
    Ok(if cfg!(windows) { text.replace('\\', "/") } else { text.to_owned() })
}
