//! The languages that the environment and the system ask for.

use std::env;

/// The most wanted first, by gettext's rules.
pub fn preferred() -> Vec<String> {
    let locale = ["LC_ALL", "LC_MESSAGES", "LANG"].into_iter().find_map(variable);
    let is_untranslated = matches!(locale.as_deref(), Some("C" | "POSIX"));
    match (variable("LANGUAGE").filter(|_| !is_untranslated), locale) {
        (Some(list), _) => list.split(':').map(str::to_owned).collect(),
        (None, Some(locale)) => vec![locale],
        // What is started from the Dock or the Start menu has none of these variables.
        (None, None) => Vec::from_iter(of_desktop()),
    }
}

pub fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

#[cfg(windows)]
fn of_desktop() -> Option<String> {
    sys_locale::get_locale()
}

/// A program is asked because linking CoreFoundation would slow every start, also those that have nothing to say.
#[cfg(not(windows))]
fn of_desktop() -> Option<String> {
    use crate::sys::process;
    use crate::sys::system::System;

    if System::HERE != System::MacOs {
        return None;
    }
    let mut defaults = std::process::Command::new("/usr/bin/defaults");
    let deadline = std::time::Duration::from_millis(500);
    let output = process::run(defaults.args(["read", "-g", "AppleLanguages"]), b"", deadline).ok()??;
    first_in_property_list(&String::from_utf8_lossy(&output.stdout)).map(str::to_owned)
}

#[cfg(not(windows))]
fn first_in_property_list(list: &str) -> Option<&str> {
    list.split(|letter: char| letter.is_whitespace() || "(),\"".contains(letter)).find(|item| !item.is_empty())
}

#[cfg(all(test, not(windows)))]
mod tests {
    use super::first_in_property_list;

    #[test]
    fn the_first_language_of_a_mac_counts() {
        assert_eq!(first_in_property_list("(\n    \"ja-JP\",\n    \"en-JP\"\n)\n"), Some("ja-JP"));
        assert_eq!(first_in_property_list("(\n    ko,\n    en\n)\n"), Some("ko"));
        assert_eq!(first_in_property_list(""), None);
    }
}
