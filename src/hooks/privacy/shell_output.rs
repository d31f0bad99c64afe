//! Output that no hook may change: that of a failing command, and of one that a custom command runs inline.
//!
//! The client collects it in a file. A trap in the shell has hookctl redact that file as the shell exits, so the
//! command itself, its exit code and the permission rules stay as they are.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use super::conversation::Conversation;
use super::guards;
use super::placeholder::Placeholders;
use crate::client::names::{PROJECT_VARIABLE, SHELL_SETUP_VARIABLE};
use crate::client::{Places, Sources};
use crate::detect;
use crate::sys::files::{self, INPUT_LIMIT};
use crate::sys::{folders, paths};

const TRAP: &str = include_str!("trap.sh");

/// While this note exists, the trap also looks at commands that succeed.
const EVERY_COMMAND: &str = "every-command";

pub fn screen_every_command(conversation: &Conversation) -> Result<()> {
    conversation.notes.put(EVERY_COMMAND, "")
}

pub fn screen_only_failures(conversation: &Conversation) {
    conversation.notes.forget(EVERY_COMMAND);
}

pub fn install_trap(places: &Places, conversation: &Conversation) -> Result<()> {
    let Some(script) = folders::from_variable(SHELL_SETUP_VARIABLE) else { return Ok(()) };
    let quoted = |path: &Path| -> Result<String> { Ok(shlex::try_quote(&paths::as_text(path)?)?.into_owned()) };
    // The command may change any variable before the trap runs.
    let mut words = vec![format!("{PROJECT_VARIABLE}={}", quoted(&places.project)?)];
    for name in ["HOME", "XDG_STATE_HOME"] {
        words.push(format!("{name}={}", quoted(env::var_os(name).unwrap_or_default().as_ref())?));
    }
    words.extend([quoted(&env::current_exe()?)?, "redact-output --config".to_owned(), quoted(&places.config)?]);
    let definitions = format!(
        "__hookctl_redact() {{ {} \"$@\"; }}\n__hookctl_every_command={}\n",
        words.join(" "),
        quoted(&conversation.notes.path(EVERY_COMMAND).unwrap_or_default())?
    );
    let code: String = TRAP.split_inclusive('\n').filter(|line| !line.trim_start().starts_with('#')).collect();
    let written = files::open_private(&script).and_then(|mut file| file.write_all((definitions + &code).as_bytes()));
    written.with_context(|| format!("cannot write to {}", script.display()))
}

/// Redacts the file that is standard output. An error means that it may still hold a finding.
///
/// With `has_writers`, something else may be adding to the file, and rewriting it could lose that.
pub fn redact(places: &Places, has_writers: bool) -> Result<()> {
    let sources = Sources::read(places);
    let guards = if sources.off().is_some() { Vec::new() } else { guards::configured(&sources, places, &[])? };
    let detectors: Vec<_> = guards.iter().map(|guard| guard.detector_for_files()).collect();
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
