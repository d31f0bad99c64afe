//! The guards that keep text off the wire. They differ in what they look for, and share every route.

mod clipboard;
mod conversation;
mod custom_command;
mod edited_files;
mod file_scan;
mod guard;
pub mod instruction_files;
mod large_read;
pub mod mentions;
mod pii_guard;
mod placeholder;
mod prompt;
mod secret_guard;
pub mod shell_output;
mod tool_call;
mod tool_result;
mod word_guard;

use anyhow::Result;
pub use file_scan::Leak;
pub use guard::{Guard, summary};

use super::{BuiltIn, Setup};
use crate::detect::Detector;
use crate::protocol::{Payload, Verdict, event};
use crate::settings::Places;
use guard::{Kind, Reading};

pub const HOOKS: &[BuiltIn] = &[secret_guard::HOOK, pii_guard::HOOK, word_guard::HOOK];

const KINDS: [&Kind; 3] = [&secret_guard::KIND, &pii_guard::KIND, &word_guard::KIND];

pub fn is_guard(name: &str) -> bool {
    KINDS.iter().any(|kind| kind.name == name)
}

/// What every guard that is active here looks for in a prompt.
pub fn installed_detectors(places: &Places) -> Result<Vec<Detector>> {
    Ok(Guard::installed(places, Reading::Typed)?.into_iter().map(|guard| guard.detector).collect())
}

fn run(kind: &'static Kind, setup: &Setup, payload: &Payload) -> Result<Verdict> {
    let guard = |reading| Guard::load(kind, setup, reading);
    match payload.event.as_str() {
        event::PROMPT_SUBMIT | event::PROMPT_EXPANSION | event::PRE_COMPACT => prompt::judge(kind, setup, payload),
        event::PRE_TOOL_USE => tool_call::judge(&guard(Reading::Found)?, payload),
        event::POST_TOOL_USE => tool_result::redact(guard(Reading::Found)?, payload),
        event::TOOL_FAILURE => tool_result::judge_failure(&guard(Reading::Found)?, payload),
        event::TOOL_BATCH => tool_result::judge_batch(&guard(Reading::Found)?, payload),
        event::SESSION_START => {
            conversation::Conversation::of(kind, payload).start();
            shell_output::install_trap(setup, payload).map(|()| Verdict::Pass)
        }
        _ => Ok(Verdict::Pass),
    }
}

fn check(kind: &'static Kind, setup: &Setup) -> Result<Vec<String>> {
    Guard::load(kind, setup, Reading::Typed)?.allowed_paths()?;
    let restart = "Conversations that are open now need a restart before the output of failing commands is redacted.";
    Ok(vec![restart.to_owned()])
}
