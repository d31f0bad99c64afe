//! What a line would have staged by the time that it commits. It is done again on a copy of the index, with a store of
//! objects of its own.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, process};

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::hooks::git::Git;
use crate::shell::{self, Change, Command, Effect, UNKNOWN};
use crate::sys::git::{self, Repository};
use crate::sys::system::System;
use crate::sys::{self, files};

pub const DEADLINE: Duration = Duration::from_secs(3);

pub const PATCH: &str = "-U0 -M --text --no-color --no-ext-diff --no-textconv --no-relative --dst-prefix=b/";
const SETTINGS: &str = "-c core.compression=0 -c core.fsync=none -c core.splitIndex=false -c core.hooksPath=/dev/null";

pub struct Stage {
    pub root: PathBuf,
    /// `None` if the line has yet to create it.
    repository: Option<Repository>,
    scratch: TempDir,
}

/// A command that does to the index what one of the line's does, and nothing else.
struct Step {
    folder: PathBuf,
    start: Vec<&'static str>,
    paths: Vec<String>,
}

impl Stage {
    /// `None` if there is nothing to commit to.
    pub fn open(commit: &Git, earlier: &[Command]) -> Result<Option<Stage>> {
        let repository = Repository::around(&commit.folder);
        let created = earlier.iter().filter_map(Git::of).filter(|git| git.verb == "init").map(|git| git.folder);
        let is_new = |folder: &PathBuf| commit.folder.starts_with(folder) && !folder.join(".git").exists();
        let stage = match (created.into_iter().find(is_new), repository) {
            _ if !commit.folder.is_dir() => return Ok(None),
            (None, None) => return Ok(None),
            (Some(root), _) => Stage { root, repository: None, scratch: tempfile::tempdir()? },
            (None, Some(it)) => Stage { root: it.root.clone(), repository: Some(it), scratch: tempfile::tempdir()? },
        };
        fs::create_dir(stage.scratch.path().join("objects"))?;
        match &stage.repository {
            Some(repository) => drop(fs::copy(repository.own_dir.join("index"), stage.scratch.path().join("index"))),
            None => drop(run(stage.git(&stage.root)?.arg("init"))?),
        }
        Ok(Some(stage))
    }

    fn git(&self, folder: &Path) -> Result<process::Command> {
        let (mut git, scratch) = (git::command(folder).context("git is not installed")?, self.scratch.path());
        git.args(SETTINGS.split(' '));
        match &self.repository {
            Some(repository) => git
                .env("GIT_INDEX_FILE", scratch.join("index"))
                .env("GIT_OBJECT_DIRECTORY", scratch.join("objects"))
                .env("GIT_ALTERNATE_OBJECT_DIRECTORIES", repository.common_dir.join("objects")),
            None => git.env("GIT_DIR", scratch).env("GIT_WORK_TREE", &self.root),
        };
        Ok(git)
    }

    fn gits<'a>(&self, commands: &'a [Command]) -> impl Iterator<Item = Git<'a>> {
        commands
            .iter()
            .filter_map(Git::of)
            .filter(|it| System::HERE.is_within(&it.folder, &self.root) && it.folder.is_dir())
    }

    /// What `commit` would record, with what the line first brings in from a stash or another branch.
    pub fn patch(&self, commit: &Git, earlier: &[Command]) -> Result<String> {
        let of_changes = |start: &[&'static str], paths: Vec<PathBuf>| {
            let paths = Vec::from_iter(paths.iter().map(|path| path.to_string_lossy().into_owned()));
            (!paths.is_empty()).then(|| Step { folder: self.root.clone(), start: start.to_vec(), paths })
        };
        let moved = self.arrivals(earlier, true).into_iter().filter_map(|change| change.source).collect();
        let deletes =
            |it: &Change| matches!(it.effect, Effect::Delete | Effect::DeleteTree) && shell::is_known(&it.path);
        let first =
            earlier.iter().take_while(|it| it.program() == "rm" || it.program() == "cd").flat_map(shell::changes);
        let deleted =
            first.filter(deletes).map(|change| change.path).filter(|path| self.is_added(path, earlier)).collect();
        let steps = self.gits(earlier).filter_map(|it| step(&it)).chain(step(commit));
        let steps =
            steps.chain(of_changes(&["rm", "-rf", "--cached"], deleted)).chain(of_changes(&["add", "-f"], moved));
        for Step { folder, start, paths } in steps {
            // One path that the line has yet to create would keep git from staging the others.
            if !run(self.git(&folder)?.args(&start).arg("--").args(&paths))? {
                for path in &paths {
                    run(self.git(&folder)?.args(&start).args(["--", path]))?;
                }
            }
        }
        let diff = |range: &str| {
            git::output(self.git(&self.root).ok()?.args(["diff", range]).args(PATCH.split(' ')), DEADLINE)
        };
        let mut patch = diff("--cached").context("git does not show what is staged")?;
        patch.extend(self.gits(earlier).filter_map(|git| diff(&brought_in(&git)?)).flatten());
        Ok(String::from_utf8_lossy(&patch).into_owned())
    }

    /// The name and the text of each copy that the line makes and stages.
    pub fn copies(&self, earlier: &[Command]) -> impl Iterator<Item = (String, String)> {
        self.arrivals(earlier, false).into_iter().filter_map(|change| {
            let name = System::HERE.below(&shell::normalize(&change.path), &self.root)?.display().to_string();
            Some((name, files::read_lossy(&change.source?, files::SIZE_LIMIT)?))
        })
    }

    fn arrivals(&self, earlier: &[Command], are_moves: bool) -> Vec<Change> {
        let commands = earlier.iter().filter(|it| shell::is_listed("mv git", it.program()) == are_moves);
        let is_staged = |it: &Command, change: &Change| it.program() == "git" || self.is_added(&change.path, earlier);
        let changes = commands.flat_map(|it| shell::changes(it).into_iter().map(move |change| (it, change)));
        changes
            .filter(|(it, change)| change.source.is_some() && is_staged(it, change))
            .map(|(_, change)| change)
            .collect()
    }

    /// Whether a `git add` of the line takes `path` in.
    fn is_added(&self, path: &Path, earlier: &[Command]) -> bool {
        let path = shell::normalize(path);
        let is_ignored =
            || self.git(&self.root).and_then(|mut git| run(git.arg("check-ignore").arg(&path))).unwrap_or(false);
        self.gits(earlier).filter_map(|it| step(&it)).filter(|it| it.start[0] == "add").any(|step| {
            let covers = |name: &String| {
                System::HERE.is_within(&path, &shell::normalize(&step.folder.join(name.trim_end_matches('*'))))
            };
            (step.paths.is_empty() || step.paths.iter().any(covers)) && (step.start.contains(&"-f") || !is_ignored())
        })
    }
}

/// Whether it succeeded.
fn run(git: &mut process::Command) -> Result<bool> {
    Ok(sys::process::run(git, b"", DEADLINE)?.context("staging takes too long")?.status.success())
}

/// The range of the changes that `git` puts into the files, without a commit.
fn brought_in(git: &Git) -> Option<String> {
    let args = git.args();
    let (first, second) = (args.texts().next().filter(|it| !it.starts_with('-'))?, args.texts().nth(1));
    match git.verb {
        "stash" if shell::is_listed("pop apply", first) => {
            Some(second.filter(|it| it.starts_with("stash")).unwrap_or("stash"))
                .map(|stash| format!("{stash}^..{stash}"))
        }
        "merge" if args.has("--squash --no-commit") => Some(format!("HEAD...{first}")),
        "cherry-pick" if args.has("-n --no-commit") => Some(format!("{first}^..{first}")),
        _ => None,
    }
}

fn step(git: &Git) -> Option<Step> {
    let args = git.args();
    // To git, a star also matches a slash.
    let mut paths = Vec::from_iter(args.texts().map(|path| path.replace(UNKNOWN, "*").replace("**/", "")));
    let flags = [("-f --force", "-f"), ("-A --all", "-A"), ("-u --update", "-u")];
    let flags = flags.iter().filter(|(spellings, _)| args.has(spellings)).map(|(_, flag)| *flag);
    let start = match git.verb {
        "add" | "stage" if !args.has("-n --dry-run") => ["add"].into_iter().chain(flags).collect(),
        "commit" if args.has("-a --all") || !paths.is_empty() => vec!["add", "-u"],
        "rm" => vec!["rm", "-r", "-f", "--cached"],
        "restore" if args.has("-S --staged") => vec!["restore", "--staged"],
        "reset" if !args.has("--soft") => {
            paths.retain(|path| path != "HEAD");
            paths.extend(paths.is_empty().then(|| ":/".to_owned()));
            vec!["restore", "--staged"]
        }
        _ => return None,
    };
    Some(Step { folder: git.folder.clone(), start, paths })
}
