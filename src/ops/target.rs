//! The settings file that a hook goes to, and what the user is told of it.

use std::path::PathBuf;

use anyhow::{Result, bail};

use crate::client::names::LOCAL_FILES;
use crate::client::{Origin, Places, Sources, schema, switch};
use crate::model::Scope;
use crate::store::plan::{Plan, rejection};
use crate::sys::git::Repository;

pub struct Target {
    pub scope: Scope,
    pub folder: PathBuf,
}

impl Target {
    pub fn settings(&self) -> PathBuf {
        Places::settings_file(self.scope, &self.folder)
    }

    /// The client reads project settings only from the folder it starts in, so the choice is always told.
    pub fn describe(&self, places: &Places) -> String {
        let project = self.folder.parent().unwrap_or(&self.folder);
        let root = Repository::around(project).map(|repository| repository.root).filter(|root| root != project);
        match (self.scope, root) {
            (Scope::User, _) => "user scope: every project".to_owned(),
            (Scope::Managed, _) => "managed scope: every user of the machine, in every project".to_owned(),
            (Scope::Project, Some(root)) => format!(
                "project scope: only when Claude Code starts in {}; for the whole repository, use -C {}",
                project.display(),
                root.display()
            ),
            (scope, _) if project == places.project => {
                format!("{scope} scope: when Claude Code starts in {}", project.display())
            }
            (scope, _) => format!("{scope} scope: the repository at {}", project.display()),
        }
    }

    /// Unless forced, refuses a file that the client would reject whole, as planned so far.
    pub fn prepare(&self, plan: &mut Plan, force: bool) -> Result<()> {
        let (path, way_out) = (self.settings(), "Mend it (see `hookctl doctor`), or pass --force");
        let document = plan.document(&path)?;
        match schema::faults(&document)
            .into_iter()
            .find(|fault| fault.drops_file && (!force || self.scope == Scope::Managed))
        {
            Some(fault) => {
                bail!(rejection(&path, &document, document.locate([&*fault.pointer])[0].start, &fault.message, way_out))
            }
            None => Ok(()),
        }
    }

    /// Checks the file again, and keeps a local one out of git.
    pub fn finish(&self, plan: &mut Plan, force: bool) -> Result<()> {
        self.prepare(plan, force)?;
        if self.scope == Scope::Local { plan.keep_out_of_git(&self.folder, &LOCAL_FILES) } else { Ok(()) }
    }

    /// Why hooks in this file will not run, if they will not.
    pub fn obstacle(&self, sources: &Sources) -> Option<String> {
        if sources.0.iter().any(|source| source.path == self.settings() && !source.loads) {
            return Some(format!("the client ignores all of {}; see `hookctl doctor`", self.settings().display()));
        }
        let origin = if self.scope == Scope::Managed { Origin::Managed } else { Origin::Own(self.scope) };
        switch::off_for(&sources.0, &origin)
            .map(|off| format!("hooks are switched off by {}; {}", off.describe(), off.way_out()))
    }
}
