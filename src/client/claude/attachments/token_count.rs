//! A large Read or mention. The client has the API count its tokens, raw, before any hook sees the result.

use std::env;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::attachment::Attachment;
use crate::client::claude::version;
use crate::model::Session;
use crate::sys::files::{self, INPUT_LIMIT, MEGABYTE};

/// What the client adds to each line that it shows: its number.
const LINE_PREFIX: usize = 8;

/// No client asks for the token count of less text than this, unless its limit was lowered.
const NEVER_COUNTED: usize = 12_000;

const USUAL_LIMIT: usize = 25_000;

/// `bytes` as the user's limit on the tokens of a Read scales it down.
fn lowered(bytes: usize) -> usize {
    let limit = env::var("CLAUDE_CODE_FILE_READ_MAX_OUTPUT_TOKENS").unwrap_or_default();
    let digits = limit.trim().split(|it: char| !it.is_ascii_digit()).next().unwrap_or_default();
    bytes * digits.parse().ok().filter(|limit| (1..USUAL_LIMIT).contains(limit)).unwrap_or(USUAL_LIMIT) / USUAL_LIMIT
}

pub fn may_be_counted(path: &Path) -> bool {
    path.metadata().is_ok_and(|it| it.len() > lowered(NEVER_COUNTED) as u64)
}

fn ends_in(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|it| endings.iter().any(|ending| it.eq_ignore_ascii_case(ending)))
}

/// The most text of `path` that this client takes without asking the API, with a margin.
fn uncounted_bytes(path: &Path, session: &Session) -> usize {
    let is_current = version::of_transcript(&session.transcript) >= Some(version::COUNTS_ONLY_LARGER_FILES);
    let of_prose = if is_current { 45_000 } else { 2 * NEVER_COUNTED };
    lowered(if ends_in(path, &["json", "jsonl", "jsonc", "ipynb"]) { of_prose / 2 } else { of_prose })
}

/// A part of a file that the client would have counted.
pub struct Counted {
    /// Its lines count from the start of the part.
    pub part: Attachment,
    /// About how many lines would not be counted. A notebook has no such parts.
    pub safe_lines: Option<usize>,
}

/// `first` counts lines from 0.
pub fn counted(path: PathBuf, first: usize, limit: Option<usize>, session: &Session) -> Result<Option<Counted>> {
    let is_media = ends_in(&path, &["png", "jpg", "jpeg", "gif", "webp", "pdf"]);
    // Even if it were all line breaks, a smaller file would not be counted.
    let least = (lowered(NEVER_COUNTED) / (LINE_PREFIX + 1)) as u64;
    if is_media || !path.metadata().is_ok_and(|it| it.is_file() && it.len() > least) {
        return Ok(None);
    }
    let is_notebook = ends_in(&path, &["ipynb"]);
    let (first, limit) = if is_notebook { (0, None) } else { (first, limit.filter(|limit| *limit > 0)) };
    let text = match read_lines(&path, first, limit.unwrap_or(usize::MAX)) {
        // The client cannot read it either.
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => return Ok(None),
        text => text.with_context(|| format!("cannot read {}", path.display()))?,
    };
    let most = INPUT_LIMIT / MEGABYTE;
    ensure!(
        (text.len() as u64) < INPUT_LIMIT,
        "it cannot check over {most} MB of a file; read it with offset and limit"
    );
    let lines = text.lines().count();
    let size = text.len() + lines * LINE_PREFIX;
    let bound = (size > lowered(NEVER_COUNTED)).then(|| uncounted_bytes(&path, session)).filter(|bound| size > *bound);
    Ok(bound.map(|bound| Counted {
        part: Attachment { is_standing: false, ..Attachment::standing(path, text) },
        safe_lines: (!is_notebook).then(|| (lines * bound / size * 3 / 4).max(1)),
    }))
}

/// The client streams a file of any size, so this does too.
fn read_lines(path: &Path, first: usize, count: usize) -> io::Result<String> {
    let mut file = BufReader::new(encoding_rs_io::DecodeReaderBytes::new(File::open(path)?));
    for _ in 0..first {
        if file.skip_until(b'\n')? == 0 {
            break;
        }
    }
    let (mut file, mut bytes) = (file.take(INPUT_LIMIT), Vec::new());
    for _ in 0..count {
        if file.read_until(b'\n', &mut bytes)? == 0 {
            break;
        }
    }
    Ok(files::decode_lossy(&bytes).into_owned())
}
