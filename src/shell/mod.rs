//! What a shell command line would run. Nothing here runs anything.
//!
//! [`analyze`] flattens a line into its simple commands, and [`changes`] names the paths that one of them touches.

mod args;
mod budget;
mod builtins;
mod changes;
mod command;
mod error;
mod expand;
mod find;
mod host;
mod output;
mod path;
mod powershell;
mod scope;
mod syntax;
#[cfg(test)]
mod tests;
mod walk;
mod windows;
mod word;
mod wrappers;

pub use args::{Args, is_listed};
pub use changes::{Change, Effect, changes};
pub use command::{Command, Redirect, RedirectKind};
pub use error::Error;
pub use output::printed;
pub use path::{is_known, normalize};
pub use powershell::is_pipeline_filter;
pub use scope::Context;
pub use syntax::{Dialect, alternatives, check_syntax, split, unescape};
pub use walk::{analyze, analyze_on};
pub use windows::launch::is_windows_shell;
pub use word::{UNKNOWN, Word, joined};
pub use wrappers::is_shell;
