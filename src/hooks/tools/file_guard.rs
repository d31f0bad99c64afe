//! file-guard: denies changes to the user's `paths`, and asks before changes to secrets, git and the hooks themselves.

use std::cell::LazyCell;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;

use super::command_guard::{CommandGuard, implied_commands};
use super::excerpt::excerpt;
use crate::client::{Sources, State};
use crate::hooks::hook::{Hook, Ineffective, Setup};
use crate::hooks::site::Site;
use crate::model::{Decision, Input, ToolCall, Verdict};
use crate::shell::{self, Args, Command, Effect, Error};
use crate::sys::gitignore::{self, Pattern};
use crate::sys::{path_list, program};

const SENSITIVE: &str = include_str!("../../../templates/file-guard/sensitive.txt");

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct FileGuard {
    paths: Vec<String>,
}

impl Hook for FileGuard {
    const NAME: &str = "file-guard";

    fn run(&self, setup: &Setup, input: &Input) -> Result<Verdict> {
        let site = Site::new(setup, &input.session);
        let guard = LazyCell::new(|| Guard::new(&self.paths, setup, &site));
        let decision = match input.event.tool().map(|tool| &tool.call) {
            Some(ToolCall::Shell { line, .. }) => {
                shell_verdict(line, &site, |path, effect| guard.verdict(path, effect))
            }
            Some(call) if let Some(path) = call.changed_path() => {
                guard.verdict(&setup.places.expand(path, &site.cwd), Effect::Edit)
            }
            _ => Ok(Decision::Pass),
        };
        let unsure = |error| match error {
            // That guard asks about such a line too, and once is enough.
            Error::Syntax { .. } if has_command_guard(setup) => Decision::Pass,
            error => Decision::Ask(format!("file-guard cannot tell which files this changes: {error}.")),
        };
        Ok(Verdict { decision: decision.unwrap_or_else(unsure), ..Verdict::pass() })
    }

    fn check(&self, setup: &Setup) -> Result<Vec<String>> {
        path_list::check(&self.paths, &setup.project(), &setup.places.home).context(Ineffective("paths"))
    }
}

fn has_command_guard(setup: &Setup) -> bool {
    Sources::read(&setup.places)
        .hooks()
        .iter()
        .any(|it| it.state == State::Active && it.name() == Some(CommandGuard::NAME))
}

fn shell_verdict(
    line: &str,
    site: &Site,
    judge: impl Fn(&Path, Effect) -> Result<Decision, Error>,
) -> Result<Decision, Error> {
    let mut question = None;
    let mut commands = site.commands(line, &site.cwd)?;
    let implied: Result<Vec<_>, _> = commands.iter().map(|command| implied_commands(command, site)).collect();
    commands.extend(implied?.into_iter().flatten().flatten());
    for command in commands.iter().filter(|command| !command.is_remote) {
        if weakens_hooks(command) {
            question =
                Some(Decision::Ask("file-guard: this `hookctl` command can turn a guard off or weaken it.".into()));
        }
        for change in shell::changes(command).iter().filter(|change| change.text != "/dev/null") {
            for path in site.with_glob_matches(&change.path)? {
                match judge(&path, change.effect)? {
                    Decision::Pass => {}
                    block @ Decision::Block(_) => return Ok(block),
                    ask => question = question.or(Some(ask)),
                }
            }
        }
    }
    Ok(question.unwrap_or(Decision::Pass))
}

fn weakens_hooks(command: &Command) -> bool {
    if command.program() != "hookctl" {
        return false;
    }
    let args = Args::parse(command.arguments(), "-C --scope");
    let writes = match args.operands.first().map(|verb| verb.value()) {
        Some(Some("remove" | "disable" | "disable-all" | "undo") | None) => true,
        Some(Some("add" | "init")) => args.has("--set --unset --fail-open --command"),
        _ => false,
    };
    writes && !args.has("--dry-run --help -h")
}

struct Guard<'a> {
    site: &'a Site,
    sensitive: Vec<Pattern>,
    listed: Vec<Pattern>,
}

impl<'a> Guard<'a> {
    fn new(paths: &[String], setup: &Setup, site: &'a Site) -> Guard<'a> {
        let lines = SENSITIVE.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
        let mut sensitive: Vec<Pattern> = lines.map(Pattern::anywhere).collect();
        let others = [site.project().join(".env")].into_iter().chain(std::env::current_exe()).chain(program::link());
        for path in setup.places.hook_settings(site.project()).into_iter().chain(others) {
            sensitive.extend(Pattern::exactly(&path).with_link_target());
        }
        let mut listed = Vec::new();
        let worktree = Some(site.workspace()).filter(|workspace| *workspace != site.project());
        for root in [site.project()].into_iter().chain(worktree) {
            let patterns = path_list::patterns(paths, root, site.home());
            listed.extend(patterns.into_iter().flat_map(Pattern::with_link_target));
        }
        Guard { site, sensitive, listed }
    }

    /// Both the path as written and the file that it leads to must be free.
    fn verdict(&self, path: &Path, effect: Effect) -> Result<Decision, Error> {
        let is_search = path.iter().any(|name| name == "**");
        let takes_contents = is_search || matches!(effect, Effect::DeleteTree | Effect::MoveAway);
        self.site.spend((self.listed.len() + self.sensitive.len()) / 8)?;
        let follows_link = !matches!(effect, Effect::Delete | Effect::DeleteTree | Effect::MoveAway);
        let mut verdict = Decision::Pass;
        for path in [shell::normalize(path), self.site.resolve(path, follows_link)?] {
            let shown = || excerpt(&path.strip_prefix(self.site.project()).unwrap_or(&path).to_string_lossy());
            match gitignore::deciding(&self.listed, &path, takes_contents) {
                Some(pattern) if pattern.is_exception => {}
                Some(pattern) => {
                    return Ok(Decision::Block(format!(
                        "file-guard: `{}` is protected by `{}` in the `paths` option. Leave it as it is, or ask the user \
                         to change it.",
                        shown(),
                        pattern.text
                    )));
                }
                None if gitignore::deciding(&self.sensitive, &path, takes_contents)
                    .is_some_and(|it| !it.is_exception) =>
                {
                    let why = "holds secrets, git's own data, or the settings of the hooks";
                    verdict = Decision::Ask(format!("file-guard: `{}` {why}.", shown()));
                }
                None => {}
            }
        }
        Ok(verdict)
    }
}
