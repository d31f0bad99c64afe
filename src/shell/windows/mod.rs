//! cmd, and the paths and programs of Windows, which any shell may use.

pub mod cmd;
pub mod launch;
pub mod paths;
pub mod programs;
