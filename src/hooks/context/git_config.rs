//! The user's own git configuration, read from its files: starting git would cost more than a whole hook may.

use std::env;
use std::path::PathBuf;

use crate::settings::Places;
use crate::settings::repository::config_values;

/// The one that wins a conflict last.
pub fn user_files(places: &Places) -> Vec<PathBuf> {
    match env::var_os("GIT_CONFIG_GLOBAL") {
        Some(file) => vec![file.into()],
        None => vec![folder(places).join("config"), home(places).join(".gitconfig")],
    }
}

/// The rules of what git ignores in all of the user's repositories.
pub fn excludes_file(places: &Places) -> PathBuf {
    let named =
        user_files(places).iter().rev().find_map(|file| config_values(file, "core", "excludesfile", places).pop());
    named.map_or_else(|| folder(places).join("ignore"), |path| places.expand(&path, &places.home))
}

/// Git goes by the variable, whatever the hook takes for the home.
fn home(places: &Places) -> PathBuf {
    env::var_os("HOME").map_or_else(|| places.home.clone(), PathBuf::from)
}

fn folder(places: &Places) -> PathBuf {
    let chosen = env::var_os("XDG_CONFIG_HOME").filter(|folder| !folder.is_empty());
    chosen.map_or_else(|| home(places).join(".config"), PathBuf::from).join("git")
}
