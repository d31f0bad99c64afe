//! Which changes to files cannot be undone. That depends on where the path leads.

use super::harm::Harm;
use super::lists;
use super::target::{Place, Target};
use crate::hooks::site::Site;
use crate::shell::{self, Change, Command, Effect, Error, RedirectKind, UNKNOWN};
use crate::sys::wildcard;

const fn deny(id: &'static str) -> Option<Harm> {
    Some(Harm::deny(id))
}

const fn ask(id: &'static str) -> Option<Harm> {
    Some(Harm::ask(id))
}

pub fn harm(change: &Change, command: &Command, site: &Site) -> Result<Option<Harm>, Error> {
    if change.text == "/dev/null" && !matches!(change.effect, Effect::Delete | Effect::DeleteTree) {
        return Ok(None);
    }
    let target = Target::of(change, command, site)?;
    let writes_contents = matches!(change.effect, Effect::Edit | Effect::Overwrite | Effect::Replace | Effect::Wipe);
    if writes_contents && target.is_disk(command) {
        return Ok(deny("harm-writes-disk"));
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
            target.deletion(false).or(ask("harm-shreds-file").filter(|_| is_work))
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
            Place::Unknown => ask("harm-deletes-unknown-path"),
            _ if self.is_system_folder() && (is_tree || is_pattern) => deny("harm-deletes-system-folder"),
            _ if self.is("disposable paths") || self.lists("disposable files", self.last_name()) => None,
            _ if is_tree && self.is("personal files") => deny("harm-deletes-personal-files"),
            _ => ask("harm-deletes-outside"),
        }
    }

    fn deletion_in_project(&self, inside: &[String], is_tree: bool) -> Option<Harm> {
        let names: Vec<&str> = inside.iter().chain(&self.globs).map(String::as_str).collect();
        let is_root = inside.is_empty();
        if is_root && self.is_everything() {
            return match is_tree {
                true => deny("harm-deletes-project"),
                false => names.first().and(ask("harm-deletes-project-files")),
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
                deny("harm-deletes-history")
            } else {
                ask("harm-deletes-repository")
            };
        }
        match names[..] {
            [only] | [only, "*"] if is_root && is_tree && only.chars().all(|character| character == UNKNOWN) => {
                ask("harm-deletes-if-empty")
            }
            [picked] | ["**", picked] if is_root && is_tree && picked.chars().eq(['*', UNKNOWN]) => {
                ask("harm-deletes-by-filter")
            }
            ["**", kind] if lists::items("source files").any(|source| source.eq_ignore_ascii_case(kind)) => {
                ask("harm-deletes-sources")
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
            ask("harm-overwrites-vital-file")
        } else if is_outside && (change.effect == Effect::Wipe || is_redirect && self.globs.is_empty() && holds_data())
        {
            ask("harm-overwrites-outside")
        } else if change.effect == Effect::Wipe && self.place == Place::Project(Vec::new()) && self.is_everything() {
            ask("harm-empties-project")
        } else if command.program() == "dd" && !is_redirect && self.name == UNKNOWN.to_string() {
            ask("harm-overwrites-unknown")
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
        ask("harm-moves-vital-files").filter(|_| is_vital)
    }

    fn permissions(&self, effect: Effect, command: &Command) -> Option<Harm> {
        let is_tree = effect == Effect::PermissionsOfTree;
        let is_extreme = command
            .arguments()
            .iter()
            .take(4)
            .any(|word| shell::is_listed("777 0777 000 0000 a+rwx a-rwx", &word.text));
        match &self.place {
            Place::Unknown => None,
            Place::Project(inside) => ask("harm-project-permissions")
                .filter(|_| is_tree && is_extreme && inside.is_empty() && self.is_everything()),
            _ if is_tree && self.is_system_folder() => deny("harm-system-permissions"),
            _ if self.is_system_folder()
                || self.is("system files")
                || is_tree && self.is("system trees")
                || is_extreme && (is_tree || self.is("personal files")) =>
            {
                ask("harm-vital-permissions")
            }
            _ => None,
        }
    }
}
