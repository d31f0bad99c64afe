//! Records each prompt's time and size, and on request its masked text and the model's tool calls.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{fit, reply};
use crate::client::Places;
use crate::detect::{self, Detector};
use crate::hooks::hook::{Hook, Setup};
use crate::messages::{Message, message};
use crate::model::{Input, Verdict};
use crate::sys::files::{self, MEGABYTE};
use crate::sys::folders;
use crate::sys::git::Repository;

/// In characters. A longer argument, such as the content of a file, is cut.
const LONGEST_ARGUMENT: usize = 2000;

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct PromptLog {
    file: Option<String>,
    text: bool,
    tools: bool,
    max_mb: f64,
}

impl Hook for PromptLog {
    const NAME: &str = "prompt-log";

    fn run(&self, setup: &Setup, input: &Input) -> Result<Verdict> {
        let tool = input.event.tool();
        if input.event.is_task_notice() || input.session.is_rehearsal || tool.is_some() && !self.tools {
            return Ok(Verdict::pass());
        }
        let mut line = json!({
            "time": format!("{:.3}", Timestamp::now()),
            "session": input.session.id,
            "project": setup.places.project.to_string_lossy(),
        });
        match tool {
            Some(tool) => line["tool"] = tool.name.as_str().into(),
            None => line["length"] = input.event.prompt().chars().count().into(),
        }
        let detectors = (self.text || tool.is_some()).then(|| every_detector(&setup.places)).transpose();
        match (&detectors, tool) {
            (Ok(Some(detectors)), Some(tool)) => line["input"] = masked_arguments(&tool.arguments, detectors),
            (Ok(Some(detectors)), None) => line["text"] = detect::masked(detectors, input.event.prompt()).into(),
            _ => {}
        }
        let (file, limit) = (self.file(setup)?, self.limit()?);
        let append = || -> Result<()> {
            if is_log(&file)? {
                make_private(&file)?;
            }
            Ok(files::append_line(&file, &line.to_string(), limit)?)
        };
        append().with_context(|| format!("cannot write to {}", file.display()))?;
        detectors
            .context("it wrote this line of the log without its text, because a guard's options cannot be read")?;
        Ok(Verdict::pass())
    }

    fn check(&self, setup: &Setup) -> Result<Vec<Message>> {
        let file = self.limit().and(self.file(setup))?;
        is_log(&file).with_context(|| format!("cannot write to {}", file.display()))?;
        let mut notes = vec![message!("note-log", path = &*file)];
        if self.file.is_some() && Repository::around(&file).is_some() {
            notes.push(message!("note-log-in-git"));
        }
        Ok(notes)
    }
}

impl PromptLog {
    fn file(&self, setup: &Setup) -> Result<PathBuf> {
        self.file.as_ref().map_or_else(|| Ok(folders::state()?.join("prompts.jsonl")), |file| Ok(setup.path(file)))
    }

    fn limit(&self) -> Result<u64> {
        ensure!(self.max_mb > 0.0, "`max_mb` must be above 0");
        Ok((self.max_mb * MEGABYTE as f64) as u64)
    }
}

fn every_detector(places: &Places) -> Result<Vec<Detector>> {
    let mut detectors = reply::detectors(places)?;
    detectors.push(Detector::personal(&[], &[])?);
    Ok(detectors)
}

/// Each text is masked as it is, and then the whole as JSON, where a name such as `password` gives its value away.
fn masked_arguments(arguments: &Value, detectors: &[Detector]) -> Value {
    let document = detect::masked(detectors, &format!("{:#}", with_masked_texts(arguments, detectors)));
    // A masked number is no longer JSON.
    serde_json::from_str(&document).unwrap_or(Value::String(document))
}

fn with_masked_texts(value: &Value, detectors: &[Detector]) -> Value {
    match value {
        Value::String(text) => fit::cut(&detect::masked(detectors, text), LONGEST_ARGUMENT).into(),
        Value::Array(items) => items.iter().map(|item| with_masked_texts(item, detectors)).collect(),
        Value::Object(members) => {
            members.iter().map(|(name, it)| (name.clone(), with_masked_texts(it, detectors))).collect()
        }
        other => other.clone(),
    }
}

/// False if there is no such file yet. Any other file than a log is refused, since rotating it would lose it.
fn is_log(file: &Path) -> Result<bool> {
    const START: &[u8] = br#"{"time":"#;
    let mut start = Vec::new();
    let read = file.metadata().and_then(|metadata| {
        let read_start = || File::open(file)?.take(START.len() as u64).read_to_end(&mut start);
        metadata.is_file().then(read_start).transpose()
    });
    match read {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(false),
        read => ensure!(read?.is_some() && START.starts_with(&start), "it is not a prompt log; set another `file`"),
    }
    Ok(true)
}

/// The user may have created the file, with the usual mode.
#[cfg(unix)]
fn make_private(file: &Path) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    match file.metadata() {
        Ok(metadata) if metadata.permissions().mode() & 0o077 != 0 => {
            std::fs::set_permissions(file, PermissionsExt::from_mode(0o600))
        }
        _ => Ok(()),
    }
}

#[cfg(not(unix))]
fn make_private(_: &Path) -> io::Result<()> {
    Ok(())
}
