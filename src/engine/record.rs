//! The record of runs, for `log` and `list`. It holds no text of a prompt or a tool call.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::model::{Client, Scope, Session};
use crate::sys::{files, folders};

/// The record is this file and the one before it.
const FILE_LIMIT: u64 = 128 * 1024;
/// The same for the lasting record, which passes do not push out.
const LASTING_LIMIT: u64 = 8 * files::MEGABYTE;
const LASTING_VERDICTS: [&str; 4] = ["block", "ask", "redact", "allow-tag"];

#[derive(Serialize, Deserialize)]
pub struct Run {
    /// In milliseconds since 1970.
    pub time: i64,
    pub hook: String,
    pub scope: Scope,
    #[serde(default, skip_serializing_if = "is_claude")]
    pub client: Client,
    pub event: String,
    pub verdict: String,
    pub duration_ms: f64,
    /// Sent by `hookctl test`, not by the client.
    #[serde(default)]
    pub test: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<String>,
    #[serde(flatten)]
    pub occasion: Option<Occasion>,
}

fn is_claude(client: &Client) -> bool {
    *client == Client::Claude
}

/// What a guard stepped in for, and where.
#[derive(Serialize, Deserialize)]
pub struct Occasion {
    pub kinds: Vec<String>,
    pub project: String,
    pub conversation: String,
}

impl Run {
    /// One that ends now.
    pub fn new(hook: &str, scope: Scope, event: &str, verdict: &str, took: Duration) -> Run {
        Run {
            time: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis().try_into().unwrap_or_default(),
            hook: hook.to_owned(),
            scope,
            client: Client::Claude,
            event: event.to_owned(),
            verdict: verdict.to_owned(),
            duration_ms: (took.as_secs_f64() * 1e5).round() / 100.0,
            test: false,
            failure: None,
            occasion: None,
        }
    }

    /// The same, with what the lasting record says of it.
    pub fn in_session(self, session: &Session, project: &Path, kinds: &[String]) -> Run {
        let occasion = LASTING_VERDICTS.contains(&&*self.verdict).then(|| Occasion {
            kinds: kinds.to_vec(),
            project: project.to_string_lossy().into_owned(),
            conversation: session.id.clone(),
        });
        Run { test: session.is_rehearsal, occasion, ..self }
    }
}

fn file(is_lasting: bool) -> Result<PathBuf> {
    Ok(folders::state()?.join(if is_lasting { "blocked.jsonl" } else { "runs.jsonl" }))
}

pub fn append(runs: &[Run]) -> Result<()> {
    for (is_lasting, limit) in [(true, LASTING_LIMIT), (false, FILE_LIMIT)] {
        let runs = runs.iter().filter(|run| !is_lasting || run.occasion.is_some() && !run.test);
        let lines: Vec<String> = runs.map(serde_json::to_string).collect::<Result<_, _>>()?;
        if !lines.is_empty() {
            files::append_line(&file(is_lasting)?, &lines.join("\n"), limit)?;
        }
    }
    Ok(())
}

/// The lines of the record, oldest first.
pub struct Record(String);

impl Record {
    pub fn read() -> Record {
        Record::of(false)
    }

    pub fn of(is_lasting: bool) -> Record {
        let parts = file(is_lasting).map(|path| vec![files::rotated(&path), path]).unwrap_or_default();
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
