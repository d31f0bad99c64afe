//! Searching a file that the client is about to send.

use std::fmt;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use super::Guard;
use crate::detect::{self, Finding};
use crate::files;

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

pub fn overlap(one: &RangeInclusive<usize>, other: &RangeInclusive<usize>) -> bool {
    one.start() <= other.end() && other.start() <= one.end()
}

/// The first few places, for a message.
pub fn list(leaks: &[Leak]) -> String {
    let shown = leaks.iter().take(5).map(Leak::to_string).collect::<Vec<_>>().join(", ");
    if leaks.len() > 5 { format!("{shown} and {} more", leaks.len() - 5) } else { shown }
}
