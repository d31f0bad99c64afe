use serde_json::json;

use crate::support::Sandbox;
use crate::{LOCAL, PROJECT, USER, foreign, listed};

#[test]
fn twice_is_once_and_enable_all_puts_back_the_bytes() {
    for original in
        [Some("{ }"), Some("{\"disableAllHooks\":false}\r\n"), Some("{\n\t\"disableAllHooks\": \"true\"\n}"), None]
    {
        let sandbox = Sandbox::new();
        original.map(|text| sandbox.write(USER, text));
        sandbox.hookctl("disable-all").exits(0).says("status line").says(hookctl::client::START_WITHOUT_HOOKS);
        let off = sandbox.read(USER);
        sandbox.hookctl("disable-all").exits(0);
        assert_eq!(sandbox.read(USER), off);
        assert_eq!(sandbox.read_json(USER)["disableAllHooks"], true);
        assert!(!sandbox.path(LOCAL).exists());
        sandbox.hookctl("enable-all").exits(0);
        assert_eq!(std::fs::read_to_string(sandbox.path(USER)).ok().as_deref(), original);
    }
}

#[test]
fn edits_made_while_hooks_are_off_stay() {
    let sandbox = Sandbox::new();
    sandbox.write_json(USER, &json!({"disableAllHooks": false}));
    sandbox.hookctl("disable-all").exits(0);
    sandbox.write_json(USER, &json!({"model": "opus", "disableAllHooks": true}));
    sandbox.hookctl("-C / enable-all").exits(0);
    assert_eq!(sandbox.read_json(USER), json!({"model": "opus", "disableAllHooks": false}));
}

#[test]
fn a_switch_that_was_already_off_is_put_back_off_and_can_then_be_lifted() {
    let sandbox = Sandbox::new();
    sandbox.write_json(USER, &json!({"disableAllHooks": true}));
    sandbox.hookctl("disable-all").exits(0);
    sandbox.hookctl("enable-all").exits(0).says("still off");
    sandbox.hookctl("enable-all").exits(0).says("on again");
}

#[test]
fn it_works_without_history_or_lock() {
    let sandbox = Sandbox::new();
    sandbox.write("~/.local/state", "a file where the folder should be");
    sandbox.write("~/.claude/hookctl/secret-guard.toml", "not toml");
    sandbox.hookctl("disable-all").exits(0);
    assert_eq!(sandbox.read_json(USER)["disableAllHooks"], true);
    sandbox.hookctl("enable-all").exits(0).says("on again");
}

#[test]
fn it_leaves_the_project_file_alone_unless_asked() {
    let sandbox = Sandbox::new();
    sandbox.write(USER, "{,");
    sandbox.write(LOCAL, "{,");
    sandbox.write_json(PROJECT, &foreign("Stop", "true"));
    sandbox.hookctl("disable-all").exits(1).says("still on").says(hookctl::client::START_WITHOUT_HOOKS);
    sandbox.hookctl("disable-all --scope project").exits(0);
    assert_eq!(listed(&sandbox)[0]["state"], "switched-off");
    sandbox.hookctl("enable-all").exits(0);
    assert_eq!(sandbox.read_json(PROJECT), foreign("Stop", "true"));
}

#[test]
fn it_says_what_managed_settings_keep_running() {
    let sandbox = Sandbox::new();
    sandbox.write_json("../managed/managed-settings.json", &foreign("Stop", "audit"));
    sandbox.hookctl("disable-all").exits(0).says("1 managed hook");
    sandbox.write_json("../managed/managed-settings.json", &json!({"disableAllHooks": false}));
    sandbox.hookctl("disable-all").exits(1).says("managed-settings.json");
}

#[test]
fn a_local_false_overrides_a_project_that_switches_hooks_off() {
    let sandbox = Sandbox::new();
    sandbox.write_json(PROJECT, &json!({"disableAllHooks": true}));
    sandbox.hookctl("enable-all").exits(0).says("--scope local");
    sandbox.hookctl("enable-all --scope local").exits(0).says("on again");
}
