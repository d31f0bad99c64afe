//! Where a tool call happens: the folders that the guards measure paths against.

use std::cell::{Cell, OnceCell};
use std::path::{Path, PathBuf};

use crate::client::names::PROJECT_VARIABLE;
use crate::hooks::hook::Setup;
use crate::model::Session;
use crate::shell::{self, Command, Context, Dialect, Error, UNKNOWN};
use crate::sys::git::Repository;
use crate::sys::paths::{self, real};
use crate::sys::system::System;
use crate::sys::wildcard::{self, Globbing};

/// How many path components, and how many of their bytes, one tool call may have looked up.
const MAX_LOOKUPS: usize = 40_000;
const BYTES_PER_LOOKUP: usize = 256;

pub struct Site {
    pub system: System,
    pub cwd: PathBuf,
    project: PathBuf,
    home: PathBuf,
    /// The project, the home folder and the workspace with links resolved, which most calls never need.
    real: OnceCell<[PathBuf; 3]>,
    lookups: Cell<usize>,
}

impl Site {
    pub fn new(setup: &Setup, session: &Session) -> Site {
        let project = setup.project();
        Site::on(System::HERE, project.join(&session.cwd), project, setup.places.home.clone())
    }

    pub fn on(system: System, cwd: PathBuf, project: PathBuf, home: PathBuf) -> Site {
        Site { system, cwd, project, home, real: OnceCell::new(), lookups: Cell::new(0) }
    }

    /// The path that a tool is given as `text`.
    pub fn path(&self, text: &str) -> PathBuf {
        paths::expand_on(self.system, text, &self.cwd, &self.home)
    }

    pub fn project(&self) -> &Path {
        &self.real()[0]
    }

    pub fn home(&self) -> &Path {
        &self.real()[1]
    }

    /// The project, or the git worktree of it that the model has moved to.
    pub fn workspace(&self) -> &Path {
        &self.real()[2]
    }

    fn real(&self) -> &[PathBuf; 3] {
        self.real.get_or_init(|| {
            let project = real(&self.project);
            let repository = (self.cwd != self.project).then(|| Repository::around(&self.cwd)).flatten();
            let worktree =
                repository.filter(|it| it.main_checkout() != it.root && project.starts_with(it.main_checkout()));
            let workspace = worktree.map_or_else(|| project.clone(), |worktree| real(&worktree.root));
            [project, real(&self.home), workspace]
        })
    }

    /// No variable comes from the environment, since a repository can set those.
    pub fn commands(&self, dialect: Dialect, line: &str, cwd: &Path) -> Result<Vec<Command>, Error> {
        let text = |path: &Path| path.to_string_lossy().into_owned();
        let variables =
            [("HOME", text(&self.home)), (PROJECT_VARIABLE, text(&self.project)), ("TMPDIR", "/tmp/".into())];
        let repository = || Repository::around(cwd).map_or_else(|| self.project.clone(), |repository| repository.root);
        let context = Context {
            cwd: cwd.to_owned(),
            variables: variables.map(|(name, value)| (name.to_owned(), value)).into(),
            repository: line.contains("--show-toplevel").then(repository),
            dialect,
        };
        shell::analyze_on(self.system, line, &context)
    }

    /// Pays for looking at the disk, or for other work that grows with the number of paths.
    pub fn spend(&self, lookups: usize) -> Result<(), Error> {
        self.lookups.set(self.lookups.get() + lookups);
        if self.lookups.get() > MAX_LOOKUPS { Err(Error::TooComplex) } else { Ok(()) }
    }

    /// The path as written, and the files that its globs match now. Folders are not searched for `**`.
    pub fn with_glob_matches(&self, path: &Path, globbing: Globbing) -> Result<Vec<PathBuf>, Error> {
        let mut found = vec![PathBuf::new()];
        for name in path {
            self.spend(found.len())?;
            // A filter that cannot be judged may leave any of them.
            let glob = name.to_string_lossy().replace(&format!("*{UNKNOWN}"), "*");
            let mut matched = Vec::new();
            for folder in found.iter().filter(|_| wildcard::has_wildcard(&glob) && glob != "**" && glob.len() < 256) {
                for entry in folder.read_dir().into_iter().flatten().flatten() {
                    self.spend(1)?;
                    if globbing.matches(&glob, &entry.file_name().to_string_lossy()) {
                        matched.push(entry.path());
                    }
                }
            }
            found.iter_mut().for_each(|folder| folder.push(name));
            found.extend(matched);
        }
        Ok(found)
    }

    /// The file that the system would reach by `path`.
    pub fn resolve(&self, path: &Path, follows_last: bool) -> Result<PathBuf, Error> {
        let path = &if self.system == System::Windows { self.as_windows_takes(path) } else { path.to_owned() };
        let real = paths::resolve(path, follows_last, |at| self.spend(1 + at.as_os_str().len() / BYTES_PER_LOOKUP))?;
        let real = real.unwrap_or_else(|| shell::normalize(path));
        Ok(if self.system == System::Linux { real } else { paths::as_stored(&real) })
    }

    /// Windows takes out `..` before it follows any link, and Git Bash's `/tmp` is the user's temporary folder.
    fn as_windows_takes(&self, path: &Path) -> PathBuf {
        let path = shell::normalize(path);
        let in_temporary = |rest: &Path| self.home.join("AppData/Local/Temp").iter().chain(rest).collect();
        path.strip_prefix("/tmp").map_or_else(|_| path.clone(), in_temporary)
    }
}
