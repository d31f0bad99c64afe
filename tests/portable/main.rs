//! What must hold on every system. These tests need no shell script and no client, so they also run under Wine.

#[path = "../support/mod.rs"]
mod support;

mod entries;
mod files;
mod life;
mod policies;
#[cfg(windows)]
mod windows;

use std::path::PathBuf;

use hookctl::sys::shells::Shell;
use hookctl::sys::system::System;
use serde_json::{Value, json};
use support::{Output, Sandbox};

const USER: &str = "~/.claude/settings.json";
const PROMPT: &str = "UserPromptSubmit";

fn sandbox() -> Sandbox {
    Sandbox::named("山田 太郎's test ")
}

/// A shell in which a client on this machine may run a hook.
#[derive(Debug)]
enum HookShell {
    Sh(PathBuf),
    PowerShell(PathBuf),
}

impl HookShell {
    /// `sh` or Git Bash, PowerShell 7, and Windows PowerShell 5.1, as far as this machine has them.
    fn all(sandbox: &mut Sandbox) -> Vec<HookShell> {
        let sh = Shell::find(|| None).sh().map(|program| HookShell::Sh(program.to_owned()));
        let powershells = sandbox.install_powershell().into_iter().chain(which::which("powershell"));
        sh.into_iter().chain(powershells.map(HookShell::PowerShell)).collect()
    }

    /// Those that run the entries of a user, which are for PowerShell too only on Windows.
    fn of_user(sandbox: &mut Sandbox) -> Vec<HookShell> {
        if System::HERE == System::Windows { HookShell::all(sandbox) } else { vec![HookShell::Sh("/bin/sh".into())] }
    }

    /// Runs `line` with the arguments that the client gives this shell.
    fn run(&self, sandbox: &Sandbox, line: &str, mut payload: Value) -> Output {
        let (program, flags) = match self {
            HookShell::Sh(program) => (program, "-c"),
            HookShell::PowerShell(program) => (program, "-NoProfile -NonInteractive -ExecutionPolicy Bypass -Command"),
        };
        (payload["session_id"], payload["cwd"]) = ("one".into(), json!(sandbox.project));
        let mut command = sandbox.command(program);
        command.args(flags.split(' ')).arg(line).env("CLAUDE_PROJECT_DIR", &sandbox.project);
        // Git Bash makes its HOME from other variables, which the sandbox lacks.
        sandbox.finish(command.env("HOME", &sandbox.home), payload.to_string())
    }
}

fn prompt(text: &str) -> Value {
    json!({"hook_event_name": PROMPT, "prompt": text})
}

/// The checks that doctor has something from.
fn diagnosis(sandbox: &Sandbox) -> String {
    let report = sandbox.hookctl("doctor --json").json();
    let checks = report["findings"].as_array().unwrap().iter().map(|finding| finding["check"].as_str().unwrap());
    Vec::from_iter(checks).join(" ")
}

fn stop_hook(handler: Value) -> Value {
    json!({"hooks": {"Stop": [{"hooks": [handler]}]}})
}

fn command(text: &str) -> Value {
    json!({"type": "command", "command": text})
}
