//! Text to syntax tree, in one pass that never backtracks.
//!
//! No library does this job here: those tried recurse without a bound, take exponential time, or lose their place in a
//! heredoc inside `$(...)`, which is how agents write commit messages.

mod grammar;
mod lexer;
mod split;
mod tokens;
pub mod tree;
mod words;

pub use grammar::{check_syntax, parse};
pub use lexer::Dialect;
pub use split::{alternatives, split};
pub use words::unescape;
