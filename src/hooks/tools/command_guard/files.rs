//! Which changes to files cannot be undone. That depends on where the path leads.

use std::path::{Path, PathBuf};

use super::{Harm, Level, lists};
use crate::hooks::tools::site::Site;
use crate::hooks::tools::wildcard;
use crate::shell::{self, Change, Command, Effect, Error, RedirectKind, UNKNOWN};

const fn deny(does: &'static str, safer: &'static str) -> Option<Harm> {
    Some(Harm { level: Level::Deny, does, safer })
}

const fn ask(does: &'static str, safer: &'static str) -> Option<Harm> {
    Some(Harm { level: Level::Ask, does, safer })
}

const NAME_THEM: &str = "name the folders meant, as in `rm -rf build`";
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
        Effect::DeleteTree => target.deletion(true),
        Effect::Delete => target.deletion(false),
        Effect::Wipe if shell::is_listed("shred wipe", command.program()) => {
            target.deletion(false).or(ask("destroys a file beyond recovery", "plain `rm`, or `git rm`"))
        }
        Effect::Wipe | Effect::Overwrite | Effect::Replace => target.overwriting(change, command),
        Effect::Edit => None,
        Effect::MoveAway => target.moving(),
        Effect::Permissions | Effect::PermissionsOfTree => target.permissions(change.effect, command),
    })
}

#[derive(PartialEq)]
enum Place {
    /// The start of the path is not known.
    Unknown,
    /// The project, or a folder in it: the components from its root.
    Project(Vec<String>),
    /// The home folder, or a folder that holds it or the project.
    Above,
    Outside,
}

/// A path, cut where the first glob or unknown part starts.
struct Target {
    /// The part before the cut, with links resolved.
    base: PathBuf,
    place: Place,
    /// The components from the cut on.
    globs: Vec<String>,
    /// The whole path, as the lists spell paths.
    name: String,
}

fn components(path: &Path) -> Vec<String> {
    path.iter().map(|name| name.to_string_lossy().into_owned()).collect()
}

/// With `~` for the home folder, and without the `/private` that macOS puts before `/tmp`, `/etc` and `/var`.
fn list_name(path: &Path, site: &Site) -> String {
    let path = path.strip_prefix(site.home()).map_or_else(|_| path.to_owned(), |rest| Path::new("~").join(rest));
    let name = path.to_string_lossy().replace('\\', "/");
    let name = name.strip_prefix("/private").filter(|rest| rest.starts_with('/')).unwrap_or(&name);
    name.strip_suffix("~/").map_or(name, |_| "~").to_owned()
}

impl Target {
    fn of(change: &Change, command: &Command, site: &Site) -> Result<Target, Error> {
        site.spend(1 + change.text.len() / 64)?;
        let is_open = |name: &str| wildcard::has_wildcard(name) || name.contains(UNKNOWN);
        // The working folder's own name is never a glob.
        let literal = if change.path.starts_with(&command.cwd) { command.cwd.iter().count() } else { 0 };
        let cut = |path: &Path| {
            let mut names = components(path);
            let is_cut = |(index, name): (usize, &String)| name.contains(UNKNOWN) || index >= literal && is_open(name);
            let globs = names.split_off(names.iter().enumerate().position(is_cut).unwrap_or(names.len()));
            (names.iter().collect::<PathBuf>(), globs)
        };
        let (mut base, mut globs) = cut(&change.path);
        if globs.iter().any(|name| name == "..") {
            (base, globs) = cut(&shell::normalize(&change.path));
        }
        let takes_the_link = matches!(change.effect, Effect::Delete | Effect::DeleteTree | Effect::MoveAway);
        let base = match command.is_remote {
            true => shell::normalize(&base),
            false => site.resolve(&base, !takes_the_link || !globs.is_empty() || change.text.ends_with(['/', '.']))?,
        };
        // Started in the home folder or above, the client has no project to speak of.
        let has_project = !command.is_remote && !site.home().starts_with(site.workspace());
        let place = match base.strip_prefix(site.workspace()) {
            _ if !base.has_root() => Place::Unknown,
            Ok(inside) if has_project => Place::Project(components(inside)),
            _ if site.home().starts_with(&base) || site.workspace().starts_with(&base) => Place::Above,
            _ => Place::Outside,
        };
        let name = list_name(&base.iter().chain(globs.iter().map(AsRef::as_ref)).collect::<PathBuf>(), site);
        Ok(Target { base, place, globs, name })
    }

    fn is(&self, list: &str) -> bool {
        lists::has(list, &self.name)
    }

    fn last_name(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or_default()
    }

    /// Whether it is the base folder itself, or all that is in it.
    fn is_everything(&self) -> bool {
        self.globs.iter().all(|glob| glob.chars().all(|character| "*?.[]!^".contains(character)))
    }

    fn is_system_folder(&self) -> bool {
        let base = self.name.rsplitn(self.globs.len() + 1, '/').last().filter(|base| !base.is_empty()).unwrap_or("/");
        let is_a_home =
            ["/home/", "/Users/"].iter().any(|all| base.strip_prefix(all).is_some_and(|it| !it.contains('/')));
        self.is_everything() && (self.place == Place::Above || is_a_home || lists::has("system folders", base))
    }

    fn is_disk(&self, command: &Command) -> bool {
        self.is("disks") || command.program() == "dd" && self.name.starts_with(&format!("/dev/{UNKNOWN}"))
    }

    /// A temporary folder that holds the project or the home folder is not scratch space.
    fn is_temporary(&self, site: &Site) -> bool {
        let is_root = |folder: &&Path| lists::has("temporary folders", &list_name(folder, site));
        let Some(root) = self.base.ancestors().filter(is_root).last() else { return false };
        let Some(entry) = self.base.iter().nth(root.iter().count()).map(|name| root.join(name)) else {
            let first_named = self.globs.iter().find(|glob| *glob != "**");
            return first_named.is_some_and(|glob| glob.contains(|it: char| it.is_alphanumeric() || it == UNKNOWN));
        };
        !site.workspace().starts_with(&entry) && (!site.home().starts_with(&entry) || root.starts_with(site.home()))
    }

    fn deletion(&self, is_tree: bool) -> Option<Harm> {
        let is_pattern = !self.globs.is_empty();
        match &self.place {
            Place::Project(inside) => self.deletion_in_project(inside, is_tree),
            Place::Unknown if self.name.split('/').any(|name| lists::has("build output", name)) => None,
            Place::Unknown if is_tree || self.last_name() == "*" => {
                ask("deletes a path that is not known until it runs", WRITE_IT_OUT)
            }
            Place::Unknown => None,
            _ if self.is_system_folder() && (is_tree || is_pattern) => {
                deny("deletes the home folder, a system folder or one that holds the project", NAME_THEM)
            }
            _ if self.is("disposable paths") || lists::has("disposable files", self.last_name()) => None,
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
        if let Some(git) = names.iter().position(|name| wildcard::glob_matches(name, ".git")) {
            let within = names[git + 1..].join("/");
            let is_own = names[..git].iter().all(|name| *name == "**");
            let is_vendored = names[..git].iter().any(|name| *name == "vendor" || lists::has("build output", name));
            let is_history = matches!(&*within, "" | "*" | "**/*") || within.starts_with("objects") || within == "refs";
            return if is_vendored || lists::has("disposable in .git", &within) || !is_tree && within.is_empty() {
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
            ["**", kind] if lists::items("source files").any(|source| source == kind) => {
                ask("deletes every source file of a kind", "`git rm` refuses to lose changes")
            }
            _ => None,
        }
    }

    fn is_in_git_folder(&self) -> bool {
        let Place::Project(inside) = &self.place else { return false };
        inside.first().is_some_and(|first| first == ".git")
            && inside.get(1).is_none_or(|second| shell::is_listed("HEAD index objects refs packed-refs config", second))
    }

    fn overwriting(&self, change: &Change, command: &Command) -> Option<Harm> {
        let is_outside = matches!(self.place, Place::Outside | Place::Above) && !self.name.starts_with("/dev/");
        let is_redirect =
            command.redirects.iter().any(|it| it.kind == RedirectKind::Write && it.target.text == change.text);
        let holds_data =
            || !command.is_remote && self.base.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
        if self.is_in_git_folder() || is_outside && (self.is("system files") || self.is("personal files")) {
            ask("overwrites a file that the system, git or the user depends on", KEEP_A_COPY)
        } else if is_outside && (change.effect == Effect::Wipe || is_redirect && self.globs.is_empty() && holds_data())
        {
            ask("overwrites a file outside the project", KEEP_A_COPY)
        } else if change.effect == Effect::Wipe && self.place == Place::Project(Vec::new()) && self.is_everything() {
            ask("empties every file in the project", "name the files meant")
        } else if change.effect == Effect::Wipe && command.program() == "dd" && self.name == UNKNOWN.to_string() {
            ask("wipes a file or disk that is not known until it runs", WRITE_IT_OUT)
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
        let is_extreme =
            command.arguments().iter().any(|word| shell::is_listed("777 0777 000 0000 a+rwx a-rwx", &word.text));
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
