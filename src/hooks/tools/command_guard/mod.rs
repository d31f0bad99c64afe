//! command-guard: saves what a shell command would destroy, and stops what cannot be undone. It never grants permission.

mod entry;
mod files;
mod harm;
mod inline;
mod lists;
mod pattern;
mod query;
mod rescue;
mod rules;
mod script;
mod stakes;
mod target;

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result};
use serde::Deserialize;

use super::excerpt::excerpt;
use crate::hooks::git::Git;
use crate::hooks::hook::{Hook, Ineffective, Setup};
use crate::hooks::site::Site;
use crate::model::{Input, ToolCall, Verdict};
use crate::shell::{self, Args, Change, Command, Effect, Error, UNKNOWN};
use crate::sys::git::Repository;
use crate::sys::wildcard;
use entry::{Entry, spelled};
use harm::{Harm, Level};
pub use inline::implied_commands;
use rescue::Rescue;
use rules::Rules;
use target::Target;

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

const KILLS_RUNTIME: Harm = Harm {
    level: Level::Ask,
    does: "ends every process of a runtime, also those of other programs and perhaps the client itself",
    safer: "end the one process by its id or its port",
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
        let Some(ToolCall::Shell { line, .. }) = input.event.tool().map(|tool| &tool.call) else {
            return Ok(Verdict::pass());
        };
        let (site, [allow, deny]) = (Site::new(setup, &input.session), self.entries(setup)?);
        let (started, rescue) = (Instant::now(), Rescue::default());
        let mut judge = Judge { site: &site, rules: Rules::built_in(), allow, deny, worst: None, rescue };
        let outcome = site.commands(line, &site.cwd).and_then(|commands| judge.commands(&commands, &[]));
        let kinds = Vec::from_iter(judge.worst.iter().map(|worst| worst.harm.does));
        let question = match (judge.worst, outcome) {
            (Some(Finding { harm, command }), _) => {
                let reason = format!("command-guard: {command} {}. Safer: {}.", harm.does, harm.safer);
                if harm.level == Level::Deny {
                    return Ok(Verdict { kinds, ..Verdict::block(reason) });
                }
                Some(reason)
            }
            (None, Err(error)) => Some(format!(
                "command-guard cannot tell what this command does: {error}. Safer: split it into simpler commands."
            )),
            (None, Ok(())) => None,
        };
        let saved = judge.rescue.carry_out(line, &site, input.session.is_rehearsal, started);
        let unsaved = |error| format!("command-guard could not save what this would destroy: {error:#}.");
        let verdict = match (question, saved) {
            (None, Ok(notice)) => Verdict { notice, ..Verdict::pass() },
            (None, Err(error)) => Verdict::ask(unsaved(error)),
            (Some(question), saved) => Verdict::ask(
                saved.unwrap_or_else(|it| Some(unsaved(it))).map_or(question.clone(), |it| format!("{question}\n{it}")),
            ),
        };
        Ok(Verdict { kinds, ..verdict })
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
    rescue: Rescue,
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
            let git = Git::of(command);
            let spelled_out = git.as_ref().map(|git| git.spelled_out(command));
            if let Some(harm) = self.harm_to_files(spelled_out.as_ref().unwrap_or(command), earlier)? {
                self.note(harm, command, origins);
            }
            earlier.add(command);
            if let Some(cwd) = command.cwd_if_cd_failed.clone().filter(|_| !earlier.made_folders && !command.is_remote)
                && !command.cwd.exists()
                && self.harm_to_files(&Command { cwd, ..command.clone() }, earlier)?.is_some()
            {
                self.note(AFTER_FAILED_CD, command, origins);
            }
            let git = git.filter(|_| !command.is_remote);
            let is_scratch =
                git.as_ref().map(|git| self.is_in_scratch_clone(git, command)).transpose()?.unwrap_or(false);
            git.filter(|_| !is_scratch).inspect(|git| self.rescue.add_git(git));
            if is_scratch || self.allow.iter().any(|entry| entry.matches(command, commands)) {
                continue;
            }
            if let Some(harm) = self.rules.harm(spelled_out.as_ref().unwrap_or(command)) {
                self.note(harm, command, origins);
            }
            if kills_a_runtime(command, commands) {
                self.note(KILLS_RUNTIME, command, origins);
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

    /// Whether it touches only a repository of its own under the temporary folder.
    fn is_in_scratch_clone(&self, git: &Git, command: &Command) -> Result<bool, Error> {
        let is_temporary = |path: &Path| {
            let change = Change { path: path.to_owned(), text: String::new(), effect: Effect::Edit, source: None };
            Ok(Target::of(&change, command, self.site)?.is_temporary(self.site))
        };
        let is_shared =
            || Repository::around(&git.folder).map_or(Ok(false), |it| is_temporary(&it.common_dir).map(|it: bool| !it));
        let may_be_elsewhere = command.cwd_if_cd_failed.is_some() && !git.folder.exists() && git.folder == command.cwd;
        Ok(git.verb != "push" && !may_be_elsewhere && is_temporary(&git.folder)? && !is_shared()?)
    }

    /// The worst among the changes that `allow` does not cover.
    fn harm_to_files(&mut self, command: &Command, earlier: Earlier) -> Result<Option<Harm>, Error> {
        let changes = shell::changes(command);
        let mut worst: Option<Harm> = None;
        for change in &changes {
            let harm = files::harm(change, command, self.site)?;
            let is_allowed = || self.allow.iter().any(|entry| entry.covers(change, &changes, command));
            self.rescue.add_change(change, command, self.site, harm.is_some() && !is_allowed())?;
            let Some(harm) = harm else { continue };
            if worst.is_none_or(|worst| harm.level > worst.level)
                && !(harm.level == Level::Ask && earlier.cloned && is_new_repository(change, command))
                && !is_allowed()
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
                Some(origin) if origin.program() == "git" && command.program() == "git" => {
                    format!("`{}`", excerpt(&spelled(origin)))
                }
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

/// `pkill node`, or `kill` with the ids that a search for that name gives.
fn kills_a_runtime(command: &Command, commands: &[Command]) -> bool {
    let names_one = |command: &Command| {
        let args = Args::parse(command.arguments(), "-s -u -U -g -G -P -t --signal");
        let is_runtime = |text: &str| {
            lists::has("runtimes", text.replace(['[', ']', '^', '$'], "").to_lowercase().trim_end_matches(".exe"))
        };
        !args.has("-P -n -o --parent --newest --oldest")
            && args.texts().flat_map(|text| text.split('|')).any(is_runtime)
    };
    let searches = |it: &Command| match it.program() {
        "grep" => {
            it.piped_from.is_some_and(|from| commands[from].program() == "ps")
                && commands.iter().filter(|it| is_narrowing(it)).count() == 1
        }
        program => program == "pgrep" || program == "pidof",
    };
    match command.program() {
        "pkill" | "killall" | "taskkill" => names_one(command),
        "kill" if command.arguments().iter().any(|word| word.value().is_none()) => {
            commands.iter().any(|it| searches(it) && names_one(it))
        }
        _ => false,
    }
}

fn is_narrowing(command: &Command) -> bool {
    command.program() == "grep" && !Args::parse(command.arguments(), "").has("-v")
}

/// Whether a function calls itself with the arguments that it was given.
fn is_recursive(command: &Command, commands: &[Command]) -> bool {
    command.parent.is_some_and(|parent| !command.words.is_empty() && commands[parent].words == command.words)
}
