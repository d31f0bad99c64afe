//! The hooks that can be installed: the built-ins, and folders of the user's own.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::hook::{BuiltIn, Setup};
use super::privacy::{self, Guard, Kind};
use super::{context, own, tools};
use crate::client::{Entry, Places, entry};
use crate::messages::Message;
use crate::model::{Input, Manifest, Scope, Verdict};
use crate::sys::suggest;

pub struct Template {
    pub name: String,
    pub manifest: Manifest,
    pub code: Code,
}

pub enum Code {
    /// These judge an event together, and so speak once.
    Privacy(&'static Kind),
    BuiltIn(&'static BuiltIn),
    Own {
        folder: PathBuf,
        executable: PathBuf,
    },
}

fn built_ins() -> impl Iterator<Item = (&'static str, Code)> {
    let others = tools::HOOKS.iter().chain(context::HOOKS).map(|hook| (hook.name, Code::BuiltIn(hook)));
    privacy::KINDS.iter().map(|kind| (kind.name, Code::Privacy(kind))).chain(others)
}

/// Of the built-ins, in the order in which they are listed and run.
pub fn names() -> impl Iterator<Item = &'static str> {
    built_ins().map(|(name, _)| name)
}

pub fn is_built_in(name: &str) -> bool {
    names().any(|known| known == name)
}

pub fn all() -> Result<Vec<Template>> {
    names().map(Template::built_in).collect()
}

impl Template {
    pub fn built_in(name: &str) -> Result<Template> {
        let unknown = || format!("there is no hook `{name}`; {}", suggest::hint(name, names()));
        let (_, code) = built_ins().find(|(known, _)| *known == name).with_context(unknown)?;
        Ok(Template { name: name.to_owned(), manifest: Manifest::built_in(name)?, code })
    }

    pub fn own(folder: &Path) -> Result<Template> {
        let manifest = own::manifest(folder)?;
        let name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        ensure!(entry::is_name(&name), "`{name}` cannot name a hook; rename the folder to letters, digits, - and _");
        ensure!(!is_built_in(&name), "`{name}` is the name of a built-in hook; rename the folder");
        let executable = folder.join(manifest.run.as_deref().unwrap_or_default());
        Ok(Template { name, manifest, code: Code::Own { folder: folder.to_owned(), executable } })
    }

    /// The one that `entry` runs as `name`.
    pub fn of(name: &str, entry: &Entry, places: &Places) -> Result<Template> {
        match &entry.template {
            Some(path) => Template::own(&places.expand(path, &places.base(&places.folder_of(entry.scope, name)))),
            None => Template::built_in(name),
        }
    }

    pub fn setup(&self, scope: Scope, folder: &Path, places: &Places) -> Result<Setup> {
        Setup::read(&self.name, &self.manifest, scope, folder, places)
    }

    /// In the user's language, for a built-in.
    pub fn description(&self) -> String {
        Message::Translated { id: format!("hook-{}", self.name), english: self.manifest.description.clone() }.for_user()
    }

    /// The same for the help of an option that `init` asks for.
    pub fn help(&self, key: &str) -> String {
        let spec = &self.manifest.options[key];
        let help = Message::Translated { id: format!("hook-{}.{key}", self.name), english: spec.help.clone() };
        spec.with_choices(help.for_user())
    }

    pub fn is_own(&self) -> bool {
        matches!(self.code, Code::Own { .. })
    }

    /// Runs it by itself. `bytes` are the input as the client wrote it.
    pub fn run(&self, setup: Setup, input: &Input, bytes: &[u8]) -> Result<Verdict> {
        match &self.code {
            Code::Privacy(kind) => Ok(privacy::judge(vec![Guard::load(kind, setup)?], input)?.verdict),
            Code::BuiltIn(hook) => (hook.run)(&setup, input),
            Code::Own { executable, .. } => own::run(executable, &self.manifest, &setup, &input.name, bytes),
        }
    }

    /// Options that suit the project in this folder, each as `KEY=VALUE`. A key that comes twice is a list.
    pub fn propose(&self, project: &Path) -> Vec<String> {
        if let Code::BuiltIn(hook) = &self.code { (hook.propose)(project) } else { Vec::new() }
    }

    pub fn check(&self, setup: &Setup) -> Result<Vec<Message>> {
        match &self.code {
            Code::Privacy(kind) => Guard::load(kind, setup.clone())?.check(),
            Code::BuiltIn(hook) => (hook.check)(setup),
            // Its script is for doctor's checks, like anybody's.
            Code::Own { .. } => Ok(Vec::new()),
        }
    }
}
