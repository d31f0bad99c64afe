//! The command by which a settings file runs a hook of hookctl's: written here, and recognised here.
//!
//! `PROGRAM run NAME --scope S [--config DIR] [--template DIR] [--fail-open] || echo 'ANSWER'`
//!
//! It is in shell form because older clients ignore `args`, and carries its own answer for a missing program
//! because they ignore `onFailure` too.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

use super::manifest::{EntrySpec, Manifest};
use crate::protocol::handler::Handler;
use crate::protocol::{START_WITHOUT_HOOKS, Verdict, event};
use crate::settings::{Places, Scope};

#[derive(Clone, PartialEq, Debug)]
pub struct Entry {
    pub program: String,
    pub name: String,
    pub scope: Scope,
    /// The client's folder for the user, so that no variable can point a user's hook at other options.
    pub config: Option<String>,
    /// The folder of a user's own template.
    pub template: Option<String>,
    pub fail_open: bool,
}

/// The end of every message that may lock a user out.
pub fn way_out() -> String {
    format!("To turn hooks off, run `hookctl disable-all` or start with {START_WITHOUT_HOOKS}")
}

/// The fields of a handler that decide whether an entry works. Others, such as a status message, are the user's.
pub const FIELDS: [&str; 8] = ["command", "timeout", "onFailure", "async", "asyncRewake", "args", "if", "shell"];

pub const HOW_TO_INSTALL: &str = "`cargo install --path .` in its source folder";

impl Entry {
    /// From the words after `run`.
    pub fn from_arguments(program: &str, arguments: &[String]) -> Result<Entry> {
        let mut words = arguments.iter().flat_map(|word| match word.split_once('=') {
            Some((flag, value)) if flag.starts_with("--") => vec![flag, value],
            _ => vec![word.as_str()],
        });
        let (mut name, mut scope, mut config, mut template, mut fail_open) = (None, None, None, None, false);
        while let Some(word) = words.next() {
            let mut value = || words.next().map(str::to_owned).with_context(|| format!("{word} needs a value"));
            match word {
                "--scope" => scope = Scope::from_name(&value()?),
                "--config" => config = Some(value()?),
                "--template" => template = Some(value()?),
                "--fail-open" => fail_open = true,
                _ if name.is_none() && is_name(word) => name = Some(word.to_owned()),
                _ => bail!("unexpected argument `{word}`"),
            }
        }
        Ok(Entry {
            program: program.to_owned(),
            name: name.context("the hook's name is missing")?,
            scope: scope.context("--scope must be user, project or local")?,
            config,
            template,
            fail_open,
        })
    }

    /// `None` for anybody else's hook, also one that calls hookctl among other things.
    pub fn of(handler: &Handler) -> Option<Entry> {
        let command = handler.command().filter(|command| command.contains("hookctl"))?;
        let words: Vec<String> = match handler.args() {
            Some(args) => [command].into_iter().chain(args).map(str::to_owned).collect(),
            None => Some(without_fallback(command.trim())).filter(|own| !has_operators(own)).and_then(shlex::split)?,
        };
        let [program, verb, arguments @ ..] = words.as_slice() else { return None };
        let is_hookctl = matches!(program.rsplit(['/', '\\']).next(), Some("hookctl" | "hookctl.exe"));
        (is_hookctl && verb == "run").then(|| Entry::from_arguments(program, arguments).ok())?
    }

    /// The folder of the settings file that holds the entry. A local one may be at the git root.
    pub fn folder(&self, places: &Places) -> PathBuf {
        match self.scope {
            Scope::User => places.config.clone(),
            Scope::Project => places.project.join(".claude"),
            Scope::Local => {
                let folders = places.folders(Scope::Local);
                let with_options = folders.iter().find(|folder| Scope::Local.options_file(folder, &self.name).exists());
                with_options.or(folders.last()).cloned().unwrap_or_default()
            }
        }
    }

    pub fn fails_closed(&self, manifest: &Manifest) -> bool {
        manifest.guard && !self.fail_open
    }

    /// The command without its answer for a missing program.
    pub fn invocation(&self) -> Result<String> {
        let mut words = vec![self.program.as_str(), "run", &self.name, "--scope", self.scope.name()];
        words.extend(self.config.iter().flat_map(|folder| ["--config", folder]));
        words.extend(self.template.iter().flat_map(|folder| ["--template", folder]));
        words.extend(self.fail_open.then_some("--fail-open"));
        Ok(shlex::try_join(words)?)
    }

    pub fn handler(&self, manifest: &Manifest, spec: &EntrySpec) -> Result<Value> {
        let fails_closed = self.fails_closed(manifest) && event::can_be_stopped(&spec.event);
        let other_cause =
            if self.template.is_some() { "Mend its template (see `hookctl doctor`), or install" } else { "Install" };
        let missing = format!("{} could not run. {other_cause} hookctl: {HOW_TO_INSTALL}.", self.name);
        let answer =
            if fails_closed { Verdict::Block(format!("{missing} {}", way_out())) } else { Verdict::Notice(missing) };
        // No shell's `echo` turns this escape into anything but valid JSON.
        let answer = answer.render(&spec.event).replace('\'', r"\u0027");
        let command = format!("{} || echo '{answer}'", self.invocation()?);
        let mut handler = json!({"type": "command", "command": command, "timeout": manifest.timeout});
        if spec.is_async {
            handler["async"] = true.into();
        } else if fails_closed {
            handler["onFailure"] = "block".into();
        }
        Ok(handler)
    }
}

/// What a hook may be called: it becomes a file name and a word of a command.
pub fn is_name(text: &str) -> bool {
    text.starts_with(char::is_alphanumeric)
        && text.chars().all(|letter| letter.is_alphanumeric() || "-_".contains(letter))
}

fn without_fallback(command: &str) -> &str {
    let is_one_word = |answer: &str| answer.strip_suffix('\'').is_some_and(|inside| !inside.contains('\''));
    command.rsplit_once(" || echo '").filter(|(_, answer)| is_one_word(answer)).map_or(command, |(own, _)| own)
}

/// Splitting into words does not see where a second command starts, as in `check;hookctl run ...`.
fn has_operators(command: &str) -> bool {
    let mut quote = None;
    let mut letters = command.chars();
    while let Some(letter) = letters.next() {
        match (quote, letter) {
            (None | Some('"'), '\\') => drop(letters.next()),
            (None, '\'' | '"') => quote = Some(letter),
            (Some(open), _) if open == letter => quote = None,
            (None, '|' | ';' | '&' | '<' | '>' | '(' | '`' | '\n' | '#') => return true,
            _ => {}
        }
    }
    false
}
