//! Credentials inside base64.

use super::{Search, find_at_depth};
use crate::detect::base64;

const MAX_DEPTH: usize = 2;

impl Search<'_> {
    /// If text in base64 with a credential inside begins at `start`, reports all of it and says where it ends.
    pub(super) fn read_base64(&mut self, start: usize) -> Option<usize> {
        if self.depth >= MAX_DEPTH || start < self.decoded_end {
            return None;
        }
        let (decoded, range) = base64::text_at(self.bytes, start)?;
        self.decoded_end = range.end;
        let inside = find_at_depth(&String::from_utf8_lossy(&decoded), self.depth + 1);
        // A bare random string is how encoded ids and cursors look as well.
        let mut finding =
            inside.into_iter().filter(|found| found.kind != "generic-token").max_by_key(|found| found.certain)?;
        finding.range = range;
        self.findings.push(finding);
        Some(self.decoded_end)
    }
}
