//! Which hooks hookctl has left in each settings file, so that it can tell when another program has wiped them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::entry::Entry;
use super::handler;
use super::places::Places;
use super::sources::Sources;
use crate::model::{Client, Scope};
use crate::store::{Document, Plan};
use crate::sys::notes::{self, Notes};
use crate::sys::{git, paths};

const FOLDER: &str = "installed";

type ByName = BTreeMap<String, Entry>;

fn note_of(settings: &Path) -> String {
    notes::name_for(paths::real(settings).as_os_str().as_encoded_bytes())
}

fn noted(settings: &Path) -> ByName {
    Notes::under(FOLDER).get(&note_of(settings)).and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default()
}

/// The note is a convenience: a full disk must not fail a write that has been made.
fn keep(settings: &Path, hooks: &ByName) {
    let (notes, name) = (Notes::under(FOLDER), note_of(settings));
    if hooks.is_empty() { notes.forget(&name) } else { drop(notes.put_json(&name, hooks)) }
}

fn in_file(bytes: Option<&[u8]>) -> ByName {
    let Some(bytes) = bytes.filter(|it| memchr::memmem::find(it, b"hookctl").is_some()) else { return ByName::new() };
    let document = Document::parse(bytes);
    let entries = handler::all(&document.value).into_iter().filter_map(|handler| Entry::of(&handler));
    let entries = entries.filter(|entry| entry.client == Client::Claude);
    entries.flat_map(|entry| entry.names.clone().into_iter().map(move |name| (name, entry.clone()))).collect()
}

/// After `plan` has been written. What was wiped before it stays noted.
pub fn remember(plan: &Plan) {
    for change in plan.changes() {
        let (before, after) = (in_file(change.before.as_deref()), in_file(change.after.as_deref()));
        if !before.is_empty() || !after.is_empty() {
            let mut hooks = noted(&change.path);
            hooks.retain(|name, _| !before.contains_key(name));
            hooks.extend(after);
            keep(&change.path, &hooks);
        }
    }
}

/// Each with its settings file. What a broken file holds is unknown.
pub fn wiped(sources: &Sources, places: &Places) -> Vec<(PathBuf, String, Entry)> {
    let mut wiped = Vec::new();
    for scope in Scope::ALL {
        for path in places.folders(scope).iter().map(|folder| Places::settings_file(scope, folder)) {
            let document = sources.0.iter().find(|source| source.path == path).map(|source| &source.document);
            let mut hooks = noted(&path);
            if !hooks.is_empty() && document.is_none_or(|it| it.syntax_error.is_none()) {
                let present = in_file(document.map(|it| it.text.as_bytes()));
                hooks.retain(|name, entry| entry.scope == scope && !present.contains_key(name));
                hooks.retain(|_, _| scope != Scope::Project || !is_as_committed(&path));
                wiped.extend(hooks.into_iter().map(|(name, entry)| (path.clone(), name, entry)));
            }
        }
    }
    wiped
}

/// Then git has put the file there, as for another branch, and nothing was wiped.
fn is_as_committed(settings: &Path) -> bool {
    let Some(mut git) = settings.ancestors().find(|it| it.is_dir()).and_then(git::command) else { return false };
    git.args(["status", "--porcelain", "--ignored", "--"]).arg(settings);
    git::output(&mut git, Duration::from_secs(5)).is_some_and(|changes| changes.is_empty())
}

/// Whether hookctl last left hooks in `settings`.
pub fn had_hooks(settings: &Path) -> bool {
    !noted(settings).is_empty()
}

pub fn forget(settings: &Path, name: &str) {
    let mut hooks = noted(settings);
    hooks.remove(name);
    keep(settings, &hooks);
}
