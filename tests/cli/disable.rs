use serde_json::json;

use crate::support::Sandbox;
use crate::{PROJECT, USER, foreign, id_of, listed};

#[test]
fn hooks_come_back_in_their_places_in_any_order() {
    let sandbox = Sandbox::new();
    let handlers = ["a", "b", "c"].map(|name| json!({"type": "command", "command": name, "timeout": 3}));
    let alone = json!({"hooks": [{"type": "command", "command": "d"}]});
    let settings = json!({"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": handlers}, alone]}});
    sandbox.write(PROJECT, settings.to_string());
    for (off, on) in [("abc", "abc"), ("cba", "cab"), ("bdca", "bacd"), ("ca", "ca")] {
        for name in off.chars() {
            sandbox.hookctl(&format!("disable {} --yes", id_of(&sandbox, &name.to_string()))).exits(0);
        }
        assert_eq!(listed(&sandbox).iter().filter(|row| row["state"] == "disabled").count(), off.len());
        assert_eq!(sandbox.read(PROJECT).matches("\"type\"").count(), 4 - off.len());
        for name in on.chars() {
            sandbox.hookctl(&format!("enable {} --yes", id_of(&sandbox, &name.to_string()))).exits(0);
        }
        assert_eq!(sandbox.read(PROJECT), settings.to_string());
    }
    assert!(!sandbox.path(".claude/hookctl").exists());
}

#[test]
fn a_disabled_built_in_can_be_enabled_added_or_removed() {
    let sandbox = Sandbox::new();
    sandbox.write(USER, "{\n  \"model\": \"opus\"\n}\n");
    sandbox.add("secret-guard");
    let installed = sandbox.read(USER);
    for back in ["enable", "add"] {
        sandbox.hookctl("disable secret-guard --yes").exits(0);
        sandbox.hookctl("disable secret-guard --yes").exits(0).says("No change");
        assert!(!sandbox.read(USER).contains("secret-guard"));
        sandbox.hookctl(&format!("{back} secret-guard --yes")).exits(0);
        assert_eq!(sandbox.read(USER), installed);
    }
    sandbox.hookctl("disable secret-guard --yes").exits(0);
    sandbox.hookctl("remove secret-guard --yes").exits(0);
    assert_eq!(sandbox.read(USER), "{\n  \"model\": \"opus\"\n}\n");
    assert!(listed(&sandbox).is_empty());
}

#[test]
fn a_hook_comes_back_after_its_group_was_deleted_and_never_enters_git() {
    let sandbox = Sandbox::new();
    sandbox.git_init();
    sandbox.add("--event PostToolUse --matcher Edit --command true --scope project");
    let (id, settings) = (id_of(&sandbox, "true"), sandbox.read_json(PROJECT));
    sandbox.hookctl(&format!("disable {id} --yes")).exits(0);
    std::fs::remove_file(sandbox.path(PROJECT)).unwrap();
    assert_eq!(sandbox.sh("git status --porcelain").stdout, "");
    sandbox.hookctl(&format!("enable {id} --yes")).exits(0);
    assert_eq!(sandbox.read_json(PROJECT), settings);

    sandbox.hookctl(&format!("disable {id} --yes")).exits(0);
    sandbox.write_json(PROJECT, &settings);
    sandbox.hookctl(&format!("enable {id} --yes")).exits(0);
    assert_eq!((sandbox.read_json(PROJECT), listed(&sandbox).len()), (settings, 1));
}

#[test]
fn enable_brings_back_the_very_hook_beside_any_look_alike() {
    for difference in [json!({"if": "Bash(rm *)"}), json!({"timeout": 9}), json!({"async": true}), json!({})] {
        let sandbox = Sandbox::new();
        let second = json!({"type": "command", "command": "check", "if": "Bash(git *)"});
        let mut third = second.clone();
        third.as_object_mut().unwrap().extend(difference.as_object().unwrap().clone());
        let groups = [json!({"type": "command", "command": "first"}), second, third].map(|it| json!({"hooks": [it]}));
        sandbox.write_json(USER, &json!({"hooks": {"PreToolUse": groups}}));
        let id = listed(&sandbox)[1]["id"].as_str().unwrap().to_owned();
        sandbox.hookctl(&format!("disable {id} --yes")).exits(0);
        sandbox.hookctl(&format!("remove {} --yes", id_of(&sandbox, "first"))).exits(0);
        sandbox.hookctl(&format!("enable {id} --yes")).exits(0).says("Now enabled");
        assert_eq!(sandbox.read_json(USER)["hooks"]["PreToolUse"], json!(groups[1..]), "{difference}");
    }
}

#[test]
fn a_settings_file_that_is_mounted_by_itself_is_written_or_left_whole() {
    for is_writable in [true, false] {
        let sandbox = Sandbox::new();
        let outside = sandbox.write_json("../outside.json", &foreign("Stop", "true"));
        let (inside, before) = (sandbox.write(USER, ""), sandbox.read(&outside));
        let options = if is_writable { "bind" } else { "bind,ro" };
        if !sandbox.mount(&["-o", options, outside.to_str().unwrap(), inside.to_str().unwrap()]) {
            return;
        }
        let output = sandbox.hookctl(&format!("disable {} --yes", id_of(&sandbox, "true")));
        output.exits(i32::from(!is_writable)).says(if is_writable { "Now disabled" } else { "nothing was changed" });
        let states = Vec::from_iter(listed(&sandbox).iter().map(|row| row["state"].clone()));
        assert_eq!(states, [if is_writable { "disabled" } else { "active" }]);
        sandbox.hookctl("undo --yes").exits(0);
        assert_eq!(sandbox.read(&outside), before);
        assert!(!sandbox.path("~/.claude/hookctl").exists());
    }
}
