//! The record of runs, for `log` and `list`. It holds no text of a prompt or a tool call.

use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::files;
use crate::settings::{Places, Scope};

/// The record is this file and the one before it.
const FILE_LIMIT: u64 = 128 * 1024;

#[derive(Serialize, Deserialize)]
pub struct Run {
    /// In milliseconds since 1970.
    pub time: i64,
    pub hook: String,
    pub scope: Scope,
    pub event: String,
    pub verdict: String,
    pub duration_ms: f64,
    /// Sent by `hookctl test`, not by the client.
    #[serde(default)]
    pub test: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<String>,
}

fn file() -> Result<PathBuf> {
    Ok(Places::state()?.join("runs.jsonl"))
}

pub fn append(run: &Run) -> Result<()> {
    Ok(files::append_line(&file()?, &serde_json::to_string(run)?, FILE_LIMIT)?)
}

/// The lines of the record, oldest first.
pub struct Record(String);

impl Record {
    pub fn read() -> Record {
        let parts = file().map(|path| vec![files::rotated(&path), path]).unwrap_or_default();
        let bytes = parts.iter().flat_map(|path| files::read(path, files::SIZE_LIMIT)).collect::<Vec<_>>().concat();
        Record(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// Newest first; with `hook`, only its runs.
    pub fn runs(&self, hook: Option<&str>) -> impl Iterator<Item = Run> + use<'_> {
        let field = hook.map(|name| format!(r#""hook":"{name}""#)).unwrap_or_default();
        self.0
            .lines()
            .rev()
            .filter(move |line| line.contains(&field))
            .filter_map(|line| serde_json::from_str(line).ok())
    }
}
