//! What the user wants, as a plan: nothing here prints or asks.

pub mod approval;
mod entries;
pub mod fix;
pub mod install;
pub mod leaks;
mod mod_files;
mod options;
pub mod remove;
pub mod request;
pub mod select;
pub mod switch;
pub mod target;
