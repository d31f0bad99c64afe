//! One file a verb, and the steps that verbs share.

pub mod add;
pub mod disable;
pub mod disable_all;
pub mod doctor;
pub mod field;
pub mod init;
mod install;
pub mod list;
pub mod log;
pub mod new;
pub mod remove;
pub mod scan;
mod select;
mod set_options;
pub mod show;
mod target;
pub mod test;
pub mod undo;
mod write;

use std::fmt;

use crate::protocol::event;
use crate::suggest;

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

fn known_event(name: &str) -> anyhow::Result<&str> {
    let unknown = || usage(format!("there is no event `{name}`; {}", suggest::hint(name, event::names())));
    Some(name).filter(|name| event::is_known(name)).ok_or_else(unknown)
}
