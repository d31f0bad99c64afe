//! Which changes to files cannot be undone. That depends on where the path leads.

use super::harm::{Harm, Level};
use super::lists;
use super::target::{Place, Target};
use crate::hooks::site::Site;
use crate::shell::{self, Change, Command, Effect, Error, RedirectKind, UNKNOWN};
use crate::sys::wildcard;

const fn deny(does: &'static str, safer: &'static str) -> Option<Harm> {
    Some(Harm { level: Level::Deny, does, safer })
}

const fn ask(does: &'static str, safer: &'static str) -> Option<Harm> {
    Some(Harm { level: Level::Ask, does, safer })
}

const NAME_THEM: &str = "name the folders meant, as in `rm -r build`";
const MOVE_ASIDE: &str = "move it aside with `mv`, or leave it to the user";
const WRITE_IT_OUT: &str = "write the path out, so that it can be checked";
const KEEP_A_COPY: &str = "append with `>>`, or keep a copy with `cp` first";

pub fn harm(change: &Change, command: &Command, site: &Site) -> Result<Option<Harm>, Error> {
    if change.text == "/dev/null" && !matches!(change.effect, Effect::Delete | Effect::DeleteTree) {
        return Ok(None);
    }
    let target = Target::of(change, command, site)?;
    let writes_contents = matches!(change.effect, Effect::Edit | Effect::Overwrite | Effect::Replace | Effect::Wipe);
    if writes_contents && target.is_disk(command) {
        return Ok(deny("writes straight to a disk", "write to an image file, and leave the disk to the user"));
    }
    if target.is_temporary(site) {
        return Ok(None);
    }
    Ok(match change.effect {
        // The project's place in a container is not known, but its build output can be told by name.
        Effect::DeleteTree if command.is_remote && target.is_nested_build_output() => None,
        Effect::DeleteTree => target.deletion(true),
        Effect::Delete => target.deletion(false),
        Effect::Wipe if shell::is_listed("shred wipe", command.program()) => {
            let is_work = !target.lists("disposable files", target.last_name());
            target
                .deletion(false)
                .or(ask("destroys a file beyond recovery", "plain `rm`, or `git rm`").filter(|_| is_work))
        }
        Effect::Wipe | Effect::Overwrite | Effect::Replace => target.overwriting(change, command),
        Effect::Edit => None,
        Effect::MoveAway => target.moving(),
        Effect::Permissions | Effect::PermissionsOfTree => target.permissions(change.effect, command),
    })
}

impl Target {
    fn deletion(&self, is_tree: bool) -> Option<Harm> {
        let is_pattern = !self.globs.is_empty();
        match &self.place {
            Place::Project(inside) => self.deletion_in_project(inside, is_tree),
            Place::Unknown if self.name.split('/').any(|name| self.lists("build output", name)) => None,
            Place::Unknown if !is_tree && self.lists("disposable files", self.last_name()) => None,
            Place::Unknown => {
                ask("deletes a path that is not known until it runs, so nothing can be saved", WRITE_IT_OUT)
            }
            _ if self.is_system_folder() && (is_tree || is_pattern) => {
                deny("deletes the home folder, a system folder or one that holds the project", NAME_THEM)
            }
            _ if self.is("disposable paths") || self.lists("disposable files", self.last_name()) => None,
            _ if is_tree && self.is("personal files") => deny("deletes keys or personal settings", MOVE_ASIDE),
            _ => ask("deletes outside the project", MOVE_ASIDE),
        }
    }

    fn deletion_in_project(&self, inside: &[String], is_tree: bool) -> Option<Harm> {
        let names: Vec<&str> = inside.iter().chain(&self.globs).map(String::as_str).collect();
        let is_root = inside.is_empty();
        if is_root && self.is_everything() {
            return match is_tree {
                true => deny("deletes the whole project", NAME_THEM),
                false => names.first().and(ask("deletes the project's files wholesale", "name the files meant")),
            };
        }
        if let Some(git) = names.iter().position(|name| wildcard::glob_matches(&name.to_lowercase(), ".git")) {
            let within = names[git + 1..].join("/");
            let lower = within.to_lowercase();
            let is_own = names[..git].iter().all(|name| *name == "**");
            let is_vendored = names[..git].iter().any(|name| *name == "vendor" || self.lists("build output", name));
            let is_history = matches!(&*within, "" | "*" | "**/*") || lower.starts_with("objects") || lower == "refs";
            return if is_vendored || self.lists("disposable in .git", &within) || !is_tree && within.is_empty() {
                None
            } else if is_own && is_history {
                deny("deletes the repository's history", "`git checkout --orphan NAME` starts afresh and keeps it")
            } else {
                ask("deletes part or all of a git repository", "use git's own commands, or move it aside")
            };
        }
        match names[..] {
            [only] | [only, "*"] if is_root && is_tree && only.chars().all(|character| character == UNKNOWN) => {
                ask("deletes the whole project if the variable is empty", WRITE_IT_OUT)
            }
            [picked] | ["**", picked] if is_root && is_tree && picked.chars().eq(['*', UNKNOWN]) => {
                ask("deletes whichever of the project's folders a filter picks", NAME_THEM)
            }
            ["**", kind] if lists::items("source files").any(|source| source.eq_ignore_ascii_case(kind)) => {
                ask("deletes every source file of a kind", "`git rm` refuses to lose changes")
            }
            _ => None,
        }
    }

    fn is_nested_build_output(&self) -> bool {
        let mut names = self.name.split('/').skip(2);
        !self.is("system trees") && !self.is("system folders") && names.any(|name| self.lists("build output", name))
    }

    fn is_in_git_folder(&self) -> bool {
        let Place::Project(inside) = &self.place else { return false };
        inside.first().is_some_and(|first| first.eq_ignore_ascii_case(".git"))
            && inside.get(1).is_none_or(|second| shell::is_listed("HEAD index objects refs packed-refs config", second))
    }

    fn overwriting(&self, change: &Change, command: &Command) -> Option<Harm> {
        let is_outside = matches!(self.place, Place::Outside | Place::Above) && !self.name.starts_with("/dev/");
        let is_redirect =
            command.redirects.iter().take(10).any(|it| it.kind == RedirectKind::Write && it.target.text == change.text);
        let holds_data =
            || !command.is_remote && self.base.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
        if self.is_in_git_folder() || is_outside && (self.is("system files") || self.is("personal files")) {
            ask("overwrites a file that the system, git or the user depends on", KEEP_A_COPY)
        } else if is_outside && (change.effect == Effect::Wipe || is_redirect && self.globs.is_empty() && holds_data())
        {
            ask("overwrites a file outside the project", KEEP_A_COPY)
        } else if change.effect == Effect::Wipe && self.place == Place::Project(Vec::new()) && self.is_everything() {
            ask("empties every file in the project", "name the files meant")
        } else if command.program() == "dd" && !is_redirect && self.name == UNKNOWN.to_string() {
            ask("overwrites a file or disk that is not known until it runs", WRITE_IT_OUT)
        } else {
            None
        }
    }

    fn moving(&self) -> Option<Harm> {
        let is_vital = match &self.place {
            Place::Project(inside) => inside.is_empty() && self.globs.is_empty() || self.is_in_git_folder(),
            Place::Unknown => false,
            _ => self.is_system_folder() || self.is("system files") || self.name == "~/.ssh",
        };
        ask("moves away what the system or the project depends on", "copy it with `cp -a`").filter(|_| is_vital)
    }

    fn permissions(&self, effect: Effect, command: &Command) -> Option<Harm> {
        const SAFER: &str = "change only the files that need it";
        let is_tree = effect == Effect::PermissionsOfTree;
        let is_extreme = command
            .arguments()
            .iter()
            .take(4)
            .any(|word| shell::is_listed("777 0777 000 0000 a+rwx a-rwx", &word.text));
        match &self.place {
            Place::Unknown => None,
            Place::Project(inside) => ask("replaces the mode of every file in the project", SAFER)
                .filter(|_| is_tree && is_extreme && inside.is_empty() && self.is_everything()),
            _ if is_tree && self.is_system_folder() => deny("changes who may use a whole system or home folder", SAFER),
            _ if self.is_system_folder()
                || self.is("system files")
                || is_tree && self.is("system trees")
                || is_extreme && (is_tree || self.is("personal files")) =>
            {
                ask("changes who may use files that the system or the user depends on", SAFER)
            }
            _ => None,
        }
    }
}
