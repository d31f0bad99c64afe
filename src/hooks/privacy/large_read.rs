//! A large Read. The client has the API count its tokens, raw, before any hook sees the result.

use std::path::Path;

use super::{Guard, file_scan};
use crate::hooks::runner::INPUT_LIMIT;
use crate::protocol::{Payload, version};

/// What the client adds to each line that it shows: its number.
const LINE_PREFIX: usize = 8;

/// No client asks for the token count of less text than this.
pub const NEVER_COUNTED: usize = 12_000;

/// The most text of `path` that this client takes without asking the API, with a margin.
fn uncounted_bytes(path: &Path, payload: &Payload) -> usize {
    let is_dense =
        path.extension().is_some_and(|it| ["json", "jsonl", "jsonc", "ipynb"].iter().any(|ending| it == *ending));
    match () {
        () if version::of_transcript(&payload.transcript_path) >= Some(version::COUNTS_ONLY_LARGER_FILES) => 45_000,
        () if is_dense => NEVER_COUNTED,
        () => 2 * NEVER_COUNTED,
    }
}

/// Why this Read must not run, if the part that it asks for is that large and holds a finding.
pub fn objection(guard: &Guard, payload: &Payload) -> Option<String> {
    let path = guard.setup.places.expand(payload.file_argument()?, &payload.cwd);
    let is_media = path
        .extension()
        .is_some_and(|it| ["png", "jpg", "jpeg", "gif", "webp", "pdf"].iter().any(|ending| it == *ending));
    // Even if it were all line breaks, a smaller file would not be counted.
    let may_be_large = !is_media && path.metadata().ok()?.len() > (NEVER_COUNTED / (LINE_PREFIX + 1)) as u64;
    let text = may_be_large.then(|| file_scan::read(&path, INPUT_LIMIT))??;
    let number = |name: &str| payload.tool_input[name].as_u64().or_else(|| payload.tool_argument(name)?.parse().ok());
    let first = number("offset").map_or(0, |offset| offset.saturating_sub(1) as usize);
    let lines: Vec<&str> =
        text.split_inclusive('\n').skip(first).take(number("limit").map_or(usize::MAX, |it| it as usize)).collect();
    let size: usize = lines.iter().map(|line| line.len() + LINE_PREFIX).sum();
    let bound = (size > NEVER_COUNTED).then(|| uncounted_bytes(&path, payload)).filter(|bound| size > *bound)?;
    let leak = guard.leaks(&path, &lines.concat(), |_, _| true).into_iter().next()?;
    Some(format!(
        "{} denied this Read: line {} holds a private value ({}), and the client would send a part this large \
         unredacted, to count its tokens. Read it in parts of about {} lines, with offset and limit, or use Grep or \
         a shell command; those results are redacted.",
        guard.kind.name,
        first + leak.line,
        leak.kind,
        (lines.len() * bound / size * 3 / 4).max(1)
    ))
}
