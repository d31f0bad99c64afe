//! Goes through a line's commands, keeps the worst that it finds, and notes what is to be saved.

use std::path::Path;

use super::branches::{Branches, Deed};
use super::entry::{Entry, shown};
use super::harm::{Harm, Level};
use super::inline::implied_commands;
use super::instead::Instead;
use super::rescue::Rescue;
use super::rules::Rules;
use super::signs::{blind_shell, is_recursive, kills_a_runtime};
use super::target::Target;
use super::{files, lists};
use crate::hooks::git::Git;
use crate::hooks::site::Site;
use crate::hooks::tools::excerpt::excerpt;
use crate::messages::{Message, message};
use crate::shell::{self, Change, Command, Effect, Error};
use crate::sys::git::Repository;
use crate::sys::wildcard;

/// How far to follow a script that runs a command that runs a script.
const MAX_INLINE_DEPTH: usize = 3;

const DENIED_BY_USER: Harm = Harm::deny("harm-deny-listed");
const FORK_BOMB: Harm = Harm::deny("harm-fork-bomb");
const AFTER_FAILED_CD: Harm = Harm::ask("harm-failed-cd");
const UNREADABLE: Harm = Harm::ask("harm-unknown-commands");
const KILLS_RUNTIME: Harm = Harm::ask("harm-kills-runtime");

pub struct Finding {
    pub level: Level,
    /// For the record.
    pub kind: String,
    pub reason: Message,
}

pub struct Judge<'a> {
    pub site: &'a Site,
    pub rules: Rules,
    pub allow: Vec<Entry>,
    pub deny: Vec<Entry>,
    pub instead: Instead<'a>,
    pub branches: Branches<'a>,
    pub worst: Option<Finding>,
    pub rescue: Rescue,
}

impl Judge<'_> {
    /// `origins` are the commands that imply these, outermost first.
    pub fn commands(&mut self, commands: &[Command], origins: &[&Command]) -> Result<(), Error> {
        let mut earlier = Earlier::default();
        for command in commands {
            if self.deny.iter().any(|entry| entry.matches(command, commands)) {
                self.note(DENIED_BY_USER, command, origins);
            }
            let deed = self.branches.follow(command)?;
            if command.wrappers(commands).any(|wrapper| self.allow.iter().any(|entry| entry.names(wrapper))) {
                continue;
            }
            let is_allowed = self.allow.iter().any(|entry| entry.matches(command, commands));
            if let Some(advice) = self.instead.advice(command, commands).filter(|_| !is_allowed) {
                self.note_advice(advice, command);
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
            if is_scratch || is_allowed {
                continue;
            }
            if let Some(harm) = self.rules.harm(spelled_out.as_ref().unwrap_or(command)) {
                self.note(harm, command, origins);
            }
            if let Some(deed) = deed {
                self.note_deed(deed, command);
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
        self.keep(harm.level, || (harm.kind(), harm.reason(quoted(command, origins))));
    }

    fn note_advice(&mut self, advice: &str, command: &Command) {
        let reason = || message!("command-replaced", command = excerpt(&shown(command)), advice);
        self.keep(Level::Deny, || ("has a replacement in `instead`".to_owned(), reason()));
    }

    fn note_deed(&mut self, deed: Deed, command: &Command) {
        let command = excerpt(&shown(command));
        let reason = match deed {
            Deed::Commit(branch) => message!("branch-commit", command, branch = excerpt(&branch)),
            Deed::Push(branch) => message!("branch-push", command, branch = excerpt(&branch)),
            Deed::Unknown => message!("branch-unknown", command),
        };
        self.keep(Level::Ask, || ("changes a branch listed in `branches`".to_owned(), reason));
    }

    /// Of equals, the first stays.
    fn keep(&mut self, level: Level, kind_and_reason: impl FnOnce() -> (String, Message)) {
        if self.worst.as_ref().is_none_or(|worst| level > worst.level) {
            let (kind, reason) = kind_and_reason();
            self.worst = Some(Finding { level, kind, reason });
        }
    }
}

/// In backquotes, with the command that implies it.
fn quoted(command: &Command, origins: &[&Command]) -> Message {
    let text = excerpt(&shown(command));
    match origins.first() {
        Some(origin) if origin.program() == "git" && command.program() == "git" => {
            format!("`{}`", excerpt(&shown(origin))).into()
        }
        Some(origin) => {
            let text = text.trim_start_matches("query ").trim_start_matches("call ");
            message!("command-by-way-of", origin = excerpt(&shown(origin)), command = text)
        }
        None => format!("`{text}`").into(),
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

#[cfg(test)]
mod tests {
    use std::path::PathBuf;

    use super::*;
    use crate::shell::Dialect::{self, Bash, PowerShell};
    use crate::sys::system::System::{self, Linux, MacOs, Windows};

    fn verdict(system: System, dialect: Dialect, line: &str) -> &'static str {
        let home = PathBuf::from(if system == Windows { "C:/Users/me" } else { "/Users/me" });
        let site = Site::on(system, home.join("ガイド"), home.join("ガイド"), home);
        let mut judge = Judge {
            site: &site,
            rules: Rules::built_in(),
            allow: Vec::new(),
            deny: Vec::new(),
            instead: Instead::default(),
            branches: Branches::new(&[], &site),
            worst: None,
            rescue: Rescue::default(),
        };
        judge.commands(&site.commands(dialect, line, &site.cwd).unwrap(), &[]).unwrap();
        judge.worst.map_or("pass", |worst| if worst.level == Level::Deny { "deny" } else { "ask" })
    }

    #[test]
    fn paths_follow_the_rules_of_their_system() {
        for (system, dialect, line, expected) in [
            (Windows, Bash, "rm -rf /tmp/x $TEMP/y /c/Users/me/ガイド/build", "pass"),
            (Windows, Bash, "rm -rf /c/users/ME", "deny"),
            (Windows, Bash, "rm -rf \"$USERPROFILE\"", "deny"),
            (Windows, Bash, "rm -rf /d", "deny"),
            (Windows, Bash, "rm -rf .GIT.", "deny"),
            (Windows, Bash, "rm -rf /d/data", "ask"),
            (Windows, Bash, "robocopy a /c/Users/me //MIR", "deny"),
            (Windows, PowerShell, r"rm -r $env:TEMP\x, c:\users\me\ガイド\build", "pass"),
            (Windows, PowerShell, r"robocopy a C:\Users\me\ガイド\b /MIR", "pass"),
            (Windows, PowerShell, r"rm -r \", "deny"),
            (Windows, PowerShell, r"rm -r ..\..\..\..\WINDOWS\*", "deny"),
            (Windows, PowerShell, r"rm -r C:\Users\other", "deny"),
            (Windows, PowerShell, r"'x' > ~\.SSH\config", "ask"),
            (MacOs, Bash, "rm -rf ~/カ\u{3099}イト\u{3099}", "deny"),
            (MacOs, Bash, "rm -rf /users/me/カ\u{3099}イト\u{3099}/build", "pass"),
            (MacOs, Bash, "rm -rf ~/.SSH", "deny"),
            (MacOs, Bash, "rm -rf /library", "deny"),
            (Linux, Bash, "rm -rf ~/カ\u{3099}イト\u{3099} ~/.SSH", "ask"),
            (Linux, Bash, "rm -rf /mnt/c/windows", "deny"),
        ] {
            assert_eq!(verdict(system, dialect, line), expected, "{system:?}: {line}");
        }
    }
}
