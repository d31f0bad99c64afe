//! notify: tells the user that Claude is waiting or done.

use std::env;
use std::io::{self, Write};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use wait_timeout::ChildExt;

use super::excerpt::excerpt;
use crate::hooks::hook::{Hook, Setup};
use crate::model::{Event, Input, Verdict};
use crate::shell::{self, Dialect};
use crate::sys::process;

/// Long enough to see a notifier fail at once, and too short to be felt. After that it runs on by itself.
const WATCH: Duration = Duration::from_millis(25);

/// Both scripts take the text as data, so that it can never become code.
const APPLESCRIPT: &str = "on run argv\ndisplay notification (item 2 of argv) with title (item 1 of argv)\nend run";
const POWERSHELL: &str = "Add-Type -AssemblyName System.Windows.Forms, System.Drawing; \
    $icon = New-Object System.Windows.Forms.NotifyIcon; $icon.Icon = [System.Drawing.SystemIcons]::Information; \
    $icon.Visible = $true; $icon.ShowBalloonTip(5000, $env:HOOKCTL_TITLE, $env:HOOKCTL_MESSAGE, 'Info'); \
    Start-Sleep -Seconds 6; $icon.Dispose()";

struct Note {
    title: String,
    message: String,
}

#[derive(Deserialize)]
pub struct Notify {
    command: Option<String>,
}

impl Hook for Notify {
    const NAME: &str = "notify";

    fn run(&self, setup: &Setup, input: &Input) -> Result<Verdict> {
        let message = match &input.event {
            Event::Done => "Claude is done",
            Event::Waiting(message) if message.trim().is_empty() => "Claude is waiting for you",
            Event::Waiting(message) => message,
            _ => return Ok(Verdict::pass()),
        };
        let folder = setup.project();
        let project = excerpt(&folder.file_name().unwrap_or(folder.as_os_str()).to_string_lossy());
        let note = Note { title: format!("Claude Code: {project}"), message: excerpt(message) };
        let start = |mut command: Command| {
            let variables =
                [("TITLE", &note.title), ("MESSAGE", &note.message), ("PROJECT", &project), ("EVENT", &input.name)];
            detach(command.envs(variables.map(|(name, value)| (format!("HOOKCTL_{name}"), value))), &note)
        };
        if let Some(line) = &self.command {
            let is_working = start(users_command(line)).context("cannot start `command`")?;
            ensure!(is_working, "`command` failed; try it in a terminal");
            return Ok(Verdict::pass());
        }
        let is_shown = desktop_command(&note).map(start).is_some_and(|started| started.unwrap_or(false));
        Ok(Verdict { rings_bell: !is_shown, ..Verdict::pass() })
    }

    fn check(&self, _: &Setup) -> Result<Vec<String>> {
        if let Some(line) = &self.command {
            shell::check_syntax(line, Dialect::Posix).context("`command` is not a shell command")?;
            return Ok(Vec::new());
        }
        let has_desktop = desktop_command(&Note { title: String::new(), message: String::new() }).is_some();
        let note =
            "there is no desktop notifier here, so it rings the terminal's bell; `--set command=...` runs your own";
        Ok(if has_desktop { Vec::new() } else { vec![note.to_owned()] })
    }
}

/// A bare program gets the title and the message as its arguments.
fn users_command(line: &str) -> Command {
    let is_bare = shell::split(line).is_some_and(|words| words.len() == 1);
    process::shell(&if is_bare {
        format!(r#"{} "$HOOKCTL_TITLE" "$HOOKCTL_MESSAGE""#, line.trim())
    } else {
        line.to_owned()
    })
}

fn desktop_command(note: &Note) -> Option<Command> {
    // This machine's desktop is not where the user sits.
    if env::var_os("SSH_CONNECTION").is_some() {
        return None;
    }
    let with = |name: &str, arguments: &[&str]| {
        let mut command = Command::new(process::find_program(name)?);
        command.args(arguments);
        Some(command)
    };
    if cfg!(target_os = "macos") {
        return with("osascript", &["-e", APPLESCRIPT, &note.title, &note.message]);
    }
    if (cfg!(windows) || env::var_os("WSL_DISTRO_NAME").is_some())
        && let Some(mut command) = with("powershell.exe", &["-NoProfile", "-NonInteractive", "-Command", POWERSHELL])
    {
        // Only the variables named here cross from WSL to Windows.
        command.env("WSLENV", "HOOKCTL_TITLE:HOOKCTL_MESSAGE");
        return Some(command);
    }
    // notify-send reads escapes and markup in the body.
    let body = note.message.replace('\\', r"\\").replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    with("notify-send", &["--app-name=Claude Code", "--", &note.title, &body])
}

/// Starts `command` with none of the client's pipes, which it would wait on. False if it fails at once.
fn detach(command: &mut Command, note: &Note) -> io::Result<bool> {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    if let Some(mut input) = child.stdin.take() {
        // The line fits in a pipe's buffer, and the command need not read it.
        let _ = input.write_all(format!("{}: {}\n", note.title, note.message).as_bytes());
    }
    Ok(child.wait_timeout(WATCH)?.is_none_or(|status| status.success()))
}
