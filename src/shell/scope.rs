//! The state of one shell. A subshell gets a copy.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

use super::path::{join, normalize};
use super::syntax::Dialect;
use super::word::UNKNOWN;
use crate::sys::system::System;

/// Further variables stay unknown, which keeps a copy of the scope cheap.
const MAX_VARIABLES: usize = 200;
/// No system takes a longer path.
const MAX_PATH_BYTES: usize = 4096;

/// What is known before the line starts.
#[derive(Clone, Debug, Default)]
pub struct Context {
    pub dialect: Dialect,
    pub cwd: PathBuf,
    /// `~` comes from `HOME`. A variable that is not here is unknown, and `${NAME:-default}` gives its default.
    pub variables: Vec<(String, String)>,
    /// What `git rev-parse --show-toplevel` prints.
    pub repository: Option<PathBuf>,
}

/// An array's elements; one for a plain variable.
pub type Value = Rc<[String]>;

#[derive(Clone, Default)]
pub struct Scope {
    pub system: System,
    pub cwd: PathBuf,
    variables: Rc<BTreeMap<Rc<str>, Value>>,
    pub cwd_if_cd_failed: Option<PathBuf>,
    /// After `set -e`.
    pub stops_on_error: bool,
    pub is_remote: bool,
    pub input: Option<Rc<str>>,
    pub piped_from: Option<usize>,
    pub parent: Option<usize>,
    /// Set inside text that was handed to another shell.
    pub fixed_line: Option<usize>,
}

impl Scope {
    pub fn new(context: &Context, system: System) -> Self {
        let mut scope = Self { system, cwd: context.cwd.clone(), ..Self::default() };
        scope.set("IFS", [" ".to_owned()].into());
        for (name, value) in &context.variables {
            scope.set(name, [value.clone()].into());
        }
        scope
    }

    /// Moves to another machine, whose working folder is unknown.
    pub fn go_remote(&mut self) {
        self.is_remote = true;
        self.cwd = UNKNOWN.to_string().into();
    }

    pub fn get(&self, name: &str) -> Option<Value> {
        match (name, name.parse::<usize>()) {
            ("PWD", _) => Some([self.cwd.to_string_lossy().into_owned()].into()),
            ("*", _) => self.get("@"),
            (_, Ok(position @ 1..)) => Some([self.get("@")?.get(position - 1).cloned().unwrap_or_default()].into()),
            _ => self.variables.get(name).cloned(),
        }
    }

    pub fn text(&self, name: &str) -> String {
        self.get(name).map_or_else(|| UNKNOWN.to_string(), |value| value.join(" "))
    }

    pub fn set(&mut self, name: &str, value: Value) {
        if self.variables.len() < MAX_VARIABLES || self.variables.contains_key(name) {
            Rc::make_mut(&mut self.variables).insert(name.into(), value);
        }
    }

    pub fn forget(&mut self, name: &str) {
        self.set(name, [UNKNOWN.to_string()].into());
    }

    /// The path that `text` names from the working folder.
    pub fn path(&self, text: &str) -> PathBuf {
        join(&self.cwd, text, self.system)
    }

    pub fn change_folder(&mut self, folder: &str) {
        self.set("OLDPWD", [self.text("PWD")].into());
        self.cwd_if_cd_failed = None;
        let folder = self.path(folder);
        let is_possible = folder.as_os_str().len() <= MAX_PATH_BYTES;
        self.cwd = if is_possible { normalize(&folder) } else { UNKNOWN.to_string().into() };
    }

    /// Takes over what a function or `eval` changed, but not its arguments.
    pub fn adopt(&mut self, inner: Self) {
        let arguments = self.get("@");
        (self.cwd, self.variables) = (inner.cwd, inner.variables);
        match arguments {
            Some(arguments) => self.set("@", arguments),
            None => drop(Rc::make_mut(&mut self.variables).remove("@")),
        }
    }

    /// Keeps what holds whether this branch or `other` was taken.
    pub fn merge(&mut self, other: &Self) {
        if self.cwd != other.cwd {
            self.cwd = UNKNOWN.to_string().into();
        }
        self.merge_variables(other);
    }

    /// A variable that only one of them sets keeps that value.
    pub fn merge_variables(&mut self, other: &Self) {
        if Rc::ptr_eq(&self.variables, &other.variables) {
            return;
        }
        for (name, value) in other.variables.iter() {
            match self.variables.get(name) {
                None => self.set(name, value.clone()),
                Some(own) if !Rc::ptr_eq(own, value) => self.forget(name),
                Some(_) => {}
            }
        }
    }
}
