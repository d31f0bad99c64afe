//! The machine, and plain formats: nothing here knows of hooks or of a client.

pub mod files;
pub mod folders;
pub mod git;
pub mod gitignore;
pub mod json;
pub mod notes;
pub mod parallel;
pub mod path_list;
pub mod paths;
pub mod process;
pub mod program;
pub mod registry;
pub mod replace;
pub mod shells;
pub mod suggest;
pub mod system;
pub mod wildcard;
#[cfg(windows)]
mod windows;
