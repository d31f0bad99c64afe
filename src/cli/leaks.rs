//! `hookctl leaks`

use std::process::ExitCode;

use anyhow::{Context, Result};
use indexmap::IndexSet;
use serde_json::json;

use super::{scan, write};
use crate::client::Places;
use crate::client::stored::{self, Stored};
use crate::detect::{self, Detector, MASK, Values};
use crate::ops::leaks::{self, Leak, Leaks};
use crate::sys::parallel;
use crate::ui::{self, Progress, table};

#[derive(clap::Args)]
pub struct Args {
    /// Replace the values in transcripts and history. This cannot be undone
    #[arg(long)]
    scrub: bool,
    /// Print JSON
    #[arg(long, conflicts_with = "scrub")]
    json: bool,
    #[command(flatten)]
    flags: write::Flags,
}

pub fn run(args: &Args, places: &Places) -> Result<ExitCode> {
    let files = stored::all(places);
    let (mut found, mut progress, mut has_failed) = (Leaks::default(), Progress::of(files.len()), false);
    let worker = || detector(places).map(|detector| move |file| Leaks::in_file(file, &|text| detector.find(text)));
    parallel::in_order(&files, worker, |file, leaks| {
        progress.advance();
        match leaks {
            Ok(leaks) => found.extend(leaks),
            Err(error) => {
                progress.clear();
                ui::error(&format!("cannot read {}: {error:#}", file.path.display()));
                has_failed = true;
            }
        }
        Ok(())
    })?;
    drop(progress);
    let (values, mut progress) = (found.values(), Progress::of(files.len()));
    let worker = || {
        let searcher = leaks::searcher(&values);
        Ok(move |file| Leaks::in_file(file, &|text| searcher.find(text)))
    };
    parallel::in_order(if values.is_empty() { &[] } else { &files }, worker, |_, leaks| {
        progress.advance();
        // A file that cannot be read has been named.
        found.add_places(leaks.unwrap_or_default());
        Ok(())
    })?;
    drop(progress);
    found.sort();
    if args.json {
        let rows = Vec::from_iter(found.by_value.iter().map(|(value, leak)| to_json(value, leak)));
        ui::print_json(&json!({"leaks": rows, "files_read": files.len(), "damaged_lines": found.damaged_lines}))?;
    } else {
        print(&found, files.len());
    }
    has_failed |= if args.scrub {
        !scrub(&found, &leaks::searcher(&values), args.flags, places)?
    } else {
        !found.by_value.is_empty()
    };
    Ok(ExitCode::from(u8::from(has_failed)))
}

fn detector(places: &Places) -> Result<Detector> {
    scan::detectors(&["secret-guard".to_owned()], Some(places))?.pop().context("secret-guard has no rules")
}

/// Enough to tell which key it is. Of a password, that would be too much.
fn preview(value: &str) -> String {
    let is_long = value.len() >= 32 && value.bytes().all(|it| it.is_ascii_graphic());
    if is_long { format!("{}{MASK}{}", &value[..4], &value[value.len() - 3..]) } else { MASK.to_owned() }
}

fn to_json(value: &str, leak: &Leak) -> serde_json::Value {
    json!({"kind": leak.finding.kind, "preview": preview(value), "fingerprint": detect::fingerprint(value),
        "certain": leak.finding.certain, "sent": leak.is_sent, "first_seen": leak.first_seen.map(|it| it.to_string()),
        "projects": leak.projects, "files": Vec::from_iter(leak.files.iter().map(|it| it.path.to_string_lossy()))})
}

fn print(found: &Leaks, files: usize) {
    let row = |(value, leak): (&String, &Leak)| {
        let more = leak.projects.len().saturating_sub(1);
        let project =
            leak.projects.first().map(|it| if more > 0 { format!("{it} and {more} more") } else { it.clone() });
        [
            leak.finding.kind.to_owned(),
            preview(value),
            if leak.is_sent { "sent" } else { "only stored" }.to_owned(),
            leak.first_seen.map(ui::time).unwrap_or_default(),
            leak.files.len().to_string(),
            project.unwrap_or_default(),
        ]
    };
    if !found.by_value.is_empty() {
        table::print_table(
            ["KIND", "VALUE", "STATE", "FIRST SEEN", "FILES", "PROJECT"],
            found.by_value.iter().map(row),
        );
    }
    ui::say(&format!("Found {}; searched {}.", ui::count(found.by_value.len(), "value"), ui::count(files, "file")));
    if found.damaged_lines > 0 {
        ui::say(&format!("Searched {} as plain text.", ui::count(found.damaged_lines, "damaged line")));
    }
    if found.by_value.values().any(|leak| leak.is_sent) {
        ui::say("Rotate the keys that were sent. Scrubbing only removes them from this machine.");
    }
}

/// Whether nothing failed.
fn scrub(found: &Leaks, values: &Values, flags: write::Flags, places: &Places) -> Result<bool> {
    let files: IndexSet<&Stored> = found.by_value.values().flat_map(|leak| &leak.files).copied().collect();
    let is_open =
        |file: &Stored| stored::open_conversations(places).iter().any(|id| file.path.to_string_lossy().contains(id));
    let (chosen, left): (Vec<&Stored>, Vec<_>) = files.into_iter().partition(|file| file.may_change && !is_open(file));
    for file in left {
        let cause =
            if file.may_change { "its conversation is open" } else { "it is no transcript; delete it if you can" };
        ui::say(&format!("Left alone: {}: {cause}.", file.path.display()));
    }
    let question = format!("Replace the values in {}? This cannot be undone.", ui::count(chosen.len(), "file"));
    if chosen.is_empty() || !write::confirm(flags, &question)? {
        return Ok(true);
    }
    let (detector, mut done) = (detector(places)?, 0);
    // One may have been opened while the question stood.
    for file in chosen.iter().filter(|file| !is_open(file)) {
        match leaks::scrub(file, &detector, values) {
            Ok(()) => done += 1,
            Err(error) => ui::error(&format!("{} is unchanged: {error:#}", file.path.display())),
        }
    }
    ui::say(&format!("Scrubbed {}.", ui::count(done, "file")));
    Ok(done == chosen.len())
}
