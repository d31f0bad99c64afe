//! The hooks that hookctl runs. Each built-in is a function from its set-up and an event to a verdict.

pub mod context;
mod own;
pub mod privacy;
pub mod record;
pub mod runner;
pub mod tools;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::catalog::{Entry, Manifest, Options};
use crate::protocol::{Payload, Verdict};
use crate::settings::{Places, Scope};
use crate::suggest;

pub struct BuiltIn {
    /// Also that of its folder under `templates/`.
    pub name: &'static str,
    /// An error makes a guard block, and any other hook tell the user.
    pub run: fn(&Setup, &Payload) -> Result<Verdict>,
    /// What `add` and `doctor` check beyond the options' types, without side effects. It returns notes for the user.
    pub check: fn(&Setup) -> Result<Vec<String>>,
}

pub fn built_ins() -> impl Iterator<Item = &'static BuiltIn> {
    [privacy::HOOKS, tools::HOOKS, context::HOOKS].into_iter().flatten()
}

pub fn built_in(name: &str) -> Result<&'static BuiltIn> {
    let hint = || suggest::hint(name, built_ins().map(|hook| hook.name));
    built_ins().find(|hook| hook.name == name).with_context(|| format!("there is no hook `{name}`; {}", hint()))
}

/// A hook that can be installed: a built-in, or a folder of the user's own.
pub struct Template {
    pub name: String,
    pub manifest: Manifest,
    pub code: Code,
}

pub enum Code {
    BuiltIn(&'static BuiltIn),
    Own { folder: PathBuf, executable: PathBuf },
}

impl Template {
    pub fn built_in(name: &str) -> Result<Template> {
        let hook = built_in(name)?;
        Ok(Template { name: name.to_owned(), manifest: Manifest::built_in(name)?, code: Code::BuiltIn(hook) })
    }

    pub fn own(folder: &Path) -> Result<Template> {
        own::load(folder)
    }

    /// The template that `entry` runs, where `folder` holds the entry's settings file.
    pub fn of(entry: &Entry, places: &Places, folder: &Path) -> Result<Template> {
        match &entry.template {
            Some(path) => Template::own(&places.expand(path, &places.base(folder))),
            None => Template::built_in(&entry.name),
        }
    }

    pub fn run(&self, setup: &Setup, payload: &Payload, input: &[u8]) -> Result<Verdict> {
        match &self.code {
            Code::BuiltIn(hook) => (hook.run)(setup, payload),
            Code::Own { executable, .. } => own::run(executable, &self.manifest, setup, &payload.event, input),
        }
    }

    pub fn check(&self, setup: &Setup) -> Result<Vec<String>> {
        match &self.code {
            Code::BuiltIn(hook) => (hook.check)(setup),
            // Its script is for doctor's checks, like anybody's.
            Code::Own { .. } => Ok(Vec::new()),
        }
    }
}

/// One installation of a hook.
#[derive(Clone)]
pub struct Setup {
    pub scope: Scope,
    pub options: Options,
    pub places: Places,
    /// The folder of the settings file that holds its entries.
    pub folder: PathBuf,
}

impl Setup {
    pub fn read(template: &Template, scope: Scope, places: &Places, folder: &Path) -> Result<Setup> {
        let options = Options::read(&template.manifest, &scope.options_file(folder, &template.name))?;
        Ok(Setup { scope, options, places: places.clone(), folder: folder.to_owned() })
    }

    /// The project that the hook serves. It stays put when the model changes folder.
    pub fn project(&self) -> PathBuf {
        self.places.base(&self.folder)
    }

    /// The file that an option with `path = true` names. A user's hook never finds it in a repository.
    pub fn path(&self, text: &str) -> PathBuf {
        let base = if self.scope == Scope::User { self.folder.join("hookctl") } else { self.project() };
        self.places.expand(text, &base)
    }
}
