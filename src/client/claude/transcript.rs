//! The end of a conversation as the client has stored it.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value;

use super::tool_response::with_zeros_back;
use crate::sys::files::MEGABYTE;

const RESPONSE: &str = r#""type":"assistant""#;

/// The rows from the model's last response on; all of them if it has given none.
fn last_rows(path: &Path) -> Vec<Value> {
    let tail = |size: u64| -> Option<String> {
        let (mut file, mut bytes) = (File::open(path).ok()?, Vec::new());
        let start = file.metadata().ok()?.len().saturating_sub(size);
        file.seek(SeekFrom::Start(start)).ok()?;
        file.read_to_end(&mut bytes).ok()?;
        let text = String::from_utf8_lossy(&bytes);
        let row = text.rfind(RESPONSE).and_then(|at| text[..at].rfind('\n')).or((start == 0).then_some(0))?;
        Some(text[row..].to_owned())
    };
    let text = [16 * 1024, MEGABYTE / 2, 16 * MEGABYTE]
        .into_iter()
        .take_while(|_| path.is_file())
        .find_map(tail)
        .unwrap_or_default();
    let is_message = |line: &&str| line.contains(RESPONSE) || line.contains(r#""type":"user""#);
    text.lines().filter(is_message).filter_map(|line| serde_json::from_str(line).ok()).collect()
}

/// The user's own shell commands and their output, and errors of tools, that wait for the next request.
pub fn waiting_texts(path: &Path) -> Vec<String> {
    let mut texts = Vec::new();
    for row in last_rows(path).iter().filter(|row| row["type"] == "user") {
        let content = &row["message"]["content"];
        let blocks = content.as_array().into_iter().flatten();
        let typed = content.as_str().into_iter().chain(blocks.clone().filter_map(|block| block["text"].as_str()));
        let errors = blocks.filter(|block| block["is_error"] == true).filter_map(|block| block["content"].as_str());
        texts.extend(
            typed.filter(|text| text.starts_with("<bash-")).chain(errors).map(str::to_owned).map(with_zeros_back),
        );
    }
    texts
}

/// Whether the user has stopped the model since its last response began.
pub fn was_interrupted(path: &Path) -> bool {
    let is_mark =
        |block: &Value| block["text"].as_str().is_some_and(|it| it.starts_with("[Request interrupted by user"));
    let has_mark = |row: &Value| row["message"]["content"].as_array().is_some_and(|blocks| blocks.iter().any(is_mark));
    last_rows(path).iter().filter(|row| row["type"] == "user").any(has_mark)
}

/// How long ago the model last answered.
pub fn idle_time(path: &Path) -> Option<Duration> {
    let row = last_rows(path).into_iter().rfind(|row| row["type"] == "assistant")?;
    let then: jiff::Timestamp = row["timestamp"].as_str()?.parse().ok()?;
    Some(Duration::from_millis(jiff::Timestamp::now().as_millisecond().abs_diff(then.as_millisecond())))
}

/// The conversations of the same project, each with its ID.
pub fn beside(path: &Path) -> impl Iterator<Item = (String, PathBuf)> {
    let entries = path.parent().and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
    entries.filter_map(|entry| Some((entry.file_name().to_str()?.strip_suffix(".jsonl")?.to_owned(), entry.path())))
}
