//! Where the path in a command leads: into the project, above it, or elsewhere.

use std::path::{Path, PathBuf};

use super::lists;
use crate::hooks::site::Site;
use crate::shell::{self, Change, Command, Effect, Error, UNKNOWN};
use crate::sys::git::Repository;
use crate::sys::system::{System, split_drive, split_git_bash_drive};
use crate::sys::wildcard::{self, Globbing};

#[derive(PartialEq)]
pub enum Place {
    /// The start of the path is not known.
    Unknown,
    /// The project, or a folder in it: the components from its root.
    Project(Vec<String>),
    /// The home folder, or a folder that holds it or the project.
    Above,
    Outside,
}

/// A path, cut where the first glob or unknown part starts.
pub struct Target {
    /// The part before the cut, with links resolved.
    pub base: PathBuf,
    pub place: Place,
    /// The components from the cut on.
    pub globs: Vec<String>,
    /// The whole path, as the lists spell paths.
    pub name: String,
    /// Whose rules say which names are one.
    system: System,
}

fn components(path: &Path) -> Vec<String> {
    path.iter().map(|name| name.to_string_lossy().into_owned()).collect()
}

/// With `~` for the home folder, without the `/private` that macOS puts before `/tmp`, `/etc` and `/var`, and with `C:`
/// for WSL's `/mnt/c`.
fn list_name(path: &Path, site: &Site) -> String {
    let path = site.system.below(path, site.home()).map_or_else(|| path.to_owned(), |rest| Path::new("~").join(rest));
    let name = path.to_string_lossy().replace('\\', "/");
    let name = name.strip_prefix("/private").filter(|rest| rest.starts_with('/')).unwrap_or(&name);
    let name = if name == "/" { name } else { name.trim_end_matches('/') };
    let on_drive = name.strip_prefix("/mnt").and_then(split_git_bash_drive);
    on_drive.map_or_else(|| name.to_owned(), |(drive, rest)| format!("{drive}:{rest}"))
}

impl Target {
    pub fn of(change: &Change, command: &Command, site: &Site) -> Result<Target, Error> {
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
        let system = site.system;
        // Started in the home folder or above, the client has no project to speak of.
        let has_project = !command.is_remote && !system.is_within(site.home(), site.workspace());
        // There, each repository in it stands for one.
        let repository =
            (!has_project && !command.is_remote && system.has_root(&base)).then(|| Repository::around(&base)).flatten();
        let root = repository
            .map(|it| it.root)
            .filter(|root| !site.home().starts_with(root) && root.starts_with(site.workspace()));
        let place = match system.below(&base, site.workspace()) {
            _ if let Some(inside) = root
                .as_ref()
                .and_then(|root| base.strip_prefix(root).ok())
                .filter(|it| it.iter().count() + globs.len() > 0) =>
            {
                Place::Project(components(inside))
            }
            _ if !system.has_root(&base) => Place::Unknown,
            Some(inside) if has_project => Place::Project(components(inside)),
            _ if system.is_within(site.home(), &base) || system.is_within(site.workspace(), &base) => Place::Above,
            _ => Place::Outside,
        };
        let name = list_name(&base.iter().chain(globs.iter().map(AsRef::as_ref)).collect::<PathBuf>(), site);
        let system = if split_drive(&name).is_some() { System::Windows } else { system };
        Ok(Target { base, place, globs, name, system })
    }

    pub fn is(&self, list: &str) -> bool {
        self.lists(list, &self.name)
    }

    /// Whether `list` has `name`, which is this path or a part of it.
    pub fn lists(&self, list: &str, name: &str) -> bool {
        let name = self.system.key(name);
        lists::items(list).any(|pattern| wildcard::matches(&self.system.key(pattern), &name))
    }

    pub fn last_name(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or_default()
    }

    /// Whether it is the base folder itself, or all that is in it.
    pub fn is_everything(&self) -> bool {
        self.globs.iter().all(|glob| {
            glob.replace("a-z", "").replace("A-Z", "").chars().all(|character| "*?.[]!^".contains(character))
        })
    }

    pub fn is_system_folder(&self) -> bool {
        let base = self.name.rsplitn(self.globs.len() + 1, '/').last().filter(|base| !base.is_empty()).unwrap_or("/");
        let is_a_home = base.rsplit_once('/').is_some_and(|(parent, _)| self.lists("folders of homes", parent));
        self.is_everything() && (self.place == Place::Above || is_a_home || self.lists("system folders", base))
    }

    pub fn is_disk(&self, command: &Command) -> bool {
        self.is("disks") || command.program() == "dd" && self.name.starts_with("/dev/") && !self.is("streams")
    }

    /// A temporary folder that holds the project or the home folder is not scratch space.
    pub fn is_temporary(&self, site: &Site) -> bool {
        let is_root = |folder: &&Path| self.lists("temporary folders", &list_name(folder, site));
        let Some(root) = self.base.ancestors().filter(is_root).last() else { return false };
        let Some(entry) = self.base.iter().nth(root.iter().count()).map(|name| root.join(name)) else {
            let Some(glob) = self.globs.iter().find(|glob| *glob != "**") else { return false };
            let reaches = |folder: &Path| {
                let entry = self.system.below(folder, root).and_then(|rest| rest.iter().next());
                entry.is_some_and(|name| {
                    Globbing { system: self.system, is_loose: false }.matches(glob, &name.to_string_lossy())
                })
            };
            let is_narrow = glob.contains(|character: char| character.is_alphanumeric() || character == UNKNOWN);
            return is_narrow && !reaches(site.workspace()) && !reaches(site.home());
        };
        let holds = |path: &Path| self.system.is_within(path, &entry);
        !holds(site.workspace()) && (!holds(site.home()) || self.system.is_within(root, site.home()))
    }
}
