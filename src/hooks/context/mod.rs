//! Hooks that add to a prompt, or record it.

mod dir_listing;
pub mod fit;
mod git_context;
mod instructions;
mod lookup;
mod mentions;
mod prompt_log;
pub mod reply;
mod repo_switcher;
pub mod user_command;

use super::hook::BuiltIn;

pub const HOOKS: &[BuiltIn] = &[
    BuiltIn::of::<instructions::Instructions>(),
    BuiltIn::of::<dir_listing::DirListing>(),
    BuiltIn::of::<git_context::GitContext>(),
    BuiltIn::of::<repo_switcher::RepoSwitcher>(),
    BuiltIn::of::<lookup::Lookup>(),
    BuiltIn::of::<prompt_log::PromptLog>(),
];
