//! What hooks are made of, see and say, in terms that belong to no client.

mod client;
mod event;
pub mod manifest;
pub mod options;
pub mod relay;
mod scope;
mod verdict;

pub use client::Client;
pub use event::{Event, Input, Prompt, PromptKind, Replacement, Session, Start, Text, Tool, ToolCall, ToolResult};
pub use manifest::Manifest;
pub use options::Options;
pub use scope::Scope;
pub use verdict::{Decision, Rewrite, Verdict};
