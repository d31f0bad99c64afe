//! The folders and settings files of a client that starts in one project.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::managed;
use super::names::{CONFIG_VARIABLE, FOLDER, FOLDER_VARIABLES, PLUGINS_FOLDER_VARIABLE, PROJECT_VARIABLE};
use crate::client::{guest, guests};
use crate::model::{Client, Scope};
use crate::store::Document;
use crate::sys::files;
use crate::sys::folders::{self, from_variable};
use crate::sys::git::Repository;
use crate::sys::paths::{self, is_own, same_file};

#[derive(Clone, Debug)]
pub struct Places {
    /// The one in question. Options and hookctl's switch are in Claude Code's folders for all of them.
    pub client: Client,
    pub home: PathBuf,
    /// The client's folder for the user.
    pub config: PathBuf,
    /// The folder that the client starts in.
    pub project: PathBuf,
    /// The folder of the settings that an organisation imposes.
    pub managed: PathBuf,
}

impl Places {
    /// For a command that the user runs in `project`.
    pub fn discover(project: PathBuf) -> Result<Places> {
        let places = Places::of_client(project)?;
        Ok(Places { managed: from_variable("HOOKCTL_MANAGED_DIR").unwrap_or(places.managed), ..places })
    }

    /// For a running hook. It heeds only variables that a current client lets no repository set.
    pub fn of_hook(config: Option<PathBuf>) -> Result<Places> {
        let places = Places::of_client(from_variable(PROJECT_VARIABLE).map_or_else(env::current_dir, Ok)?)?;
        let places = Places { config: config.unwrap_or(places.config), ..places };
        ensure!(
            !places.is_redirected(),
            "this project's `env` points the user's settings at a folder of its own; take that out"
        );
        Ok(places)
    }

    /// Older clients let a repository set the variables, which would put its options in place of the user's.
    fn is_redirected(&self) -> bool {
        let sets_them = |scope| {
            let bytes = files::read(&Places::settings_file(scope, &self.project.join(FOLDER)), files::SIZE_LIMIT);
            let settings = Document::parse(&bytes.unwrap_or_default()).value;
            let mut names = settings["env"].as_object().into_iter().flat_map(|variables| variables.keys());
            // Windows ignores the case of a variable's name.
            names.any(|name| FOLDER_VARIABLES.iter().any(|it| it.eq_ignore_ascii_case(name)))
        };
        let may_be_inside =
            self.config.starts_with(&self.project) || self.config.is_relative() || self.config.starts_with("/proc");
        may_be_inside && [Scope::Project, Scope::Local].into_iter().any(sets_them)
    }

    fn of_client(project: PathBuf) -> Result<Places> {
        let home = folders::home()?;
        let config = from_variable(CONFIG_VARIABLE).map_or_else(|| home.join(FOLDER), |folder| project.join(folder));
        Ok(Places { client: Client::Claude, home, config, project, managed: managed::folder() })
    }

    /// For another client that starts in the same folder.
    pub fn for_client(&self, client: Client) -> Places {
        let project =
            guests::settings(client).map_or_else(|| self.project.clone(), |guest| guest.project(&self.project));
        Places { client, project, ..self.clone() }
    }

    /// For a hook that `client` runs, from an entry of `scope` that was written for `meant`.
    pub fn for_hook_in(self, client: Client, meant: Client, scope: Scope) -> Result<Places> {
        let project = match client {
            Client::Claude => return Ok(self),
            // It sets no variable, so one that is set comes from somewhere else.
            Client::Codex => env::current_dir()?,
            _ => self.project.clone(),
        };
        let has_entry = |folder: &&Path| Places::settings_file(scope, &folder.join(FOLDER)).exists();
        let of_entry = project.ancestors().filter(|_| meant == Client::Claude && scope.is_of_project()).find(has_entry);
        Ok(match of_entry {
            Some(folder) => Places { client, project: folder.to_owned(), ..self },
            None => Places { project, ..self }.for_client(client),
        })
    }

    pub fn for_guest(&self) -> guest::Folders<'_> {
        guest::Folders { home: &self.home, project: &self.project }
    }

    /// The file that holds the client's entries of `scope`, where `folder` is one of its [`Places::folders`].
    pub fn entries_file(&self, scope: Scope, folder: &Path) -> PathBuf {
        let of_guest = guests::settings(self.client).map(|guest| guest.own_file(scope, &self.for_guest()));
        of_guest.unwrap_or_else(|| Places::settings_file(scope, folder))
    }

    /// The settings file of `scope` in one of its [`Places::folders`].
    pub fn settings_file(scope: Scope, folder: &Path) -> PathBuf {
        folder.join(match scope {
            Scope::User | Scope::Project => "settings.json",
            Scope::Local => "settings.local.json",
            Scope::Managed => managed::DROP_IN,
        })
    }

    /// The options of `hook`, where `folder` holds the settings of `scope`. If those are a link, as into dotfiles or
    /// another profile, the options may lie beside its target.
    pub fn options_file(scope: Scope, folder: &Path, hook: &str) -> PathBuf {
        let name = format!("hookctl/{hook}{}.toml", if scope == Scope::Local { ".local" } else { "" });
        let beside_target =
            Places::settings_file(scope, folder).read_link().map(|target| folder.join(target).with_file_name(&name));
        let own = folder.join(name);
        beside_target.ok().filter(|other| !own.exists() && other.exists()).unwrap_or(own)
    }

    /// The folders whose settings file of this scope the client reads, the one that wins a conflict last.
    pub fn folders(&self, scope: Scope) -> Vec<PathBuf> {
        let here = self.project.join(FOLDER);
        match scope {
            Scope::User => vec![self.config.clone()],
            Scope::Managed => vec![self.managed.join(managed::DROP_INS)],
            Scope::Project if same_file(&here, &self.config) => Vec::new(),
            Scope::Project => vec![here],
            Scope::Local => [here].into_iter().chain(self.local_root().map(|root| root.join(FOLDER))).collect(),
        }
    }

    /// The folder in which an entry of `scope` finds the options of `hook`. A local one may be at the git root.
    pub fn folder_of(&self, scope: Scope, hook: &str) -> PathBuf {
        if scope == Scope::Project {
            return self.project.join(FOLDER);
        }
        let mut folders = self.folders(scope);
        // Started in the home folder with another profile, the client takes the usual profile's file for the project's.
        folders.extend((scope == Scope::User && self.project == self.home).then(|| self.home.join(FOLDER)));
        let with_options = |folder: &&PathBuf| folders.len() == 1 || Places::options_file(scope, folder, hook).exists();
        let usual = if scope == Scope::User { folders.first() } else { folders.last() };
        folders.iter().find(with_options).or(usual).cloned().unwrap_or_default()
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
        let from_git_root =
            folder != self.config && !folder.ends_with(managed::DROP_INS) && folder.parent() != Some(&self.project);
        let repository = from_git_root.then(|| Repository::around(&self.project)).flatten();
        repository.map_or_else(|| self.project.clone(), |repository| repository.root)
    }

    /// `text` as a path: `~` is the home folder, and a relative path starts from `base`.
    pub fn expand(&self, text: &str, base: &Path) -> PathBuf {
        paths::expand(text, base, &self.home)
    }

    /// Where the client keeps the plugins that it has installed.
    pub fn plugins(&self) -> PathBuf {
        let named = from_variable(PLUGINS_FOLDER_VARIABLE).map(|it| self.expand(&it.to_string_lossy(), &self.project));
        named.unwrap_or_else(|| self.config.join("plugins"))
    }

    /// Where the client keeps this project's conversations.
    pub fn transcripts(&self) -> PathBuf {
        self.kept_for(&self.project)
    }

    /// The client's own folder for what it keeps of work in `folder`.
    pub fn kept_for(&self, folder: &Path) -> PathBuf {
        let name = folder.to_string_lossy().replace(|letter: char| !letter.is_ascii_alphanumeric(), "-");
        self.config.join("projects").join(name)
    }

    /// The files and folders that decide which hooks run in `project`.
    pub fn hook_settings(&self, project: &Path) -> Vec<PathBuf> {
        let names = ["settings.json", "settings.local.json", "hookctl", "skills/hookctl", "skills/hookctl-local"];
        let own = names.into_iter().flat_map(|name| [self.config.join(name), project.join(FOLDER).join(name)]);
        let folders = guest::Folders { home: &self.home, project };
        let of_guests = Client::ALL.into_iter().filter_map(guests::settings).flat_map(|guest| {
            let own = [Scope::User, Scope::Project].map(|scope| guest.own_file(scope, &folders));
            let others = guest.other_files(&folders).into_iter().map(|(_, path)| path);
            own.into_iter().chain(others).chain([guest.trust_file(&self.home)])
        });
        own.chain(of_guests).chain([self.managed.clone()]).collect()
    }
}
