//! Hooks around the model's tool calls and turns.

mod command_guard;
mod file_guard;
mod format_on_edit;
mod notify;
mod site;
mod wildcard;

use super::BuiltIn;

pub const HOOKS: &[BuiltIn] = &[command_guard::HOOK, file_guard::HOOK, notify::HOOK, format_on_edit::HOOK];

/// The start of `text`, safe to show on one line of a terminal.
fn excerpt(text: &str) -> String {
    const LENGTH: usize = 200;
    let shown = |character: char| match character {
        crate::shell::UNKNOWN => '…',
        _ if character.is_control() => ' ',
        _ => character,
    };
    let mut characters = text.trim().chars();
    let start: String = characters.by_ref().take(LENGTH).map(shown).collect();
    if characters.next().is_some() { start + "…" } else { start }
}
