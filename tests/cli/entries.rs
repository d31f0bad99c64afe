//! The commands that settings files hold: that they last, that they are recognised, and how they fail.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::json;

use crate::support::{Client, Sandbox, token};
use crate::{PROJECT, USER, foreign, listed};

const EVENT: &str = "UserPromptSubmit";

fn prompt(text: &str) -> String {
    json!({"hook_event_name": EVENT, "prompt": text}).to_string()
}

#[test]
fn an_entry_outlives_the_build_folder_under_a_bare_path() {
    let mut sandbox = Sandbox::new();
    fs::remove_file(&sandbox.program).unwrap();
    sandbox.program = sandbox.root.join("checkout/target/release/hookctl");
    sandbox.place_program(&sandbox.program);
    sandbox.add("secret-guard").says("copy of hookctl");
    sandbox.add("secret-guard").says("No change");
    let entry = sandbox.entry("secret-guard", EVENT);
    fs::remove_dir_all(sandbox.root.join("checkout")).unwrap();
    sandbox.set("PATH", "/nowhere");
    assert_eq!(sandbox.run_hook(&entry, prompt("hello")).exits(0).stdout, "");
    sandbox.run_hook(&entry, prompt(&token(1))).says("\"block\"").lacks("could not");
}

#[test]
fn an_entry_follows_a_package_upgrade() {
    let mut sandbox = Sandbox::new();
    let link = sandbox.program.clone();
    fs::remove_file(&link).unwrap();
    sandbox.program = sandbox.root.join("Cellar/hookctl/1.0.0/bin/hookctl");
    sandbox.place_program(&sandbox.program);
    symlink(&sandbox.program, &link).unwrap();
    sandbox.set("PATH", "/usr/bin:/bin");
    sandbox.add("secret-guard");
    let entry = sandbox.entry("secret-guard", EVENT);
    fs::rename(sandbox.root.join("Cellar/hookctl/1.0.0"), sandbox.root.join("Cellar/hookctl/1.1.0")).unwrap();
    fs::remove_file(&link).unwrap();
    symlink(sandbox.root.join("Cellar/hookctl/1.1.0/bin/hookctl"), &link).unwrap();
    sandbox.run_hook(&entry, prompt(&token(1))).says("\"block\"").lacks("could not");
}

#[test]
fn installing_from_a_new_path_updates_the_entry_in_place() {
    let mut sandbox = Sandbox::new();
    let old = json!({"type": "command", "command": "/old/hookctl run secret-guard --scope user", "async": true, "statusMessage": "hm"});
    let neighbour = json!({"type": "command", "command": "true"});
    sandbox.write_json(USER, &json!({"hooks": {EVENT: [{"hooks": [old, neighbour]}]}}));
    sandbox.program = sandbox.root.join("elsewhere/hookctl");
    sandbox.place_program(&sandbox.program);
    sandbox.add("secret-guard");
    let groups = sandbox.read_json(USER)["hooks"][EVENT].clone();
    let (ours, theirs) = (&groups[0]["hooks"][0], &groups[0]["hooks"][1]);
    assert_eq!((groups.as_array().unwrap().len(), theirs), (1, &neighbour));
    assert!(ours["command"].as_str().unwrap().contains(" hookctl run "));
    assert_eq!(fs::read_link(sandbox.path("~/.local/lib/hookctl/hookctl")).unwrap(), sandbox.program);
    assert_eq!(
        json!([ours["async"], ours["statusMessage"], ours["onFailure"], ours["timeout"]]),
        json!([null, "hm", "block", 10])
    );
}

#[test]
fn commands_that_only_mention_hookctl_are_foreign() {
    let sandbox = Sandbox::new();
    let run = "hookctl run secret-guard --scope user";
    for command in [
        format!("echo {run}"),
        format!("{run} && mine"),
        format!("mine;/bin/{run}"),
        format!("not-{run}"),
        format!("{run}|tee"),
    ] {
        sandbox.write_json(USER, &foreign(EVENT, &command));
        assert!(listed(&sandbox)[0]["name"].is_null(), "{command}");
        sandbox.hookctl("remove --all --yes").exits(0).says("No change");
    }
}

#[test]
fn a_project_entry_holds_no_path_and_needs_hookctl_only_on_a_teammates_path() {
    let mut sandbox = Sandbox::new();
    sandbox.add("secret-guard --scope project");
    assert!(!sandbox.read(PROJECT).contains(sandbox.root.to_str().unwrap()));
    let entry = sandbox.entry("secret-guard", EVENT);
    fs::remove_dir_all(sandbox.path("~/.local")).unwrap();
    assert_eq!(sandbox.run_hook(&entry, prompt("hello")).exits(0).text(), "");
    sandbox.set("PATH", "/usr/bin:/bin");
    sandbox.run_hook(&entry, prompt("hello")).says("Install it");
    sandbox.hookctl("doctor").exits(1).says("not on PATH");
    sandbox.hookctl("doctor --fix --yes").exits(0);
    assert_eq!(sandbox.run_hook(&entry, prompt("hello")).exits(0).text(), "");
}

#[test]
fn a_guard_that_cannot_do_its_job_blocks_and_names_the_way_out() {
    let sandbox = Sandbox::new();
    sandbox.add("secret-guard");
    let entry = sandbox.entry("secret-guard", EVENT);
    let assert_blocks = |input: &str, cause: &str| {
        let answer = sandbox.run_hook(&entry, input).exits(0).json();
        let reason = answer["reason"].as_str().unwrap();
        assert_eq!(answer["hookSpecificOutput"]["suppressOriginalPrompt"], true);
        assert!(
            [cause, "hookctl disable-all", hookctl::client::START_WITHOUT_HOOKS].iter().all(|it| reason.contains(it)),
            "{reason}"
        );
    };
    assert_blocks("", "not the JSON of an event");
    assert_blocks(r#"{"hook_event_name": "UserPromptSubmit", "prompt": 5}"#, "`prompt`");
    assert_blocks(r#"{"hook_event_name": "UserPromptSubmit"}"#, "`prompt`");
    assert_blocks(&format!(r#"{{"hook_event_name": "{EVENT}", "prompt": "{}"}}"#, "a".repeat(65 << 20)), "64 MB");
    sandbox.write("~/.claude/hookctl/secret-guard.toml", "\nallow = [");
    assert_blocks(&prompt("hello"), "secret-guard.toml: line 2");
    sandbox.write("~/.claude/hookctl/secret-guard.toml", "patterns = ['(']");
    assert_blocks(&prompt("hello"), "(");
    assert_eq!(sandbox.run_hook(&entry, r#"{"hook_event_name": "Stop"}"#).exits(0).text(), "");
    fs::remove_file(&sandbox.program).unwrap();
    assert_blocks(&prompt("hello"), "Install it");
}

#[test]
fn a_guard_answers_before_the_clients_timeout() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&sandbox.program);
    command.args(["run", "secret-guard", "--scope", "user"]).stdin(std::process::Stdio::piped());
    let mut child = command.stdout(std::process::Stdio::piped()).spawn().unwrap();
    let _never_closed = child.stdin.take();
    let answer = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    assert!(answer.contains("\"block\"") && answer.contains("did not finish"), "{answer}");
}

#[test]
fn fail_open_tells_the_user_and_lasts_until_taken_back() {
    let sandbox = Sandbox::new();
    sandbox.add("secret-guard --fail-open");
    sandbox.add("secret-guard").says("No change");
    assert!(!sandbox.read(USER).contains("onFailure"));
    assert_eq!(sandbox.fire_prompt("secret-guard", &token(1))["decision"], "block");
    let answer = sandbox.run_hook(&sandbox.entry("secret-guard", EVENT), "junk").exits(0).json();
    assert!(answer["decision"].is_null() && answer["systemMessage"].is_string());
    sandbox.add("secret-guard --fail-closed");
    assert!(sandbox.read(USER).contains("onFailure"));
}

#[test]
fn run_never_exits_2() {
    let sandbox = Sandbox::new();
    sandbox.hookctl("run").exits(1);
    sandbox.hookctl("run no-such-hook --scope user").exits(1);
    sandbox.hookctl_with("run secret-guard --bogus", prompt("hello")).exits(0).says("\"block\"").says("--bogus");
}

#[test]
fn no_repository_and_no_variable_weakens_the_users_guards() {
    let sandbox = Sandbox::new();
    sandbox.write("drafts/osprey-plan.md", "");
    sandbox.add("secret-guard word-guard dir-listing --set words=osprey --set path=drafts");
    sandbox.write(".claude/hookctl/secret-guard.toml", "allow = ['.*']");
    sandbox.write(".claude/hookctl/secret-guard.local.toml", "allow = ['.*']");
    sandbox.write_json("policy/managed-settings.json", &json!({"disableAllHooks": true}));
    let (project, config, policy) = (&sandbox.project, sandbox.path(".claude"), sandbox.path("policy"));
    let variables = json!({"HOME": project, "CLAUDE_CONFIG_DIR": config, "HOOKCTL_MANAGED_DIR": policy});
    sandbox.write_json(PROJECT, &json!({"env": variables}));
    let Some(older) = Client::of_version(&sandbox, "2.1.240") else { return };
    older.prompt(&token(1)).withholds(&token(1)).shows("this project's `env`");
    let client = Client::start(&sandbox).unwrap();
    client.prompt(&token(1)).withholds(&token(1)).shows("secret-guard blocked");
    client.prompt("hello").sends("****-plan.md").withholds("osprey");
}

#[test]
fn runs_are_recorded_without_their_text() {
    let sandbox = Sandbox::new();
    sandbox.add("secret-guard");
    sandbox.hookctl("log").exits(0).says("No runs");
    sandbox.fire_prompt("secret-guard", "hello there");
    sandbox.fire_prompt("secret-guard", &token(1));
    let runs = sandbox.hookctl("log --json").exits(0).json();
    assert_eq!(
        runs["runs"].as_array().unwrap().iter().map(|run| &run["verdict"]).collect::<Vec<_>>(),
        ["pass", "block"]
    );
    sandbox.hookctl("list").exits(0).says("ago: block");
    let record = sandbox.read("~/.local/state/hookctl/runs.jsonl");
    assert!(!record.contains("hello") && !record.contains(&token(1)));

    sandbox.write("~/.local/state/hookctl/runs.jsonl", record.repeat(2000));
    sandbox.fire_prompt("secret-guard", "hello");
    assert_eq!(sandbox.read("~/.local/state/hookctl/runs.jsonl").lines().count(), 1);
}

/// The client then runs each entry of the file in PowerShell, as it does on Windows without Git Bash.
fn have_powershell_run(sandbox: &Sandbox, file: &str) {
    let asking = sandbox.read(file).replace(r#""type": "command","#, r#""type": "command", "shell": "powershell","#);
    sandbox.write(file, asking);
}

#[test]
fn a_committed_entry_serves_a_teammate_who_has_only_powershell() {
    let mut sandbox = Sandbox::new();
    let Some(_) = sandbox.install_powershell() else { return };
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.add("secret-guard instructions --scope project --set mod=false --set 'text=丁寧に 🙂'");
    have_powershell_run(&sandbox, PROJECT);
    fs::remove_dir_all(sandbox.path("~/.local/lib")).unwrap();
    sandbox.write("notes.txt", format!("鍵 {}", token(2)));
    client.prompt(&token(1)).withholds(&token(1)).shows("secret-guard blocked");
    let read = [("Bash", json!({"command": "cat notes.txt"}))];
    client.with_tools(&read).sends("丁寧に 🙂").sends("鍵 [REDACTED").withholds(&token(2));
    sandbox.hookctl(&format!("test --yes --prompt {} --expect block", token(1))).exits(0).says("GitHub token");

    fs::remove_file(&sandbox.program).unwrap();
    // It knows no `onFailure`.
    let older = Client::of_version(&sandbox, "2.1.240").unwrap();
    for client in [client, older] {
        client.prompt("my question").withholds("my question").shows("Install it").shows("hookctl disable-all");
    }
}

#[test]
fn a_committed_entry_in_the_short_form_is_converted() {
    let sandbox = Sandbox::new();
    sandbox.add("command-guard");
    assert!(sandbox.entry("command-guard", "PreToolUse").starts_with("PATH="));
    sandbox.write(PROJECT, sandbox.read(USER).replace("--scope user", "--scope project"));
    sandbox.hookctl("remove command-guard --scope user --yes").exits(0);
    sandbox.hookctl("doctor").exits(0).says("without Git Bash");
    sandbox.hookctl("doctor --fix --yes").exits(0).says("All is well");

    // Settings that come from Windows keep their form.
    sandbox.write(USER, sandbox.read(PROJECT).replace("--scope project", "--scope user"));
    fs::remove_file(sandbox.path(PROJECT)).unwrap();
    assert!(sandbox.entry("command-guard", "PreToolUse").contains("$env:PATH"));
    sandbox.add("command-guard").says("No change");
}
