//! Adds standing instructions to every prompt.

use std::path::Path;

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::reply::{self, Reply};
use crate::client::CONTEXT_CAP;
use crate::detect;
use crate::hooks::hook::{Hook, Setup};
use crate::model::{Input, Verdict};
use crate::sys::files;

const CLARIFY: &str = include_str!("../../../templates/instructions/clarify.txt");

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Instructions {
    text: Option<String>,
    file: Option<String>,
    preset: Option<String>,
}

impl Hook for Instructions {
    const NAME: &str = "instructions";

    fn run(&self, setup: &Setup, input: &Input) -> Result<Verdict> {
        reply::answer(Self::NAME, setup, input, || Ok(self.gather(setup)))
    }

    fn check(&self, setup: &Setup) -> Result<Vec<String>> {
        let text = self.gather(setup).without_problems()?.join("\n");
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
}

impl Instructions {
    fn gather(&self, setup: &Setup) -> Reply {
        let mut reply = Reply::default();
        let preset = (self.preset.as_deref() == Some("clarify")).then_some(CLARIFY);
        for text in preset.into_iter().chain(self.text.as_deref()) {
            reply.add(Ok(tidy(text)));
        }
        if let Some(file) = &self.file {
            reply.add(read(&setup.path(file)));
        }
        reply
    }
}

fn read(path: &Path) -> Result<String> {
    let text = tidy(&files::read_text(path)?);
    ensure!(!text.is_empty(), "{} is empty; write the instructions in it", path.display());
    Ok(text)
}

fn tidy(text: &str) -> String {
    text.trim().replace("\r\n", "\n").replace('\r', "\n")
}
