//! What differs between operating systems. Code takes a [`System`], so that each one's rules can be tested on any.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum System {
    /// And any other Unix.
    Linux,
    MacOs,
    Windows,
}

impl Default for System {
    fn default() -> System {
        System::HERE
    }
}

impl System {
    /// The one that this program was built for. No variable changes it, since a repository can set those.
    pub const HERE: System = if cfg!(windows) {
        System::Windows
    } else if cfg!(target_os = "macos") {
        System::MacOs
    } else {
        System::Linux
    };

    /// A text that is equal for all spellings of one name, path or glob, on the system's usual file system.
    pub fn key(self, name: &str) -> Cow<'_, str> {
        // Letter by letter, since `str::to_lowercase` looks at a letter's neighbours.
        let lower = || name.chars().flat_map(char::to_lowercase);
        match self {
            System::Linux => name.into(),
            _ if name.is_ascii() => name.to_ascii_lowercase().into(),
            System::Windows => lower().collect::<String>().into(),
            // A Mac takes `が` and `한` as one character or in parts.
            System::MacOs => lower().nfc().collect::<String>().into(),
        }
    }

    /// Whether two components of a path are one name. That of a network share holds separators.
    pub fn same_name(self, one: &str, other: &str) -> bool {
        self.key(&self.with_slashes(one)) == self.key(&self.with_slashes(other))
    }

    /// What is left of `path` below `folder`, if it lies there.
    pub fn below<'a>(self, path: &'a Path, folder: &Path) -> Option<&'a Path> {
        if self == System::Linux {
            return path.strip_prefix(folder).ok();
        }
        let mut rest = path.iter();
        let is_next = |name: &std::ffi::OsStr| {
            rest.next().is_some_and(|own| self.same_name(&own.to_string_lossy(), &name.to_string_lossy()))
        };
        folder.iter().all(is_next).then_some(rest.as_path())
    }

    /// Whether `path` is `folder` or lies in it.
    pub fn is_within(self, path: &Path, folder: &Path) -> bool {
        self.below(path, folder).is_some()
    }

    pub fn has_root(self, path: &Path) -> bool {
        path.has_root() || self == System::Windows && split_drive(&path.to_string_lossy()).is_some()
    }

    pub fn with_slashes(self, text: &str) -> Cow<'_, str> {
        if self == System::Windows { text.replace('\\', "/").into() } else { text.into() }
    }

    /// The path that `text` names from `folder`. `..` and links stay.
    ///
    /// On Windows it takes Git Bash's `/c/x` too, and leaves Git Bash's own folders, such as `/tmp`, without a drive.
    pub fn join(self, folder: &Path, text: &str) -> PathBuf {
        if self != System::Windows {
            return folder.join(text);
        }
        let text = text.replace('\\', "/");
        let text = match text.strip_prefix("//?/").or(text.strip_prefix("//./")) {
            Some(rest) => rest.strip_prefix("UNC/").map_or(rest.to_owned(), |share| format!("//{share}")),
            None => text,
        };
        let plain = |rest: &str| Vec::from_iter(rest.split('/').map(plain_windows_name)).join("/");
        let own_drive = split_drive(&folder.to_string_lossy()).map(|(drive, _)| drive);
        match split_drive(&text).or_else(|| split_git_bash_drive(&text)) {
            // `C:x` starts from the working folder.
            Some((drive, rest)) if Some(drive) == own_drive && !rest.is_empty() && !rest.starts_with('/') => {
                folder.join(plain(rest))
            }
            Some((drive, rest)) => format!("{drive}:/{}", plain(rest.trim_start_matches('/'))).into(),
            None if text.starts_with('/') => plain(&text).into(),
            None => folder.join(plain(&text)),
        }
    }
}

/// `c:\x` as `C` and `\x`.
pub fn split_drive(text: &str) -> Option<(char, &str)> {
    let [letter, b':', ..] = text.as_bytes() else { return None };
    letter.is_ascii_alphabetic().then(|| (char::from(letter.to_ascii_uppercase()), &text[2..]))
}

/// `/c/x`, and the `//c/x` of the client's permission rules, as `C` and `/x`.
pub fn split_git_bash_drive(text: &str) -> Option<(char, &str)> {
    let text = text.strip_prefix("//").or(text.strip_prefix('/'))?;
    let ([letter] | [letter, b'/', ..]) = text.as_bytes() else { return None };
    letter.is_ascii_alphabetic().then(|| (char::from(letter.to_ascii_uppercase()), &text[1..]))
}

/// Windows drops dots and spaces from the end of a name, and takes what follows a colon for a stream of that file.
fn plain_windows_name(name: &str) -> &str {
    let plain = name.split(':').next().unwrap_or(name).trim_end_matches(['.', ' ']);
    if plain.is_empty() { name } else { plain }
}

#[cfg(test)]
mod tests {
    use super::System::{Linux, MacOs, Windows};
    use super::*;

    #[test]
    fn names_are_one_where_the_system_says_so() {
        for (one, other, expected) in [
            ("Keep.TXT", "keep.txt", [false, true, true]),
            ("Ärger", "ärger", [false, true, true]),
            ("ガイド.md", "カ\u{3099}イト\u{3099}.md", [false, true, false]),
            ("한.md", "\u{1112}\u{1161}\u{11ab}.md", [false, true, false]),
            ("カイト.md", "ガイド.md", [false, false, false]),
        ] {
            assert_eq!([Linux, MacOs, Windows].map(|system| system.same_name(one, other)), expected, "{one}");
        }
        assert_eq!(MacOs.below("/users/ME/A".as_ref(), "/Users/me".as_ref()), Some("A".as_ref()));
        assert!(!MacOs.is_within("/Users/meg".as_ref(), "/Users/me".as_ref()));
    }

    #[test]
    fn windows_has_many_spellings_of_a_path() {
        let folder = Path::new("C:/work");
        for text in [
            r"db\a.sql",
            r"c:\work\db\a.sql",
            "C:db/a.sql",
            "/c/work/db/a.sql",
            "//c/work/db/a.sql",
            r"\\?\C:\work\db\a.sql",
            "db./a.sql. ",
            "db/a.sql::$DATA",
        ] {
            assert_eq!(Windows.join(folder, text), Path::new("C:/work/db/a.sql"), "{text}");
        }
        assert_eq!(Windows.join(folder, "/tmp/../x"), Path::new("/tmp/../x"));
        assert_eq!(Windows.join(folder, r"\\?\UNC\nas\share\a"), Path::new("//nas/share/a"));
        assert_eq!(Linux.join("/work".as_ref(), "a."), Path::new("/work/a."));
    }
}
