//! The list of the clients other than Claude Code.

use serde_json::Value;

use super::codex::Codex;
use super::copilot::Copilot;
use super::editors::{Cursor, VsCode};
use super::gemini::{self, Gemini};
use super::guest::{Protocol, Settings};
use crate::model::Client;

pub fn protocol(client: Client) -> Option<&'static dyn Protocol> {
    match client {
        Client::Claude => None,
        Client::Copilot => Some(&Copilot),
        Client::Codex => Some(&Codex),
        Client::Gemini => Some(&Gemini),
        Client::Cursor => Some(&Cursor),
        Client::VsCode => Some(&VsCode),
    }
}

pub fn settings(client: Client) -> Option<&'static dyn Settings> {
    match client {
        Client::Claude | Client::Cursor | Client::VsCode => None,
        Client::Copilot => Some(&Copilot),
        Client::Codex => Some(&Codex),
        Client::Gemini => Some(&Gemini),
    }
}

/// Whether hidden values can be put back into a file that the model writes.
pub fn can_restore(client: Client) -> bool {
    protocol(client).is_none_or(Protocol::can_restore)
}

/// Who has sent `payload` to an entry that was written for `meant`. Several clients run each other's entries.
pub fn sender(payload: &Value, meant: Client) -> Client {
    let (has, event) = (|key: &str| payload.get(key).is_some(), payload["hook_event_name"].as_str());
    match meant {
        Client::Codex | Client::Gemini => meant,
        _ if has("cursor_version") || has("workspace_roots") => Client::Cursor,
        _ if event.is_some_and(gemini::is_own_event) => Client::Gemini,
        _ if has("permission_mode") && has("turn_id") && !has("prompt_id") => Client::Codex,
        _ if !has("timestamp") || has("permission_mode") => meant,
        _ if (has("transcript_path") || has("tool_use_id")) && !has("stop_reason") => Client::VsCode,
        _ => Client::Copilot,
    }
}

/// One sentence on what the privacy guards cannot see in `client`.
pub fn open_routes(client: Client, guest: &dyn Settings) -> String {
    let open = Vec::from_iter(guest.routes().iter().filter(|(_, is_closed)| !is_closed).map(|(route, _)| *route));
    format!("{} sends these past every hook: {}.", client.title(), open.join("; "))
}
