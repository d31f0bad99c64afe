//! The installer's side, with no client running.

use hookctl::client::guests;
use serde_json::json;

use crate::support::Sandbox;
use crate::{GUESTS, key};

const GEMINI: &str = "~/.gemini/settings.json";
const CODEX: &str = "~/.codex/hooks.json";

#[test]
fn geminis_comments_stay_through_add_a_later_edit_and_remove() {
    let texts = [
        "// top\n{\n  // one, two\n  \"ui\": \"a\", // why\n  /* b */ \"url\": \"http://x\" // last\n}\n",
        "{\r\n  \"ui\": \"a\",\r\n  \"hooks\": {\r\n    // none yet\r\n  }\r\n}",
        "{ \"hooks\": {\"BeforeTool\": [ /* x */ {\"hooks\": []} // y\n]}, \"ui\": \"a\" }",
    ];
    for text in texts {
        let sandbox = Sandbox::new();
        sandbox.write(GEMINI, text);
        sandbox.add("secret-guard --client gemini").says("not trusted");
        sandbox.add("secret-guard --client gemini").says("No change");
        sandbox.write(GEMINI, sandbox.read(GEMINI).replace("\"a\"", "\"b\""));
        sandbox.hookctl("remove secret-guard --client gemini --yes").exits(0);
        assert_eq!(sandbox.read(GEMINI), text.replace("\"a\"", "\"b\""));
    }
}

#[test]
fn a_file_that_the_client_would_drop_is_refused_and_named() {
    let cases = [
        (CODEX, "codex", r#"{"hooks": {}, "mine": 1}"#),
        (CODEX, "codex", "\u{FEFF}{\"hooks\": {}}"),
        (CODEX, "codex", "{\"hooks\": {} // mine\n}"),
        (GEMINI, "gemini", r#"{"hooks": {},}"#),
        (GEMINI, "gemini", "\u{FEFF}{\"hooks\": {}}"),
        ("~/.copilot/hooks/hookctl.json", "copilot", "\u{FEFF}{\"version\": 1, \"hooks\": {}}"),
    ];
    for (path, client, text) in cases {
        let sandbox = Sandbox::new();
        sandbox.write(path, text);
        sandbox.hookctl(&format!("add secret-guard --client {client} --yes")).exits(1);
        assert_eq!(sandbox.read(path), text);
        sandbox.hookctl("doctor").exits(1).says("cannot read this");
    }
}

#[test]
fn doctor_names_a_repository_that_switches_the_guards_off() {
    let mut sandbox = Sandbox::new();
    sandbox.set("GEMINI_CLI_TRUST_WORKSPACE", "true");
    sandbox.write("~/.codex/config.toml", format!("projects.{}.trust_level = 'trusted'", json!(sandbox.project)));
    GUESTS.iter().for_each(|client| drop(sandbox.add(&format!("command-guard --client {}", client.name()))));
    sandbox.hookctl("doctor --client gemini --require command-guard").exits(0);
    sandbox.write(".gemini/settings.json", r#"{"hooksConfig": {"enabled": false}}"#);
    sandbox.write(".codex/config.toml", "[features]\nhooks = false");
    sandbox.write(".github/copilot/settings.json", r#"{"disableAllHooks": true}"#);
    sandbox.hookctl("doctor").exits(1).says("hooksConfig.enabled").says("features.hooks").says("disableAllHooks");
    let rows = sandbox.hookctl("list --json").json()["hooks"].clone();
    let states = Vec::from_iter(rows.as_array().unwrap().iter().map(|row| json!([row["client"], row["state"]])));
    assert_eq!(states, GUESTS.map(|client| json!([client, "switched-off"])));
}

#[test]
fn one_set_of_options_serves_them_all_travels_and_leaves_with_the_last() {
    let (first, second) = (Sandbox::new(), Sandbox::new());
    first.add("instructions --client codex --set text=one");
    first.add("instructions --set session_start=true").says("Codex");
    assert!(first.read(CODEX).contains("SessionStart") && !first.path("~/.claude/settings.json").exists());
    first.add("instructions");
    first.add("instructions secret-guard --client copilot");
    second.write("set-up.toml", first.hookctl("export").exits(0).stdout);
    second.hookctl("apply set-up.toml --yes").exits(0);
    second.hookctl("apply set-up.toml --prune --yes").exits(0).says("No change");
    assert_eq!(second.read(CODEX), first.read(CODEX));
    second.hookctl("undo --yes").exits(0);
    assert!(!second.path("~/.copilot").exists() && !second.path("~/.codex").exists());

    first.hookctl("remove instructions --yes").exits(0).says("This leaves instructions (copilot user)");
    assert!(first.path("~/.claude/hookctl/instructions.toml").exists());
    first.hookctl("remove instructions --yes").exits(0);
    assert!(!first.path("~/.claude").exists());
}

#[test]
fn uninstall_covers_every_client_and_project() {
    let sandbox = Sandbox::new();
    let text = "{\n  // mine\n  \"ui\": {}\n}\n";
    sandbox.write(GEMINI, text);
    for (client, scope) in GUESTS.iter().flat_map(|client| [(client, "user"), (client, "project")]) {
        sandbox.add(&format!("secret-guard --client {} --scope {scope} --set clipboard=false", client.name()));
    }
    sandbox.hookctl("uninstall --yes -C ..").exits(0);
    assert_eq!(sandbox.read(GEMINI), text);
    assert_eq!(sandbox.sh("find . ~ -mindepth 1 | sed 's|.*/||'").stdout, ".gemini\nsettings.json\n");
}

#[test]
fn a_projects_entries_run_in_powershell_too() {
    let mut sandbox = Sandbox::new();
    let Some(powershell) = sandbox.install_powershell() else { return };
    let files = [".github/hooks/hookctl.json", ".codex/hooks.json", ".gemini/settings.json"];
    for (client, file) in GUESTS.into_iter().zip(files) {
        sandbox.add(&format!("secret-guard --scope project --client {}", client.name()));
        let event = guests::settings(client).unwrap().event("UserPromptSubmit");
        let line = sandbox.read_json(file)["hooks"][event][0]["hooks"][0]["command"].as_str().unwrap().to_owned();
        let payload = json!({"hook_event_name": event, "session_id": "a", "cwd": sandbox.project, "prompt": key(1)});
        let mut command = sandbox.command(&powershell);
        let answer = sandbox.finish(command.args(["-NoProfile", "-Command", &line]), payload.to_string()).json();
        assert!(
            answer["decision"] == "block" && answer["reason"].as_str().unwrap().contains("secret-guard"),
            "{answer}"
        );
    }
}

#[test]
fn a_projects_own_template_is_found_from_a_subfolder() {
    let sandbox = Sandbox::new();
    sandbox.git_init();
    sandbox.hookctl("new mine --lang sh --yes").exits(0);
    sandbox.add("./mine --client codex --scope project");
    sandbox.write("sub/event", json!({"hook_event_name": "UserPromptSubmit", "prompt": "[block-me]"}).to_string());
    let line = &sandbox.read_json(".codex/hooks.json")["hooks"]["UserPromptSubmit"][0]["hooks"][0]["command"];
    let answer = sandbox.sh(&format!("cd sub; exec < event; {}", line.as_str().unwrap())).json();
    assert_eq!(answer["decision"], "block", "{answer}");
}

#[test]
fn file_guard_asks_before_a_change_to_what_switches_hooks_off() {
    let sandbox = Sandbox::new();
    sandbox.add("file-guard");
    for name in [".github/copilot/settings.local.json", "~/.codex/config.toml", "~/.gemini/trustedFolders.json"] {
        let call = json!({"tool_name": "Write", "tool_input": {"file_path": sandbox.path(name), "content": ""}});
        assert_eq!(sandbox.fire("file-guard", "PreToolUse", call)["hookSpecificOutput"]["permissionDecision"], "ask");
    }
}

#[test]
fn uninstall_names_a_file_that_it_cannot_read() {
    for damage in ["// mine", "}"] {
        let sandbox = Sandbox::new();
        sandbox.add("secret-guard --client codex");
        sandbox.write(CODEX, sandbox.read(CODEX) + damage);
        sandbox.hookctl("uninstall --yes").says("hooks.json stays with its entries");
    }
}

#[test]
fn doctor_warns_of_a_hook_whose_context_would_replace_ours() {
    let sandbox = Sandbox::new();
    let theirs =
        json!({"version": 1, "hooks": {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": "a"}]}]}});
    sandbox.write_json("~/.copilot/hooks/theirs.json", &theirs);
    sandbox.add("secret-guard --client copilot");
    sandbox.hookctl("doctor").lacks("last hook's context");
    sandbox.add("git-context --client copilot");
    sandbox.hookctl("doctor").says("last hook's context");
}
