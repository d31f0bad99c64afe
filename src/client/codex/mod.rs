//! Codex.

mod protocol;
mod review;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::guest::{Folders, Obstacle, Placed, Settings, byte_order_mark};
use crate::model::Scope;
use crate::store::Document;
use crate::sys::git::Repository;
use crate::sys::{files, folders, json, paths};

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

    fn trust_file(&self, home: &Path) -> PathBuf {
        user_folder(home).join("config.toml")
    }

    fn rejection(&self, document: &Document) -> Option<String> {
        let mut keys = document.value.as_object().into_iter().flat_map(|members| members.keys());
        let stray =
            keys.find(|key| *key != "hooks" && *key != "description").map(|key| format!("it has the key `{key}`"));
        stray.or_else(|| byte_order_mark(document))
    }

    fn adapt(&self, _: &mut Value) {}

    fn has_reviews(&self) -> bool {
        true
    }

    fn obstacle(&self, handler: &Placed, Folders { home, project }: &Folders) -> Option<Obstacle> {
        let file = self.trust_file(home);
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
        let configs = [self.trust_file(home), project.join(".codex/config.toml")].map(|it| read_toml(&it));
        let fallbacks = configs.iter().flat_map(|config| json::strings(&config["project_doc_fallback_filenames"]));
        let names = Vec::from_iter(["AGENTS.override.md", "AGENTS.md"].into_iter().chain(fallbacks));
        let first_in = |folder: &Path| names.iter().map(|it| folder.join(it)).find(|it| it.is_file());
        up_to_root(project).chain([&*user_folder(home)]).filter_map(first_in).collect()
    }

    fn follows_imports(&self) -> bool {
        false
    }

    /// `$name` brings the skill of that name.
    fn named_files(&self, prompt: &str, Folders { home, project }: &Folders) -> Vec<PathBuf> {
        let after_marks = prompt.split('$').skip(1);
        let names = HashSet::<&str>::from_iter(
            after_marks.filter_map(|rest| rest.split(|it: char| !it.is_alphanumeric() && !"-_".contains(it)).next()),
        );
        if names.is_empty() {
            return Vec::new();
        }
        let shared = up_to_root(project).chain([*home]).map(|folder| folder.join(".agents"));
        let folders = shared.chain([user_folder(home), project.join(".codex")]);
        let skills = folders.flat_map(|folder| folder.join("skills").read_dir()).flatten().flatten();
        let named = skills.filter(|skill| names.contains(&*skill.file_name().to_string_lossy()));
        named.map(|skill| skill.path().join("SKILL.md")).collect()
    }

    fn routes(&self) -> &'static [(&'static str, bool)] {
        &[
            ("a prompt", true),
            ("AGENTS.md and its fallbacks", true),
            ("a skill that the prompt names", true),
            ("a tool's result", true),
            ("a failing command", true),
            ("the output of a command that runs over 10 seconds, or over a shorter wait that the model picks", false),
            ("what the model types into a running shell, and its output", false),
            ("an MCP error", false),
            ("!command and its output", false),
            ("/goal", false),
            ("the title of /side", false),
        ]
    }
}
