//! Gemini CLI.

mod protocol;

use std::env;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::guest::{AFTER_TOOL, BEFORE_TOOL, Folders, Obstacle, PROMPT, Placed, STOP, Settings};
use crate::model::Scope;
use crate::store::read_json;
use crate::sys::git::Repository;
use crate::sys::system::System;
use crate::sys::{folders, json, paths};

pub use protocol::is_own_event;

pub struct Gemini;

/// Of its instruction files, unless settings give another.
const NAME: &str = "GEMINI.md";

fn user_folder(home: &Path) -> PathBuf {
    folders::from_variable("GEMINI_CLI_HOME").as_deref().unwrap_or(home).join(".gemini")
}

fn extensions(home: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    user_folder(home).join("extensions").read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}

/// Of the rules that cover `project`, the one for the nearest folder decides.
fn is_trusted(project: &Path, rules: &Value) -> bool {
    let covering = rules.as_object().into_iter().flatten().filter_map(|(folder, rule)| {
        let named = paths::real(folder.as_ref());
        let covered = if rule == "TRUST_PARENT" { named.parent()? } else { &named };
        paths::real(project).starts_with(covered).then_some((folder.len(), rule != "DO_NOT_TRUST"))
    });
    covering.max().is_some_and(|(_, is_trusted)| is_trusted)
}

impl Settings for Gemini {
    fn package(&self) -> &'static str {
        "@google/gemini-cli@0.72.0"
    }

    fn project(&self, folder: &Path) -> PathBuf {
        folder.to_owned()
    }

    fn own_file(&self, scope: Scope, Folders { home, project }: &Folders) -> PathBuf {
        if scope == Scope::User { user_folder(home) } else { project.join(".gemini") }.join("settings.json")
    }

    fn trust_file(&self, home: &Path) -> PathBuf {
        user_folder(home).join("trustedFolders.json")
    }

    fn allows_comments(&self, _: &Path) -> bool {
        true
    }

    fn event(&self, event: &'static str) -> &'static str {
        match event {
            PROMPT => "BeforeAgent",
            BEFORE_TOOL => "BeforeTool",
            AFTER_TOOL => "AfterTool",
            STOP => "AfterAgent",
            same => same,
        }
    }

    fn adapt(&self, handler: &mut Value) {
        handler.as_object_mut().map(|fields| fields.shift_remove("onFailure"));
        handler["timeout"] = handler["timeout"].as_u64().map(|seconds| seconds * 1000).into();
    }

    fn obstacle(&self, handler: &Placed, folders: &Folders) -> Option<Obstacle> {
        let files =
            [Scope::Project, Scope::User].map(|scope| self.own_file(scope, folders)).map(|it| (read_json(&it), it));
        let rules = self.trust_file(folders.home);
        let needs_no_rule = env::var("GEMINI_CLI_TRUST_WORKSPACE").is_ok_and(|value| value == "true")
            || files[1].0["security"]["folderTrust"]["enabled"] == false;
        if !needs_no_rule && !is_trusted(folders.project, &read_json(&rules)) {
            let problem = "Gemini CLI runs no hook, not even your own, in a folder that you have not trusted";
            return Some(Obstacle::trust(rules, problem, "start `gemini` in each project, and trust its folder"));
        }
        let switch = files.iter().find(|(settings, _)| settings["hooksConfig"]["enabled"].is_boolean());
        if let Some((_, file)) = switch.filter(|(settings, _)| settings["hooksConfig"]["enabled"] == false) {
            return Some(Obstacle::switch(file.clone(), "hooksConfig.enabled"));
        }
        let name = handler.value.get("name").unwrap_or(&handler.value["command"]);
        let lists_it =
            |settings: &Value| settings["hooksConfig"]["disabled"].as_array().is_some_and(|it| it.contains(name));
        let (_, file) = files.into_iter().find(|(settings, _)| lists_it(settings))?;
        Some(Obstacle::switch(file, "hooksConfig.disabled"))
    }

    fn off_switch(&self) -> &'static str {
        "set hooksConfig.enabled to false in ~/.gemini/settings.json"
    }

    fn instructions(&self, folders @ Folders { home, project }: &Folders) -> Vec<PathBuf> {
        let (user, repository) = (user_folder(home), Repository::around(project));
        let settings = [Scope::User, Scope::Project].map(|scope| read_json(&self.own_file(scope, folders)));
        let chosen = settings.iter().flat_map(|it| json::strings(&it["context"]["fileName"]));
        let root = repository.as_ref().map_or(*project, |repository| &repository.root);
        let above = || project.ancestors().take_while(|above| above.starts_with(root)).chain([&*user]);
        let mut paths = Vec::from_iter(chosen.chain([NAME]).flat_map(|name| above().map(move |it| it.join(name))));
        let key = project.to_string_lossy().into_owned();
        let key = if System::HERE == System::Windows { key.to_lowercase() } else { key };
        let short_name = &read_json(&user.join("projects.json"))["projects"][key];
        paths.extend(short_name.as_str().map(|name| user.join("tmp").join(name).join("memory")));
        for extension in extensions(home) {
            let manifest = read_json(&extension.join("gemini-extension.json"));
            paths.extend(json::strings(&manifest["contextFileName"]).chain([NAME]).map(|name| extension.join(name)));
        }
        paths
    }

    fn definition_folders(&self, Folders { home, project }: &Folders) -> Vec<PathBuf> {
        let own = [user_folder(home), home.join(".agents"), project.join(".gemini"), project.join(".agents")];
        own.into_iter().chain(extensions(home)).collect()
    }

    fn routes(&self) -> &'static [(&'static str, bool)] {
        &[
            ("a prompt", true),
            ("an @file", true),
            ("GEMINI.md, its imports, memory and extensions", true),
            ("the descriptions of skills and subagents", true),
            ("a tool's result", true),
            ("a failing command", true),
            ("!command and its output", false),
        ]
    }
}
