//! `commit`: the commands that must pass before the model commits.

use std::path::PathBuf;

use anyhow::Result;

use super::runner::Runner;
use crate::hooks::git::Git;
use crate::hooks::site::Site;
use crate::messages::message;
use crate::model::Verdict;
use crate::shell::{self, Dialect};
use crate::sys::git::{self, Repository};
use crate::sys::paths;

/// `line` is the model's shell command.
pub fn judge(commands: &[String], (line, dialect): (&str, Dialect), runner: &Runner, site: &Site) -> Result<Verdict> {
    let folder = (!commands.is_empty() && line.contains("git")).then(|| folder_to_check(line, dialect, site)).flatten();
    let Some(folder) = folder else { return Ok(Verdict::pass()) };
    Ok(runner
        .first_failure(commands, &folder, None)?
        .map_or_else(Verdict::pass, |failure| Verdict::block(message!("check-commit-denied", report = failure.report))))
}

/// The project's folder in the working tree where `line` commits. `None` if it commits nothing of the project.
fn folder_to_check(line: &str, dialect: Dialect, site: &Site) -> Option<PathBuf> {
    let Ok(commands) = site.commands(dialect, line, &site.cwd) else {
        return line.contains("commit").then(|| site.workspace().to_owned());
    };
    let calls = commands.iter().filter(|command| !command.is_remote).filter_map(Git::of);
    calls.filter(|git| commits(git, site)).find_map(|git| {
        let folder = paths::real(&git.folder);
        let theirs = shell::is_known(&folder).then(|| Repository::around(&folder)).flatten();
        match (theirs, Repository::around(site.project())) {
            (Some(theirs), Some(ours)) if paths::same_file(&theirs.common_dir, &ours.common_dir) => {
                Some(theirs.root.join(site.project().strip_prefix(&ours.root).ok()?))
            }
            _ => {
                (!shell::is_known(&folder) || folder.starts_with(site.workspace())).then(|| site.workspace().to_owned())
            }
        }
    })
}

fn commits(call: &Git, site: &Site) -> bool {
    let is_alias = || {
        let own = Repository::around(&call.folder).map(|repository| repository.common_dir.join("config"));
        let files = git::user_files(site.home()).into_iter().chain(own);
        let meaning = files.flat_map(|file| git::config_values(&file, "alias", call.verb, site.home())).last();
        meaning.is_some_and(|it| it.split_whitespace().next() == Some("commit") || it.contains("git commit"))
    };
    (call.verb == "commit" || is_alias()) && !call.args().has("--dry-run --help -h")
}
