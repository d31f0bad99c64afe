//! The user's home, and hookctl's own folder in it.

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result};
use directories::{BaseDirs, ProjectDirs};

use super::paths;

/// A variable that names a path. An empty one counts as unset.
pub fn from_variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// Never the account's home where HOME was unset: whoever did that did not mean hookctl to write there.
pub fn home() -> Result<PathBuf> {
    let of_windows = || BaseDirs::new().map(|folders| folders.home_dir().to_owned());
    let home = if cfg!(windows) { of_windows() } else { from_variable("HOME") };
    home.context("HOME is not set; set it to your home folder")
}

/// hookctl's private folder, for history and records.
pub fn state() -> Result<PathBuf> {
    // sudo may keep the user's HOME, where root's files would lock the user out of the folder.
    let is_borrowed = home().map(|home| from_variable("SUDO_UID").is_some() && !paths::is_own(&paths::real(&home)))?;
    let name = if is_borrowed { "hookctl-sudo" } else { "hookctl" };
    let folders = ProjectDirs::from("", "", name).context("cannot find your home folder")?;
    Ok(folders.state_dir().unwrap_or(folders.data_local_dir()).to_owned())
}
