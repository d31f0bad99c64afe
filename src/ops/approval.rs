//! Which hooks `test` may run unasked in a folder that the client does not trust.

use std::path::Path;

use crate::client::Hook;
use crate::hooks::Template;
use crate::sys::notes::{self, Notes};
use crate::sys::paths;

const FOLDER: &str = "approved";

fn note(settings: &Path, what: &str) -> String {
    notes::name_for(format!("{}\0{what}", paths::real(settings).display()))
}

/// Notes that the user has put `what`, a hook's name or a command, into `settings`. Without the note, `test` asks.
pub fn approve(settings: &Path, what: &str) {
    let notes = Notes::under(FOLDER);
    notes.make_room(1024);
    let _ = notes.put(&note(settings, what), "");
}

/// Whether the hook may run something that came with the repository.
pub fn is_somebody_elses(hook: &Hook) -> bool {
    let usual = hook.own.as_ref().filter(|(_, entry)| entry.program.as_ref().is_none_or(|it| it == "hookctl"));
    let is_inert = usual.is_some_and(|(_, entry)| {
        entry.template.is_none()
            && entry.names.iter().all(|it| Template::built_in(it).is_ok_and(|it| !it.manifest.runs_programs))
    });
    let what = usual.map_or_else(|| hook.handler.action(), |(name, _)| name.clone());
    hook.source.is_projects() && !is_inert && Notes::under(FOLDER).get(&note(&hook.source.path, &what)).is_none()
}
