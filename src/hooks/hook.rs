//! What a built-in hook is, and what it knows of its installation.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::de::DeserializeOwned;

use crate::client::Places;
use crate::messages::{Message, message};
use crate::model::{Input, Manifest, Options, Scope, Verdict};
use crate::sys::{paths, program};

/// Implemented by the struct of a hook's options.
pub trait Hook: DeserializeOwned {
    /// Also that of its folder under `templates/`.
    const NAME: &str;

    /// An error makes a guard block, and any other hook tell the user.
    fn run(&self, setup: &Setup, input: &Input) -> Result<Verdict>;

    /// What `add` and `doctor` check beyond the options' types, without side effects. It returns notes for the user.
    fn check(&self, setup: &Setup) -> Result<Vec<Message>>;

    /// Options that suit the project in this folder, each as `KEY=VALUE`, for a user who has given none. It runs nothing.
    fn propose(_project: &Path) -> Vec<String> {
        Vec::new()
    }
}

/// What the user is told of hooks that have failed.
pub fn failure(hooks: &[&str], cause: impl Into<Message>) -> Message {
    message!("hooks-failed", count = hooks.len(), hooks = Message::all_of(hooks.iter().copied()), cause = cause.into())
}

/// What `check` says of an option that the hook runs with, but that cannot do what it was set for.
#[derive(Debug)]
pub struct Ineffective(pub &'static str);

impl fmt::Display for Ineffective {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "`{}`", self.0)
    }
}

/// A [`Hook`] in a form that lists can hold.
pub struct BuiltIn {
    pub name: &'static str,
    pub run: fn(&Setup, &Input) -> Result<Verdict>,
    pub check: fn(&Setup) -> Result<Vec<Message>>,
    pub propose: fn(&Path) -> Vec<String>,
}

impl BuiltIn {
    pub const fn of<H: Hook>() -> BuiltIn {
        BuiltIn {
            name: H::NAME,
            run: |setup, input| setup.options.typed::<H>()?.run(setup, input),
            check: |setup| setup.options.typed::<H>()?.check(setup),
            propose: H::propose,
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
    pub fn read(name: &str, manifest: &Manifest, scope: Scope, folder: &Path, places: &Places) -> Result<Setup> {
        let options = Options::read(manifest, &Places::options_file(scope, folder, name))?;
        Ok(Setup { scope, options, places: places.clone(), folder: folder.to_owned() })
    }

    /// The project that the hook serves. It stays put when the model changes folder.
    pub fn project(&self) -> PathBuf {
        self.places.base(&self.folder)
    }

    /// The file that an option with `path = true` names. A user's or a managed hook never finds it in a repository.
    pub fn path(&self, text: &str) -> PathBuf {
        let base = if self.scope.is_of_project() { self.project() } else { self.folder.join("hookctl") };
        self.places.expand(text, &base)
    }

    /// The same for a folder. `..` is resolved, since folders are compared, shown and searched upwards.
    pub fn folder_path(&self, text: &str) -> PathBuf {
        let path = self.path(text);
        if path.iter().any(|name| name == "..") { paths::real(&path) } else { path }
    }

    /// A command that changes this hook's options, for the user to paste wherever the model has gone.
    pub fn how_to_change(&self, name: &str, flags: &[String]) -> String {
        let project = self.places.project.to_string_lossy();
        let place = ["-C", &project].into_iter().filter(|_| self.scope.is_of_project());
        let words = ["add", name, "--scope", self.scope.name()].into_iter().chain(place);
        let is_plain = |word: &str| word.chars().all(|it| it.is_alphanumeric() || "+=:/.-_".contains(it));
        let quoted =
            |word: &str| if is_plain(word) { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) };
        let words: Vec<String> = words.chain(flags.iter().map(String::as_str)).map(quoted).collect();
        program::command(&words.join(" "))
    }
}
