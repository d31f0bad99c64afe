//! PowerShell's text to a syntax tree, in one pass.
//!
//! It is lenient: only a quote that is not closed is an error, since that hides where the commands are.
//!
//! No library does this job here: tree-sitter's grammar needs a C compiler for each target, and poshtree overflows the
//! stack on nested strings and cuts arguments such as `./a.ps1` or `a=b` apart.

mod commands;
mod expressions;
mod parser;
mod statements;
mod strings;
pub mod tree;

pub use statements::parse;
