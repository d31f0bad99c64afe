//! Records each prompt's time and size, and on request its masked text.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::json;

use super::reply;
use crate::client::Places;
use crate::detect::{self, Detector};
use crate::hooks::hook::{Hook, Setup};
use crate::model::{Input, Verdict};
use crate::sys::files::{self, MEGABYTE};
use crate::sys::folders;
use crate::sys::git::Repository;

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct PromptLog {
    file: Option<String>,
    text: bool,
    max_mb: f64,
}

impl Hook for PromptLog {
    const NAME: &str = "prompt-log";

    fn run(&self, setup: &Setup, input: &Input) -> Result<Verdict> {
        if input.event.is_task_notice() || input.session.is_rehearsal {
            return Ok(Verdict::pass());
        }
        let mut line = json!({
            "time": format!("{:.3}", Timestamp::now()),
            "session": input.session.id,
            "project": setup.places.project.to_string_lossy(),
            "length": input.event.prompt().chars().count(),
        });
        let detectors = self.text.then(|| every_detector(&setup.places)).transpose();
        if let Ok(Some(detectors)) = &detectors {
            line["text"] = detect::masked(detectors, input.event.prompt()).into();
        }
        let (file, limit) = (self.file(setup)?, self.limit()?);
        let append = || -> Result<()> {
            if is_log(&file)? {
                make_private(&file)?;
            }
            Ok(files::append_line(&file, &line.to_string(), limit)?)
        };
        append().with_context(|| format!("cannot write to {}", file.display()))?;
        detectors.context("it logged this prompt without its text, for want of a guard's rules")?;
        Ok(Verdict::pass())
    }

    fn check(&self, setup: &Setup) -> Result<Vec<String>> {
        let file = self.limit().and(self.file(setup))?;
        is_log(&file).with_context(|| format!("cannot write to {}", file.display()))?;
        let mut notes = vec![format!("Prompts are logged to {}.", file.display())];
        if self.file.is_some() && Repository::around(&file).is_some() {
            notes
                .push("The log is inside a git repository; make sure that git ignores it, and its .1 file.".to_owned());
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
