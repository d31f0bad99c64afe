//! What `disable-all` has changed. Guests do not read Claude Code's switch, so for them hookctl heeds it itself.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::places::Places;
use super::switch::KEY;
use crate::model::Scope;
use crate::store::Document;
use crate::sys::{files, folders};

/// What each file said before `disable-all`: a list that holds the key's value, or is empty where it had none.
#[derive(Serialize, Deserialize, Default)]
pub struct Earlier {
    pub version: u32,
    pub files: BTreeMap<PathBuf, Vec<Value>>,
}

pub fn file() -> Option<PathBuf> {
    folders::state().ok().map(|state| state.join("switch.json"))
}

/// Whether `disable-all` has switched hooks off here, and nobody has taken that out since.
pub fn is_thrown(places: &Places) -> bool {
    let read = |path: &PathBuf| files::read(path, files::SIZE_LIMIT).ok();
    let Some(earlier) = file().and_then(|it| serde_json::from_slice::<Earlier>(&read(&it)?).ok()) else { return false };
    let here = |scope| places.folders(scope).into_iter().map(move |folder| Places::settings_file(scope, &folder));
    let mut thrown = Scope::ALL.into_iter().flat_map(here).filter(|path| earlier.files.contains_key(path));
    thrown.any(|path| read(&path).is_some_and(|bytes| Document::parse(&bytes).value[KEY] == true))
}
