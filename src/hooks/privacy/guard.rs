//! One installed guard, ready to search; and all that are installed.

use std::path::Path;

use anyhow::{Context, Result};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use indexmap::IndexMap;

use super::KINDS;
use crate::catalog::Entry;
use crate::detect::{Detector, Finding};
use crate::hooks::{Setup, Template};
use crate::settings::{Places, Sources, State};

/// What sets one guard apart from the others.
pub struct Kind {
    pub name: &'static str,
    /// Skips the guard at the start of a prompt.
    pub tag: Option<&'static str>,
    pub detector: fn(&Setup) -> Result<Detector>,
    /// Takes its place for [`Reading::Found`], where the guard searches such text otherwise.
    pub detector_for_found: Option<fn(&Setup) -> Result<Detector>>,
    /// Whether a finding in an instruction file is worth stopping all work for.
    pub is_grave: fn(&Finding) -> bool,
}

/// Where the searched text comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    Typed,
    /// A file, or the result of a tool.
    Found,
}

pub struct Guard {
    pub kind: &'static Kind,
    pub setup: Setup,
    pub detector: Detector,
}

impl Guard {
    pub(super) fn load(kind: &'static Kind, setup: &Setup, reading: Reading) -> Result<Guard> {
        let detector = kind.detector_for_found.filter(|_| reading == Reading::Found).unwrap_or(kind.detector);
        Ok(Guard { kind, detector: detector(setup)?, setup: setup.clone() })
    }

    /// This guard as it searches files. Most keep their detector, which may have a long list or patterns behind it.
    pub(super) fn into_found(self) -> Result<Guard> {
        let Some(detector) = self.kind.detector_for_found else { return Ok(self) };
        Ok(Guard { detector: detector(&self.setup)?, ..self })
    }

    /// The guards that are active here. One that cannot be loaded is an error, unless it fails open.
    pub(super) fn installed(places: &Places, reading: Reading) -> Result<Vec<Guard>> {
        Guard::among(&Sources::read(places), places, reading, |state| state == State::Active)
    }

    /// The guards that settings install, as they search files, whether or not hooks are on.
    pub fn configured(sources: &Sources, places: &Places) -> Result<Vec<Guard>> {
        Guard::among(sources, places, Reading::Found, |state| state != State::Disabled)
    }

    fn among(sources: &Sources, places: &Places, reading: Reading, counts: fn(State) -> bool) -> Result<Vec<Guard>> {
        let mut guards: Vec<Guard> = Vec::new();
        for hook in sources.hooks().iter().filter(|hook| counts(hook.state)) {
            let Some(entry) = Entry::of(&hook.handler) else { continue };
            let Some(kind) = KINDS.into_iter().find(|kind| kind.name == entry.name) else { continue };
            if guards.iter().any(|guard| guard.kind.name == kind.name && guard.setup.scope == entry.scope) {
                continue;
            }
            let setup = Setup::read(&Template::built_in(kind.name)?, entry.scope, places, &entry.folder(places));
            match setup.and_then(|setup| Guard::load(kind, &setup, reading)) {
                Err(_) if entry.fail_open => {}
                guard => guards.push(guard.context(kind.name)?),
            }
        }
        Ok(guards)
    }

    /// The detectors of this guard and all others, less those that allow `path`.
    ///
    /// Guards run side by side and the last answer wins, so each must answer for them all.
    pub(super) fn with_all_others(&self, reading: Reading, path: Option<&Path>) -> Result<Vec<Detector>> {
        let mut guards = Guard::installed(&self.setup.places, reading)?;
        if !guards.iter().any(|other| other.kind.name == self.kind.name && other.setup.scope == self.setup.scope) {
            guards.push(Guard::load(self.kind, &self.setup, reading)?);
        }
        guards.retain(|guard| !path.is_some_and(|path| guard.allows_path(path)));
        Ok(guards.into_iter().map(|guard| guard.detector).collect())
    }

    pub(super) fn allowed_paths(&self) -> Result<Gitignore> {
        let project = self.setup.project();
        let mut patterns = GitignoreBuilder::new(dunce::canonicalize(&project).unwrap_or(project));
        for pattern in self.setup.options.list("allow_paths") {
            patterns.add_line(None, pattern.strip_prefix("./").unwrap_or(&pattern)).context("`allow_paths`")?;
        }
        Ok(patterns.build()?)
    }

    /// Links are resolved first, so that one among the fixtures does not excuse its target.
    pub(super) fn allows_path(&self, path: &Path) -> bool {
        let (Ok(patterns), Ok(path)) = (self.allowed_paths(), dunce::canonicalize(path)) else { return false };
        path.starts_with(patterns.path()) && patterns.matched_path_or_any_parents(&path, path.is_dir()).is_ignore()
    }

    /// The command that changes one of this guard's options.
    pub fn how_to_set(&self, assignment: &str) -> String {
        format!("hookctl add {} --scope {} --set {assignment}", self.kind.name, self.setup.scope)
    }
}

/// "github-token (2), email (1)".
pub fn summary<'a>(kinds: impl IntoIterator<Item = &'a str>) -> String {
    let mut counts: IndexMap<&str, usize> = IndexMap::new();
    kinds.into_iter().for_each(|kind| *counts.entry(kind).or_default() += 1);
    counts.iter().map(|(kind, count)| format!("{kind} ({count})")).collect::<Vec<_>>().join(", ")
}
