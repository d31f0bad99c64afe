//! Output that no hook may change: that of a failing command, and of one that a custom command runs inline.
//!
//! The client collects it in a file. A trap in the shell has hookctl redact that file as the shell exits, so the
//! command itself, its exit code and the permission rules stay as they are.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use super::Guard;
use super::conversation::Conversation;
use super::guard::Reading;
use super::placeholder::Placeholders;
use crate::catalog::program::for_command;
use crate::hooks::Setup;
use crate::hooks::runner::INPUT_LIMIT;
use crate::protocol::Payload;
use crate::settings::Places;
use crate::{detect, files};

const TRAP: &str = include_str!("trap.sh");

/// While this note exists, the trap also looks at commands that succeed.
const EVERY_COMMAND: &str = "every-command";

fn notes(payload: &Payload) -> Conversation {
    Conversation::named("shell", payload)
}

pub fn screen_every_command(payload: &Payload) -> Result<()> {
    notes(payload).write(EVERY_COMMAND, "")
}

pub fn screen_only_failures(payload: &Payload) {
    notes(payload).forget(EVERY_COMMAND);
}

pub fn install_trap(setup: &Setup, payload: &Payload) -> Result<()> {
    let Some(script) = env::var_os("CLAUDE_ENV_FILE").filter(|path| !path.is_empty()) else { return Ok(()) };
    let quoted = |path: &Path| -> Result<String> { Ok(shlex::try_quote(&for_command(path)?)?.into_owned()) };
    // The command may change any variable before the trap runs.
    let mut words = vec![format!("CLAUDE_PROJECT_DIR={}", quoted(&setup.places.project)?)];
    for name in ["HOME", "XDG_STATE_HOME", "HOOKCTL_MANAGED_DIR"] {
        words.push(format!("{name}={}", quoted(env::var_os(name).unwrap_or_default().as_ref())?));
    }
    words.extend([quoted(&env::current_exe()?)?, "redact-output --config".to_owned(), quoted(&setup.places.config)?]);
    let definitions = format!(
        "__hookctl_redact() {{ {} \"$@\"; }}\n__hookctl_every_command={}\n",
        words.join(" "),
        quoted(&notes(payload).path(EVERY_COMMAND).unwrap_or_default())?
    );
    let code: String = TRAP.split_inclusive('\n').filter(|line| !line.trim_start().starts_with('#')).collect();
    let written =
        files::open_private(script.as_ref()).and_then(|mut file| file.write_all((definitions + &code).as_bytes()));
    written.context("cannot write to CLAUDE_ENV_FILE")
}

/// Redacts the file that is standard output. An error means that it may still hold a finding.
///
/// With `has_writers`, something else may be adding to the file, and rewriting it could lose that.
pub fn redact(places: &Places, has_writers: bool) -> Result<()> {
    let detectors: Vec<_> = Guard::installed(places, Reading::Found)?.into_iter().map(|guard| guard.detector).collect();
    if detectors.is_empty() {
        return Ok(());
    }
    let path = standard_output()?;
    let bytes = files::read(&path, INPUT_LIMIT)?;
    let text = String::from_utf8_lossy(&bytes);
    let findings = detect::find_all(&detectors, &text);
    if !findings.is_empty() {
        let redacted = Placeholders::load()?.redact(&text, &findings);
        ensure!(!has_writers && fs::metadata(&path)?.len() == bytes.len() as u64, "the output is still being written");
        fs::write(path, redacted)?;
    }
    Ok(())
}

#[cfg(target_vendor = "apple")]
fn standard_output() -> Result<PathBuf> {
    Ok(rustix::fs::getpath(std::io::stdout())?.into_string()?.into())
}

#[cfg(not(target_vendor = "apple"))]
fn standard_output() -> Result<PathBuf> {
    Ok("/proc/self/fd/1".into())
}
