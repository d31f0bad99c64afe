//! The record of runs, for `log` and `list`. It holds no text of a prompt or a tool call.

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::model::Scope;
use crate::sys::{files, folders};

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

impl Run {
    /// One that ends now.
    pub fn new(hook: &str, scope: Scope, event: &str, verdict: &str, took: Duration) -> Run {
        Run {
            time: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis().try_into().unwrap_or_default(),
            hook: hook.to_owned(),
            scope,
            event: event.to_owned(),
            verdict: verdict.to_owned(),
            duration_ms: (took.as_secs_f64() * 1e5).round() / 100.0,
            test: false,
            failure: None,
        }
    }
}

fn file() -> Result<PathBuf> {
    Ok(folders::state()?.join("runs.jsonl"))
}

pub fn append(runs: &[Run]) -> Result<()> {
    let lines: Vec<String> = runs.iter().map(serde_json::to_string).collect::<Result<_, _>>()?;
    if !lines.is_empty() {
        files::append_line(&file()?, &lines.join("\n"), FILE_LIMIT)?;
    }
    Ok(())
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
