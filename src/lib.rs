//! The inside of the `hookctl` program. It is a library for the sake of tests and benchmarks, and has no stable API.

pub mod detect;
pub mod shell;
