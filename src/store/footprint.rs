//! Every file that hookctl has written, and what little of its earlier state the present text does not tell.
//!
//! The history forgets old writes. This does not, so that `uninstall` finds them all. It holds no setting's value.

use std::path::{Path, PathBuf};

use json_patch::jsonptr::PointerBuf;
use serde::{Deserialize, Serialize};

use super::document::Document;
use super::plan::{Change, Plan, Role};
use crate::sys::files;
use crate::sys::json::is_blank;
use crate::sys::notes::{self, Notes};

const FOLDER: &str = "footprint";

#[derive(Serialize, Deserialize)]
pub struct Footprint {
    pub path: PathBuf,
    pub existed: bool,
    /// Of git's excludes, and of settings that were empty.
    pub text: Option<String>,
    /// `hooks` or events that stood there with nothing in them.
    pub blanks: Vec<PointerBuf>,
}

fn name_of(path: &Path) -> String {
    notes::name_for(path.as_os_str().as_encoded_bytes())
}

/// `path` has its links resolved, as in a plan.
pub fn of(path: &Path) -> Option<Footprint> {
    serde_json::from_str(&Notes::under(FOLDER).get(&name_of(path))?).ok()
}

pub fn paths() -> impl Iterator<Item = PathBuf> {
    Notes::under(FOLDER).all::<Footprint>("").into_iter().map(|(_, footprint)| footprint.path)
}

/// Notes the files that `plan` has written for the first time. A failure here must not fail that write.
pub fn note(plan: &Plan) {
    let is_wanted =
        |change: &&Change| change.role == Role::Incidental || change.path.extension().is_some_and(|it| it == "json");
    for change in plan.changes().filter(is_wanted).filter(|it| it.before.is_none() || of(&it.path).is_none()) {
        let before = change.before.as_deref().unwrap_or_default();
        let settings = Document::parse_as(before, true).value;
        let events = settings["hooks"].as_object().into_iter().flatten().filter(|(_, groups)| is_blank(groups));
        let events = events.map(|(event, _)| PointerBuf::from_tokens(["hooks", event]));
        let footprint = Footprint {
            path: change.path.clone(),
            existed: change.before.is_some(),
            text: (change.role == Role::Incidental || settings.as_object().is_some_and(|it| it.is_empty()))
                .then(|| files::searchable(before).1.into_owned()),
            blanks: events
                .chain(settings.get("hooks").filter(|it| is_blank(it)).map(|_| PointerBuf::from_tokens(["hooks"])))
                .collect(),
        };
        let _ = Notes::under(FOLDER).put_json(&name_of(&change.path), &footprint);
    }
}
