//! The client's settings files: where they are, what they hold, and the one road by which they are written.

pub mod document;
pub mod edit;
pub mod history;
pub mod parked;
pub mod places;
pub mod plan;
pub mod plugins;
pub mod repository;
pub mod sources;
mod splice;
pub mod store;
pub mod switch;

pub use document::Document;
pub use places::{Places, Scope};
pub use plan::Plan;
pub use sources::{Hook, Origin, Source, Sources, State};
