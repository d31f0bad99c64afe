//! What the user wants, as a plan: nothing here prints or asks.

pub mod apply;
pub mod approval;
mod carried;
pub mod commands;
mod entries;
pub mod export;
pub mod fix;
pub mod install;
pub mod leaks;
pub mod managed;
mod mod_files;
mod options;
pub mod remove;
pub mod request;
pub mod select;
pub mod set_up;
pub mod switch;
pub mod target;
pub mod uninstall;
