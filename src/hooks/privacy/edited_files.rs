//! Following the files whose changes the client sends unasked.

use std::cell::LazyCell;
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use serde::{Deserialize, Serialize};
use similar::Algorithm;

use super::conversation::{Conversation, EDITED};
use super::guard::Guard;
use super::leak::{self, Leak};
use crate::client::attachments::{Attachment, changes};
use crate::model::{Replacement, ToolCall, ToolResult};
use crate::sys::files;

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
fn prefix(conversation: &Conversation) -> String {
    format!("{EDITED}{:08x}-", crc32fast::hash(conversation.session.agent.as_bytes()))
}

/// Follows a tool call: an edit starts the client's tracking of a file, and a read ends it.
pub fn track(call: &ToolCall, result: &ToolResult, conversation: &Conversation) {
    let Some(path) = call.path().map(|path| conversation.session.cwd.join(path)) else { return };
    let note = format!("{}{:08x}", prefix(conversation), crc32fast::hash(path.as_os_str().as_encoded_bytes()));
    let replace =
        |text: String, it: &Replacement| text.replacen(&it.old, &it.new, if it.everywhere { usize::MAX } else { 1 });
    // From the call, not the disk, where a formatter may have been at work already.
    let text = match (call, &result.original) {
        (ToolCall::Read { .. }, _) => return conversation.notes.forget(&note),
        (ToolCall::Write { content, .. }, _) => Some(content.clone()),
        (ToolCall::Edit { replacements, .. }, Some(original)) => {
            Some(replacements.iter().fold(original.clone(), replace))
        }
        (ToolCall::Edit { .. }, None) => files::read_lossy(&path, changes::SIZE_LIMIT),
        _ => None,
    };
    if let Some(text) = text.filter(|text| text.len() as u64 <= changes::SIZE_LIMIT) {
        remember(conversation, &note, &Known { path, modified: None, line_checksums: checksums(&text) });
    }
}

fn remember(conversation: &Conversation, note: &str, known: &Known) {
    // Withholding the result of an edit would not help where notes cannot be kept.
    let _ = serde_json::to_string(known).map(|text| conversation.notes.put(note, &text));
}

/// What `guards` find in the changes that the client is about to send. They must be those of all scopes, since the
/// notes are.
///
/// A blocked prompt makes the client drop those changes for good, while a halted turn leaves them waiting;
/// `settles` says which it will be.
pub fn leaks<'a>(guards: impl FnOnce() -> Vec<&'a Guard>, conversation: &Conversation, settles: bool) -> Vec<Leak<'a>> {
    let (guards, prefix, mut leaks) = (LazyCell::new(guards), prefix(conversation), Vec::new());
    for note in conversation.notes.names().iter().filter(|name| name.starts_with(&prefix)) {
        let Some(Ok(known)) = conversation.notes.get(note).map(|text| serde_json::from_str::<Known>(&text)) else {
            continue;
        };
        let modified = known.path.metadata().and_then(|metadata| metadata.modified()).ok();
        let changed = (modified != known.modified).then(|| files::read_lossy(&known.path, changes::SIZE_LIMIT));
        let Some(text) = changed.flatten() else { continue };
        let line_checksums = checksums(&text);
        let deadline = Some(Instant::now() + Duration::from_millis(200));
        let diff =
            similar::capture_diff_slices_deadline(Algorithm::Myers, &known.line_checksums, &line_checksums, deadline);
        let hunks = similar::group_diff_ops(diff, changes::CONTEXT_LINES);
        let lines: Vec<_> =
            hunks.iter().flatten().map(|part| part.new_range().start + 1..=part.new_range().end).collect();
        let is_sent = !lines.is_empty() && !changes::are_spared(&known.path, conversation.session);
        let change = Attachment { path: known.path.clone(), text, lines, is_standing: false };
        let found = if is_sent { leak::find(&guards, &[change]) } else { Vec::new() };
        if found.is_empty() || settles {
            remember(conversation, note, &Known { path: known.path, modified, line_checksums });
        }
        leaks.extend(found);
    }
    leaks
}
