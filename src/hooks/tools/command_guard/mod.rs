//! command-guard: stops shell commands that cannot be undone. It denies, asks or stays silent; it never grants.

mod files;
mod inline;
mod lists;
mod pattern;
mod query;
mod rules;
mod script;
mod target;

use anyhow::{Context, Result, ensure};

use super::excerpt;
use super::site::Site;
use crate::hooks::{BuiltIn, Setup};
use crate::protocol::{Payload, Verdict};
use crate::shell::{self, Command, Error};
pub use inline::implied_commands;
use pattern::Pattern;
use rules::Rules;

pub const HOOK: BuiltIn = BuiltIn { name: "command-guard", run, check };

/// How far to follow a script that runs a command that runs a script.
const MAX_INLINE_DEPTH: usize = 3;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Ask,
    Deny,
}

#[derive(Clone, Copy)]
struct Harm {
    level: Level,
    /// Completes "the command ...".
    does: &'static str,
    safer: &'static str,
}

const DENIED_BY_USER: Harm =
    Harm { level: Level::Deny, does: "is on the `deny` list", safer: "do without it, or ask the user to run it" };

const FORK_BOMB: Harm =
    Harm { level: Level::Deny, does: "starts copies of itself without end", safer: "use a loop with a limit" };

const AFTER_FAILED_CD: Harm = Harm {
    level: Level::Ask,
    does: "follows a `cd` to a folder that does not exist, so it would run in the wrong one",
    safer: "join the two with `&&`",
};

struct Finding {
    harm: Harm,
    command: String,
}

fn run(setup: &Setup, payload: &Payload) -> Result<Verdict> {
    if payload.tool_name != "Bash" {
        return Ok(Verdict::Pass);
    }
    let line = payload.tool_argument("command").context("the Bash call has no `command`")?;
    let site = Site::new(setup, payload);
    let (allow, deny) = (patterns(setup, "allow")?, patterns(setup, "deny")?);
    let [allow, deny] =
        [&allow, &deny].map(|list| list.iter().map(|it| Pattern::new(it.iter().map(String::as_str))).collect());
    let mut judge = Judge { site: &site, rules: Rules::built_in(), allow, deny, worst: None };
    let outcome = site.commands(line, &site.cwd).and_then(|commands| judge.commands(&commands, 0));
    Ok(match (judge.worst, outcome) {
        (Some(Finding { harm, command }), _) => {
            let reason = format!("command-guard: `{command}` {}. Safer: {}.", harm.does, harm.safer);
            if harm.level == Level::Deny { Verdict::Block(reason) } else { Verdict::Ask(reason) }
        }
        (None, Err(error)) => Verdict::Ask(format!(
            "command-guard cannot tell what this command does: {error}. Safer: split it into simpler commands."
        )),
        (None, Ok(())) => Verdict::Pass,
    })
}

fn check(setup: &Setup) -> Result<Vec<String>> {
    patterns(setup, "allow").and(patterns(setup, "deny")).map(|_| Vec::new())
}

/// An option's patterns, each split into its words.
fn patterns(setup: &Setup, option: &str) -> Result<Vec<Vec<String>>> {
    let split = |text: &String| {
        let words = shlex::split(text).with_context(|| format!("`{option}`: a quote in `{text}` is not closed"))?;
        let is_program = |first: &String| !first.starts_with(['-', '^', '!']) && !first.contains(".*");
        ensure!(
            words.first().is_some_and(is_program) && !words.iter().any(|word| shell::is_listed("| || && ;", word)),
            "`{option}`: `{text}` is not the start of one command, such as `git push --force` or `rm -rf ../cache/*`"
        );
        Ok(words)
    };
    setup.options.list(option).iter().map(split).collect()
}

struct Judge<'a> {
    site: &'a Site,
    rules: Rules,
    allow: Vec<Pattern<'a>>,
    deny: Vec<Pattern<'a>>,
    worst: Option<Finding>,
}

impl Judge<'_> {
    fn commands(&mut self, commands: &[Command], depth: usize) -> Result<(), Error> {
        let mut may_have_made_folders = false;
        for command in commands {
            if self.deny.iter().any(|pattern| pattern.matches(command)) {
                self.note(DENIED_BY_USER, command);
            }
            let mut wrappers = std::iter::successors(command.parent, |inner| commands[*inner].parent);
            if wrappers.any(|wrapper| self.allow.iter().any(|pattern| pattern.matches(&commands[wrapper]))) {
                continue;
            }
            if let Some(harm) = self.harm_to_files(command)? {
                self.note(harm, command);
            }
            may_have_made_folders |= lists::has("programs that make folders", command.program());
            if let Some(cwd) = command.cwd_if_cd_failed.clone().filter(|_| !may_have_made_folders && !command.is_remote)
                && !command.cwd.exists()
                && self.harm_to_files(&Command { cwd, ..command.clone() })?.is_some()
            {
                self.note(AFTER_FAILED_CD, command);
            }
            if self.allow.iter().any(|pattern| pattern.matches(command)) {
                continue;
            }
            if let Some(harm) = self.rules.harm(command) {
                self.note(harm, command);
            }
            if command.piped_from.is_some() && is_recursive(command, commands) {
                self.note(FORK_BOMB, command);
            }
            for implied in implied_commands(command, self.site)? {
                if depth == MAX_INLINE_DEPTH {
                    return Err(Error::TooComplex);
                }
                self.commands(&implied, depth + 1)?;
            }
        }
        Ok(())
    }

    /// The worst among the changes that `allow` does not cover.
    fn harm_to_files(&self, command: &Command) -> Result<Option<Harm>, Error> {
        let allowing: Vec<&Pattern> = self.allow.iter().filter(|pattern| pattern.matches(command)).collect();
        let mut worst: Option<Harm> = None;
        for change in shell::changes(command) {
            let is_worse = |harm: &Harm| worst.is_none_or(|worst| harm.level > worst.level);
            let is_allowed = || allowing.iter().any(|pattern| pattern.covers(&change, command));
            worst = files::harm(&change, command, self.site)?.filter(|harm| is_worse(harm) && !is_allowed()).or(worst);
        }
        Ok(worst)
    }

    fn note(&mut self, harm: Harm, command: &Command) {
        if self.worst.as_ref().is_none_or(|worst| harm.level > worst.harm.level) {
            let words = command.words.iter().map(|word| word.value().unwrap_or(&word.raw).to_owned());
            let writes = command.redirects.iter().filter(|redirect| redirect.kind == shell::RedirectKind::Write);
            let parts: Vec<String> =
                words.chain(writes.map(|write| format!("> {}", write.target.raw))).take(50).collect();
            self.worst = Some(Finding { harm, command: excerpt(&parts.join(" ")) });
        }
    }
}

/// Whether a function calls itself with the arguments that it was given.
fn is_recursive(command: &Command, commands: &[Command]) -> bool {
    command.parent.is_some_and(|parent| !command.words.is_empty() && commands[parent].words == command.words)
}
