//! Where managed settings and plugins come from.

use serde_json::{Value, json};

use crate::support::Sandbox;
use crate::{USER, command, diagnosis, sandbox, stop_hook};

const FROM_SERVER: &str = "~/.claude/remote-settings.json";

/// "echo a:active".
fn listed(sandbox: &Sandbox) -> Vec<String> {
    let row = |hook: &Value| format!("{}:{}", hook["command"].as_str().unwrap(), hook["state"].as_str().unwrap());
    sandbox.hookctl("list --json").exits(0).json()["hooks"].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn the_strongest_store_counts_unless_it_merges() {
    let sandbox = sandbox();
    sandbox.write_json("../managed/managed-settings.d/a.json", &stop_hook(command("echo folder")));
    sandbox.write_json("../managed/managed-settings.d/.b.json", &json!({"disableAllHooks": true}));
    sandbox.write_json(FROM_SERVER, &json!({}));
    assert_eq!((listed(&sandbox), diagnosis(&sandbox)), (vec!["echo folder:active".into()], String::new()));

    let mut sent = stop_hook(command("echo server"));
    sandbox.write_json(FROM_SERVER, &sent);
    assert_eq!(listed(&sandbox), ["echo folder:ignored", "echo server:active"]);
    sandbox.hookctl("doctor").exits(1).says("remote-settings.json outranks");

    sent["managedSourcesBehavior"] = "merge".into();
    sandbox.write_json(FROM_SERVER, &sent);
    assert_eq!(listed(&sandbox), ["echo folder:active", "echo server:active"]);
    assert_eq!(diagnosis(&sandbox), "");
}

#[test]
fn add_and_doctor_know_that_the_server_has_switched_hooks_off() {
    let sandbox = sandbox();
    sandbox.write_json(FROM_SERVER, &json!({"allowManagedHooksOnly": true}));
    sandbox.hookctl("add prompt-log --yes").says("switched off").says("remote-settings.json");
    assert_eq!(diagnosis(&sandbox), "hooks-off");
}

#[test]
fn doctor_says_what_it_could_not_read() {
    let sandbox = sandbox();
    std::fs::create_dir_all(sandbox.path(FROM_SERVER)).unwrap();
    sandbox.hookctl("doctor").exits(0).says("could not read these managed settings").says("remote-settings.json");
}

#[test]
fn plugins_are_found_in_the_folder_that_a_variable_names() {
    let mut sandbox = sandbox();
    let installed = json!({"plugins": {"a@b": [{"installPath": sandbox.path("~/cache/a")}]}});
    sandbox.write_json("~/cache/installed_plugins.json", &installed);
    sandbox.write_json("~/cache/a/hooks/hooks.json", &stop_hook(command("echo plugin")));
    sandbox.write_json(USER, &json!({"enabledPlugins": {"a@b": true}}));
    assert!(listed(&sandbox).is_empty());
    sandbox.set("CLAUDE_CODE_PLUGIN_CACHE_DIR", sandbox.path("~/cache"));
    assert_eq!(listed(&sandbox), ["echo plugin:active"]);
}
