//! Adds standing instructions to every prompt.

use std::path::Path;

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::reply::{self, Reply};
use super::user_command;
use crate::client::{CONTEXT_CAP, hook_shell};
use crate::detect;
use crate::hooks::hook::{Hook, Setup};
use crate::messages::{Message, message};
use crate::model::{Input, Scope, Verdict};
use crate::sys::files;

const CLARIFY: &str = include_str!("../../../templates/instructions/clarify.txt");

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Instructions {
    text: Option<String>,
    file: Option<String>,
    preset: Option<String>,
    command: Option<String>,
    timeout: f64,
}

impl Hook for Instructions {
    const NAME: &str = "instructions";

    fn run(&self, setup: &Setup, input: &Input) -> Result<Verdict> {
        reply::answer(Self::NAME, setup, input, || {
            let mut reply = self.written(setup);
            if let Some(line) = &self.command {
                reply.add(self.output_of(line, setup));
            }
            Ok(reply)
        })
    }

    fn check(&self, setup: &Setup) -> Result<Vec<Message>> {
        let text = self.written(setup).without_problems()?.join("\n");
        ensure!(!text.is_empty() || self.command.is_some(), "`text` is blank; write the instructions in it");
        let mut notes = Vec::new();
        if let Some(line) = &self.command {
            // It is not run here: `add` may be a dry run.
            if hook_shell::usual().sh().is_some() {
                user_command::check("command", line)?;
            }
            user_command::timeout(self.timeout, user_command::LONGEST_ON_A_PROMPT)?;
            if setup.scope == Scope::User {
                notes.push(message!("note-every-project"));
            }
        }
        if text.encode_utf16().count() > CONTEXT_CAP {
            notes.push(message!("note-instructions-cut", limit = CONTEXT_CAP));
        }
        if reply::detectors(&setup.places).is_ok_and(|detectors| detect::masked(&detectors, &text) != text) {
            notes.push(message!("note-instructions-masked"));
        }
        Ok(notes)
    }
}

impl Instructions {
    fn output_of(&self, line: &str, setup: &Setup) -> Result<String> {
        let timeout = user_command::timeout(self.timeout, user_command::LONGEST_ON_A_PROMPT)?;
        let printed = user_command::output(
            hook_shell::usual().command_in_utf8(line).current_dir(setup.project()),
            message!("the-command"),
            timeout,
        )?;
        ensure!(printed.len() as u64 <= files::SIZE_LIMIT, "the command printed more than 16 MB; have it print less");
        Ok(user_command::plain_text(&printed))
    }

    /// All but the command's output.
    fn written(&self, setup: &Setup) -> Reply {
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
