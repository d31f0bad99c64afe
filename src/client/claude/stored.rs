//! The places where the client keeps text, and which of that text it has sent.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::places::Places;
use crate::sys::system::System;
use crate::sys::{files, folders, paths, process};

/// Folders under the client's own, and whether a value may be replaced there. A rewind would write placeholders from
/// `file-history` into real files.
const FOLDERS: [(&str, bool); 6] = [
    ("projects", true),
    ("history.jsonl", true),
    ("paste-cache", true),
    ("debug", true),
    ("file-history", false),
    ("shell-snapshots", false),
];

/// The frame of a row, which is the client's own.
const OWN_FIELDS: &str =
    "type role cwd project gitBranch signature uuid parentUuid sessionId requestId id tool_use_id base64";

#[derive(PartialEq, Eq, Hash)]
pub struct Stored {
    pub path: PathBuf,
    /// One JSON object a line.
    pub has_rows: bool,
    pub may_change: bool,
}

pub fn all(places: &Places) -> Vec<Stored> {
    let folders = FOLDERS.iter().map(|(name, may_change)| (places.config.join(name), *may_change));
    let in_folder = |(folder, may_change): (PathBuf, bool)| {
        let entries = ignore::WalkBuilder::new(folder).standard_filters(false).sort_by_file_name(Ord::cmp).build();
        let paths =
            entries.flatten().filter(|it| it.file_type().is_some_and(|it| it.is_file())).map(|it| it.into_path());
        paths.map(move |path| {
            let has_rows = path.extension().is_some_and(|it| it == "jsonl" || it == "record");
            // The model's memory is the user's to edit.
            let is_memory = path.parent().is_some_and(|it| it.ends_with("memory"));
            Stored { has_rows, may_change: may_change && !is_memory, path }
        })
    };
    folders.chain(task_folders(places).map(|folder| (folder, false))).flat_map(in_folder).collect()
}

/// Background commands write to `claude-UID/PROJECT` under the temporary folder.
fn task_folders(places: &Places) -> impl Iterator<Item = PathBuf> {
    let entries = |folder: &Path| folder.read_dir().into_iter().flatten().flatten();
    // A Mac's own temporary folder is not the one that the client takes. On Windows, each user has one.
    let usual = if System::HERE == System::MacOs { "/tmp".into() } else { std::env::temp_dir() };
    let is_own = |path: &Path| System::HERE == System::Windows || paths::is_own(path);
    let own = entries(&folders::from_variable("CLAUDE_CODE_TMPDIR").unwrap_or(usual))
        .filter(move |it| it.file_name().to_string_lossy().starts_with("claude") && is_own(&it.path()));
    let projects = Vec::from_iter(entries(&places.config.join("projects")).map(|it| it.file_name()));
    own.flat_map(move |folder| Vec::from_iter(projects.iter().map(|name| folder.path().join(name))))
}

/// The IDs of the conversations that a running client has open.
pub fn open_conversations(places: &Places) -> HashSet<String> {
    let entries = places.config.join("sessions").read_dir().into_iter().flatten().flatten();
    let id = |entry: std::fs::DirEntry| {
        let note: Value = serde_json::from_slice(&files::read(&entry.path(), files::MEGABYTE).ok()?).ok()?;
        // A client that was killed leaves its note behind. Where that cannot be told, it counts as running.
        let has_ended = !process::may_be_running(serde_json::from_value(note["pid"].clone()).unwrap_or_default());
        note["sessionId"].as_str().filter(|_| !has_ended).map(str::to_owned)
    };
    entries.filter_map(id).collect()
}

/// A line of a transcript or of the history.
pub struct Row(pub Value);

impl Row {
    pub fn time(&self) -> Option<jiff::Timestamp> {
        let time = &self.0["timestamp"];
        time.as_str().and_then(|it| it.parse().ok()).or_else(|| jiff::Timestamp::from_millisecond(time.as_i64()?).ok())
    }

    pub fn project(&self) -> Option<&str> {
        self.0["cwd"].as_str().or(self.0["project"].as_str())
    }

    /// Whether the model wrote it, which shows that the messages before it went out.
    pub fn is_response(&self) -> bool {
        self.0["type"] == "assistant" && self.0["message"]["model"] != "<synthetic>"
    }

    /// Each text, and whether it goes out with the next request.
    pub fn visit(&mut self, on_text: &mut impl FnMut(&mut String, bool)) {
        let kind = self.0["attachment"]["type"].as_str().unwrap_or_default();
        let is_attached = !kind.starts_with("hook_") || kind == "hook_additional_context";
        for (key, value) in self.0.as_object_mut().into_iter().flatten() {
            let goes_out = key == "message" || key == "attachment" && is_attached;
            visit(value, key, &mut |text| on_text(text, goes_out));
        }
    }
}

fn visit(value: &mut Value, key: &str, on_text: &mut impl FnMut(&mut String)) {
    match value {
        Value::String(text) if !crate::shell::is_listed(OWN_FIELDS, key) => on_text(text),
        Value::Array(items) => items.iter_mut().for_each(|item| visit(item, key, on_text)),
        Value::Object(_) if key == "input" => visit_arguments(value, "", on_text),
        Value::Object(members) => match members.get("type").and_then(Value::as_str) {
            Some("base64" | "redacted_thinking") => {}
            // Its signature would no longer fit.
            Some("thinking") if let Some(Value::String(thought)) = members.get("thinking") => {
                let mut text = thought.clone();
                on_text(&mut text);
                if text != *thought {
                    *value = json!({"type": "text", "text": text});
                }
            }
            _ => members.iter_mut().for_each(|(key, value)| visit(value, key, on_text)),
        },
        _ => {}
    }
}

/// In a tool call, the name of an argument may be all that gives its value away.
fn visit_arguments(value: &mut Value, key: &str, on_text: &mut impl FnMut(&mut String)) {
    match value {
        Value::String(text) if text.contains(' ') || key.contains(": ") => on_text(text),
        Value::String(text) => {
            let mut labelled = format!("{key}: {text}");
            on_text(&mut labelled);
            *text = labelled.split_once(": ").filter(|(label, _)| *label == key).map_or(&**text, |it| it.1).to_owned();
        }
        Value::Array(items) => items.iter_mut().for_each(|item| visit_arguments(item, key, on_text)),
        Value::Object(members) => members.iter_mut().for_each(|(key, value)| visit_arguments(value, key, on_text)),
        _ => {}
    }
}
