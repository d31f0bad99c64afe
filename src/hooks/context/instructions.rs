//! Adds standing instructions to every prompt.

use std::path::Path;

use anyhow::{Result, ensure};

use super::reply::{self, Reply};
use crate::hooks::{BuiltIn, Setup};
use crate::protocol::CONTEXT_CAP;
use crate::{detect, files};

pub const HOOK: BuiltIn = BuiltIn {
    name: "instructions",
    run: |setup, payload| reply::answer(HOOK.name, setup, payload, |setup, _| Ok(gather(setup))),
    check,
};

const CLARIFY: &str = include_str!("../../../templates/instructions/clarify.txt");

fn gather(setup: &Setup) -> Reply {
    let mut reply = Reply::default();
    let preset = (setup.options.text("preset") == Some("clarify")).then_some(CLARIFY);
    for text in preset.into_iter().chain(setup.options.text("text")) {
        reply.add(Ok(tidy(text)));
    }
    if let Some(file) = setup.options.text("file") {
        reply.add(read(&setup.path(file)));
    }
    reply
}

fn read(path: &Path) -> Result<String> {
    let text = tidy(&files::read_text(path)?);
    ensure!(!text.is_empty(), "{} is empty; write the instructions in it", path.display());
    Ok(text)
}

fn tidy(text: &str) -> String {
    text.trim().replace("\r\n", "\n").replace('\r', "\n")
}

fn check(setup: &Setup) -> Result<Vec<String>> {
    let text = gather(setup).without_problems()?.join("\n");
    ensure!(!text.is_empty(), "`text` is blank; write the instructions in it");
    let mut notes = Vec::new();
    if text.encode_utf16().count() > CONTEXT_CAP {
        notes.push(format!("The instructions will be cut: the client takes {CONTEXT_CAP} characters from a hook."));
    }
    if reply::detectors(&setup.places).is_ok_and(|detectors| detect::masked(&detectors, &text) != text) {
        notes.push("The instructions hold a secret, or a value that a guard stops; it will be masked.".to_owned());
    }
    Ok(notes)
}
