//! Plugins: where they are, and the hook files of those that settings enable.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::places::Places;
use super::source::{Origin, Source};
use crate::model::Scope;
use crate::store::{Document, Plan};
use crate::sys::files;
use crate::sys::system::System;

pub fn enabled(settings: &[Source], places: &Places) -> Vec<Origin> {
    let choices = settings.iter().filter_map(|source| source.setting("enabledPlugins")?.as_object()).flatten();
    let enabled: BTreeMap<&str, bool> = choices.map(|(name, choice)| (name.as_str(), *choice != false)).collect();
    if enabled.is_empty() { Vec::new() } else { installed(places, |name| enabled.get(name) == Some(&true)) }
}

/// The plugins that stand among the skills of one of the client's folders, and so need no installing.
pub fn under_skills(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.join("skills").read_dir().into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).filter(|root| root.join(".claude-plugin").is_dir()).collect()
}

pub fn is_named(root: &Path, name: &str) -> bool {
    root.ends_with(name) || read_json(&root.join(".claude-plugin/plugin.json"))["name"] == name
}

pub fn sources(settings: &[Source], places: &Places) -> Vec<Source> {
    enabled(settings, places).iter().flat_map(read).collect()
}

/// Those of the plugins under `skills/`, less the ones that settings switch off.
pub fn among_skills(settings: &[Source], places: &Places) -> Vec<Source> {
    let folders = [Scope::User, Scope::Project].into_iter().flat_map(|scope| places.folders(scope));
    let origin = |root: PathBuf| {
        let manifest = read_json(&root.join(".claude-plugin/plugin.json"));
        let name = format!("{}@skills-dir", manifest["name"].as_str().or(root.file_name()?.to_str())?);
        let choice = settings.iter().rev().find_map(|source| source.setting("enabledPlugins")?.get(&name));
        choice.is_none_or(|choice| *choice != false).then_some(Origin::Plugin { name, root })
    };
    folders.flat_map(|folder| under_skills(&folder)).filter_map(origin).flat_map(|it| read(&it)).collect()
}

fn read(origin: &Origin) -> Vec<Source> {
    let Origin::Plugin { root, .. } = origin else { return Vec::new() };
    hook_files(root).into_iter().filter_map(|path| Source::read(origin.clone(), path, &Plan::default())).collect()
}

/// The installed plugins whose `name@marketplace` is wanted.
pub fn installed(places: &Places, is_wanted: impl Fn(&str) -> bool) -> Vec<Origin> {
    let registry = read_json(&places.plugins().join("installed_plugins.json"));
    let wanted = registry["plugins"].as_object().into_iter().flatten().filter(|(name, _)| is_wanted(name));
    wanted
        .filter_map(|(name, installs)| Some(Origin::Plugin { name: name.clone(), root: root(installs, places)? }))
        .collect()
}

/// A plugin may be installed once for the user and once for each project.
fn root(installs: &Value, places: &Places) -> Option<PathBuf> {
    let installs = installs.as_array().map_or(std::slice::from_ref(installs), Vec::as_slice);
    let for_project = installs.iter().find(|it| {
        it["projectPath"].as_str().is_some_and(|path| System::HERE.is_within(&places.project, path.as_ref()))
    });
    for_project.or(installs.first())?["installPath"].as_str().map(PathBuf::from)
}

/// `hooks/hooks.json`, and what the plugin's manifest adds: further files, or hooks of its own.
pub fn hook_files(root: &Path) -> Vec<PathBuf> {
    let manifest = root.join(".claude-plugin/plugin.json");
    let declared = read_json(&manifest)["hooks"].clone();
    let mut paths = vec![root.join("hooks/hooks.json")];
    if declared.is_object() && declared.get("hooks").is_none() {
        paths.push(manifest);
    }
    for name in
        declared.as_array().map_or(std::slice::from_ref(&declared), Vec::as_slice).iter().filter_map(Value::as_str)
    {
        let path: PathBuf = root.join(name).components().collect();
        if !paths.contains(&path) {
            paths.push(path);
        }
    }
    paths
}

fn read_json(path: &Path) -> Value {
    files::read(path, files::SIZE_LIMIT).map(|bytes| Document::parse(&bytes).value).unwrap_or_default()
}
