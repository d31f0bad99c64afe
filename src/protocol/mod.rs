//! All that hookctl knows of the client: events, payloads, verdicts, matchers and what it accepts in settings.

pub mod answer;
pub mod event;
pub mod handler;
pub mod json;
pub mod keys;
pub mod matcher;
pub mod payload;
pub mod schema;
pub mod tool_response;
pub mod verdict;
pub mod version;

pub use payload::Payload;
pub use verdict::Verdict;

/// The client release whose behaviour this module describes.
pub const CLIENT_VERSION: &str = "2.1.358";

/// The most context that one hook can add, in UTF-16 units. Past it, the model gets a preview and a file path.
pub const CONTEXT_CAP: usize = 10_000;

/// Starts the client with hooks off, whatever the user's and the project's settings say.
pub const START_WITHOUT_HOOKS: &str = r#"claude --settings '{"disableAllHooks":true}'"#;
