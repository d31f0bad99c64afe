//! GitHub Copilot CLI. It also runs the entries in a project's `.claude` settings.

mod protocol;

use std::env;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::guest::{Folders, Obstacle, Placed, Settings, byte_order_mark};
use crate::model::Scope;
use crate::store::{Document, read_json};
use crate::sys::git::Repository;
use crate::sys::{folders, paths};

pub struct Copilot;

fn user_folder(home: &Path) -> PathBuf {
    folders::from_variable("COPILOT_HOME").unwrap_or_else(|| home.join(".copilot"))
}

fn files_in(folder: PathBuf, ending: &str) -> Vec<PathBuf> {
    let mut paths = Vec::from_iter(folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()));
    paths.retain(|path| path.to_string_lossy().ends_with(ending));
    paths.sort();
    paths
}

impl Settings for Copilot {
    fn package(&self) -> &'static str {
        "@github/copilot@1.0.102"
    }

    fn project(&self, folder: &Path) -> PathBuf {
        Repository::around(folder).map_or_else(|| folder.to_owned(), |repository| repository.root)
    }

    fn own_file(&self, scope: Scope, Folders { home, project }: &Folders) -> PathBuf {
        if scope == Scope::User { user_folder(home) } else { project.join(".github") }.join("hooks/hookctl.json")
    }

    fn other_files(&self, Folders { home, project }: &Folders) -> Vec<(Scope, PathBuf)> {
        let (user, github) = (user_folder(home), project.join(".github"));
        let users = files_in(user.join("hooks"), ".json").into_iter().chain([user.join("settings.json")]);
        let projects =
            files_in(github.join("hooks"), ".json").into_iter().chain([github.join("copilot/settings.json")]);
        let local = (Scope::Local, github.join("copilot/settings.local.json"));
        users
            .map(|path| (Scope::User, path))
            .chain(projects.map(|path| (Scope::Project, path)))
            .chain([local])
            .collect()
    }

    fn trust_file(&self, home: &Path) -> PathBuf {
        user_folder(home).join("config.json")
    }

    /// Only the files under `hooks` have a version.
    fn rejection(&self, document: &Document) -> Option<String> {
        byte_order_mark(document).filter(|_| document.value.get("version").is_some())
    }

    fn empty_file(&self) -> Option<Value> {
        Some(json!({"version": 1}))
    }

    fn allows_comments(&self, file: &Path) -> bool {
        file.ends_with("settings.json") && !file.ends_with(".github/copilot/settings.json")
    }

    fn adapt(&self, handler: &mut Value) {
        handler.as_object_mut().map(|fields| fields.shift_remove("onFailure"));
    }

    fn obstacle(&self, handler: &Placed, Folders { home, project }: &Folders) -> Option<Obstacle> {
        let of_project =
            [".github/copilot", ".claude"].into_iter().filter(|_| project != home).map(|it| project.join(it));
        let of_project =
            of_project.flat_map(|folder| ["settings.json", "settings.local.json"].map(|it| folder.join(it)));
        if let Some(file) = of_project.chain([handler.file.into()]).find(|it| read_json(it)["disableAllHooks"] == true)
        {
            return Some(Obstacle::switch(file, "disableAllHooks"));
        }
        let state = self.trust_file(home);
        let is_trusted = || {
            let covers = |folder: &Value| {
                folder.as_str().is_some_and(|it| paths::real(project).starts_with(paths::real(it.as_ref())))
            };
            read_json(&state)["trustedFolders"].as_array().is_some_and(|folders| folders.iter().any(covers))
                || env::var("COPILOT_ALLOW_ALL").is_ok_and(|value| value == "true")
        };
        let problem = "Copilot CLI runs a project's hooks only once you trust its folder";
        (handler.scope != Scope::User && !is_trusted())
            .then(|| Obstacle::trust(state, problem, "start `copilot` here, and say yes"))
    }

    fn off_switch(&self) -> &'static str {
        "delete hooks/hookctl.json in ~/.copilot or .github"
    }

    fn instructions(&self, Folders { home, project }: &Folders) -> Vec<PathBuf> {
        let of_project =
            "AGENTS.md CLAUDE.md GEMINI.md .claude/rules .github/copilot-instructions.md .github/instructions";
        let users = ["copilot-instructions.md", "instructions"].map(|it| user_folder(home).join(it));
        of_project.split(' ').map(|it| project.join(it)).chain(users).collect()
    }

    fn definition_folders(&self, Folders { home, project }: &Folders) -> Vec<PathBuf> {
        let of_project = [".github", ".claude", ".agents"].map(|it| project.join(it));
        of_project.into_iter().chain([user_folder(home), home.join(".agents")]).collect()
    }

    fn routes(&self) -> &'static [(&'static str, bool)] {
        &[
            ("a prompt", true),
            ("instruction files of the user and the project, and their imports", true),
            ("the descriptions of skills and subagents", true),
            ("a tool's result", true),
            ("a failing command", true),
            ("instruction files in subfolders", false),
            ("!command and its output", false),
            ("/ask", false),
            ("a background command that ends unread", false),
            ("the error of a tool other than the shell", false),
        ]
    }
}
