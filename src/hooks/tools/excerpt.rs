use crate::shell::UNKNOWN;

/// The start of `text`, safe to show on one line of a terminal.
pub fn excerpt(text: &str) -> String {
    const LENGTH: usize = 200;
    let shown = |character: char| match character {
        UNKNOWN => '…',
        _ if character.is_control() => ' ',
        _ => character,
    };
    let mut characters = text.trim().chars();
    let start: String = characters.by_ref().take(LENGTH).map(shown).collect();
    if characters.next().is_some() { start + "…" } else { start }
}
