//! Files that the model has edited. When anything else changes one, the client sends the changed lines unasked.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use serde::{Deserialize, Serialize};
use similar::Algorithm;

use super::Guard;
use super::conversation::{Conversation, EDITED};
use super::file_scan::{self, ATTACHMENT_LIMIT, Leak};
use crate::protocol::{Payload, version};

/// The client sends this many lines on each side of a change.
const CONTEXT_LINES: usize = 8;

/// A file as the client knows it.
#[derive(Serialize, Deserialize)]
struct Known {
    path: PathBuf,
    /// When it was last seen to be so; saves reading it again.
    modified: Option<SystemTime>,
    line_checksums: Vec<u32>,
}

fn checksums(text: &str) -> Vec<u32> {
    text.lines().map(|line| crc32fast::hash(line.as_bytes())).collect()
}

/// Each subagent tracks files of its own.
fn prefix(payload: &Payload) -> String {
    format!("{EDITED}{:08x}-", crc32fast::hash(payload.agent_id.as_bytes()))
}

/// A current client sends no changes of files that it takes for stores of secrets. Older ones do.
fn is_exempt(path: &Path, payload: &Payload) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_store = matches!(&*name, ".env.local" | "secrets.json" | "id_rsa")
        || [".env", ".pem", ".key"].iter().any(|end| name.ends_with(end));
    is_store && version::of_transcript(&payload.transcript_path) >= Some(version::SPARES_SECRET_STORES)
}

/// Follows a tool call: an edit starts the client's tracking of a file, and a read ends it.
pub fn track(conversation: &Conversation, payload: &Payload) {
    let Some(path) = payload.tool_argument("file_path").map(|path| payload.cwd.join(path)) else { return };
    let note = format!("{}{:08x}", prefix(payload), crc32fast::hash(path.as_os_str().as_encoded_bytes()));
    // From the call, not the disk, where a formatter may have been at work already.
    let edited = || {
        let (old, new) = (payload.tool_argument("old_string")?, payload.tool_argument("new_string")?);
        let count = if payload.tool_input["replace_all"] == true { usize::MAX } else { 1 };
        Some(payload.tool_response["originalFile"].as_str()?.replacen(old, new, count))
    };
    let text = match payload.tool_name.as_str() {
        "Read" => return conversation.forget(&note),
        "Write" => payload.tool_argument("content").map(str::to_owned),
        "Edit" | "MultiEdit" => edited().or_else(|| file_scan::read(&path, ATTACHMENT_LIMIT)),
        _ => None,
    };
    if let Some(text) = text.filter(|text| text.len() as u64 <= ATTACHMENT_LIMIT) {
        remember(conversation, &note, &Known { path, modified: None, line_checksums: checksums(&text) });
    }
}

fn remember(conversation: &Conversation, note: &str, known: &Known) {
    // Withholding the result of an edit would not help where notes cannot be kept.
    let _ = serde_json::to_string(known).map(|text| conversation.write(note, &text));
}

/// What `guard` finds in the changes that the client is about to send.
///
/// A blocked prompt makes the client drop those changes for good, while a halted turn leaves them waiting;
/// `settles` says which it will be.
pub fn leaks(guard: &Guard, conversation: &Conversation, payload: &Payload, settles: bool) -> Vec<Leak> {
    let mut leaks = Vec::new();
    for note in conversation.notes(&prefix(payload)) {
        let Some(known) = conversation.read(&note).and_then(|text| serde_json::from_str::<Known>(&text).ok()) else {
            continue;
        };
        let modified = known.path.metadata().and_then(|metadata| metadata.modified()).ok();
        let changed = (modified != known.modified).then(|| file_scan::read(&known.path, ATTACHMENT_LIMIT));
        let Some(text) = changed.flatten() else { continue };
        let line_checksums = checksums(&text);
        let deadline = Some(Instant::now() + Duration::from_millis(200));
        let changes =
            similar::capture_diff_slices_deadline(Algorithm::Myers, &known.line_checksums, &line_checksums, deadline);
        let hunks = similar::group_diff_ops(changes, CONTEXT_LINES);
        let sent: Vec<_> =
            hunks.iter().flatten().map(|part| part.new_range().start + 1..=part.new_range().end).collect();
        let is_sent = |lines: &_| sent.iter().any(|range| !range.is_empty() && file_scan::overlap(range, lines));
        let found = if sent.is_empty() || is_exempt(&known.path, payload) {
            Vec::new()
        } else {
            guard.leaks(&known.path, &text, |_, lines| is_sent(&lines))
        };
        if found.is_empty() || settles {
            remember(conversation, &note, &Known { path: known.path, modified, line_checksums });
        }
        leaks.extend(found);
    }
    leaks
}
