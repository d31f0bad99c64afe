//! The inside of the `hookctl` program. It is a library for the sake of tests and benchmarks, and has no stable API.

pub mod cli;
pub mod client;
pub mod detect;
pub mod doctor;
pub mod engine;
pub mod hooks;
pub mod messages;
pub mod model;
pub mod ops;
pub mod shell;
pub mod store;
pub mod sys;
pub mod ui;
