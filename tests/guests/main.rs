//! Copilot CLI, Codex and Gemini CLI in their real releases; Cursor and VS Code by their documented payloads.
#![cfg(unix)]

#[path = "../support/mod.rs"]
mod support;

mod agent;
mod editors;
mod guards;
mod settings;
mod stand_in;

use hookctl::model::Client;

const GUESTS: [Client; 3] = [Client::Copilot, Client::Codex, Client::Gemini];

/// Copilot CLI masks GitHub's and npm's tokens by itself, so this is another provider's.
fn key(seed: u64) -> String {
    support::token(seed).replace("ghp_", "hf_")[..37].to_owned()
}
