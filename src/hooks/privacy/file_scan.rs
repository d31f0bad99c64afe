//! Searching a file that the client is about to send.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use super::Guard;
use crate::detect::{self, Finding};
use crate::settings::Places;
use crate::{files, shell};

/// The client attaches no larger file to a prompt, and tracks no larger file's changes.
pub const ATTACHMENT_LIMIT: u64 = 256 * 1024;

/// A finding in a file, without its value.
pub struct Leak {
    pub path: PathBuf,
    pub line: usize,
    pub kind: &'static str,
    pub fingerprint: String,
}

impl fmt::Display for Leak {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{} ({})", self.path.display(), self.line, self.kind)
    }
}

/// `None` for what is missing, too large, or a device or a pipe.
pub fn read(path: &Path, limit: u64) -> Option<String> {
    files::read(path, limit).ok().map(|bytes| files::decode_lossy(&bytes).into_owned())
}

impl Guard {
    /// Those that are worth stopping all work for.
    pub fn grave_leaks(&self, path: &Path, text: &str) -> Vec<Leak> {
        self.leaks(path, text, |finding, _| (self.kind.is_grave)(finding))
    }

    /// The findings in `text`, the contents of `path`, that `counts` accepts by themselves and by their lines.
    pub fn leaks(
        &self,
        path: &Path,
        text: &str,
        counts: impl Fn(&Finding, RangeInclusive<usize>) -> bool,
    ) -> Vec<Leak> {
        let findings = self.detector.find(text);
        if findings.is_empty() || self.allows_path(path) {
            return Vec::new();
        }
        let mut lines = files::LineCounter::new(text);
        let leak = |finding: Finding| {
            let (line, last_line) = (lines.at(finding.range.start), lines.at(finding.range.end.saturating_sub(1)));
            let fingerprint = || detect::fingerprint(&text[finding.range.clone()]);
            counts(&finding, line..=last_line).then(|| Leak {
                path: path.to_owned(),
                line,
                kind: finding.kind,
                fingerprint: fingerprint(),
            })
        };
        findings.into_iter().filter_map(leak).collect()
    }
}

/// Finds the files that a text names from one folder. Most such names are handles in a paste, and lead nowhere.
pub struct Finder<'a> {
    folder: &'a Path,
    places: &'a Places,
    pub misses: usize,
    /// The folder's names in lower case, once so many were missing that asking for each would be slow.
    names: Option<HashSet<String>>,
}

impl<'a> Finder<'a> {
    pub fn new(folder: &'a Path, places: &'a Places) -> Self {
        Finder { folder, places, misses: 0, names: None }
    }

    pub fn find(&mut self, name: &str) -> Option<PathBuf> {
        let first = name.split('/').next().filter(|first| !matches!(*first, "" | "." | "~") && !name.contains(".."));
        if first.zip(self.names.as_ref()).is_some_and(|(first, names)| !names.contains(&first.to_lowercase())) {
            return None;
        }
        // As the client does, `..` is resolved in the text, before any link.
        let path = shell::normalize(&self.places.expand(name, self.folder));
        if path.exists() {
            return Some(path);
        }
        self.misses += 1;
        if self.misses == 256 {
            let lower = |entry: fs::DirEntry| entry.file_name().to_string_lossy().to_lowercase();
            self.names = fs::read_dir(self.folder).ok().map(|entries| entries.flatten().map(lower).collect());
        }
        None
    }
}

pub fn overlap(one: &RangeInclusive<usize>, other: &RangeInclusive<usize>) -> bool {
    one.start() <= other.end() && other.start() <= one.end()
}

/// The first few places, for a message.
pub fn list(leaks: &[Leak]) -> String {
    let shown = leaks.iter().take(5).map(Leak::to_string).collect::<Vec<_>>().join(", ");
    if leaks.len() > 5 { format!("{shown} and {} more", leaks.len() - 5) } else { shown }
}
