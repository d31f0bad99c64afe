//! `git status`, with every way closed by which a repository could have it run a program.
//!
//! A repository that came in an archive brings its own `.git/config`, hooks and attributes.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use crate::client::Places;
use crate::sys::git::{self, Repository};
use crate::sys::paths::is_own;
use crate::sys::system::System;
use crate::sys::{files, process};

const DEADLINE: Duration = Duration::from_secs(3);

pub fn program() -> Result<PathBuf> {
    process::find_program("git").context("git is not on PATH; install it")
}

pub fn status(repository: &Repository, places: &Places) -> Result<String> {
    let git = Git { program: program()?, root: &repository.root, is_own: is_own(&repository.root.join(".git")) };
    let mut command = git.command();
    if git.may_have_filters(repository, places) {
        for filter in git.filters()? {
            command.args(
                ["clean", "process", "required"].into_iter().flat_map(|key| ["-c".into(), format!("{filter}.{key}=")]),
            );
        }
    }
    // Looking inside a submodule would start a git that obeys the submodule's configuration.
    command.args(["status", "--porcelain=v2", "--branch", "-z", "--no-renames", "--ignore-submodules=dirty"]);
    Ok(String::from_utf8_lossy(&git.run(&mut command, &[0])?.stdout).into_owned())
}

struct Git<'a> {
    program: PathBuf,
    root: &'a Path,
    /// Whether another user's repository may be read is left to git and its `safe.directory`.
    is_own: bool,
}

impl Git<'_> {
    fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        for name in variables("GIT_").filter(|name| !name.as_encoded_bytes().starts_with(b"GIT_CONFIG_")) {
            command.env_remove(name);
        }
        // A partial clone fetches what it lacks, through programs that it names. Older gits know only the second.
        command.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "none");
        // Older gits would take `false` for the name of a monitor program.
        command.args(["--no-pager", "--no-optional-locks", "-c", "core.fsmonitor=", "-c", "core.hooksPath=/dev/null"]);
        command.arg("-C").arg(self.root);
        if self.is_own {
            // Left to search, git could settle on another repository than the one whose configuration was read.
            command.args(["--git-dir=.git", "--work-tree=."]);
        }
        command
    }

    fn run(&self, command: &mut Command, good_codes: &[i32]) -> Result<Output> {
        let root = self.root.display();
        let Some(output) = process::run(command, b"", DEADLINE).context("cannot start git")? else {
            bail!("git took more than {} seconds in {root}", DEADLINE.as_secs());
        };
        let succeeded = output.status.code().is_some_and(|code| good_codes.contains(&code));
        ensure!(succeeded, "git failed in {root}: {}", String::from_utf8_lossy(&output.stderr).trim());
        Ok(output)
    }

    /// Each `filter.NAME`, the user's own too: attributes choose them, and git-lfs runs what a repository configures.
    fn filters(&self) -> Result<Vec<String>> {
        let mut command = self.command();
        command.args(["config", "-z", "--name-only", "--get-regexp", r"^filter\."]).env("LC_ALL", "C");
        // `-c` ends a key at the first `=`.
        let keys = String::from_utf8(self.run(&mut command, &[0, 1])?.stdout).ok().filter(|keys| !keys.contains('='));
        let keys =
            keys.with_context(|| format!("{} has a git filter that cannot be turned off", self.root.display()))?;
        let mut filters: Vec<_> = keys.split('\0').filter_map(|key| Some(key.rsplit_once('.')?.0.to_owned())).collect();
        filters.dedup();
        Ok(filters)
    }

    /// Asking git for its filters doubles the time, so it is skipped where no configuration could hold one.
    fn may_have_filters(&self, repository: &Repository, places: &Places) -> bool {
        let is_usual = |name: OsString| name == "GIT_CONFIG_NOSYSTEM" || name == "GIT_CONFIG_GLOBAL";
        // Only on Linux is it known where the system's file is.
        if System::HERE != System::Linux || !self.is_own || !variables("GIT_CONFIG_").all(is_usual) {
            return true;
        }
        let mut configs = git::user_files(&places.home);
        let own = repository.common_dir.join("config");
        configs.extend(["/etc/gitconfig".into(), self.program.with_file_name("../etc/gitconfig"), own.clone()]);
        let may_hold_one = |config: &PathBuf| match files::read_if_present(config) {
            Ok(bytes) => {
                let text = String::from_utf8_lossy(&bytes.unwrap_or_default()).to_ascii_lowercase();
                ["filter", "include", "worktreeconfig"].iter().any(|word| text.contains(word))
            }
            Err(_) => config != Path::new("/dev/null"),
        };
        // Git may follow a `.git` file or a `commondir` elsewhere than hookctl does.
        let is_plain = own.is_file()
            && self.root.join(".git").is_dir()
            && fs::symlink_metadata(self.root.join(".git/commondir")).is_err();
        !is_plain || configs.iter().any(|config| config.is_relative() || may_hold_one(config))
    }
}

fn variables(prefix: &str) -> impl Iterator<Item = OsString> {
    env::vars_os().map(|(name, _)| name).filter(move |name| name.as_encoded_bytes().starts_with(prefix.as_bytes()))
}
