//! The inside of the `hookctl` program. It is a library for the sake of tests and benchmarks, and has no stable API.

pub mod catalog;
pub mod cli;
pub mod commands;
pub mod detect;
pub mod doctor;
pub mod files;
pub mod hooks;
pub mod process;
pub mod protocol;
pub mod rehearsal;
pub mod settings;
pub mod shell;
pub mod suggest;
pub mod ui;
