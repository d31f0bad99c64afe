//! Whether the user has told the client to trust a folder. Until then it runs no hook there.

use std::path::{Path, PathBuf};

use super::names::{CONFIG_VARIABLE, STATE_FILE};
use super::places::Places;
use crate::store::Document;
use crate::sys::git::Repository;
use crate::sys::system::System;
use crate::sys::{files, folders};

/// Trust in a folder covers those below it, up to where another repository begins.
pub fn is_trusted(places: &Places) -> bool {
    let state = read_state(places);
    let repository = Repository::around(&places.project);
    let is_inside = |folder: &&Path| repository.as_ref().is_none_or(|it| folder.starts_with(&it.root));
    let mut folders =
        places.project.ancestors().filter(is_inside).chain(repository.as_ref().map(Repository::main_checkout));
    let known = state.value["projects"].as_object().into_iter().flatten();
    let trusted = Vec::from_iter(known.filter(|(_, it)| it["hasTrustDialogAccepted"] == true).map(|(path, _)| path));
    // On Windows the client writes a folder with either slash, and its drive in either case.
    folders.any(|folder| trusted.iter().any(|path| System::HERE.same_name(path, &folder.to_string_lossy())))
}

/// The folders in which the client has been started.
pub fn projects(places: &Places) -> Vec<PathBuf> {
    read_state(places).value["projects"].as_object().into_iter().flatten().map(|(path, _)| path.into()).collect()
}

fn read_state(places: &Places) -> Document {
    let folder = if folders::from_variable(CONFIG_VARIABLE).is_some() { &places.config } else { &places.home };
    Document::parse(&files::read(&folder.join(STATE_FILE), files::INPUT_LIMIT).unwrap_or_default())
}
