//! Scopes, and the folders that the client and hookctl use.

use std::env;
use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use directories::{BaseDirs, ProjectDirs};
use serde::{Deserialize, Serialize};

use super::repository::Repository;

/// A settings file that hookctl writes.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    /// Yours, in every project
    User,
    /// Committed, for everyone who works on this project
    Project,
    /// Yours, in this project only; kept out of git
    Local,
}

impl Scope {
    pub const ALL: [Scope; 3] = [Scope::User, Scope::Project, Scope::Local];

    pub fn name(self) -> &'static str {
        match self {
            Scope::User => "user",
            Scope::Project => "project",
            Scope::Local => "local",
        }
    }

    pub fn from_name(name: &str) -> Option<Scope> {
        Scope::ALL.into_iter().find(|scope| scope.name() == name)
    }

    /// The settings file in `folder`, which is the client's configuration folder or a project's `.claude`.
    pub fn settings_file(self, folder: &Path) -> PathBuf {
        folder.join(if self == Scope::Local { "settings.local.json" } else { "settings.json" })
    }

    pub fn options_file(self, folder: &Path, hook: &str) -> PathBuf {
        folder.join("hookctl").join(format!("{hook}{}.toml", if self == Scope::Local { ".local" } else { "" }))
    }
}

impl fmt::Display for Scope {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

#[derive(Clone, Debug)]
pub struct Places {
    pub home: PathBuf,
    /// The client's folder for the user: `~/.claude`, or `CLAUDE_CONFIG_DIR`.
    pub config: PathBuf,
    /// The folder that the client starts in.
    pub project: PathBuf,
}

impl Places {
    /// The places of a client started in `project`.
    pub fn discover(project: PathBuf) -> Result<Places> {
        let home = home().context("HOME is not set; set it to your home folder")?;
        let config = variable("CLAUDE_CONFIG_DIR").map_or_else(|| home.join(".claude"), |dir| project.join(dir));
        Ok(Places { home, config, project })
    }

    /// The places of a running hook. A repository can set any variable, so a `config` named by the entry wins.
    pub fn of_hook(config: Option<PathBuf>) -> Result<Places> {
        let project = variable("CLAUDE_PROJECT_DIR").map_or_else(env::current_dir, Ok)?;
        let Some(config) = config else { return Places::discover(project) };
        let beside_config = config.parent().filter(|_| config.ends_with(".claude")).map(Path::to_owned);
        Ok(Places { home: beside_config.or_else(home).unwrap_or_else(|| config.clone()), config, project })
    }

    /// The folders whose settings file of this scope the client reads, the one that wins a conflict last.
    pub fn folders(&self, scope: Scope) -> Vec<PathBuf> {
        let here = self.project.join(".claude");
        match scope {
            Scope::User => vec![self.config.clone()],
            Scope::Project if same_file(&here, &self.config) => Vec::new(),
            Scope::Project => vec![here],
            Scope::Local => {
                [Some(here), self.local_root().map(|root| root.join(".claude"))].into_iter().flatten().collect()
            }
        }
    }

    /// The folder that a new hook of this scope goes to.
    pub fn target(&self, scope: Scope) -> Result<PathBuf> {
        let in_home = scope == Scope::Project && same_file(&self.project, &self.home);
        let folder = self.folders(scope).pop().filter(|_| !in_home);
        folder.context("project scope makes no sense in your home folder; use --scope user, or -C PROJECT")
    }

    /// The git root, where it is another folder than the project's and the client reads local settings from it.
    fn local_root(&self) -> Option<PathBuf> {
        let root = Repository::around(&self.project)?.main_checkout().to_owned();
        (root != self.project && !same_file(&root, &self.home) && is_own(&root)).then_some(root)
    }

    /// What relative paths start from, for a hook of the project whose settings are in `folder`.
    pub fn base(&self, folder: &Path) -> PathBuf {
        let from_git_root = folder != self.config && folder.parent() != Some(&self.project);
        let repository = from_git_root.then(|| Repository::around(&self.project)).flatten();
        repository.map_or_else(|| self.project.clone(), |repository| repository.root)
    }

    /// `text` as a path: `~` is the home folder, and a relative path starts from `base`.
    pub fn expand(&self, text: &str, base: &Path) -> PathBuf {
        match Path::new(text).strip_prefix("~") {
            Ok(rest) => self.home.join(rest).components().collect(),
            Err(_) => base.join(text).components().collect(),
        }
    }

    /// Where the client keeps this project's conversations.
    pub fn transcripts(&self) -> PathBuf {
        let name = self.project.to_string_lossy().replace(|letter: char| !letter.is_ascii_alphanumeric(), "-");
        self.config.join("projects").join(name)
    }

    /// The folder of the settings that an organisation imposes.
    pub fn managed() -> PathBuf {
        variable("HOOKCTL_MANAGED_DIR").unwrap_or_else(|| {
            PathBuf::from(match env::consts::OS {
                "macos" => "/Library/Application Support/ClaudeCode",
                "windows" => r"C:\Program Files\ClaudeCode",
                _ => "/etc/claude-code",
            })
        })
    }

    /// hookctl's private folder, for history and records.
    pub fn state() -> Result<PathBuf> {
        let folders = own_folders()?;
        Ok(folders.state_dir().unwrap_or(folders.data_local_dir()).to_owned())
    }

    /// Where hookctl keeps a copy of itself when it runs from a folder that will not last.
    pub fn program_copy() -> Result<PathBuf> {
        Ok(own_folders()?.data_local_dir().join("bin").join(format!("hookctl{}", env::consts::EXE_SUFFIX)))
    }
}

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// Never the account's home where HOME was unset: whoever did that did not mean hookctl to write there.
fn home() -> Option<PathBuf> {
    if cfg!(windows) { BaseDirs::new().map(|folders| folders.home_dir().to_owned()) } else { variable("HOME") }
}

fn own_folders() -> Result<ProjectDirs> {
    ensure!(home().is_some(), "HOME is not set; set it to your home folder");
    ProjectDirs::from("", "", "hookctl").context("cannot find your home folder")
}

pub fn same_file(one: &Path, other: &Path) -> bool {
    let real = |path: &Path| dunce::canonicalize(path).ok();
    one == other || real(one).is_some_and(|one| Some(one) == real(other))
}

/// Whether the user owns `path` itself: of a link, not its target.
#[cfg(unix)]
pub fn is_own(path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    path.symlink_metadata().is_ok_and(|metadata| metadata.uid() == rustix::process::geteuid().as_raw())
}

/// Not known here, where the client does not read local settings from the git root either.
#[cfg(not(unix))]
pub fn is_own(_: &Path) -> bool {
    false
}
