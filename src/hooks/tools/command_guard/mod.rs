//! command-guard: stops shell commands that cannot be undone. It denies, asks or stays silent; it never grants.

mod entry;
mod files;
mod harm;
mod inline;
mod lists;
mod pattern;
mod query;
mod rules;
mod script;
mod target;

use anyhow::{Context, Result};
use serde::Deserialize;

use super::excerpt::excerpt;
use crate::hooks::hook::{Hook, Ineffective, Setup};
use crate::hooks::site::Site;
use crate::model::{Input, ToolCall, Verdict};
use crate::shell::{self, Change, Command, Error, UNKNOWN};
use crate::sys::wildcard;
use entry::{Entry, spelled};
use harm::{Harm, Level};
pub use inline::implied_commands;
use rules::Rules;

/// How far to follow a script that runs a command that runs a script.
const MAX_INLINE_DEPTH: usize = 3;

const DENIED_BY_USER: Harm =
    Harm { level: Level::Deny, does: "is on the `deny` list", safer: "do without it, or ask the user to run it" };

const FORK_BOMB: Harm =
    Harm { level: Level::Deny, does: "starts copies of itself without end", safer: "use a loop with a limit" };

const AFTER_FAILED_CD: Harm = Harm {
    level: Level::Ask,
    does: "follows a `cd` to a folder that does not exist, so it would run in the wrong one",
    safer: "join the two with `&&`",
};

const UNREADABLE: Harm = Harm {
    level: Level::Ask,
    does: "runs commands that are not known until it runs",
    safer: "print them first, and then run them written out",
};

struct Finding {
    harm: Harm,
    /// In backquotes.
    command: String,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct CommandGuard {
    allow: Vec<String>,
    deny: Vec<String>,
}

impl Hook for CommandGuard {
    const NAME: &str = "command-guard";

    fn run(&self, setup: &Setup, input: &Input) -> Result<Verdict> {
        let Some(ToolCall::Shell { line }) = input.event.tool().map(|tool| &tool.call) else {
            return Ok(Verdict::pass());
        };
        let (site, [allow, deny]) = (Site::new(setup, &input.session), self.entries(setup)?);
        let mut judge = Judge { site: &site, rules: Rules::built_in(), allow, deny, worst: None };
        let outcome = site.commands(line, &site.cwd).and_then(|commands| judge.commands(&commands, &[]));
        Ok(match (judge.worst, outcome) {
            (Some(Finding { harm, command }), _) => {
                let reason = format!("command-guard: {command} {}. Safer: {}.", harm.does, harm.safer);
                if harm.level == Level::Deny { Verdict::block(reason) } else { Verdict::ask(reason) }
            }
            (None, Err(error)) => Verdict::ask(format!(
                "command-guard cannot tell what this command does: {error}. Safer: split it into simpler commands."
            )),
            (None, Ok(())) => Verdict::pass(),
        })
    }

    fn check(&self, setup: &Setup) -> Result<Vec<String>> {
        self.entries(setup)?;
        self.deny.iter().try_for_each(|text| entry::check(text)).context(Ineffective("deny"))?;
        // As a glob `.*` is the hidden files, so the user may be allowing more than was meant.
        let unclear = self.allow.iter().filter(|it| it.contains(".*") && !it.starts_with('^'));
        let unclear =
            unclear.map(|text| format!("`{text}` is read as a regular expression, in which `.*` is any text"));
        let choices = self.deny.iter().filter(|it| it.contains('|') && !it.contains(" | ") && !it.contains('('));
        let choices = choices.map(|text| format!("In `{text}`, `|` chooses between two words, not two commands"));
        Ok(unclear.chain(choices).collect())
    }
}

impl CommandGuard {
    fn entries(&self, setup: &Setup) -> Result<[Vec<Entry>; 2]> {
        let parse = |option: &str, texts: &[String]| -> Result<Vec<Entry>> {
            let one = |text: &String| {
                Entry::parse(text, &setup.places.home, option == "allow")
                    .with_context(|| format!("`{option}`: `{text}`"))
            };
            texts.iter().map(one).collect()
        };
        Ok([parse("allow", &self.allow)?, parse("deny", &self.deny)?])
    }
}

struct Judge<'a> {
    site: &'a Site,
    rules: Rules,
    allow: Vec<Entry>,
    deny: Vec<Entry>,
    worst: Option<Finding>,
}

impl Judge<'_> {
    /// `origins` are the commands that imply these, outermost first.
    fn commands(&mut self, commands: &[Command], origins: &[&Command]) -> Result<(), Error> {
        let mut earlier = Earlier::default();
        for command in commands {
            if self.deny.iter().any(|entry| entry.matches(command, commands)) {
                self.note(DENIED_BY_USER, command, origins);
            }
            let mut wrappers = std::iter::successors(command.parent, |inner| commands[*inner].parent);
            if wrappers.any(|wrapper| self.allow.iter().any(|entry| entry.names(&commands[wrapper]))) {
                continue;
            }
            if let Some(harm) = self.harm_to_files(command, earlier)? {
                self.note(harm, command, origins);
            }
            earlier.add(command);
            if let Some(cwd) = command.cwd_if_cd_failed.clone().filter(|_| !earlier.made_folders && !command.is_remote)
                && !command.cwd.exists()
                && self.harm_to_files(&Command { cwd, ..command.clone() }, earlier)?.is_some()
            {
                self.note(AFTER_FAILED_CD, command, origins);
            }
            if self.allow.iter().any(|entry| entry.matches(command, commands)) {
                continue;
            }
            if let Some(harm) = self.rules.harm(command) {
                self.note(harm, command, origins);
            }
            if command.piped_from.is_some() && is_recursive(command, commands) {
                self.note(FORK_BOMB, command, origins);
            }
            if let Some(shell) = blind_shell(command, commands) {
                self.note(UNREADABLE, shell, origins);
            }
            for implied in implied_commands(command, self.site)? {
                if origins.len() == MAX_INLINE_DEPTH {
                    return Err(Error::TooComplex);
                }
                self.commands(&implied, &[origins, &[command]].concat())?;
            }
        }
        Ok(())
    }

    /// The worst among the changes that `allow` does not cover.
    fn harm_to_files(&self, command: &Command, earlier: Earlier) -> Result<Option<Harm>, Error> {
        let changes = shell::changes(command);
        let mut worst: Option<Harm> = None;
        for change in &changes {
            let Some(harm) = files::harm(change, command, self.site)? else { continue };
            if worst.is_none_or(|worst| harm.level > worst.level)
                && !(harm.level == Level::Ask && earlier.cloned && is_new_repository(change, command))
                && !self.allow.iter().any(|entry| entry.covers(change, &changes, command))
            {
                worst = Some(harm);
            }
        }
        Ok(worst)
    }

    fn note(&mut self, harm: Harm, command: &Command, origins: &[&Command]) {
        if self.worst.as_ref().is_none_or(|worst| harm.level > worst.harm.level) {
            let text = excerpt(&spelled(command));
            let command = match origins.first() {
                Some(origin) => {
                    let text = text.trim_start_matches("query ").trim_start_matches("call ");
                    format!("`{}`, by way of `{text}`,", excerpt(&spelled(origin)))
                }
                None => format!("`{text}`"),
            };
            self.worst = Some(Finding { harm, command });
        }
    }
}

/// What the line has done so far, which the disk does not show yet.
#[derive(Clone, Copy, Default)]
struct Earlier {
    made_folders: bool,
    cloned: bool,
}

impl Earlier {
    fn add(&mut self, command: &Command) {
        self.made_folders |= lists::has("programs that make folders", command.program());
        self.cloned |= command.program() == "git" && command.arguments().first().is_some_and(|it| it.text == "clone");
    }
}

fn is_new_repository(change: &Change, command: &Command) -> bool {
    let is_literal = shell::is_known(&change.path) && !wildcard::has_wildcard(&change.text);
    is_literal && !command.is_remote && change.path.ends_with(".git") && !change.path.exists()
}

/// The shell that runs `command`, if all of that is a variable's value or text put together in a pipe. A tool's own
/// output, as in `eval "$(ssh-agent)"`, is trusted like the tool.
fn blind_shell<'c>(command: &Command, commands: &'c [Command]) -> Option<&'c Command> {
    let is_unknown = |word: &shell::Word| word.text.chars().eq([UNKNOWN]);
    let shell = &commands[command.parent.filter(|_| matches!(&command.words[..], [only] if is_unknown(only)))?];
    let is_variable = |word: &shell::Word| is_unknown(word) && !word.raw.contains(['(', '`']);
    let is_built =
        shell.piped_from.is_some_and(|from| lists::has("programs that build text", commands[from].program()));
    let reads_commands = shell.program() == "eval" || shell::is_shell(shell.program());
    (reads_commands && (is_built || shell.arguments().last().is_some_and(is_variable))).then_some(shell)
}

/// Whether a function calls itself with the arguments that it was given.
fn is_recursive(command: &Command, commands: &[Command]) -> bool {
    command.parent.is_some_and(|parent| !command.words.is_empty() && commands[parent].words == command.words)
}
