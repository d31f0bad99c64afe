//! The git repository around a folder and its configuration, read from their files.
//!
//! Starting git takes longer than the rest of a hook's work, so that is left for what the files do not tell.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use super::{files, folders, paths, process};

pub struct Repository {
    /// The top of the working tree that holds the folder.
    pub root: PathBuf,
    /// Holds this working tree's index.
    pub own_dir: PathBuf,
    /// The `.git` folder that all working trees share.
    pub common_dir: PathBuf,
}

impl Repository {
    pub fn around(folder: &Path) -> Option<Repository> {
        let root = folder.ancestors().find(|folder| folder.join(".git").exists())?;
        let follow = |base: &Path, file: &str, prefix: &str| {
            let text = files::read_text(&base.join(file)).ok()?;
            dunce::canonicalize(base.join(text.strip_prefix(prefix)?.trim())).ok()
        };
        let git_dir = follow(root, ".git", "gitdir:").unwrap_or_else(|| root.join(".git"));
        let common_dir = follow(&git_dir, "commondir", "").unwrap_or(git_dir.clone());
        Some(Repository { root: root.to_owned(), own_dir: git_dir, common_dir })
    }

    /// Whether `name` is a branch, here or on a remote, or a tag.
    pub fn has_ref(&self, name: &str) -> bool {
        let remotes =
            self.common_dir.join("refs/remotes").read_dir().into_iter().flatten().flatten().map(|it| it.path());
        let mut folders =
            ["refs/heads", "refs/tags", "refs/remotes"].map(|it| self.common_dir.join(it)).into_iter().chain(remotes);
        let is_named = |line: &str| {
            let (kind, rest) = line.split_once(" refs/").and_then(|(_, rest)| rest.split_once('/')).unwrap_or_default();
            rest == name || kind == "remotes" && rest.split_once('/').is_some_and(|(_, branch)| branch == name)
        };
        !name.contains("..") && folders.any(|folder| folder.join(name).is_file())
            || files::read_text(&self.common_dir.join("packed-refs")).is_ok_and(|text| text.lines().any(is_named))
    }

    /// For a linked working tree, the checkout that it was made from.
    pub fn main_checkout(&self) -> &Path {
        self.common_dir.parent().filter(|_| self.common_dir.ends_with(".git")).unwrap_or(&self.root)
    }
}

/// git, set to leave the repository as it is, to stay off the network and to start no file monitor.
pub fn command(folder: &Path) -> Option<Command> {
    let mut git = Command::new(process::find_program("git")?);
    git.args(["--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "core.quotePath=false"]);
    git.current_dir(folder).env("GIT_NO_LAZY_FETCH", "1");
    Some(git)
}

/// What it prints, if it succeeds in time.
pub fn output(git: &mut Command, deadline: Duration) -> Option<Vec<u8>> {
    process::run(git, b"", deadline).ok()?.filter(|output| output.status.success()).map(|output| output.stdout)
}

/// Each value of `section.key` in a git configuration file and all that it includes, whatever their conditions.
pub fn config_values(file: &Path, section: &str, key: &str, home: &Path) -> Vec<String> {
    fn collect(file: &Path, wanted: (&str, &str), home: &Path, depth: usize, values: &mut Vec<String>) {
        let mut section = String::new();
        for line in files::read_text(file).unwrap_or_default().lines().map(str::trim) {
            if let Some(header) = line.strip_prefix('[') {
                section = header.split([']', ' ']).next().unwrap_or_default().to_lowercase();
            } else if let Some((key, value)) = line.split_once('=') {
                let value = value.split(['#', ';']).next().unwrap_or_default().trim().trim_matches('"');
                match (section.as_str(), key.trim().to_lowercase().as_str()) {
                    found if found == wanted => values.push(value.to_owned()),
                    ("include" | "includeif", "path") if depth < 3 => {
                        let included = paths::expand(value, file.parent().unwrap_or(file), home);
                        collect(&included, wanted, home, depth + 1, values);
                    }
                    _ => {}
                }
            }
        }
    }
    let mut values = Vec::new();
    collect(file, (section, key), home, 0, &mut values);
    values
}

/// The user's own configuration files, the one that wins a conflict last.
pub fn user_files(home: &Path) -> Vec<PathBuf> {
    match std::env::var_os("GIT_CONFIG_GLOBAL") {
        Some(file) => vec![file.into()],
        None => vec![user_folder(home).join("config"), home.join(".gitconfig")],
    }
}

/// The rules of what git ignores in all of the user's repositories.
pub fn excludes_file(home: &Path) -> PathBuf {
    let named = user_files(home).iter().rev().find_map(|file| config_values(file, "core", "excludesfile", home).pop());
    named.map_or_else(|| user_folder(home).join("ignore"), |path| paths::expand(&path, home, home))
}

fn user_folder(home: &Path) -> PathBuf {
    folders::from_variable("XDG_CONFIG_HOME").unwrap_or_else(|| home.join(".config")).join("git")
}
