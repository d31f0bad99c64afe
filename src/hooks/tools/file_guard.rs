//! file-guard: denies changes to the user's `paths`, and asks before changes to secrets, git and the hooks themselves.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;

use super::command_guard::{CommandGuard, implied_commands};
use super::excerpt::excerpt;
use super::own_words::with_own_words;
use crate::client::{Sources, State};
use crate::hooks::hook::{Hook, Ineffective, Setup};
use crate::hooks::site::Site;
use crate::messages::{Message, message};
use crate::model::{Decision, Input, ToolCall, Verdict};
use crate::shell::{self, Args, Command, Effect, Error};
use crate::sys::gitignore::{self, Pattern};
use crate::sys::{path_list, program};

const SENSITIVE: &str = include_str!("../../../templates/file-guard/sensitive.txt");

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct FileGuard {
    paths: Vec<String>,
    message: String,
}

impl Hook for FileGuard {
    const NAME: &str = "file-guard";

    fn run(&self, setup: &Setup, input: &Input) -> Result<Verdict> {
        let site = Site::new(setup, &input.session);
        let Some(tool) = input.event.tool() else { return Ok(Verdict::pass()) };
        let own_files = || {
            let programs = std::env::current_exe().into_iter().chain(program::link());
            setup.places.hook_settings(site.project()).into_iter().chain(programs).collect()
        };
        let unsure = |error| match error {
            // That guard asks about such a line too, and once is enough.
            Error::Syntax { .. } if has_command_guard(setup) => Verdict::pass(),
            error => ask("unreadable-command", message!("file-guard-unsure", cause = error)),
        };
        let mut verdict = self.verdict(&tool.call, &site, own_files).unwrap_or_else(unsure);
        if let Decision::Block(reason) = verdict.decision {
            verdict.decision = Decision::Block(with_own_words(reason, &self.message));
        }
        Ok(verdict)
    }

    fn check(&self, setup: &Setup) -> Result<Vec<Message>> {
        let notes =
            path_list::check(&self.paths, &setup.project(), &setup.places.home).context(Ineffective("paths"))?;
        Ok(notes.into_iter().map(Message::Text).collect())
    }
}

impl FileGuard {
    /// `own_files` gives the hooks' settings and program.
    fn verdict(&self, call: &ToolCall, site: &Site, own_files: impl Fn() -> Vec<PathBuf>) -> Result<Verdict, Error> {
        let guard = LazyCell::new(|| Guard::new(&self.paths, own_files(), site));
        match call {
            ToolCall::Shell { line, dialect } => {
                let commands = site.commands(*dialect, line, &site.cwd)?;
                shell_verdict(commands, site, |path, effect| guard.verdict(path, effect))
            }
            _ if let Some(path) = call.changed_path() => guard.verdict(&site.path(path), Effect::Edit),
            _ => Ok(Verdict::pass()),
        }
    }
}

fn ask(kind: &str, reason: Message) -> Verdict {
    Verdict { kinds: vec![kind.to_owned()], ..Verdict::ask(reason) }
}

fn has_command_guard(setup: &Setup) -> bool {
    Sources::for_hook(&setup.places)
        .hooks()
        .iter()
        .any(|it| it.state == State::Active && it.name() == Some(CommandGuard::NAME))
}

fn shell_verdict(
    mut commands: Vec<Command>,
    site: &Site,
    judge: impl Fn(&Path, Effect) -> Result<Verdict, Error>,
) -> Result<Verdict, Error> {
    let mut question = None;
    let implied: Result<Vec<_>, _> = commands.iter().map(|command| implied_commands(command, site)).collect();
    commands.extend(implied?.into_iter().flatten().flatten());
    for command in commands.iter().filter(|command| !command.is_remote) {
        if weakens_hooks(command) {
            question = Some(ask("weakened-guard", message!("file-guard-weakened")));
        }
        for change in shell::changes(command).iter().filter(|change| change.text != "/dev/null") {
            for path in site.with_glob_matches(&change.path, command.globbing())? {
                let verdict = judge(&path, change.effect)?;
                match verdict.decision {
                    Decision::Pass => {}
                    Decision::Block(_) => return Ok(verdict),
                    Decision::Ask(_) => question = question.or(Some(verdict)),
                }
            }
        }
    }
    Ok(question.unwrap_or_default())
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
    fn new(paths: &[String], own_files: Vec<PathBuf>, site: &'a Site) -> Guard<'a> {
        let lines = SENSITIVE.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
        let mut sensitive: Vec<Pattern> = lines.map(|line| Pattern::anywhere(site.system, line)).collect();
        for path in own_files.into_iter().chain([site.project().join(".env")]) {
            sensitive.extend(Pattern::exactly(site.system, &path).with_link_target());
        }
        let mut listed = Vec::new();
        let worktree = Some(site.workspace()).filter(|workspace| *workspace != site.project());
        for root in [site.project()].into_iter().chain(worktree) {
            let patterns = path_list::patterns(site.system, paths, root, site.home());
            listed.extend(patterns.into_iter().flat_map(Pattern::with_link_target));
        }
        Guard { site, sensitive, listed }
    }

    /// Both the path as written and the file that it leads to must be free.
    fn verdict(&self, path: &Path, effect: Effect) -> Result<Verdict, Error> {
        let is_search = path.iter().any(|name| name == "**");
        let takes_contents = is_search || matches!(effect, Effect::DeleteTree | Effect::MoveAway);
        self.site.spend((self.listed.len() + self.sensitive.len()) / 8)?;
        let follows_link = !matches!(effect, Effect::Delete | Effect::DeleteTree | Effect::MoveAway);
        let mut verdict = Verdict::pass();
        for path in [shell::normalize(path), self.site.resolve(path, follows_link)?] {
            let shown =
                || excerpt(&self.site.system.below(&path, self.site.project()).unwrap_or(&path).to_string_lossy());
            match gitignore::deciding(&self.listed, &path, takes_contents) {
                Some(pattern) if pattern.is_exception => {}
                Some(pattern) => {
                    let reason = message!("file-protected", path = shown(), pattern = pattern.text.to_string());
                    return Ok(Verdict { kinds: vec!["protected-path".to_owned()], ..Verdict::block(reason) });
                }
                None if gitignore::deciding(&self.sensitive, &path, takes_contents)
                    .is_some_and(|it| !it.is_exception) =>
                {
                    verdict = ask("sensitive-path", message!("file-sensitive", path = shown()));
                }
                None => {}
            }
        }
        Ok(verdict)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shell::Dialect;
    use crate::sys::system::System;

    fn label(system: System, pattern: &str, call: ToolCall) -> &'static str {
        let home = PathBuf::from(if system == System::Windows { "C:/Users/me" } else { "/Users/me" });
        let site = Site::on(system, home.join("app"), home.join("app"), home);
        FileGuard { paths: vec![pattern.to_owned()], ..FileGuard::default() }
            .verdict(&call, &site, Vec::new)
            .unwrap()
            .label()
    }

    fn write(path: &str) -> ToolCall {
        ToolCall::Write { path: path.to_owned(), content: String::new() }
    }

    #[test]
    fn on_windows_every_spelling_of_a_pattern_protects_every_spelling_of_its_file() {
        let spellings = [
            r"db\_old\schema.sql",
            r".\DB\_old\Schema.sql",
            r"C:\Users\me\app\db\_old\schema.sql",
            "c:/users/me/app/db/_old/schema.sql",
            "//c/Users/me/app/db/_old/schema.sql",
            "/c/Users/me/app/db/_old/schema.sql",
            r"\\?\C:\Users\me\app\db\_old\schema.sql",
            r"~\app\db\_old\schema.sql",
        ];
        let tricks = ["db/_old/schema.sql.", "db/_old/schema.sql::$DATA", r"x\..\db.\_old\schema.sql "];
        for pattern in spellings.into_iter().chain([r"%USERPROFILE%\app\db\", r"db\*\*.sql"]) {
            for path in spellings.into_iter().chain(tricks) {
                assert_eq!(label(System::Windows, pattern, write(path)), "block", "{pattern} {path}");
            }
            assert_eq!(label(System::Windows, pattern, write("schema.sql")), "pass", "{pattern}");
            assert_eq!(label(System::Windows, pattern, write(r"D:\Users\me\app\db\_old\schema.sql")), "pass");
        }
        assert_eq!(label(System::Windows, r"\\nas\share\a", write("//NAS/share/a/b")), "block");
        assert_eq!(label(System::Windows, "x", write(".ENV.")), "ask");
    }

    #[test]
    fn on_windows_each_shell_is_judged() {
        for (dialect, line) in [
            (Dialect::Bash, "echo > /c/Users/me/app/KEEP.txt"),
            (Dialect::Bash, r"cd /c/Users && rm 'me\app\keep.txt.'"),
            (Dialect::Bash, "cmd //c del keep.txt"),
            (Dialect::PowerShell, r"Set-Content \Users\me\app\keep.txt::`$DATA x"),
            (Dialect::PowerShell, r"ri $env:USERPROFILE\app\Keep.txt"),
        ] {
            let call = ToolCall::Shell { line: line.to_owned(), dialect };
            assert_eq!(label(System::Windows, "/keep.txt", call), "block", "{line}");
        }
    }

    #[test]
    fn a_mac_takes_a_name_in_any_case_and_composition() {
        for (pattern, path) in [
            ("ガイド.md", "カ\u{3099}イト\u{3099}.md"),
            ("\u{1112}\u{1161}\u{11ab}/*.md", "한/A.MD"),
            ("/Users/me/app/keep.txt", "/users/ME/App/Keep.txt"),
        ] {
            assert_eq!(label(System::MacOs, pattern, write(path)), "block", "{path}");
            assert_eq!(label(System::Linux, pattern, write(path)), "pass", "{path}");
        }
    }
}
