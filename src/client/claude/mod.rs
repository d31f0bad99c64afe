//! Claude Code.

pub mod answer;
pub mod attachments;
pub mod entry;
pub mod event;
pub mod handler;
pub mod keys;
pub mod matcher;
pub mod mod_files;
pub mod names;
pub mod parked;
pub mod payload;
pub mod places;
mod plugins;
pub mod rehearsal;
pub mod relay;
pub mod reply;
pub mod routes;
pub mod sample;
pub mod schema;
pub mod source;
pub mod sources;
pub mod stored;
pub mod switch;
mod tool_response;
pub mod transcript;
pub mod trust;
pub mod version;
