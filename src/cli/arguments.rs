//! Checking what the command line names. A mistake in that is wrong usage: exit code 2.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::client::{Places, Sources, event, managed};
use crate::hooks::Template;
use crate::model::Scope;
use crate::model::manifest::FILE_NAME;
use crate::sys::suggest;

#[derive(Debug)]
pub struct Usage(String);

impl fmt::Display for Usage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Usage {}

pub fn usage(error: impl fmt::Display) -> anyhow::Error {
    Usage(format!("{error:#}")).into()
}

#[derive(clap::Args)]
pub struct Root {
    /// Write managed scope under DIR instead of on this machine, for a package or a device manager
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
}

impl Root {
    /// The scope and the places, as this flag changes them.
    pub fn apply(&self, scope: Option<Scope>, places: &Places) -> Result<(Option<Scope>, Places)> {
        let Some(root) = &self.root else { return Ok((scope, places.clone())) };
        if scope.is_some_and(|scope| scope != Scope::Managed) {
            return Err(usage("--root is for --scope managed only"));
        }
        let managed = managed::folder_under(&places.project.join(root));
        Ok((Some(Scope::Managed), Places { managed, ..places.clone() }))
    }
}

pub fn known_event(name: &str) -> Result<&str> {
    let unknown = || usage(format!("there is no event `{name}`; {}", suggest::hint(name, event::names())));
    Some(name).filter(|name| event::is_known(name)).ok_or_else(unknown)
}

/// A built-in by its name, an installed template of the user's by its name, or a folder.
pub fn find_template(name: &str, places: &Places) -> Result<Template> {
    let unknown = match Template::built_in(name) {
        Ok(template) => return Ok(template),
        Err(error) => usage(error),
    };
    if name.contains(['/', '\\']) || name.starts_with('.') || Path::new(name).join(FILE_NAME).exists() {
        return Template::own(&dunce::canonicalize(name).with_context(|| format!("cannot find the folder {name}"))?);
    }
    let sources = Sources::of_clients(None, places);
    let entry = sources.hooks().into_iter().filter_map(|hook| hook.own).find(|(own, _)| own == name);
    entry.map_or(Err(unknown), |(_, entry)| Template::of(name, &entry, places))
}
