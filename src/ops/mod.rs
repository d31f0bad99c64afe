//! What the user wants, as a plan: nothing here prints or asks.

pub mod approval;
mod entries;
pub mod fix;
pub mod install;
mod mod_files;
mod options;
pub mod remove;
pub mod request;
pub mod select;
pub mod switch;
pub mod target;
