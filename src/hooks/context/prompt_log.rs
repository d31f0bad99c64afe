//! Records each prompt's time and size, and on request its masked text.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use serde_json::json;

use super::reply;
use crate::detect::{self, Detector};
use crate::files::{self, MEGABYTE};
use crate::hooks::{BuiltIn, Setup};
use crate::protocol::{Payload, Verdict};
use crate::settings::Places;
use crate::settings::repository::Repository;

pub const HOOK: BuiltIn = BuiltIn { name: "prompt-log", run, check };

fn run(setup: &Setup, payload: &Payload) -> Result<Verdict> {
    if payload.is_task_notification() {
        return Ok(Verdict::Pass);
    }
    let mut line = json!({
        "time": format!("{:.3}", Timestamp::now()),
        "session": payload.session_id,
        "project": setup.places.project.to_string_lossy(),
        "length": payload.prompt().chars().count(),
    });
    let detectors = setup.options.flag("text").then(|| every_detector(&setup.places)).transpose();
    if let Ok(Some(detectors)) = &detectors {
        line["text"] = detect::masked(detectors, payload.prompt()).into();
    }
    let (file, limit) = (file(setup)?, limit(setup)?);
    let append = || -> Result<()> {
        if is_log(&file)? {
            make_private(&file)?;
        }
        Ok(files::append_line(&file, &line.to_string(), limit)?)
    };
    append().with_context(|| format!("cannot write to {}", file.display()))?;
    detectors.context("it logged this prompt without its text, for want of a guard's rules")?;
    Ok(Verdict::Pass)
}

fn every_detector(places: &Places) -> Result<Vec<Detector>> {
    let mut detectors = reply::detectors(places)?;
    detectors.push(Detector::personal(&[], &[])?);
    Ok(detectors)
}

fn file(setup: &Setup) -> Result<PathBuf> {
    setup.options.text("file").map_or_else(|| Ok(Places::state()?.join("prompts.jsonl")), |file| Ok(setup.path(file)))
}

fn limit(setup: &Setup) -> Result<u64> {
    let megabytes = setup.options.number("max_mb").filter(|size| *size > 0.0).context("`max_mb` must be above 0")?;
    Ok((megabytes * MEGABYTE as f64) as u64)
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

fn check(setup: &Setup) -> Result<Vec<String>> {
    let file = limit(setup).and(file(setup))?;
    is_log(&file).with_context(|| format!("cannot write to {}", file.display()))?;
    let mut notes = vec![format!("Prompts are logged to {}.", file.display())];
    if setup.options.text("file").is_some() && Repository::around(&file).is_some() {
        notes.push("The log is inside a git repository; make sure that git ignores it, and its .1 file.".to_owned());
    }
    Ok(notes)
}
