//! The client's `language` setting, which is free text.

use super::places::Places;
use super::sources;
use crate::messages::choice;
use crate::store::Plan;

/// Has messages follow the setting that applies in `places`. No file is read until one is written.
pub fn follow_setting(places: &Places) {
    let places = places.clone();
    choice::follow(move || {
        let settings = sources::settings(&Plan::default(), &places);
        let strongest = settings.iter().rev().find_map(|source| source.setting("language")?.as_str())?;
        Some(strongest.trim().to_owned()).filter(|text| !text.is_empty())
    });
}
