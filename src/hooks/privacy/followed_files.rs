//! Following the files whose changes the client sends unasked.

use std::cell::LazyCell;
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use serde::{Deserialize, Serialize};
use similar::Algorithm;

use super::conversation::{Conversation, FOLLOWED, short};
use super::guard::Guard;
use super::leak::{self, Leak};
use crate::client::attachments::{Attachment, changes};
use crate::hooks::site::Site;
use crate::model::{Start, ToolCall, ToolResult};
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

/// Each subagent follows files of its own.
fn prefix(conversation: &Conversation) -> String {
    format!("{FOLLOWED}{}-", short(&conversation.session.agent))
}

/// A client that resumes knows a file from the transcript, where it may be redacted, so any line may count as changed.
pub fn start(conversation: &Conversation, start: &Start) {
    if *start == Start::Fresh {
        return conversation.notes.forget_all(FOLLOWED);
    }
    for (note, known) in conversation.notes.all::<Known>(FOLLOWED) {
        let _ = conversation.notes.put_json(&note, &Known { line_checksums: Vec::new(), ..known });
    }
}

/// An edit makes the client follow a file, as do some commands that print it. A Read ends that.
pub fn track(call: &ToolCall, result: &ToolResult, site: &Site, conversation: &Conversation) {
    let note = |path: &PathBuf| {
        prefix(conversation) + &short(&*site.system.key(&site.system.with_slashes(&path.to_string_lossy())))
    };
    let follow = |path: PathBuf, text: Option<String>, modified| {
        let Some(text) = text.filter(|text| text.len() as u64 <= changes::SIZE_LIMIT) else { return };
        // Withholding the result would not help where notes cannot be kept.
        let _ = conversation.notes.put_json(&note(&path), &Known { path, modified, line_checksums: checksums(&text) });
    };
    let on_disk = |path: &PathBuf| files::read_lossy(path, changes::SIZE_LIMIT);
    // An edit's text comes from the call, not the disk, where a formatter may have been at work already.
    match (call, call.path().map(|path| site.path(path))) {
        (ToolCall::Shell { line, dialect }, _) if changes::may_print(line, *dialect) => {
            let printed = changes::followed_after(&site.commands(*dialect, line, &site.cwd).unwrap_or_default());
            // Where the client follows one already, it may go on from what it knew.
            for path in printed.into_iter().filter(|path| conversation.notes.age(&note(path)).is_none()) {
                follow(path.clone(), on_disk(&path), files::modified(&path));
            }
        }
        (ToolCall::Read { .. }, Some(path)) => conversation.notes.forget(&note(&path)),
        (ToolCall::Write { content, .. }, Some(path)) => follow(path, Some(content.clone()), None),
        (ToolCall::Edit { replacements, .. }, Some(path)) => {
            let edited = result.original.clone().map(|text| replacements.iter().fold(text, |text, it| it.apply(&text)));
            follow(path.clone(), edited.or_else(|| on_disk(&path)), None);
        }
        _ => {}
    }
}

/// What `guards` find in the changes that the client is about to send. They must be those of all scopes, since the
/// notes are.
///
/// A blocked prompt makes the client drop those changes for good, while a halted turn leaves them waiting;
/// `settles` says which it will be.
pub fn leaks<'a>(guards: impl FnOnce() -> Vec<&'a Guard>, conversation: &Conversation, settles: bool) -> Vec<Leak<'a>> {
    let (guards, mut leaks) = (LazyCell::new(guards), Vec::new());
    for (note, known) in conversation.notes.all::<Known>(&prefix(conversation)) {
        let modified = files::modified(&known.path);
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
        let found = if is_sent { leak::find(&guards, &[change], &conversation.ledger) } else { Vec::new() };
        if found.is_empty() || settles {
            let _ = conversation.notes.put_json(&note, &Known { path: known.path, modified, line_checksums });
        }
        leaks.extend(found);
    }
    leaks
}
