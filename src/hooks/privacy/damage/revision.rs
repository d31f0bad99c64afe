//! What a tool other than the shell would make of a file.

use std::path::PathBuf;

use serde_json::Value;

use crate::model::{Tool, ToolCall};
use crate::sys::files::{self, INPUT_LIMIT};
use crate::sys::{json, paths};

pub struct Revision {
    /// With its links followed.
    pub path: PathBuf,
    pub before: String,
    pub after: After,
}

#[derive(Clone)]
pub enum After {
    Text(String),
    /// A text that can still be changed, between two that stay.
    Written {
        around: [String; 2],
        text: String,
    },
    Deleted,
    Unknown,
}

/// What the name of an unknown tool has in it, if the tool changes the file that it is given.
const CHANGING_VERBS: [&str; 8] = ["write", "edit", "replace", "create", "update", "patch", "save", "delete"];

pub fn of_tool(tool: &Tool, resolve: impl Fn(&str) -> PathBuf) -> Vec<Revision> {
    let revise = |path: &str| {
        let path = paths::real(&resolve(path));
        let before = files::read_lossy(&path, INPUT_LIMIT).unwrap_or_default();
        let after = match &tool.call {
            ToolCall::Write { content, .. } => After::Written { around: Default::default(), text: content.clone() },
            ToolCall::Edit { replacements, .. } => {
                After::Text(replacements.iter().fold(before.clone(), |text, it| it.apply(&text)))
            }
            ToolCall::EditNotebook { cell, source, .. } => {
                return of_notebook(path, &before, cell.as_deref(), source.as_deref());
            }
            _ => tool.arguments["content"].as_str().map_or(After::Unknown, |text| After::Text(text.to_owned())),
        };
        Revision { path, before, after }
    };
    if let Some(path) = tool.call.changed_path() {
        return vec![revise(path)];
    }
    let changes = CHANGING_VERBS.iter().any(|verb| tool.name.to_lowercase().contains(verb));
    let named = json::strings(&tool.arguments).filter(|text| changes && text.len() < 1024).take(64);
    named.filter(|text| resolve(text).is_file()).map(revise).collect()
}

/// The sources of its cells, one after another, stand for the notebook.
fn of_notebook(path: PathBuf, file: &str, id: Option<&str>, source: Option<&str>) -> Revision {
    let notebook: Value = serde_json::from_str(file).unwrap_or_default();
    let cells = notebook["cells"].as_array().map_or(&[][..], Vec::as_slice);
    let source_of = |cell: &Value| match &cell["source"] {
        Value::Array(lines) => lines.iter().filter_map(Value::as_str).collect(),
        whole => whole.as_str().unwrap_or_default().to_owned(),
    };
    let joined = |cells: &[Value]| cells.iter().map(|cell| format!("{}\n", source_of(cell))).collect::<String>();
    let by_number = || id?.strip_prefix("cell-")?.parse().ok().filter(|index| *index < cells.len());
    let around = match cells.iter().position(|cell| id.is_some_and(|id| cell["id"] == id)).or_else(by_number) {
        Some(index) => [joined(&cells[..index]), format!("\n{}", joined(&cells[index + 1..]))],
        None => [joined(cells), String::new()],
    };
    Revision {
        path,
        before: joined(cells),
        after: After::Written { around, text: source.unwrap_or_default().to_owned() },
    }
}
