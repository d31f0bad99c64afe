//! The user's home, and hookctl's own folder in it.

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result};
use directories::ProjectDirs;

use super::paths;
use super::system::System;

pub const HOME_VARIABLE: &str = if matches!(System::HERE, System::Windows) { "USERPROFILE" } else { "HOME" };

/// A variable that names a path. An empty one counts as unset.
pub fn from_variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// Never the account's home where the variable was unset: whoever did that did not mean hookctl to write there.
pub fn home() -> Result<PathBuf> {
    from_variable(HOME_VARIABLE).with_context(|| format!("{HOME_VARIABLE} is not set; set it to your home folder"))
}

/// hookctl's private folder, for history and records.
pub fn state() -> Result<PathBuf> {
    if System::HERE == System::Windows {
        // The system would name the account's folder, whatever the home is.
        return Ok(home()?.join(r"AppData\Local\hookctl\data"));
    }
    // sudo may keep the user's HOME, where root's files would lock the user out of the folder.
    let is_borrowed = home().map(|home| from_variable("SUDO_UID").is_some() && !paths::is_own(&paths::real(&home)))?;
    let name = if is_borrowed { "hookctl-sudo" } else { "hookctl" };
    let folders = ProjectDirs::from("", "", name).context("cannot find your home folder")?;
    Ok(folders.state_dir().unwrap_or(folders.data_local_dir()).to_owned())
}
