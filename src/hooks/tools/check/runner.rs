//! Running the user's commands, and telling a failed check from a command that could not check anything.

use std::env;
use std::ffi::OsString;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};

use super::output;
use crate::detect;
use crate::hooks::context::{reply, user_command};
use crate::hooks::hook::Setup;
use crate::hooks::tools::edited::tool_folders;
use crate::hooks::tools::endless::seems_endless;
use crate::hooks::tools::excerpt::excerpt;
use crate::messages::{Message, message};
use crate::model::Scope;
use crate::shell::{self, is_listed};
use crate::sys::{paths, process};
use crate::ui;

pub const PLACEHOLDER: &str = "{file}";
pub const VARIABLE: &str = "HOOKCTL_FILE";

/// How programs that run other commands start their output when they have no such command.
const NO_SUCH_COMMAND: [&str; 6] = [
    "make: *** No rule to make target",
    "npm error Missing script",
    "npm ERR! Missing script",
    "error: no such command",
    "error: Failed to spawn",
    "error: Script not found",
];

pub struct Runner<'a> {
    pub setup: &'a Setup,
    pub timeout: Duration,
}

/// All of it is masked.
pub struct Failure {
    pub command: String,
    /// For the model: the command, its exit status and the useful part of its output.
    pub report: String,
    /// The same for two runs that failed in the same way.
    pub fingerprint: String,
}

/// The line of `output` that says that a program is missing. A script that lacks one names itself, and has failed.
fn why_not_started(status: Option<i32>, output: &str) -> Option<&str> {
    let first = output.lines().next()?;
    let speaker = |line: &str| Some(line.split_once(": ")?.0.rsplit(['/', '\\']).next()?.replace(".exe", ""));
    let is_from_python = speaker(first).is_some_and(|name| name.starts_with("python"));
    if NO_SUCH_COMMAND.iter().any(|it| first.starts_with(it)) || is_from_python && first.contains(": No module named ")
    {
        return Some(first);
    }
    let is_from_shell = |line: &&str| speaker(line).is_some_and(|name| is_listed("sh bash dash zsh env", &name));
    output.lines().rfind(is_from_shell).filter(|_| matches!(status, Some(126 | 127)))
}

impl Runner<'_> {
    /// Runs `lines` in `folder` until one fails. It is an error if none fails, but one is missing or too slow.
    pub fn first_failure(
        &self,
        lines: &[impl AsRef<str>],
        folder: &Path,
        file: Option<&Path>,
    ) -> Result<Option<Failure>> {
        let (deadline, mut missing) = (Instant::now() + self.timeout, None);
        for line in lines.iter().map(AsRef::as_ref) {
            // One stream keeps errors in their place among the other lines.
            let mut command = user_command::in_sh(
                "check",
                &format!("exec 2>&1\n{}", user_command::with_variable(line, PLACEHOLDER, VARIABLE)),
            )?;
            command.current_dir(folder).env("PATH", self.search_path(folder)).env("NO_COLOR", "1");
            // A whole path never starts with `-`, and still holds after a `cd` in the command.
            command.envs(file.map(paths::as_text).transpose()?.map(|path| (VARIABLE, path)));
            let (shown, time_left) = (excerpt(&ui::masked(line)), deadline.saturating_duration_since(Instant::now()));
            let Some(ended) = process::run_attended(&mut command, time_left)
                .map_err(|cause| message!("cannot-start", command = &shown, cause))?
            else {
                let seconds = self.timeout.as_secs_f32().to_string();
                bail!(message!("check-too-slow", command = shown, seconds));
            };
            let status = ended.status.to_string();
            if ended.status.success() {
                continue;
            }
            let text = output::readable(&[ended.stdout, ended.stderr].concat());
            match why_not_started(ended.status.code(), &text) {
                Some(cause) => missing = missing.or(Some((shown, excerpt(&ui::masked(cause))))),
                None => return Ok(Some(self.failure(line, &status, file, &text))),
            }
        }
        match missing {
            Some((shown, cause)) => {
                bail!(message!("check-cannot-run", command = shown, cause))
            }
            None => Ok(None),
        }
    }

    fn failure(&self, line: &str, status: &str, file: Option<&Path>, text: &str) -> Failure {
        let fingerprint = output::fingerprint(line, text);
        let Ok(detectors) = reply::detectors(&self.setup.places) else {
            let report =
                "A check failed. Its output is withheld, because a guard's options cannot be read; tell the user.";
            return Failure { command: ui::masked(line), report: report.to_owned(), fingerprint };
        };
        let masked = |text: &str| detect::masked(&detectors, text);
        let command = masked(&file.map_or(line.to_owned(), |file| line.replace(PLACEHOLDER, &file.to_string_lossy())));
        let command = reply::one_line(&command).into_owned();
        // Masking comes before the cut, which could hide a secret from it.
        let report = format!("`{command}` failed ({status}).\n{}", output::useful_part(&masked(text)));
        Failure { command, report, fingerprint }
    }

    /// The project's own tools come first. A user's hook, which runs in every project, takes none of them.
    fn search_path(&self, folder: &Path) -> OsString {
        let inherited = env::var_os("PATH").unwrap_or_default();
        let own = tool_folders(folder).filter(|it| self.setup.scope != Scope::User && it.is_dir());
        env::join_paths(own.chain(env::split_paths(&inherited))).unwrap_or(inherited)
    }

    /// Notes on a command of `option`. It is not run: `add` may be a dry run.
    pub fn check(&self, option: &str, line: &str) -> Result<Vec<Message>> {
        ensure!(
            !line.trim().is_empty(),
            "`{option}` has an empty command; write one, or take it out with --unset {option}"
        );
        user_command::check(option, line)?;
        let (project, mut notes) = (self.setup.project(), Vec::new());
        let words = shell::split(line).unwrap_or_default();
        let is_program = |word: &&String| {
            word.chars().all(|it| it.is_alphanumeric() || "-_./".contains(it))
                && !is_listed(". cd if for case while set export exit exec command", word)
        };
        if let Some(program) = words.first().filter(is_program)
            && which::which_in(program, Some(self.search_path(&project)), &project).is_err()
        {
            notes.push(message!("note-not-installed", program, option));
        }
        if seems_endless(line) {
            notes.push(message!("note-endless", command = excerpt(line)));
        }
        Ok(notes)
    }
}
