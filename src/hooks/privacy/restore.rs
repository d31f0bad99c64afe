//! Keeping placeholders off the disk: the real values are put back, or the call is denied.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::Result;

use super::conversation::{Conversation, REDACTED};
use super::guards::Guards;
use super::message::names;
use super::placeholder::{MARK, Placeholders, traces};
use crate::detect::{self, placeholder};
use crate::model::{Rewrite, Tool, ToolCall, Verdict};
use crate::sys::files::{self, INPUT_LIMIT};

pub fn keep_placeholders_off_disk(guards: &Guards, tool: &Tool, conversation: &Conversation) -> Result<Verdict> {
    let arguments = tool.arguments.to_string();
    if !arguments.contains(MARK) {
        return Ok(Verdict::pass());
    }
    let path = tool.call.changed_path().map(|path| guards.places().expand(path, &conversation.session.cwd));
    let on_disk = path.as_deref().and_then(|path| files::read_lossy(path, INPUT_LIMIT)).unwrap_or_default();
    if let (ToolCall::Write { content, .. }, Some(path)) = (&tool.call, &path) {
        // A file may hold such text of its own, as this one does.
        let literal: HashSet<&str> = placeholder::find(&on_disk).map(|placeholder| placeholder.tag).collect();
        if let Some(restored) = restore(guards, path, content, &on_disk, &literal)? {
            return Ok(Verdict {
                rewrite: (restored != *content).then_some(Rewrite::Content(restored)),
                ..Verdict::pass()
            });
        }
    } else {
        // One that has lost its tag looks like anybody's, and counts only once the model has seen ours.
        let has_seen_ours = conversation.notes.get(REDACTED).is_some();
        let mut traces = traces(&arguments).take(1000);
        if !traces.any(|(trace, has_tag)| (has_tag || has_seen_ours) && !on_disk.contains(trace)) {
            return Ok(Verdict::pass());
        }
    }
    Ok(Verdict::block(format!(
        "{} denied this call: a [REDACTED:...] placeholder is not the real value, and here it cannot be put back. \
         To change the file that holds the value, edit text that has no placeholder, or write that same \
         file whole with its placeholders unchanged. To use the value elsewhere, have a command copy it \
         without printing it, or ask the user.",
        names(&guards.own())
    )))
}

/// `content` with the values that the file holds now in place of their placeholders; `None` if one is not there.
fn restore(
    guards: &Guards,
    path: &Path,
    content: &str,
    on_disk: &str,
    literal: &HashSet<&str>,
) -> Result<Option<String>> {
    let placeholders = Placeholders::load()?;
    let detectors: Vec<_> =
        guards.all()?.iter().filter(|it| !it.allows_path(path)).map(|it| it.detector_for_files()).collect();
    let findings = detect::find_all(&detectors, on_disk);
    let mut values: HashMap<String, &str> = HashMap::new();
    for value in findings.iter().map(|finding| &on_disk[finding.range.clone()]) {
        // Of two values with one tag, it cannot be told which is meant.
        if values.insert(placeholders.tag(value), value).is_some_and(|other| other != value) {
            return Ok(None);
        }
    }
    let (mut restored, mut cursor) = (String::new(), 0);
    let keeps_returns = content.contains("\r\n");
    for placeholder in placeholder::find(content).filter(|placeholder| !literal.contains(placeholder.tag)) {
        // U+FFFD stands for bytes that were not text, and those could not be written back.
        let Some(value) = values.get(placeholder.tag).filter(|value| !value.contains('\u{FFFD}')) else {
            return Ok(None);
        };
        restored += &content[cursor..placeholder.range.start];
        restored += &if keeps_returns { (*value).to_owned() } else { value.replace("\r\n", "\n") };
        cursor = placeholder.range.end;
    }
    restored += &content[cursor..];
    // A placeholder that the model shortened or mistyped, where a value has gone missing.
    let is_mangled = restored.matches(MARK).count() > on_disk.matches(MARK).count()
        && values.values().any(|value| !restored.contains(value));
    Ok((!is_mangled).then_some(restored))
}
