//! The file that a tool call has just edited, and the project's own tools around it.

use std::path::{Path, PathBuf};

use crate::hooks::hook::Setup;
use crate::model::Input;
use crate::sys::git::Repository;
use crate::sys::paths;

/// Where projects install their own tools.
const TOOL_FOLDERS: &str = "node_modules/.bin .venv/bin venv/bin .venv/Scripts venv/Scripts vendor/bin";

/// With links resolved. `None` if the event is no edit, or the file is gone.
pub fn file(input: &Input) -> Option<PathBuf> {
    let path = input.session.cwd.join(input.event.tool()?.call.changed_path()?);
    dunce::canonicalize(path).ok().filter(|file| file.is_file())
}

/// Started in a subfolder, the client still works under the repository's configuration.
pub fn top_of_project(setup: &Setup) -> PathBuf {
    let project = paths::real(&setup.project());
    let repository = Repository::around(&project).map(|repository| repository.root);
    repository.filter(|root| !setup.places.home.starts_with(root)).unwrap_or(project)
}

pub fn tool_folders(folder: &Path) -> impl Iterator<Item = PathBuf> {
    TOOL_FOLDERS.split(' ').map(|tools| folder.join(tools))
}
