//! What a project's .editorconfig files say of one file.

use std::path::Path;

use crate::sys::gitignore::{self, Pattern};
use crate::sys::{files, wildcard};

pub const NAME: &str = ".editorconfig";

/// In lower case. `folders` lead up from the file; the nearest one wins, and in it the last section.
pub fn value(key: &str, file: &Path, folders: &[&Path]) -> Option<String> {
    for folder in folders {
        let (mut applies, mut is_root, mut found) = (false, false, None);
        for line in files::read_text(&folder.join(NAME)).unwrap_or_default().lines().map(str::trim) {
            if let Some(section) = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
                applies = is_in_section(section, file, folder);
            } else if let Some((name, value)) = line.to_lowercase().split_once('=') {
                is_root |= (name.trim(), value.trim()) == ("root", "true");
                if applies && name.trim() == key {
                    found = Some(value.trim().to_owned());
                }
            }
        }
        if found.is_some() || is_root {
            return found;
        }
    }
    None
}

/// A section's name is a gitignore pattern, but for its braces and for a `**` that is part of a longer name.
pub fn is_in_section(section: &str, file: &Path, folder: &Path) -> bool {
    let globs = wildcard::expand_braces(&section.replace("**.", "**/*.")).unwrap_or_default();
    gitignore::covers(&Vec::from_iter(globs.iter().filter_map(|glob| Pattern::of_git(glob, folder))), file)
}
