//! The branch, the changed files and the recent commit subjects, which the client sends at the start.

use std::env;
use std::time::Duration;

use super::attachment::Attachment;
use crate::client::claude::places::Places;
use crate::client::claude::sources::Sources;
use crate::sys::git::{self, Repository};

/// The client cuts the status after this many characters.
const MOST_STATUS: usize = 2000;

/// Each under the command that shows it to the user, in place of a path.
pub fn at_start(places: &Places) -> Vec<Attachment> {
    if Repository::around(&places.project).is_none() {
        return Vec::new();
    }
    // Plumbing runs no pager and no signature check.
    let commands =
        [("git log", "rev-list -n5 --no-commit-header --format=%s HEAD"), ("git status", "status --short --branch")];
    let printed = |(name, arguments): (&str, &str)| {
        let output = git::output(git::command(&places.project)?.args(arguments.split(' ')), Duration::from_secs(2))?;
        let most = if name == "git status" { MOST_STATUS + 300 } else { usize::MAX };
        Some(Attachment::standing(name.into(), String::from_utf8_lossy(&output).chars().take(most).collect()))
    };
    commands.into_iter().filter_map(printed).collect()
}

pub const SETTING_TO_LEAVE_OUT: &str = r#""includeGitInstructions": false"#;

/// It reads all settings, so ask only where it matters.
pub fn is_left_out(places: &Places) -> bool {
    let is_off = || Sources::read(places).0.iter().rev().find_map(|it| it.setting("includeGitInstructions")?.as_bool());
    env::var("CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS").is_ok_and(|it| it == "1" || it == "true")
        || is_off() == Some(false)
}
