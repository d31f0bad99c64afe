//! The entries of format-on-edit and of check both ask for an edit to be formatted. The first does it; the other waits.

use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::messages::Message;
use crate::model::{Input, Scope};
use crate::sys::files;
use crate::sys::notes::{self, Notes};
use crate::ui;

#[derive(Serialize, Deserialize)]
struct Formatted {
    /// Stands for the tool call and for the file as it was left.
    edit: String,
    by: String,
    failure: Option<Message>,
}

/// Runs `format`, unless a hook other than `caller` has done so for this edit; then its outcome is given.
pub fn for_edit(file: &Path, scope: Scope, input: &Input, caller: &str, format: &dyn Fn() -> Result<()>) -> Result<()> {
    let (notes, name) =
        (Notes::under("format-on-edit"), notes::name_for(format!("{}\0{}", scope.name(), file.display())));
    // Held until this returns. Where no lock can be had, formatting twice is the lesser harm.
    let lock = notes.path(&format!("{name}.lock")).and_then(|path| files::open_lock(&path).ok());
    let _ = lock.as_ref().map(|file| file.lock());
    let call = input.event.tool().map_or("", |tool| &tool.id);
    let edit = || notes::name_for([call.into(), files::read(file, files::SIZE_LIMIT).unwrap_or_default()].concat());
    let last = notes.get(&name).and_then(|text| serde_json::from_str::<Formatted>(&text).ok());
    if let Some(last) = last.filter(|last| last.by != caller && last.edit == edit()) {
        return last.failure.map_or(Ok(()), |failure| Err(failure.into()));
    }
    notes.make_room(512);
    let result = format();
    let failure = result.as_ref().err().map(|error| Message::from(error).with_texts(&ui::masked));
    let _ = notes.put_json(&name, &Formatted { edit: edit(), by: caller.to_owned(), failure });
    result
}
