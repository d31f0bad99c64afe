//! The record of writes, for `undo`. Settings may hold tokens, so it is private, bounded and outside any project.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::disk;
use super::document::Document;
use super::plan::{Change, Plan, Role};
use crate::sys::files::{self, MEGABYTE};
use crate::sys::folders;
use crate::sys::json::is_blank;
use crate::sys::paths::mode_of;

const MOST_RECORDS: usize = 100;
const MOST_BYTES: u64 = 32 * MEGABYTE;

#[derive(Serialize, Deserialize)]
struct Record {
    version: u32,
    files: Vec<FileRecord>,
}

#[derive(Serialize, Deserialize)]
struct FileRecord {
    path: PathBuf,
    /// In base64; null is no file.
    before: Option<String>,
    /// The SHA-256 of what was written, in base64.
    after: Option<String>,
    /// The permission bits to bring back, if the write changed them or deleted the file.
    mode: Option<u32>,
    role: Role,
}

impl FileRecord {
    fn before(&self) -> Result<Option<Vec<u8>>> {
        Ok(self.before.as_ref().map(|text| BASE64_STANDARD.decode(text)).transpose()?)
    }
}

fn digest(bytes: &Option<Vec<u8>>) -> Option<String> {
    bytes.as_ref().map(|bytes| BASE64_STANDARD.encode(Sha256::digest(bytes)))
}

fn folder() -> Result<PathBuf> {
    Ok(folders::state()?.join("history"))
}

/// The numbers and files of the records, newest first.
fn records() -> Vec<(u64, PathBuf)> {
    let entries = folder().ok().and_then(|folder| fs::read_dir(folder).ok()).into_iter().flatten().flatten();
    let number = |path: &Path| path.file_name()?.to_str()?.strip_suffix(".json")?.parse().ok();
    let mut records: Vec<_> = entries.filter_map(|entry| Some((number(&entry.path())?, entry.path()))).collect();
    records.sort_unstable_by(|one, other| other.cmp(one));
    records
}

fn load(path: &Path) -> Result<Record> {
    let parse = || -> Result<Record> { Ok(serde_json::from_slice(&files::read(path, u64::MAX)?)?) };
    parse().with_context(|| format!("cannot read the record {}; `hookctl undo --forget` drops it", path.display()))
}

/// Stores what `plan` replaces, and returns the record's file.
pub fn record(plan: &Plan) -> Result<PathBuf> {
    let describe = |change: &Change| FileRecord {
        path: change.path.clone(),
        before: change.before.as_ref().map(|bytes| BASE64_STANDARD.encode(bytes)),
        after: digest(&change.after),
        mode: mode_of(&change.path).filter(|_| change.mode.is_some() || change.after.is_none()),
        role: change.role,
    };
    let bytes = serde_json::to_vec(&Record { version: 1, files: plan.changes().map(describe).collect() })?;
    let older = records();
    let path = folder()?.join(format!("{:08}.json", older.first().map_or(1, |(number, _)| number + 1)));
    disk::write_private(&path, &bytes).context("cannot keep the record for `undo`; nothing was changed")?;
    let mut total = bytes.len() as u64;
    for (index, (_, old)) in older.iter().enumerate() {
        total += old.metadata().map_or(0, |metadata| metadata.len());
        if index + 1 >= MOST_RECORDS || total > MOST_BYTES {
            fs::remove_file(old)?;
        }
    }
    Ok(path)
}

/// What the file held before each of hookctl's writes to it, newest first, back to the last edit by anyone else.
pub fn earlier_versions(file: &Change) -> impl Iterator<Item = Option<Vec<u8>>> + use<> {
    let (path, mut expected) = (file.path.clone(), digest(&file.before));
    let writes = records()
        .into_iter()
        .filter_map(move |(_, record)| load(&record).ok()?.files.into_iter().find(|it| it.path == path));
    writes.map_while(move |write| {
        let before = write.before().ok().filter(|_| write.after == expected)?;
        expected = digest(&before);
        Some(before)
    })
}

/// Where the plan brings the settings back to what they were before earlier writes, brings back those very bytes.
///
/// The text alone cannot tell whether `{ }`, an empty file or no file at all was there first.
pub fn prefer_earlier_bytes(plan: &mut Plan, path: &Path) -> Result<()> {
    let file = plan.file(path)?;
    let meaning = |bytes: &Option<Vec<u8>>| {
        without_blank_hooks(Document::parse_as(bytes.as_deref().unwrap_or_default(), true).value)
    };
    let intended = meaning(&file.after);
    if let Some(earlier) = earlier_versions(file).find(|earlier| meaning(earlier) == intended) {
        file.after = earlier;
    }
    Ok(())
}

fn without_blank_hooks(mut settings: Value) -> Value {
    if let Some(events) = settings.get_mut("hooks").and_then(Value::as_object_mut) {
        events.retain(|_, groups| !is_blank(groups));
    }
    if let Some(members) = settings.as_object_mut() {
        members.retain(|key, value| key != "hooks" || !is_blank(value));
    }
    settings
}

/// Plans taking back the last write. The plan has no changes if there is none.
pub fn plan_undo() -> Result<Plan> {
    for (_, path) in records() {
        let mut plan = Plan::default();
        // Backwards, so that an entry never outlives the options that it needs.
        for written in load(&path)?.files.iter().rev() {
            let (file, before) = (plan.file(&written.path)?, written.before()?);
            if digest(&file.before) == written.after {
                let mode = written.mode.filter(|mode| mode_of(&file.path) != Some(*mode));
                (file.after, file.mode, file.role) = (before, mode, written.role);
            } else if file.before != before && written.role != Role::Incidental {
                bail!(
                    "{} was edited after hookctl wrote it, and undoing would lose that edit\n\
                     Use `hookctl remove` or edit the file; `hookctl undo --forget` skips this write.",
                    written.path.display()
                );
            }
        }
        // A write that was cut short before its first file, or taken back by hand, leaves nothing to do.
        if plan.changes().any(|change| change.role != Role::Incidental) {
            plan.undoes = Some(path);
            return Ok(plan);
        }
    }
    Ok(Plan::default())
}

/// The files of all writes on record.
pub fn paths() -> impl Iterator<Item = PathBuf> {
    records().into_iter().flat_map(|(_, path)| load(&path)).flat_map(|record| record.files).map(|file| file.path)
}

/// Drops the newest record, if there is one.
pub fn forget_last() -> Result<bool> {
    Ok(records().first().map(|(_, path)| fs::remove_file(path)).transpose()?.is_some())
}
