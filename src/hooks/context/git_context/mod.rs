//! Adds the date, the branch and the changed files.

mod git;
mod today;

use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;

use super::fit::left_out;
use super::reply::{self, Reply, one_line};
use crate::hooks::hook::{Hook, Setup};
use crate::messages::Message;
use crate::model::{Input, Verdict};
use crate::sys::git::Repository;

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct GitContext {
    max_files: Value,
}

impl Hook for GitContext {
    const NAME: &str = "git-context";

    fn run(&self, setup: &Setup, input: &Input) -> Result<Verdict> {
        reply::answer(Self::NAME, setup, input, || self.gather(setup, &input.session.cwd))
    }

    fn check(&self, _: &Setup) -> Result<Vec<Message>> {
        self.max_files().and(git::program()).map(|_| Vec::new())
    }
}

impl GitContext {
    fn max_files(&self) -> Result<usize> {
        let number = self.max_files.as_u64().and_then(|number| number.try_into().ok());
        number.context("`max_files` must be a whole number, 0 or more")
    }

    fn gather(&self, setup: &Setup, cwd: &Path) -> Result<Reply> {
        let mut reply = Reply::default();
        reply.add(Ok(today::today()));
        // The model's own git commands act where it stands, which may be another working tree than the project's.
        let folders = [cwd, &setup.places.project];
        let repository = folders.into_iter().filter(|folder| folder.is_absolute()).find_map(Repository::around);
        if let Some(repository) = repository {
            let root = &repository.root;
            let place = (root != cwd).then(|| format!(" in {}", one_line(&root.to_string_lossy())));
            let max_files = self.max_files()?;
            let status = git::status(&repository, &setup.places);
            reply.add(status.map(|status| describe(&status, &place.unwrap_or_default(), max_files)));
        }
        Ok(reply)
    }
}

/// From the output of `git status --porcelain=v2 --branch -z`.
fn describe(status: &str, place: &str, max_files: usize) -> String {
    let records = || status.split_terminator('\0');
    let header = |name| records().map_while(|record| record.strip_prefix("# ")).find_map(|it| it.strip_prefix(name));
    let commit = header("branch.oid ").unwrap_or_default();
    let mut text = match header("branch.head ").unwrap_or_default() {
        "(detached)" => format!("Detached HEAD at {commit:.10}{place}"),
        branch if commit == "(initial)" => format!("Branch {branch}{place}, no commits yet"),
        branch => format!("Branch {branch}{place}"),
    };
    if let Some(upstream) = header("branch.upstream ") {
        text += &match header("branch.ab +").and_then(|counts| counts.split_once(" -")) {
            Some(("0", "0")) => format!(", level with {upstream}"),
            Some((ahead, behind)) => format!(", ahead {ahead}, behind {behind} of {upstream}"),
            None => format!(", upstream {upstream} is gone"),
        };
    }
    let changes: Vec<_> = records().filter_map(change).collect();
    let mut lines =
        vec![one_line(&text).into_owned() + if changes.is_empty() { ". No changes." } else { ". Changed:" }];
    let line = |(state, path): &(&str, &str)| format!("{} {}", state.replace('.', " "), one_line(path));
    lines.extend(changes.iter().take(max_files).map(line));
    if changes.len() > max_files {
        lines.push(left_out(changes.len() - max_files, "more file"));
    }
    lines.join("\n")
}

/// A changed file's two letters, as `git status --short` has them, and its path.
fn change(record: &str) -> Option<(&str, &str)> {
    let (kind, rest) = record.split_once(' ')?;
    let fields_before_path = match kind {
        "?" => return Some(("??", rest)),
        "1" => 7,
        "u" => 9,
        _ => return None,
    };
    Some((rest.get(..2)?, rest.splitn(fields_before_path + 1, ' ').last()?))
}
