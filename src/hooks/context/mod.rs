//! Hooks that add to a prompt, or record it.

mod dir_listing;
mod fit;
mod git_config;
mod git_context;
mod instructions;
mod lookup;
mod mentions;
mod prompt_log;
mod reply;
mod repo_switcher;
mod shelf;

use std::path::{Component, PathBuf};

use super::{BuiltIn, Setup};

pub const HOOKS: &[BuiltIn] =
    &[instructions::HOOK, dir_listing::HOOK, git_context::HOOK, repo_switcher::HOOK, lookup::HOOK, prompt_log::HOOK];

/// The folder that an option names. `..` is resolved, since folders are compared, shown and searched upwards.
fn folder(setup: &Setup, text: &str) -> PathBuf {
    let path = setup.path(text);
    let climbs = path.components().any(|component| component == Component::ParentDir);
    climbs.then(|| dunce::canonicalize(&path).ok()).flatten().unwrap_or(path)
}
