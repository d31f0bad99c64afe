use indexmap::IndexMap;

use super::carried::Carried;
use crate::hooks::Template;
use crate::model::{Client, Scope};
use crate::store::option_file::Assignment;

/// A hook to install, or to bring up to date.
pub struct Request {
    pub template: Template,
    pub scope: Option<Scope>,
    /// `None` is Claude Code; or, where options change, the client that has the hook.
    pub client: Option<Client>,
    pub set: Vec<Assignment>,
    pub unset: Vec<String>,
    /// Paths in `set` start from the working folder. Otherwise they are as an option file holds them.
    pub is_typed: bool,
    /// Options that name a file, each with that file's text, which is put beside the option file.
    pub files: IndexMap<String, Carried>,
    /// `None` keeps the choice of an earlier installation.
    pub fail_open: Option<bool>,
}

impl Request {
    /// Whether it changes options.
    pub fn adjusts(&self) -> bool {
        !self.set.is_empty() || !self.unset.is_empty()
    }

    pub fn plain(template: Template, scope: Option<Scope>) -> Request {
        Request {
            template,
            scope,
            client: None,
            set: Vec::new(),
            unset: Vec::new(),
            is_typed: true,
            files: IndexMap::new(),
            fail_open: None,
        }
    }
}
