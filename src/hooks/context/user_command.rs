//! Shell commands that the user has written into a hook's options.

use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use crate::client::hook_shell;
use crate::messages::{Message, message};
use crate::shell::{self, Dialect};
use crate::sys::{files, process};
use crate::ui;

/// In seconds. It is short of the deadline of a context hook.
pub const LONGEST_ON_A_PROMPT: f64 = 7.0;

/// The commands are written for `sh`, which on Windows comes with Git.
pub fn require_sh(option: &str) -> Result<()> {
    ensure!(hook_shell::usual().sh().is_some(), "`{option}` needs Git Bash; install Git for Windows");
    Ok(())
}

/// `line`, which is or holds the value of `option`.
pub fn in_sh(option: &str, line: &str) -> Result<Command> {
    require_sh(option).map(|()| hook_shell::usual().command(line))
}

pub fn check(option: &str, line: &str) -> Result<()> {
    require_sh(option)?;
    shell::check_syntax(line, Dialect::Posix).with_context(|| format!("`{option}` is not a shell command"))
}

/// The value of a `timeout` option.
pub fn timeout(seconds: f64, longest: f64) -> Result<Duration> {
    ensure!(seconds > 0.0 && seconds <= longest, "`timeout` must be above 0 and at most {longest} seconds");
    Ok(Duration::from_secs_f64(seconds))
}

/// What `command` prints, if it succeeds in time. Errors call it `subject`.
pub fn output(command: &mut Command, subject: Message, timeout: Duration) -> Result<Vec<u8>> {
    let ended = process::run(command, b"", timeout)
        .map_err(|cause| message!("call-not-made", subject = subject.clone(), cause))?;
    let Some(output) = ended else {
        bail!(message!("call-too-slow", subject, seconds = timeout.as_secs_f32().to_string()));
    };
    if !output.status.success() {
        let complaint = ui::masked(&String::from_utf8_lossy(&output.stderr));
        let complaint = format!("{:.200}", complaint.trim().lines().last().unwrap_or_default());
        bail!(message!("call-failed", subject, status = output.status.to_string(), complaint));
    }
    Ok(output.stdout)
}

/// `line` with `variable` in place of each `placeholder`, as one word whatever quotes stand around it.
pub fn with_variable(line: &str, placeholder: &str, variable: &str) -> String {
    // This expansion means the same inside double quotes and outside them.
    let word = format!(r#"${{{variable}+"${variable}"}}"#);
    let mut pieces = line.split(placeholder);
    let mut result = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let is_in_single_quotes = shell::split(&result).is_none() && shell::split(&format!("{result}'")).is_some();
        result += &if is_in_single_quotes { format!("'{word}'{piece}") } else { format!("{word}{piece}") };
    }
    result
}

/// What a command printed, without colours, and with only the last state of each progress bar.
pub fn plain_text(printed: &[u8]) -> String {
    let text = anstream::adapter::strip_str(&files::decode_lossy(printed)).to_string();
    let lines = text.lines().map(|line| line.trim_end().rsplit('\r').next().unwrap_or_default());
    Vec::from_iter(lines).join("\n").trim_matches('\n').to_owned()
}
