//! notify: tells the user that Claude is waiting or done.

mod turn;

use std::env;
use std::io::{self, Write};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use wait_timeout::ChildExt;

use super::excerpt::excerpt;
use super::neighbours;
use super::turn_note::TurnNote;
use crate::client::Places;
use crate::hooks::context::user_command;
use crate::hooks::hook::{Hook, Setup, failure};
use crate::messages::{Message, message};
use crate::model::{Event, Input, Verdict};
use crate::shell::{self, Dialect};
use crate::sys::process;
use crate::sys::system::System;
use turn::Turn;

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
    min_seconds: f64,
}

impl Hook for Notify {
    const NAME: &str = "notify";

    fn run(&self, setup: &Setup, input: &Input) -> Result<Verdict> {
        let is_done = matches!(input.event, Event::Done { .. });
        // check may yet send the model back to work, so it is the one to say when the turn has ended.
        if is_done
            && !input.session.is_rehearsal
            && !neighbours::active(neighbours::CHECK, &input.name, &setup.places).is_empty()
        {
            return Ok(Verdict::pass());
        }
        self.answer(setup, input)
    }

    fn check(&self, _: &Setup) -> Result<Vec<Message>> {
        ensure!(self.min_seconds >= 0.0, "`min_seconds` must be 0 or more");
        if let Some(line) = &self.command {
            shell::check_syntax(line, Dialect::Posix).context("`command` is not a shell command")?;
            return Ok(Vec::new());
        }
        let has_desktop = desktop_command(&Note { title: String::new(), message: String::new() }).is_some();
        Ok(if has_desktop { Vec::new() } else { vec![message!("note-no-notifier")] })
    }
}

/// Has every installed notify handle the end of a turn, which it has left to check.
pub fn after_check(places: &Places, input: &Input) -> Verdict {
    let answer = |setup: &Setup| setup.options.typed::<Notify>()?.answer(setup, input);
    let setups = neighbours::active(Notify::NAME, &input.name, places);
    let failed = |error| Verdict::notice(failure(&[Notify::NAME], error));
    setups.iter().map(|setup| answer(setup).unwrap_or_else(failed)).fold(Verdict::pass(), Verdict::merge)
}

impl Notify {
    fn answer(&self, setup: &Setup, input: &Input) -> Result<Verdict> {
        let mut rings = true;
        if !input.session.is_rehearsal && !matches!(input.event, Event::Waiting(_)) {
            // Without its note it may ring once too often, which is better than not at all.
            let _ = TurnNote::of(Self::NAME, setup, &input.session)
                .update(|turn: &mut Turn| rings = turn.rings_on(&input.event, self.min_seconds));
        }
        match &input.event {
            _ if !rings => Ok(Verdict::pass()),
            Event::Done { .. } => self.show(message!("notify-done"), setup, input),
            Event::Waiting(text) | Event::Idle(text) if text.trim().is_empty() => {
                self.show(message!("notify-waiting"), setup, input)
            }
            // The client's own text is always English. That of a request says what is asked for, and so is kept.
            Event::Waiting(text) => self.show(message!("notify-request", text), setup, input),
            Event::Idle(text) => {
                self.show(message!("notify-waiting").translation().unwrap_or(text.into()), setup, input)
            }
            _ => Ok(Verdict::pass()),
        }
    }

    fn show(&self, message: Message, setup: &Setup, input: &Input) -> Result<Verdict> {
        let folder = setup.project();
        let project = excerpt(&folder.file_name().unwrap_or(folder.as_os_str()).to_string_lossy());
        let note = Note { title: format!("Claude Code: {project}"), message: excerpt(&message.for_user()) };
        let start = |mut command: Command| {
            let variables =
                [("TITLE", &note.title), ("MESSAGE", &note.message), ("PROJECT", &project), ("EVENT", &input.name)];
            detach(command.envs(variables.map(|(name, value)| (format!("HOOKCTL_{name}"), value))), &note)
        };
        if let Some(line) = &self.command {
            let is_working = start(users_command(line)?).context("cannot start `command`")?;
            ensure!(is_working, message!("notify-command-failed"));
            return Ok(Verdict::pass());
        }
        let is_shown = desktop_command(&note).map(start).is_some_and(|started| started.unwrap_or(false));
        Ok(Verdict { rings_bell: !is_shown, ..Verdict::pass() })
    }
}

/// A bare program gets the title and the message as its arguments.
fn users_command(line: &str) -> Result<Command> {
    let is_bare = shell::split(line).is_some_and(|words| words.len() == 1);
    user_command::in_sh(
        "command",
        &if is_bare { format!(r#"{} "$HOOKCTL_TITLE" "$HOOKCTL_MESSAGE""#, line.trim()) } else { line.to_owned() },
    )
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
    if System::HERE == System::MacOs {
        return with("osascript", &["-e", APPLESCRIPT, &note.title, &note.message]);
    }
    if (System::HERE == System::Windows || env::var_os("WSL_DISTRO_NAME").is_some())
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
    let mut child = process::spawn_in_own_group(command.stdout(Stdio::null()).stderr(Stdio::null()))?;
    if let Some(mut input) = child.stdin.take() {
        // The line fits in a pipe's buffer, and the command need not read it.
        let _ = input.write_all(format!("{}: {}\n", note.title, note.message).as_bytes());
    }
    Ok(child.wait_timeout(WATCH)?.is_none_or(|status| status.success()))
}
