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

use super::BuiltIn;

pub const HOOKS: &[BuiltIn] =
    &[instructions::HOOK, dir_listing::HOOK, git_context::HOOK, repo_switcher::HOOK, lookup::HOOK, prompt_log::HOOK];
