//! The settings file that a hook goes to, and what the user is told of it.

use std::path::PathBuf;

use anyhow::Result;

use super::write::Outcome;
use crate::settings::repository::Repository;
use crate::settings::{Places, Plan, Scope, Sources, switch};
use crate::ui;

pub struct Target {
    pub scope: Scope,
    pub folder: PathBuf,
}

impl Target {
    pub fn settings(&self) -> PathBuf {
        self.scope.settings_file(&self.folder)
    }

    /// The client reads project settings only from the folder it starts in, so the choice is always told.
    pub fn describe(&self, places: &Places) -> String {
        let project = self.folder.parent().unwrap_or(&self.folder);
        let root = Repository::around(project).map(|repository| repository.root).filter(|root| root != project);
        match (self.scope, root) {
            (Scope::User, _) => "user scope: every project".to_owned(),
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

    /// Unless forced, refuses a file that the client would reject as planned.
    pub fn finish(&self, plan: &mut Plan, force: bool) -> Result<()> {
        if !force {
            plan.require_loadable(&self.settings())?;
        }
        if self.scope == Scope::Local {
            plan.keep_local_files_out_of_git(&self.folder)?;
        }
        Ok(())
    }

    /// Why hooks in this file will not run, if they will not.
    pub fn obstacle(&self, sources: &Sources) -> Option<String> {
        if sources.0.iter().any(|source| source.path == self.settings() && !source.loads) {
            return Some(format!("the client ignores all of {}; see `hookctl doctor`", self.settings().display()));
        }
        switch::off(sources).map(|off| format!("hooks are switched off by {}; {}", off.describe(), off.way_out()))
    }

    pub fn report(&self, what: &str, outcome: Outcome, obstacle: Option<String>, places: &Places) {
        match outcome {
            Outcome::Written => ui::say(&format!("Installed {what} ({}).", self.describe(places))),
            Outcome::Unchanged => {
                ui::say(&format!("No change: {what} is already installed ({}).", self.describe(places)))
            }
            Outcome::DryRun => {}
        }
        if let Some(obstacle) = obstacle {
            ui::warn(&format!("{what} is inactive: {obstacle}"));
        }
    }
}
