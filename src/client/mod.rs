//! All that hookctl knows of a client. Code outside this folder names none of its tools, files or variables.

pub mod attachments;
mod claude;
mod codex;
mod copilot;
mod editors;
pub mod exchange;
mod gemini;
pub mod guest;
pub mod guests;

pub use claude::entry::{self, Entry};
pub use claude::names::{self, CLIENT_VERSION, CONTEXT_CAP, START_WITHOUT_HOOKS};
pub use claude::places::Places;
pub use claude::source::{Origin, Source};
pub use claude::sources::{Hook, Sources, State};
pub use claude::{
    answer, event, fields, handler, installed, keys, language, managed, matcher, mod_files, parked, payload, proof,
    rehearsal, relay, reply, repository, routes, sample, schema, stand_in, stored, switch, thrown, transcript, trust,
    version,
};
pub use claude::{hook_shell, policies};
