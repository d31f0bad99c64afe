//! Menus whose items hold wide characters.
//!
//! dialoguer takes an item's length in bytes for its width, and so erases lines above a Japanese or Korean menu with
//! each key. It is therefore given stand-ins of the right length, and this theme draws the real items in their place.

use std::fmt;

use dialoguer::theme::{SimpleTheme, Theme};
use unicode_width::UnicodeWidthStr;

pub struct Menu<'a>(pub &'a [String]);

impl Menu<'_> {
    /// Each item's index, padded to its width and that of `mark`, which dialoguer would not count.
    pub fn stand_ins(&self, mark: &str) -> Vec<String> {
        self.0.iter().enumerate().map(|(index, item)| format!("{index:<0$}", mark.len() + item.width())).collect()
    }

    fn item(&self, stand_in: &str) -> &str {
        stand_in.trim_end().parse().ok().and_then(|index: usize| self.0.get(index)).map_or("", String::as_str)
    }
}

impl Theme for Menu<'_> {
    fn format_select_prompt_item(&self, out: &mut dyn fmt::Write, text: &str, is_active: bool) -> fmt::Result {
        SimpleTheme.format_select_prompt_item(out, self.item(text), is_active)
    }

    fn format_select_prompt_selection(&self, out: &mut dyn fmt::Write, prompt: &str, text: &str) -> fmt::Result {
        SimpleTheme.format_select_prompt_selection(out, prompt, self.item(text))
    }

    fn format_multi_select_prompt_item(
        &self,
        out: &mut dyn fmt::Write,
        text: &str,
        is_checked: bool,
        is_active: bool,
    ) -> fmt::Result {
        SimpleTheme.format_multi_select_prompt_item(out, self.item(text), is_checked, is_active)
    }
}
