//! A large Read. The client has the API count its tokens, raw, before any hook sees the result.

use std::path::{Path, PathBuf};

use super::attachment::Attachment;
use crate::client::claude::version;
use crate::model::Session;
use crate::sys::files::{self, INPUT_LIMIT};

/// What the client adds to each line that it shows: its number.
const LINE_PREFIX: usize = 8;

/// No client asks for the token count of less text than this.
pub const NEVER_COUNTED: usize = 12_000;

/// The most text of `path` that this client takes without asking the API, with a margin.
fn uncounted_bytes(path: &Path, session: &Session) -> usize {
    let is_dense =
        path.extension().is_some_and(|it| ["json", "jsonl", "jsonc", "ipynb"].iter().any(|ending| it == *ending));
    match () {
        () if version::of_transcript(&session.transcript) >= Some(version::COUNTS_ONLY_LARGER_FILES) => 45_000,
        () if is_dense => NEVER_COUNTED,
        () => 2 * NEVER_COUNTED,
    }
}

/// The part of a file that a Read would have counted, if it is that large, and how many lines would not be.
pub fn counted(path: PathBuf, first: usize, limit: Option<usize>, session: &Session) -> Option<(Attachment, usize)> {
    let is_media = path
        .extension()
        .is_some_and(|it| ["png", "jpg", "jpeg", "gif", "webp", "pdf"].iter().any(|ending| it == *ending));
    // Even if it were all line breaks, a smaller file would not be counted.
    let may_be_large = !is_media && path.metadata().ok()?.len() > (NEVER_COUNTED / (LINE_PREFIX + 1)) as u64;
    let text = may_be_large.then(|| files::read_lossy(&path, INPUT_LIMIT))??;
    let lines: Vec<&str> = text.split_inclusive('\n').skip(first).take(limit.unwrap_or(usize::MAX)).collect();
    let size: usize = lines.iter().map(|line| line.len() + LINE_PREFIX).sum();
    let bound = (size > NEVER_COUNTED).then(|| uncounted_bytes(&path, session)).filter(|bound| size > *bound)?;
    let part = Attachment { is_standing: false, ..Attachment::standing(path, "\n".repeat(first) + &lines.concat()) };
    Some((part, (lines.len() * bound / size * 3 / 4).max(1)))
}
