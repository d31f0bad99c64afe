//! Keeps code names and other listed terms off the wire.

use anyhow::{Result, ensure};

use super::guard::Kind;
use crate::detect::Detector;
use crate::files;
use crate::hooks::{BuiltIn, Setup};
use crate::settings::Scope;

pub const HOOK: BuiltIn = BuiltIn { name: KIND.name, run: |setup, payload| super::run(&KIND, setup, payload), check };

pub const KIND: Kind = Kind { name: "word-guard", tag: None, detector, detector_for_found: None, is_grave: |_| true };

fn detector(setup: &Setup) -> Result<Detector> {
    let (mut words, patterns) = (setup.options.list("words"), setup.options.list("patterns"));
    if let Some(path) = setup.options.text("file").map(|file| setup.path(file)) {
        let text = files::read_text(&path)?;
        let lines = text.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
        words.extend(lines.map(str::to_owned));
        ensure!(!words.is_empty() || !patterns.is_empty(), "{} lists no term; write one on each line", path.display());
    }
    Ok(Detector::words(&words, &patterns)?)
}

fn check(setup: &Setup) -> Result<Vec<String>> {
    let mut notes = super::check(&KIND, setup)?;
    if setup.scope == Scope::Project {
        let note = "In project scope the list gets committed, for all who can read the repository; \
            --scope local keeps it to you.";
        notes.push(note.to_owned());
    }
    Ok(notes)
}
