//! Reads PowerShell into the same commands as bash: a cmdlet is restated as the Unix command that does the same.

mod calls;
mod cmdlets;
mod control;
mod dotnet;
mod evaluate;
mod items;
mod members;
mod operators;
mod parameters;
mod reader;
mod restate;
mod syntax;
#[cfg(test)]
mod tests;
mod value;

pub use cmdlets::is_pipeline_filter;
pub use evaluate::read;
