//! What hookctl puts among the settings that an organisation imposes: a drop-in, and one folder beside it.

use std::path::{Component, Path, PathBuf};
use std::{env, fs};

use serde_json::{Value, json};

use crate::sys::system::System;

pub const DROP_INS: &str = "managed-settings.d";
pub const DROP_IN: &str = "hookctl.json";

/// It differs from that of a user's mod, so that no other mod can take its place.
pub const PLUGIN: &str = "hookctl-managed";

/// Where the client looks. Entries and settings name this folder, whichever one they are written to.
pub fn folder() -> PathBuf {
    PathBuf::from(match System::HERE {
        System::Linux => "/etc/claude-code",
        System::MacOs => "/Library/Application Support/ClaudeCode",
        System::Windows => "C:/Program Files/ClaudeCode",
    })
}

/// The same folder in a tree that is to be packaged.
pub fn folder_under(root: &Path) -> PathBuf {
    root.join(PathBuf::from_iter(folder().components().filter(|it| matches!(it, Component::Normal(_)))))
}

pub fn is_drop_in(path: &Path) -> bool {
    path.ends_with(Path::new(DROP_INS).join(DROP_IN))
}

/// The copy of hookctl that every user can run and none can replace.
pub fn program(drop_ins: &Path) -> PathBuf {
    drop_ins.join("hookctl/bin").join(format!("hookctl{}", env::consts::EXE_SUFFIX))
}

/// The same as entries name it.
pub fn program_text() -> String {
    program(&folder().join(DROP_INS)).to_string_lossy().replace('\\', "/")
}

pub fn plugin_id() -> String {
    format!("{PLUGIN}@{PLUGIN}")
}

/// The settings that have the client load the mod in `plugin`: each a key, a member's name and its value.
pub fn plugin_settings(plugin: &Path) -> [(&'static str, String, Value); 2] {
    let source = json!({"source": {"source": "directory", "path": plugin.to_string_lossy()}});
    [("extraKnownMarketplaces", PLUGIN.to_owned(), source), ("enabledPlugins", plugin_id(), true.into())]
}

pub fn marketplace() -> String {
    let plugins = [json!({"name": PLUGIN, "source": "./"})];
    format!("{:#}\n", json!({"name": PLUGIN, "owner": {"name": "hookctl"}, "plugins": plugins}))
}

/// The settings files in `folder`, from the weakest to the strongest, whether or not they exist.
pub fn files(folder: &Path) -> Vec<PathBuf> {
    let parts = fs::read_dir(folder.join(DROP_INS)).into_iter().flatten().flatten().map(|entry| entry.path());
    let is_hidden = |path: &PathBuf| path.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"."));
    let mut files = Vec::from_iter(parts.filter(|it| it.extension().is_some_and(|it| it == "json") && !is_hidden(it)));
    // A plan may be about to write hookctl's own.
    files.push(folder.join(DROP_INS).join(DROP_IN));
    files.sort();
    files.dedup();
    files.insert(0, folder.join("managed-settings.json"));
    files
}
