//! The coding agents that run hooks.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Default, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Client {
    /// Claude Code
    #[default]
    Claude,
    /// GitHub Copilot CLI
    Copilot,
    /// Codex
    Codex,
    /// Gemini CLI
    Gemini,
    /// These two run entries that were written for others. hookctl installs none for them.
    #[value(skip)]
    Cursor,
    #[value(skip)]
    VsCode,
}

impl Client {
    /// Those that hookctl installs for.
    pub const ALL: [Client; 4] = [Client::Claude, Client::Copilot, Client::Codex, Client::Gemini];

    /// Also that of its program.
    pub fn name(self) -> &'static str {
        match self {
            Client::Claude => "claude",
            Client::Copilot => "copilot",
            Client::Codex => "codex",
            Client::Gemini => "gemini",
            Client::Cursor => "cursor",
            Client::VsCode => "code",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Client::Claude => "Claude Code",
            Client::Copilot => "Copilot CLI",
            Client::Codex => "Codex",
            Client::Gemini => "Gemini CLI",
            Client::Cursor => "Cursor",
            Client::VsCode => "VS Code",
        }
    }

    pub fn from_name(name: &str) -> Option<Client> {
        Client::ALL.into_iter().find(|client| client.name() == name)
    }
}
