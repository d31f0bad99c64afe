//! The hooks that hookctl runs. Each built-in is a struct of options that turns an event into a verdict.

pub mod catalog;
mod context;
mod git;
mod hook;
mod own;
pub mod privacy;
mod site;
mod tools;

pub use catalog::{Code, Template};
pub use hook::{BuiltIn, Hook, Ineffective, Setup, failure};
