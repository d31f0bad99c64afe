//! The command by which a settings file runs hookctl's hooks: written here, and recognised here.
//!
//! `PATH=LINK_FOLDER:$PATH hookctl run NAME... --scope S [--template DIR] [--fail-open] || echo 'ANSWER'`
//!
//! A managed entry names its own copy of the program instead of a PATH. `entry_line` has the form for PowerShell.
//!
//! It is in shell form because older clients ignore `args`, and carries its own answer for a missing program
//! because they ignore `onFailure` too.

use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use super::entry_line::{self, BRACED, Call, PLAIN, Parts};
use super::handler::Handler;
use super::names::START_WITHOUT_HOOKS;
use super::{answer, event, hook_shell, managed};
use crate::messages::{Message, message};
use crate::model::manifest::EntrySpec;
use crate::model::{Client, Scope, Verdict};
use crate::shell;
use crate::sys::paths;
use crate::sys::program::{self, Program};
use crate::sys::system::System;

#[derive(Clone, PartialEq, Debug, serde::Serialize, serde::Deserialize)]
pub struct Entry {
    /// `None` for the usual way of finding hookctl. Entries of format 1 name the program.
    pub program: Option<String>,
    pub names: Vec<String>,
    pub scope: Scope,
    /// The one whose settings hold it.
    #[serde(default)]
    pub client: Client,
    /// The folder of a user's options, in entries of format 1.
    pub config: Option<String>,
    /// The folder of a user's own template.
    pub template: Option<String>,
    /// The guards among `names` that pass when they cannot run.
    pub fail_open: Vec<String>,
}

/// The end of every message that may lock a user out.
pub fn way_out(client: Client, is_managed: bool) -> Message {
    let (disable, start) = (|| program::command("disable-all"), START_WITHOUT_HOOKS);
    match client {
        _ if is_managed => message!("way-out-of-managed", start),
        Client::Claude => message!("way-out", disable = disable(), start),
        _ => message!("way-out-of-guest", disable = disable()),
    }
}

/// The fields in which a handler is not what it should be. A longer timeout, a status message and their like are the
/// user's to set.
pub fn differences(old: &Value, wanted: &Value) -> impl Iterator<Item = &'static str> {
    let fields = ["command", "timeout", "onFailure", "async", "asyncRewake", "args", "if", "shell"];
    let is_longer = |field: &str| field == "timeout" && old[field].as_f64() > wanted[field].as_f64();
    // Settings that were written on Windows and are shared with another system must not change back and forth.
    let serves_too = |field: &str| field == "command" && short_form(&old[field]).is_some_and(|it| wanted[field] == it);
    fields
        .into_iter()
        .filter(move |field| old.get(field) != wanted.get(field) && !is_longer(field) && !serves_too(field))
}

/// Of an entry's command in the long form.
fn short_form(command: &Value) -> Option<String> {
    let Parts { in_sh, fallback } = entry_line::parts(command.as_str()?)?;
    Some(if fallback == "exit 1" { in_sh.to_owned() } else { format!("{in_sh} || {fallback}") })
}

/// Whether PowerShell can run the command of an entry.
pub fn suits_powershell(command: &str) -> bool {
    entry_line::parts(command).is_some()
}

impl Entry {
    pub fn new(names: Vec<String>, scope: Scope) -> Entry {
        Entry {
            program: None,
            names,
            scope,
            client: Client::Claude,
            config: None,
            template: None,
            fail_open: Vec::new(),
        }
    }

    /// From the words after `run`.
    pub fn from_arguments(arguments: &[String]) -> Result<Entry> {
        let (mut entry, mut scope, mut all_fail_open) = (Entry::new(Vec::new(), Scope::User), None, false);
        let mut words = arguments.iter().map(String::as_str);
        while let Some(word) = words.next() {
            let (flag, attached) = word.split_once('=').map_or((word, None), |(flag, value)| (flag, Some(value)));
            let mut value = || attached.or_else(|| words.next()).with_context(|| format!("{flag} needs a value"));
            match flag {
                "--scope" => scope = Scope::from_name(value()?),
                "--client" => entry.client = Client::from_name(value()?).context("--client names no client")?,
                "--config" => entry.config = Some(value()?.to_owned()),
                "--template" => entry.template = Some(value()?.to_owned()),
                "--fail-open" if attached.is_none() => all_fail_open = true,
                "--fail-open" => entry.fail_open.extend(value()?.split(',').map(str::to_owned)),
                _ if entry.has(word) => {}
                _ if is_name(word) => entry.names.push(word.to_owned()),
                _ => bail!("unexpected argument `{word}`"),
            }
        }
        ensure!(!entry.names.is_empty(), "the hook's name is missing");
        ensure!(entry.names.len() == 1 || entry.template.is_none(), "--template takes one name");
        entry.scope = scope.context("--scope must be user, project, local or managed")?;
        if all_fail_open {
            entry.fail_open = entry.names.clone();
        }
        Ok(entry)
    }

    /// `None` for anybody else's hook, also one that calls hookctl among other things.
    pub fn of(handler: &Handler) -> Option<Entry> {
        let command = handler.command().filter(|command| command.contains("hookctl"))?;
        if let Some(args) = handler.args() {
            return Entry::of_commands(vec![[command].into_iter().chain(args).map(str::to_owned).collect()]);
        }
        let Some(Parts { in_sh, fallback }) = entry_line::parts(command) else {
            return Entry::of_commands(shell::alternatives(command.trim())?);
        };
        // Only to the letter: PowerShell's part could otherwise run anything under hookctl's name.
        let entry = Entry::of_commands(shell::alternatives(in_sh)?)?;
        (entry_line::is_plain_fallback(fallback) && entry.call().line(fallback, true).ok()? == command).then_some(entry)
    }

    /// From the words of the commands that `||` joins.
    fn of_commands(mut commands: Vec<Vec<String>>) -> Option<Entry> {
        commands.pop_if(|last| matches!(&last[..], [program, _] if program == "echo") || last[..] == ["exit", "2"]);
        let [words] = commands.as_slice() else { return None };
        let is_hookctl = |program: &str| matches!(program.rsplit(['/', '\\']).next(), Some("hookctl" | "hookctl.exe"));
        let is_search_path = |word: &str| [PLAIN, BRACED].iter().any(|it| it.search_path() == word);
        let (program, arguments) = match words.as_slice() {
            [path, name, rest @ ..] if is_search_path(path) && name == "hookctl" => (None, rest),
            [program, rest @ ..] if *program == managed::program_text() => (None, rest),
            [program, rest @ ..] if is_hookctl(program) => (Some(program.clone()), rest),
            _ => return None,
        };
        let arguments = arguments.strip_prefix(&["run".to_owned()])?;
        Some(Entry { program, ..Entry::from_arguments(arguments).ok()? })
    }

    pub fn has(&self, name: &str) -> bool {
        self.names.iter().any(|own| own == name)
    }

    pub fn fails_open(&self, name: &str) -> bool {
        self.fail_open.iter().any(|own| own == name)
    }

    /// The same entry for those of its hooks that `stays` accepts.
    pub fn keeping(&self, stays: impl Fn(&str) -> bool) -> Entry {
        let kept = |names: &[String]| names.iter().filter(|name| stays(name)).cloned().collect();
        Entry { names: kept(&self.names), fail_open: kept(&self.fail_open), ..self.clone() }
    }

    fn call(&self) -> Call {
        let program = self.program.clone().or_else(|| (self.scope == Scope::Managed).then(managed::program_text));
        let mut words = vec!["run"];
        words.extend(self.names.iter().map(String::as_str).chain(["--scope", self.scope.name()]));
        words.extend(["--client", self.client.name()].into_iter().filter(|_| self.client != Client::Claude));
        words.extend(self.config.iter().flat_map(|folder| ["--config", folder]));
        words.extend(self.template.iter().flat_map(|folder| ["--template", folder]));
        let fail_open = match self.fail_open.len() {
            0 => None,
            count if count == self.names.len() => Some("--fail-open".to_owned()),
            _ => Some(format!("--fail-open={}", self.fail_open.join(","))),
        };
        let variables = if self.client == Client::Gemini { BRACED } else { PLAIN };
        Call { variables, program, arguments: words.into_iter().map(str::to_owned).chain(fail_open).collect() }
    }

    /// The command for `sh`, without its answer for a missing program.
    pub fn invocation(&self) -> Result<String> {
        self.call().in_sh()
    }

    /// The whole command, as written on `system`. `fallback` is what `sh` and PowerShell alike run if hookctl fails.
    ///
    /// A teammate may have only PowerShell. So may a client on Windows whose PATH does not lead it to Git Bash.
    pub fn command_on(&self, system: System, fallback: &str) -> Result<String> {
        self.call().line(fallback, self.scope == Scope::Project || system == System::Windows)
    }

    /// `command`, which is this entry's, for only one of its hooks.
    pub fn narrowed(&self, command: &str, name: &str) -> Option<String> {
        let alone = self.keeping(|it| it == name);
        match entry_line::parts(command) {
            Some(parts) => alone.call().line(parts.fallback, true).ok(),
            None => Some(alone.invocation().ok()? + command.strip_prefix(&self.invocation().ok()?)?),
        }
    }

    /// Starts hookctl as the entry will, once `program` is in its place. PowerShell is left out: it is slow to start,
    /// and `add` tries each hook.
    pub fn trial(&self, program: &Program) -> Result<Command> {
        let is_in_place = program.is_linked() && self.scope != Scope::Managed;
        let stand_in = (!is_in_place).then(|| paths::as_text(&program.running)).transpose()?;
        let call = Call { program: stand_in, ..self.call() };
        if hook_shell::usual().sh().is_some() {
            return Ok(hook_shell::usual().command(&call.in_sh()?));
        }
        let mut command =
            Command::new(if is_in_place && program.link.exists() { &program.link } else { &program.running });
        command.args(call.arguments);
        Ok(command)
    }

    /// `guards` says whether its hooks are guards, and `timeout` is in seconds.
    pub fn handler(&self, spec: &EntrySpec, guards: bool, timeout: u32) -> Result<Value> {
        let is_closed = guards && self.fail_open.len() < self.names.len();
        let command = self.command_on(System::HERE, &self.fallback(&spec.event, guards, is_closed))?;
        let mut handler = json!({"type": "command", "command": command, "timeout": timeout});
        if spec.is_async {
            handler["async"] = true.into();
        } else if is_closed && event::can_be_stopped(&spec.event) && spec.event != event::POST_TOOL_USE {
            // After a tool call, the client sends the result whatever this says.
            handler["onFailure"] = "block".into();
        }
        Ok(handler)
    }

    /// What answers where hookctl does not. Without it no prompt or tool call gets by, so the events that follow
    /// those need no whole message. It is plain English text, since settings files are shared.
    fn fallback(&self, event: &str, guards: bool, is_closed: bool) -> String {
        let (subject, mend) = match (&self.template, guards) {
            (Some(_), _) => (self.names[0].as_str(), "Mend the template (see hookctl doctor), or install hookctl"),
            (None, true) => ("hookctl", "Install it"),
            (None, false) => (self.names[0].as_str(), "Install hookctl"),
        };
        let message = format!("{subject} could not run. {mend} (`cargo install --path .` in its source)");
        let verdict = match event {
            _ if !is_closed => Verdict::notice(message + "."),
            event::TOOL_BATCH | event::PRE_COMPACT if self.template.is_none() => return "exit 2".to_owned(),
            event::POST_TOOL_USE | event::PROMPT_EXPANSION if self.template.is_none() => {
                Verdict::block("hookctl could not run")
            }
            _ if !event::can_be_stopped(event) => return String::new(),
            _ if self.scope == Scope::Managed => {
                Verdict::block(format!("{subject} could not run. {}", way_out(self.client, true)))
            }
            _ => Verdict::block(format!("{message}, run hookctl disable-all, or use {START_WITHOUT_HOOKS}")),
        };
        // No shell's `echo` turns this escape into anything but valid JSON.
        format!("echo '{}'", answer::render(verdict, event, None).replace('\'', r"\u0027"))
    }
}

/// What a hook may be called: it becomes a file name and a word of a command.
pub fn is_name(text: &str) -> bool {
    text.starts_with(char::is_alphanumeric)
        && text.chars().all(|letter| letter.is_alphanumeric() || "-_".contains(letter))
}
