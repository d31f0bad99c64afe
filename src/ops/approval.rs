//! Which hooks `test` may run unasked in a folder that the client does not trust.

use std::path::{Path, PathBuf};

use crate::client::{Entry, Hook};
use crate::doctor::Exam;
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

/// Those of `hooks` that may run something that came with the repository.
pub fn somebody_elses<'a, 's>(hooks: &[&'a Hook<'s>], exam: &Exam) -> Vec<&'a Hook<'s>> {
    let project = &exam.places.project;
    let runs_projects_file = |hook: &Hook| {
        let mut uses = exam.uses().filter(|(it, _)| it.id == hook.id).filter_map(|(_, used)| used.path.as_ref());
        let is_inside = |path: &PathBuf| path.starts_with(project) && !exam.places.home.starts_with(project);
        matches!(hook.name(), Some("format-on-edit" | "check")) || uses.any(is_inside)
    };
    let is_foreign = |hook: &&Hook| {
        if hook.source.is_projects() { !is_inert(hook) && !is_approved(hook) } else { runs_projects_file(hook) }
    };
    hooks.iter().copied().filter(|hook| hook.handler.command().is_some()).filter(is_foreign).collect()
}

fn usual_entry<'a>(hook: &'a Hook) -> Option<&'a Entry> {
    hook.entry().filter(|entry| entry.program.as_ref().is_none_or(|program| program == "hookctl"))
}

fn is_inert(hook: &Hook) -> bool {
    let runs_nothing = |name: &String| Template::built_in(name).is_ok_and(|it| !it.manifest.runs_programs);
    usual_entry(hook).is_some_and(|entry| entry.template.is_none() && entry.names.iter().all(runs_nothing))
}

fn is_approved(hook: &Hook) -> bool {
    let what = usual_entry(hook).and(hook.name()).map_or_else(|| hook.handler.action(), str::to_owned);
    Notes::under(FOLDER).get(&note(&hook.source.path, &what)).is_some()
}
