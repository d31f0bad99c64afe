//! Hooks around the model's tool calls and turns.

mod command_guard;
mod excerpt;
mod file_guard;
mod format_on_edit;
mod notify;

use super::hook::BuiltIn;

pub const HOOKS: &[BuiltIn] = &[
    BuiltIn::of::<command_guard::CommandGuard>(),
    BuiltIn::of::<file_guard::FileGuard>(),
    BuiltIn::of::<notify::Notify>(),
    BuiltIn::of::<format_on_edit::FormatOnEdit>(),
];
