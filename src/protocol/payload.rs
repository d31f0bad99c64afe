//! What the client sends a hook on standard input.

use std::path::PathBuf;

use serde::Deserialize;
use serde::de::Error;
use serde_json::Value;

use super::{event, json};

/// How the ID of a made-up session starts.
pub const REHEARSAL_SESSION: &str = "00000000-0000-4000-8000-";

/// The fields that built-in hooks read. One that the event lacks is empty.
#[derive(Deserialize, Default, Debug)]
#[serde(default)]
pub struct Payload {
    #[serde(rename = "hook_event_name")]
    pub event: String,
    pub session_id: String,
    /// Set inside a subagent.
    pub agent_id: String,
    pub transcript_path: PathBuf,
    /// Follows the model's `cd`.
    pub cwd: PathBuf,
    pub permission_mode: String,
    prompt: Option<String>,
    pub command_name: String,
    pub command_args: String,
    pub custom_instructions: Option<String>,
    pub tool_name: String,
    pub tool_input: Value,
    pub tool_response: Value,
    pub error: String,
    pub message: String,
    pub notification_type: String,
    pub source: String,
}

impl Payload {
    /// Refuses a payload that lacks what its event is about, so that no guard passes what it never saw.
    pub fn parse(input: &[u8]) -> serde_json::Result<Payload> {
        let payload: Payload = serde_json::from_slice(input)
            .or_else(|_| serde_json::from_str(&json::without_lone_surrogates(&String::from_utf8_lossy(input))))?;
        let missing = match payload.event.as_str() {
            "" => "hook_event_name",
            event if event::is_prompt(event) && payload.prompt.is_none() => "prompt",
            event::PRE_TOOL_USE if !payload.tool_input.is_object() => "tool_input",
            _ => return Ok(payload),
        };
        Err(serde_json::Error::missing_field(missing))
    }

    /// The event named in input that cannot be parsed. The client writes it before any text of the user's.
    pub fn event_of_unparsed(input: &[u8]) -> Option<&'static str> {
        let key = b"\"hook_event_name\"";
        let rest = &input[memchr::memmem::find(input, key)? + key.len()..];
        let name = rest.split(|byte| *byte == b'"').nth(1)?;
        event::names().find(|known| known.as_bytes() == name)
    }

    pub fn prompt(&self) -> &str {
        self.prompt.as_deref().unwrap_or_default()
    }

    /// Whether the client wrote this prompt itself, to report on a background command or a subagent.
    pub fn is_task_notification(&self) -> bool {
        self.prompt().starts_with("<task-notification>")
    }

    /// Whether `hookctl test` or the probe sent it.
    pub fn is_rehearsal(&self) -> bool {
        self.session_id.starts_with(REHEARSAL_SESSION)
    }

    /// The file that the tool call reads or changes.
    pub fn file_argument(&self) -> Option<&str> {
        self.tool_argument("file_path").or_else(|| self.tool_argument("notebook_path"))
    }

    /// A text argument of the tool call, such as `command` or `file_path`.
    pub fn tool_argument(&self, name: &str) -> Option<&str> {
        self.tool_input.get(name)?.as_str()
    }
}
