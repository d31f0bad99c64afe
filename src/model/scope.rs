//! Whom a hook is installed for.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    /// Yours, in every project
    User,
    /// Committed, for everyone who works on this project
    Project,
    /// Yours, in this project only; kept out of git
    Local,
    /// For every user of this machine, and beyond a repository's reach; takes an administrator
    Managed,
}

impl Scope {
    /// Those that a user writes.
    pub const ALL: [Scope; 3] = [Scope::User, Scope::Project, Scope::Local];

    pub fn name(self) -> &'static str {
        match self {
            Scope::User => "user",
            Scope::Project => "project",
            Scope::Local => "local",
            Scope::Managed => "managed",
        }
    }

    pub fn from_name(name: &str) -> Option<Scope> {
        Scope::ALL.into_iter().chain([Scope::Managed]).find(|scope| scope.name() == name)
    }

    /// Whether its files lie in a project.
    pub fn is_of_project(self) -> bool {
        matches!(self, Scope::Project | Scope::Local)
    }
}

impl fmt::Display for Scope {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}
