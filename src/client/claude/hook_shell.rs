//! The shell in which the client runs hooks.

use std::path::PathBuf;
use std::sync::LazyLock;

use super::handler::Handler;
use super::names::GIT_BASH_VARIABLE;
use super::places::Places;
use crate::model::Scope;
use crate::store::Document;
use crate::sys::shells::Shell;
use crate::sys::{files, folders};

/// For a handler that asks for no other.
pub fn usual() -> &'static Shell {
    static USUAL: LazyLock<Shell> =
        LazyLock::new(|| Shell::find(|| folders::from_variable(GIT_BASH_VARIABLE).or_else(named_in_settings)));
    &USUAL
}

/// `None` in exec form.
pub fn of(handler: &Handler) -> Option<&'static Shell> {
    handler.args().is_none().then(|| if handler.text("shell") == "powershell" { &Shell::PowerShell } else { usual() })
}

/// Only the user's count: `doctor` starts this program, and must start none that a repository names.
fn named_in_settings() -> Option<PathBuf> {
    let path = Places::settings_file(Scope::User, &Places::of_hook(None).ok()?.config);
    let settings = Document::parse(&files::read(&path, files::SIZE_LIMIT).ok()?).value;
    settings["env"][GIT_BASH_VARIABLE].as_str().map(PathBuf::from)
}
