use serde_json::json;

use crate::support::{Sandbox, token};
use crate::{LOCAL, PROJECT, USER, foreign, id_of, listed};

#[test]
fn without_a_terminal_or_yes_it_shows_the_diff_and_writes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.hookctl("add secret-guard").exits(1).says("+++ ").says("UserPromptSubmit").says("user scope").says("--yes");
    sandbox.hookctl("add secret-guard --dry-run --yes").exits(0).says("+  \"hooks\"");
    sandbox.hookctl("init").exits(1).says("secret-guard");
    assert_eq!(sandbox.home.read_dir().unwrap().count(), 0);
}

#[test]
fn adding_twice_changes_nothing_and_removing_leaves_no_trace() {
    let sandbox = Sandbox::new();
    sandbox.hookctl("init --yes").exits(0);
    let once = sandbox.read(USER);
    sandbox.add("secret-guard").says("No change");
    assert_eq!(sandbox.read(USER), once);
    sandbox.hookctl("remove --all --yes").exits(0);
    assert!(!sandbox.path(USER).exists());
    sandbox.hookctl("remove secret-guard --yes").exits(0).says("No change");
}

#[test]
fn slips_get_a_suggestion() {
    let sandbox = Sandbox::new();
    sandbox.hookctl("add secret-gaurd").exits(2).says("did you mean `secret-guard`");
    sandbox.hookctl("add secret-guard --set alow=x").exits(2).says("did you mean `allow`");
    sandbox.hookctl("add secret-guard --unset alow").exits(2).says("did you mean `allow`");
    sandbox.hookctl("add --event pretooluse --command x").exits(2).says("did you mean `PreToolUse`");
    sandbox.hookctl("remove secret-gard").exits(1).says("did you mean `secret-guard`");
    sandbox.hookctl("show secret").exits(2).says("did you mean `secret-guard`");
}

#[test]
fn any_command_is_installed_without_being_run() {
    let sandbox = Sandbox::new();
    sandbox.add("--event PostToolUse --matcher Edit --command 'touch ran' --timeout 5").says("local scope");
    let handler = json!({"type": "command", "command": "touch ran", "timeout": 5});
    assert_eq!(sandbox.read_json(LOCAL), json!({"hooks": {"PostToolUse": [{"matcher": "Edit", "hooks": [handler]}]}}));
    sandbox.add("--event PostToolUse --matcher Edit --command 'touch ran' --timeout 7");
    assert_eq!(sandbox.read_json(LOCAL)["hooks"]["PostToolUse"][0]["hooks"][0]["timeout"], 7);
    assert_eq!(listed(&sandbox).len(), 1);
    assert!(!sandbox.path("ran").exists());

    sandbox.hookctl("remove --all --yes").exits(0).says("No change");
    sandbox.hookctl(&format!("remove {} --yes", id_of(&sandbox, "touch ran"))).exits(0);
    assert!(listed(&sandbox).is_empty());
}

#[test]
fn a_file_that_the_client_rejects_is_refused_with_place_and_cause() {
    let sandbox = Sandbox::new();
    let cases = [
        ("{\n  \"model\": \"x\",\n}", "line 2, column 15: trailing commas"),
        ("{\n  // mine\n}", "line 2, column 3: comments"),
        ("[]", "must be an object"),
        ("{\"a\": \"two\nlines\"}", "control character"),
        ("{\n\"model\": 5}", "line 2, column 1: `model` must be a string"),
        (r#"{"hooks": {"PreToolUse": [{"type": "command", "command": "x"}]}}"#, "inside a group"),
        (r#"{"_off": {"PreToolUse": [{"hooks": []}]}}"#, "outside its place"),
        (r#"{"statusLine": {"command": "x"}}"#, "`statusLine.type` is missing"),
        (&"[".repeat(100_000), "nested more than"),
    ];
    for (text, cause) in cases {
        sandbox.write(USER, text);
        sandbox.hookctl("add secret-guard --yes").exits(1).says(cause);
        assert_eq!(sandbox.read(USER), text);
    }
    sandbox.hookctl("add secret-guard --yes --force").exits(1);
    sandbox.write(USER, r#"{"model": 5}"#);
    sandbox.add("secret-guard --force").says("inactive");
}

#[test]
fn a_hook_that_is_switched_off_is_installed_and_called_inactive() {
    let sandbox = Sandbox::new();
    let project = sandbox.write_json(PROJECT, &json!({"disableAllHooks": true}));
    sandbox.add("secret-guard").says("inactive").says(project.to_str().unwrap());
    assert!(listed(&sandbox).iter().all(|row| row["enabled"] == false));
}

#[test]
fn it_says_which_project_folder_it_chose() {
    let sandbox = Sandbox::new();
    sandbox.git_init();
    sandbox.write("sub/file", "");
    sandbox.hookctl("-C sub add secret-guard --scope project --yes").exits(0).says("only when Claude Code starts in");
    assert!(sandbox.path("sub/.claude/settings.json").exists());
    sandbox.hookctl("-C sub add secret-guard --scope local --yes").exits(0).says("the repository at");
    assert!(sandbox.path(LOCAL).exists());
    sandbox.hookctl("-C ../home add secret-guard --scope project --yes").exits(1).says("--scope user");
}

#[test]
fn local_files_stay_out_of_git_in_a_linked_working_tree_too() {
    let sandbox = Sandbox::new();
    sandbox.git_init();
    sandbox.sh("git worktree add -q ../other").exits(0);
    sandbox.hookctl("-C ../other add secret-guard --scope local --set allow=x --yes").exits(0);
    assert!(sandbox.path(".claude/hookctl/secret-guard.local.toml").exists());
    assert_eq!(sandbox.sh("git status --porcelain").exits(0).stdout, "");
}

#[test]
fn the_clients_own_folder_can_be_moved() {
    let mut sandbox = Sandbox::new();
    sandbox.set("CLAUDE_CONFIG_DIR", sandbox.root.join("config"));
    sandbox.add("secret-guard --set patterns=xyzzy");
    assert!(sandbox.root.join("config/hookctl/secret-guard.toml").exists() && !sandbox.path("~/.claude").exists());
    assert_eq!(sandbox.fire_prompt("secret-guard", "xyzzy")["decision"], "block");

    std::fs::rename(sandbox.root.join("config"), sandbox.root.join("moved")).unwrap();
    sandbox.set("CLAUDE_CONFIG_DIR", sandbox.root.join("moved"));
    assert!(sandbox.fire_prompt("secret-guard", "xyzzy")["reason"].as_str().unwrap().contains("your own pattern"));
    sandbox.hookctl("doctor --strict").exits(0);
    sandbox.hookctl("doctor --strict").exits(0);
}

#[test]
fn diffs_and_lists_hide_secrets_and_cannot_steer_the_terminal() {
    let sandbox = Sandbox::new();
    let mut settings = foreign("Stop", &format!("notify --key {} \u{1b}[2J \u{9b}2J", token(1)));
    settings["env"] = json!({"PLAIN": "looks-like-nothing"});
    sandbox.write(USER, settings.to_string());
    sandbox.add("secret-guard").says("****").lacks(&token(1)).lacks("looks-like-nothing").lacks("\u{9b}");
    sandbox.hookctl("list").exits(0).says("notify --key ****").lacks("\u{1b}").lacks("\u{9b}");
    sandbox.hookctl("list --json").exits(0).lacks(&token(1));
}

#[test]
fn managed_and_plugin_hooks_are_listed_but_not_edited() {
    let sandbox = Sandbox::new();
    sandbox.write_json("../managed/managed-settings.d/10-audit.json", &foreign("Stop", "audit"));
    sandbox.write_json("../plugin/hooks/hooks.json", &foreign("Stop", "extra"));
    sandbox.write_json(USER, &json!({"enabledPlugins": {"p@m": true}}));
    let installed = json!({"version": 2, "plugins": {"p@m": [{"installPath": sandbox.root.join("plugin")}]}});
    sandbox.write_json("~/.claude/plugins/installed_plugins.json", &installed);
    assert_eq!(listed(&sandbox).iter().map(|row| &row["scope"]).collect::<Vec<_>>(), ["managed", "plugin"]);
    sandbox.hookctl(&format!("remove {} --yes", id_of(&sandbox, "audit"))).exits(1).says("managed");
}
