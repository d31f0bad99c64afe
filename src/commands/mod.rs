//! One file a verb, and the steps that verbs share.

pub mod add;
pub mod disable;
pub mod disable_all;
pub mod init;
mod install;
pub mod list;
pub mod log;
pub mod remove;
pub mod scan;
mod select;
pub mod show;
pub mod undo;
mod write;

use std::fmt;

/// The command line asks for something that does not exist or make sense: exit code 2.
#[derive(Debug)]
pub struct Usage(String);

impl fmt::Display for Usage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Usage {}

fn usage(error: impl fmt::Display) -> anyhow::Error {
    Usage(format!("{error:#}")).into()
}
