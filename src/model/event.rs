//! What a hook is told.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use serde_json::Value;

use super::client::Client;
use super::relay::Promise;
use crate::shell::Dialect;

pub struct Input {
    /// The client's name for the event, which manifests and the record use.
    pub name: String,
    pub session: Session,
    pub event: Event,
}

#[derive(Default)]
pub struct Session {
    pub client: Client,
    pub id: String,
    /// Empty outside a subagent.
    pub agent: String,
    /// The definition that the conversation or the subagent runs under, if it has one.
    pub agent_name: String,
    pub transcript: PathBuf,
    pub promise: Promise,
    /// Follows the model's `cd`.
    pub cwd: PathBuf,
    /// Made up by `hookctl test` or the probe, so that nothing of it should be kept.
    pub is_rehearsal: bool,
    /// Nobody is there to answer a question, so the client denies the call and gives the model the question.
    pub is_unattended: bool,
}

pub enum Event {
    SessionStart(Start),
    Prompt(Prompt),
    BeforeTool(Tool),
    AfterTool(Tool, ToolResult),
    ToolFailed(Tool, String),
    /// The results of a round of tool calls are about to be sent.
    AfterTools,
    /// The client needs the user, and says this.
    Waiting(String),
    /// The client has waited a while for a prompt, and says this.
    Idle(String),
    /// The model ends its turn. The end of each piece of background work starts another.
    Done {
        /// A hook has already sent it back to work in this turn.
        was_sent_back: bool,
        last_message: String,
        has_running_agents: bool,
        /// The other background work by its ID, each with its command line if it has one. It may never end.
        running_tasks: BTreeMap<String, String>,
    },
    Other,
}

#[derive(PartialEq)]
pub enum Start {
    Fresh,
    Resumed,
    Compacted,
    /// As a copy of a conversation that the client does not name. Some clients tell how long ago that last answered.
    Forked(Option<Duration>),
}

pub struct Prompt {
    pub text: String,
    pub kind: PromptKind,
}

#[derive(PartialEq)]
pub enum PromptKind {
    Typed,
    /// Typed, and kept in the conversation even if it is blocked.
    Goal,
    /// Instructions for a summary. They too are kept if they are blocked.
    Compaction,
    /// A custom command or a skill, about to be expanded.
    Command {
        name: String,
        arguments: String,
    },
    /// The client's own report on this background task.
    TaskNotice(String),
}

impl Event {
    /// Empty on any event but a prompt.
    pub fn prompt(&self) -> &str {
        if let Event::Prompt(prompt) = self { &prompt.text } else { "" }
    }

    pub fn is_task_notice(&self) -> bool {
        matches!(self, Event::Prompt(Prompt { kind: PromptKind::TaskNotice(_), .. }))
    }

    pub fn tool(&self) -> Option<&Tool> {
        match self {
            Event::BeforeTool(tool) | Event::AfterTool(tool, _) | Event::ToolFailed(tool, _) => Some(tool),
            _ => None,
        }
    }
}

pub struct Tool {
    /// As the client shows it to the user.
    pub name: String,
    pub id: String,
    pub call: ToolCall,
    /// As the model wrote them.
    pub arguments: Value,
}

/// Paths are as the model wrote them, and may be relative.
pub enum ToolCall {
    Shell {
        line: String,
        dialect: Dialect,
    },
    /// `first` counts lines from 0.
    Read {
        path: String,
        first: usize,
        limit: Option<usize>,
    },
    Search {
        path: Option<String>,
    },
    Write {
        path: String,
        content: String,
    },
    Edit {
        path: String,
        replacements: Vec<Replacement>,
    },
    /// The new `source` takes the place of that of `cell`. With no cell it is added, and with no source the cell goes.
    EditNotebook {
        path: String,
        cell: Option<String>,
        source: Option<String>,
    },
    Fetch {
        url: String,
    },
    Skill {
        name: String,
        arguments: String,
    },
    Agent {
        name: String,
    },
    /// Any other that is known to change no file.
    Harmless,
    Other,
}

pub struct Replacement {
    pub old: String,
    pub new: String,
    pub everywhere: bool,
}

impl Replacement {
    /// Tools match a file's lines whatever their ends are.
    pub fn apply(&self, text: &str) -> String {
        text.replace("\r\n", "\n").replacen(&self.old, &self.new, if self.everywhere { usize::MAX } else { 1 })
    }
}

impl ToolCall {
    /// The file that it changes.
    pub fn changed_path(&self) -> Option<&str> {
        match self {
            ToolCall::Write { path, .. } | ToolCall::Edit { path, .. } | ToolCall::EditNotebook { path, .. } => {
                Some(path)
            }
            _ => None,
        }
    }

    /// The file or folder that it reads or changes.
    pub fn path(&self) -> Option<&str> {
        match self {
            ToolCall::Read { path, .. } => Some(path),
            ToolCall::Search { path } => path.as_deref(),
            _ => self.changed_path(),
        }
    }

    pub fn may_change_files(&self) -> bool {
        self.changed_path().is_some() || matches!(self, ToolCall::Shell { .. } | ToolCall::Other)
    }
}

pub struct ToolResult {
    /// All in it that the model may read.
    pub texts: Vec<Text>,
    /// Free-form data as one document, in which its texts have their neighbours.
    pub outline: Option<String>,
    /// What an edited file held before.
    pub original: Option<String>,
    /// Its keys and numbers are among the texts.
    pub is_free_form: bool,
    /// The rest of it, which only the client's own code reads.
    pub shape: Value,
}

pub struct Text {
    /// Says what the text is, as in `password: `, where it is a member of free-form data; otherwise empty.
    pub label: String,
    pub text: String,
}

impl Text {
    pub fn labelled(&self) -> Cow<'_, str> {
        if self.label.is_empty() { Cow::from(&self.text) } else { Cow::from(self.label.clone() + &self.text) }
    }
}
