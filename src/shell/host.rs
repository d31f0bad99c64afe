//! What the readers of PowerShell and cmd need from the walk that they are part of.

use std::rc::Rc;

use super::budget::Budget;
use super::command::Command;
use super::error::Error;
use super::output::Printed;
use super::scope::Scope;

pub trait Host {
    fn budget(&mut self) -> &mut Budget;
    /// Lists `command`, and gives its index.
    fn record(&mut self, command: Command, scope: &Scope) -> Result<usize, Error>;
    /// Follows a listed command into whatever it runs, and gives what it prints.
    fn carry_out(&mut self, index: usize, scope: &mut Scope) -> Printed;
    /// What the line has written to a file so far; otherwise unknown.
    fn file(&self, name: &str, scope: &Scope) -> Rc<str>;
}
