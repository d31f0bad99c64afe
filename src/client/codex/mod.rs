//! Codex.

mod protocol;
mod review;

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::guest::{Folders, Obstacle, Placed, Settings};
use crate::model::Scope;
use crate::store::Document;
use crate::sys::git::Repository;
use crate::sys::{files, folders, paths};

pub struct Codex;

fn user_folder(home: &Path) -> PathBuf {
    folders::from_variable("CODEX_HOME").unwrap_or_else(|| home.join(".codex"))
}

fn read_toml(path: &Path) -> Value {
    files::read_text(path).and_then(|text| files::from_toml(&text)).unwrap_or_default()
}

/// From `folder` up to the top of its repository.
fn up_to_root(folder: &Path) -> impl Iterator<Item = &Path> {
    let root = Repository::around(folder).map_or_else(|| folder.to_owned(), |repository| repository.root);
    folder.ancestors().take_while(move |above| above.starts_with(&root))
}

impl Settings for Codex {
    fn package(&self) -> &'static str {
        "@openai/codex@0.177.4"
    }

    fn project(&self, folder: &Path) -> PathBuf {
        up_to_root(folder).find(|above| above.join(".codex/hooks.json").exists()).unwrap_or(folder).to_owned()
    }

    fn own_file(&self, scope: Scope, Folders { home, project }: &Folders) -> PathBuf {
        if scope == Scope::User { user_folder(home) } else { project.join(".codex") }.join("hooks.json")
    }

    fn other_files(&self, folders: &Folders) -> Vec<(Scope, PathBuf)> {
        [Scope::User, Scope::Project]
            .map(|scope| (scope, self.own_file(scope, folders).with_file_name("config.toml")))
            .into()
    }

    fn rejection(&self, document: &Document) -> Option<String> {
        let mut keys = document.value.as_object().into_iter().flat_map(|members| members.keys());
        let stray =
            keys.find(|key| *key != "hooks" && *key != "description").map(|key| format!("it has the key `{key}`"));
        stray.or_else(|| (!document.is_plain_utf8()).then(|| "it starts with a byte order mark".to_owned()))
    }

    fn adapt(&self, _: &mut Value) {}

    /// The user's review of a hook is tied to its place.
    fn needs_positions(&self) -> bool {
        true
    }

    fn obstacle(&self, handler: &Placed, Folders { home, project }: &Folders) -> Option<Obstacle> {
        let file = user_folder(home).join("config.toml");
        let (config, projects_file) = (read_toml(&file), project.join(".codex/config.toml"));
        let level = |folder: &Path| config["projects"][paths::real(folder).to_str()?]["trust_level"].as_str();
        let main_checkout = Repository::around(project).map(|repository| repository.main_checkout().to_owned());
        let is_trusted = up_to_root(project).chain(main_checkout.as_deref()).find_map(level) == Some("trusted");
        let switches = [(read_toml(&projects_file), projects_file, is_trusted), (config.clone(), file.clone(), true)];
        let mut switches =
            switches.into_iter().filter(|(it, _, counts)| *counts && it["features"]["hooks"].is_boolean());
        if let Some((_, file, _)) = switches.next().filter(|(config, ..)| config["features"]["hooks"] == false) {
            return Some(Obstacle::switch(file, "features.hooks"));
        }
        if handler.scope != Scope::User && !is_trusted {
            let problem = "Codex reads a project's hooks only once you trust the project";
            return Some(Obstacle::trust(file, problem, "start `codex` here, trust the folder, and review its hooks"));
        }
        let state = &config["hooks"]["state"][review::key(handler)];
        if state["enabled"] == false {
            return Some(Obstacle::switch(file, "hooks.state"));
        }
        let problem = "Codex skips a new or changed hook, without a word, until you have reviewed it";
        let is_reviewed = state["trusted_hash"] == review::hash(handler);
        (!is_reviewed).then(|| Obstacle::trust(file, problem, "start `codex`, and review it when asked or with /hooks"))
    }

    fn off_switch(&self) -> &'static str {
        "start with codex --disable hooks"
    }

    fn instructions(&self, Folders { home, project }: &Folders) -> Vec<PathBuf> {
        let first_in = |folder: &Path| {
            ["AGENTS.override.md", "AGENTS.md"].map(|it| folder.join(it)).into_iter().find(|it| it.is_file())
        };
        up_to_root(project).chain([&*user_folder(home)]).filter_map(first_in).collect()
    }

    fn routes(&self) -> &'static [(&'static str, bool)] {
        &[
            ("a prompt", true),
            ("AGENTS.md", true),
            ("a tool's result", true),
            ("a failing command", true),
            ("the output of a command that runs over 10 seconds", false),
            ("!command and its output", false),
            ("/goal", false),
            ("the title of /side", false),
        ]
    }
}
