//! The one road by which files are written: a plan, edits that keep every other byte, and a record for `undo`.

pub mod commit;
pub mod disk;
pub mod document;
pub mod edit;
pub mod footprint;
pub mod history;
pub mod option_file;
pub mod plan;
pub mod restore;
pub mod saved;
mod splice;

pub use document::{Document, read_json};
pub use plan::Plan;
