//! Where the path in a command leads: into the project, above it, or elsewhere.

use std::path::{Path, PathBuf};

use super::lists;
use crate::hooks::site::Site;
use crate::shell::{self, Change, Command, Effect, Error, UNKNOWN};
use crate::sys::git::Repository;
use crate::sys::wildcard;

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
        // Started in the home folder or above, the client has no project to speak of.
        let has_project = !command.is_remote && !site.home().starts_with(site.workspace());
        // There, each repository in it stands for one.
        let repository =
            (!has_project && !command.is_remote && base.has_root()).then(|| Repository::around(&base)).flatten();
        let root = repository
            .map(|it| it.root)
            .filter(|root| !site.home().starts_with(root) && root.starts_with(site.workspace()));
        let place = match base.strip_prefix(site.workspace()) {
            _ if let Some(inside) = root
                .as_ref()
                .and_then(|root| base.strip_prefix(root).ok())
                .filter(|it| it.iter().count() + globs.len() > 0) =>
            {
                Place::Project(components(inside))
            }
            _ if !base.has_root() => Place::Unknown,
            Ok(inside) if has_project => Place::Project(components(inside)),
            _ if site.home().starts_with(&base) || site.workspace().starts_with(&base) => Place::Above,
            _ => Place::Outside,
        };
        let name = list_name(&base.iter().chain(globs.iter().map(AsRef::as_ref)).collect::<PathBuf>(), site);
        Ok(Target { base, place, globs, name })
    }

    pub fn is(&self, list: &str) -> bool {
        lists::has(list, &self.name)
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
        let is_a_home =
            ["/home/", "/Users/"].iter().any(|all| base.strip_prefix(all).is_some_and(|it| !it.contains('/')));
        self.is_everything() && (self.place == Place::Above || is_a_home || lists::has("system folders", base))
    }

    pub fn is_disk(&self, command: &Command) -> bool {
        self.is("disks") || command.program() == "dd" && self.name.starts_with("/dev/") && !self.is("streams")
    }

    /// A temporary folder that holds the project or the home folder is not scratch space.
    pub fn is_temporary(&self, site: &Site) -> bool {
        let is_root = |folder: &&Path| lists::has("temporary folders", &list_name(folder, site));
        let Some(root) = self.base.ancestors().filter(is_root).last() else { return false };
        let Some(entry) = self.base.iter().nth(root.iter().count()).map(|name| root.join(name)) else {
            let Some(glob) = self.globs.iter().find(|glob| *glob != "**") else { return false };
            let reaches = |folder: &Path| {
                let entry = folder.strip_prefix(root).ok().and_then(|rest| rest.iter().next());
                entry.is_some_and(|name| wildcard::glob_matches(glob, &name.to_string_lossy()))
            };
            let is_narrow = glob.contains(|character: char| character.is_alphanumeric() || character == UNKNOWN);
            return is_narrow && !reaches(site.workspace()) && !reaches(site.home());
        };
        !site.workspace().starts_with(&entry) && (!site.home().starts_with(&entry) || root.starts_with(site.home()))
    }
}
