//! file-guard: denies changes to the user's `paths`, and asks before changes to secrets, git and the hooks themselves.

mod pattern;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::command_guard::implied_commands;
use super::site::Site;
use super::{excerpt, wildcard};
use crate::hooks::{BuiltIn, Setup};
use crate::protocol::{Payload, Verdict};
use crate::settings::Places;
use crate::shell::{self, Args, Command, Effect, Error};
use pattern::Pattern;

pub const HOOK: BuiltIn = BuiltIn { name: "file-guard", run, check };

const SENSITIVE: &str = include_str!("../../../../templates/file-guard/sensitive.txt");

fn run(setup: &Setup, payload: &Payload) -> Result<Verdict> {
    let site = Site::new(setup, payload);
    let argument = |name| payload.tool_argument(name).with_context(|| format!("the tool call has no `{name}`"));
    let edit = |text: &str| {
        let path = setup.places.expand(text, &site.cwd);
        Guard::new(setup, &site).verdict(&path, Effect::Edit)
    };
    let verdict = match payload.tool_name.as_str() {
        "Edit" | "Write" | "MultiEdit" => edit(argument("file_path")?),
        "NotebookEdit" => edit(argument("notebook_path")?),
        "Bash" => shell_verdict(argument("command")?, setup, &site),
        _ => Ok(Verdict::Pass),
    };
    Ok(verdict
        .unwrap_or_else(|error| Verdict::Ask(format!("file-guard cannot tell which files this changes: {error}."))))
}

fn check(setup: &Setup) -> Result<Vec<String>> {
    let mut notes = Vec::new();
    for text in setup.options.list("paths") {
        ensure!(!text.trim_matches(['!', '/', ' ']).is_empty(), "`paths`: `{text}` names nothing; `**` is every file");
        let is_anchored = text.starts_with('/') && !text.starts_with("//");
        let is_known_root =
            [&setup.project(), &setup.places.home].iter().any(|root| Path::new(&text).starts_with(root));
        if is_anchored && !is_known_root && Path::new(&text).exists() && !setup.project().join(&text[1..]).exists() {
            notes.push(format!(
                "`{text}` starts at the project's root, as in .gitignore; for the disk's, write `/{text}`"
            ));
        }
    }
    Ok(notes)
}

fn shell_verdict(line: &str, setup: &Setup, site: &Site) -> Result<Verdict, Error> {
    let mut guard = None;
    let mut question = None;
    let mut commands = site.commands(line, &site.cwd)?;
    let implied: Result<Vec<_>, _> = commands.iter().map(|command| implied_commands(command, site)).collect();
    commands.extend(implied?.into_iter().flatten().flatten());
    for command in commands.iter().filter(|command| !command.is_remote) {
        if weakens_hooks(command) {
            question =
                Some(Verdict::Ask("file-guard: this `hookctl` command can turn a guard off or weaken it.".into()));
        }
        for change in shell::changes(command).iter().filter(|change| change.text != "/dev/null") {
            let guard = guard.get_or_insert_with(|| Guard::new(setup, site));
            for path in with_glob_matches(&change.path, site)? {
                match guard.verdict(&path, change.effect)? {
                    Verdict::Pass => {}
                    block @ Verdict::Block(_) => return Ok(block),
                    ask => question = question.or(Some(ask)),
                }
            }
        }
    }
    Ok(question.unwrap_or(Verdict::Pass))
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

/// The path as written, and the files that its globs match now. Folders are not searched for `**`.
fn with_glob_matches(path: &Path, site: &Site) -> Result<Vec<PathBuf>, Error> {
    let mut found = vec![PathBuf::new()];
    for name in path {
        site.spend(found.len())?;
        let glob = name.to_string_lossy();
        let mut matched = Vec::new();
        for folder in found.iter().filter(|_| wildcard::has_wildcard(&glob) && glob != "**" && glob.len() < 256) {
            for entry in folder.read_dir().into_iter().flatten().flatten() {
                site.spend(1)?;
                if wildcard::glob_matches(&glob, &entry.file_name().to_string_lossy()) {
                    matched.push(entry.path());
                }
            }
        }
        found.iter_mut().for_each(|folder| folder.push(name));
        found.extend(matched);
    }
    Ok(found)
}

struct Guard<'a> {
    site: &'a Site,
    sensitive: Vec<Pattern>,
    listed: Vec<Pattern>,
}

impl<'a> Guard<'a> {
    fn new(setup: &Setup, site: &'a Site) -> Guard<'a> {
        let lines = SENSITIVE.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
        let mut sensitive: Vec<Pattern> = lines.map(Pattern::anywhere).collect();
        let (config, local) = (&setup.places.config, site.project().join(".claude"));
        let own = ["settings.json", "settings.local.json", "hookctl"].map(|name| [config.join(name), local.join(name)]);
        let others = [site.project().join(".env"), Places::managed()].into_iter().chain(std::env::current_exe());
        for path in own.into_iter().flatten().chain(others) {
            sensitive.extend(Pattern::exactly(&path).with_link_target());
        }
        let mut listed = Vec::new();
        let worktree = Some(site.workspace()).filter(|workspace| *workspace != site.project());
        for root in [site.project()].into_iter().chain(worktree) {
            for text in setup.options.list("paths") {
                listed.extend(Pattern::new(&text, root, site.home()).with_link_target());
            }
        }
        Guard { site, sensitive, listed }
    }

    /// Both the path as written and the file that it leads to must be free.
    fn verdict(&self, path: &Path, effect: Effect) -> Result<Verdict, Error> {
        let is_search = path.iter().any(|name| name == "**");
        let takes_contents = is_search || matches!(effect, Effect::DeleteTree | Effect::MoveAway);
        self.site.spend((self.listed.len() + self.sensitive.len()) / 8)?;
        let follows_link = !matches!(effect, Effect::Delete | Effect::DeleteTree | Effect::MoveAway);
        let mut verdict = Verdict::Pass;
        for path in [shell::normalize(path), self.site.resolve(path, follows_link)?] {
            let shown = || excerpt(&path.strip_prefix(self.site.project()).unwrap_or(&path).to_string_lossy());
            match pattern::deciding(&self.listed, &path, takes_contents) {
                Some(pattern) if pattern.is_exception => {}
                Some(pattern) => {
                    return Ok(Verdict::Block(format!(
                        "file-guard: `{}` is protected by `{}` in the `paths` option. Leave it as it is, or ask the user \
                         to change it.",
                        shown(),
                        pattern.text
                    )));
                }
                None if pattern::deciding(&self.sensitive, &path, takes_contents)
                    .is_some_and(|it| !it.is_exception) =>
                {
                    let why = "holds secrets, git's own data, or the settings of the hooks";
                    verdict = Verdict::Ask(format!("file-guard: `{}` {why}.", shown()));
                }
                None => {}
            }
        }
        Ok(verdict)
    }
}
