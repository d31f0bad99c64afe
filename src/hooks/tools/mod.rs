//! Hooks around the model's tool calls and turns.

mod check;
mod command_guard;
mod edited;
mod endless;
mod excerpt;
mod file_guard;
mod format_on_edit;
mod neighbours;
mod notify;
mod own_words;
mod turn_note;

use super::hook::BuiltIn;

pub const HOOKS: &[BuiltIn] = &[
    BuiltIn::of::<command_guard::CommandGuard>(),
    BuiltIn::of::<file_guard::FileGuard>(),
    BuiltIn::of::<notify::Notify>(),
    BuiltIn::of::<format_on_edit::FormatOnEdit>(),
    BuiltIn::of::<check::Check>(),
];
