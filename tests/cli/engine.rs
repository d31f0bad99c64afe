//! The guards of a scope share one entry an event, and speak once.

use std::fs;

use anyhow::Result;
use hookctl::client::{Entry, Places};
use hookctl::engine::run;
use hookctl::hooks::{BuiltIn, Code, Hook, Setup, Template};
use hookctl::messages::Message;
use hookctl::model::{Input, Scope, Verdict};
use serde_json::json;

use crate::support::{Client, Sandbox, token};
use crate::{LOCAL, USER, foreign, listed};

const FIVE: &str = "secret-guard pii-guard word-guard command-guard file-guard --set words=osprey --set paths=*.lock";
const ADDRESS: &str = "k.mizuno81@mailbox.co.jp";

#[test]
fn five_guards_take_one_short_entry_an_event() {
    let sandbox = Sandbox::new();
    let output = sandbox.add(&format!("{FIVE} --scope user")).stdout;
    assert!(output[..output.find("--- ").unwrap()].contains("Saves what a shell command"), "{output}");
    let settings = sandbox.read_json(USER);
    let events = settings["hooks"].as_object().unwrap();
    assert!(events.values().all(|groups| groups.as_array().unwrap().len() == 1 && groups[0]["hooks"][1].is_null()));
    assert!(sandbox.read(USER).len() <= 4000, "{}", sandbox.read(USER).len());

    let sandbox = Sandbox::new();
    sandbox.add(FIVE);
    assert!(sandbox.read(USER).len() + sandbox.read(LOCAL).len() <= 4096);
}

#[test]
fn guards_come_and_go_in_any_order() {
    let sandbox = Sandbox::new();
    sandbox.write_json(USER, &foreign("PreToolUse", "true"));
    let names = ["secret-guard", "pii-guard", "command-guard", "file-guard"];
    let (mut random, original) = (fastrand::Rng::with_seed(11), sandbox.read(USER));
    let mut states = ["absent"; 4];
    for _ in 0..60 {
        let index = random.usize(..4);
        let (verb, state) = match (states[index], random.usize(..3)) {
            ("absent", _) | ("disabled", 0) => ("add", "active"),
            (_, 1) => ("remove", "absent"),
            ("active", _) => ("disable", "disabled"),
            _ => ("enable", "active"),
        };
        sandbox.hookctl(&format!("{verb} {} --scope user --yes", names[index])).exits(0);
        states[index] = state;
        let rows = listed(&sandbox);
        for (name, state) in names.iter().zip(states) {
            let own = Vec::from_iter(rows.iter().filter(|row| row["name"] == *name && row["event"] == "PreToolUse"));
            assert_eq!(Vec::from_iter(own.iter().map(|row| &row["state"])), [state][..usize::from(state != "absent")]);
        }
        sandbox.hookctl("doctor --strict").exits(0);
    }
    sandbox.hookctl("remove --all --yes").exits(0);
    assert_eq!(sandbox.read(USER), original);
}

#[test]
fn guards_that_were_disabled_together_come_back_one_by_one() {
    let sandbox = Sandbox::new();
    sandbox.add("secret-guard pii-guard command-guard");
    let installed = sandbox.read(USER);
    sandbox.hookctl("disable secret-guard pii-guard command-guard --yes").exits(0);
    sandbox.hookctl("enable pii-guard --yes").exits(0);
    assert!(!sandbox.read(USER).contains("secret-guard"));
    sandbox.hookctl("enable command-guard secret-guard --yes").exits(0);
    assert_eq!(sandbox.read(USER), installed);
}

#[test]
fn the_same_settings_work_on_a_second_machine() {
    let first = Sandbox::new();
    first.write("~/words.txt", "osprey\n");
    first.hookctl("new mine --yes").exits(0);
    fs::rename(first.path("mine"), first.path("~/mine")).unwrap();
    let home = first.home.display();
    first.add(&format!("secret-guard word-guard {home}/mine --scope user --set file={home}/words.txt"));

    let mut second = Sandbox::new();
    second.sh(&format!("cd {home} && cp -R .claude words.txt mine ~")).exits(0);
    drop(first);
    fs::remove_file(&second.program).unwrap();
    second.program = second.root.join("opt/hookctl");
    second.place_program(&second.program);
    second.set("PATH", format!("{}/opt:/usr/bin:/bin", second.root.display()));
    let settings = second.read(USER);
    second.hookctl("doctor --strict").exits(0);
    let Some(client) = Client::start(&second) else { return };
    client.prompt("hello").sends("This note comes from a hook");
    client.prompt("osprey").withholds("osprey").shows("word-guard blocked");
    second.add("secret-guard");
    assert_eq!(second.read(USER), settings);
}

#[test]
fn a_block_names_every_finding_and_its_line_in_any_scopes() {
    for scope in ["user", "project"] {
        let sandbox = Sandbox::new();
        sandbox.add("secret-guard");
        sandbox.add(&format!("pii-guard --scope {scope}"));
        let paste = format!("{}{}\nmail {ADDRESS}", "ok\n".repeat(211), token(1));
        let prompt = format!("why?\n\n<pasted_content id=\"1\">\n{paste}\n</pasted_content id=\"1\">");
        let [one, other] = ["secret-guard", "pii-guard"].map(|name| sandbox.fire_prompt(name, &prompt));
        assert_eq!(one, other);
        let reason = one["reason"].as_str().unwrap();
        assert!(
            reason
                .contains("GitHub token (1), email address (1). See line 212 of the paste (GitHub token) and line 213"),
            "{reason}"
        );
        assert!(reason.contains("[allow-secret] [allow-pii]"), "{reason}");

        let result = json!({"tool_name": "Bash", "tool_response": {"stdout": paste, "stderr": ""}});
        let [one, other] = ["secret-guard", "pii-guard"].map(|name| sandbox.fire(name, "PostToolUse", result.clone()));
        assert_eq!(one["hookSpecificOutput"]["updatedToolOutput"], other["hookSpecificOutput"]["updatedToolOutput"]);
        assert!(one["systemMessage"].as_str().unwrap().starts_with("secret-guard and pii-guard hid"));
        assert_eq!(other["systemMessage"].is_null(), scope == "project");
    }
}

#[test]
fn each_suggested_command_works_without_a_terminal_or_a_path() {
    let mut sandbox = Sandbox::named("it's ");
    sandbox.add("secret-guard pii-guard --scope project");
    sandbox.write("my [fixtures]/a.txt", token(2));
    let entry = sandbox.entry("secret-guard", "UserPromptSubmit");
    sandbox.set("PATH", "/usr/bin:/bin");
    for (prompt, label) in
        [(format!("{} {ADDRESS}", token(1)), "from now on: "), ("@\"my [fixtures]/a.txt\"".to_owned(), "fixture: ")]
    {
        let input =
            json!({"hook_event_name": "UserPromptSubmit", "cwd": sandbox.project, "prompt": prompt}).to_string();
        let answer = sandbox.run_hook(&entry, &input).json();
        for (_, command) in answer["reason"].as_str().unwrap().lines().filter_map(|line| line.split_once(label)) {
            sandbox.sh(&format!("cd / && {command}")).exits(0);
        }
        assert_eq!(sandbox.run_hook(&entry, &input).text(), "");
    }
}

#[test]
fn verdicts_are_merged_and_each_guard_is_recorded() {
    let sandbox = Sandbox::new();
    sandbox.add(&format!("{FIVE} --scope user"));
    let call =
        |tool: &str, input| sandbox.fire("file-guard", "PreToolUse", json!({"tool_name": tool, "tool_input": input}));
    let answer = &call("Bash", json!({"command": "git reset --hard; rm a.lock"}))["hookSpecificOutput"];
    assert_eq!(answer["permissionDecision"], "deny");
    let runs = sandbox.hookctl("log --json").json();
    let verdicts = Vec::from_iter(runs["runs"].as_array().unwrap().iter().map(|run| &run["verdict"]));
    assert_eq!(verdicts, ["pass", "pass", "pass", "ask", "block"]);

    // A question of one guard's must not drop the values that another puts back.
    let path = sandbox.write(".env", format!("KEY={}\n", token(1)));
    let read = json!({"tool_name": "Read", "tool_response": {"file": {"content": sandbox.read(".env")}}});
    let seen = &sandbox.fire("secret-guard", "PostToolUse", read)["hookSpecificOutput"]["updatedToolOutput"];
    let answer = &call("Write", json!({"file_path": path, "content": seen["file"]["content"]}))["hookSpecificOutput"];
    assert_eq!(
        json!([answer["permissionDecision"], answer["updatedInput"]["content"]]),
        json!(["ask", sandbox.read(".env")])
    );
}

#[test]
fn one_guards_bad_options_stop_only_its_own_events_and_no_other_guard() {
    let sandbox = Sandbox::new();
    sandbox.add("secret-guard command-guard");
    sandbox.add("pii-guard --fail-open");
    sandbox.write("~/.claude/hookctl/pii-guard.toml", "allow = [");
    sandbox.write("~/.claude/hookctl/command-guard.toml", "allow = [");
    let answer = sandbox.fire_prompt("pii-guard", &token(1));
    assert!(
        answer["decision"] == "block" && answer["systemMessage"].as_str().unwrap().starts_with("pii-guard could not")
    );
    let read = json!({"tool_name": "Read", "tool_input": {"file_path": "a"}});
    assert!(sandbox.fire("pii-guard", "PreToolUse", read).is_null());
}

#[test]
fn a_longer_timeout_stays_and_a_diff_shows_no_listed_word() {
    let sandbox = Sandbox::new();
    sandbox.add("secret-guard word-guard --set words=osprey");
    sandbox.write(USER, sandbox.read(USER).replace(r#""timeout": 10"#, r#""timeout": 45"#));
    sandbox.add("word-guard --set allow_paths+=f").says("allow_paths").lacks("osprey");
    sandbox.hookctl("disable word-guard --yes").exits(0).says("disabled");
    assert!(!sandbox.read(USER).contains(r#""timeout": 10"#));
}

#[test]
fn options_follow_linked_settings_into_another_profile() {
    let mut sandbox = Sandbox::new();
    sandbox.add("secret-guard --set patterns=xyzzy");
    let entry = sandbox.entry("secret-guard", "UserPromptSubmit");
    let blocks = |sandbox: &Sandbox| {
        sandbox
            .run_hook(&entry, r#"{"hook_event_name": "UserPromptSubmit", "prompt": "xyzzy"}"#)
            .says("your own pattern")
    };
    sandbox.sh("mkdir ~/work && ln -s ../.claude/settings.json ~/work").exits(0);
    sandbox.set("CLAUDE_CONFIG_DIR", sandbox.path("~/work"));
    blocks(&sandbox);

    fs::remove_file(sandbox.path("~/work/settings.json")).unwrap();
    sandbox.project = sandbox.home.clone();
    blocks(&sandbox);
    sandbox.hookctl("doctor --fix --yes").says("nothing was changed");
}

#[derive(serde::Deserialize)]
struct Panics {}

impl Hook for Panics {
    const NAME: &str = "command-guard";

    fn run(&self, _: &Setup, input: &Input) -> Result<Verdict> {
        panic!("quoting {}", input.event.tool().unwrap().arguments)
    }

    fn check(&self, _: &Setup) -> Result<Vec<Message>> {
        Ok(Vec::new())
    }
}

/// The test starts itself again as the entry, with a guard that panics in place of command-guard.
#[test]
fn a_panic_in_a_guard_blocks_and_quotes_nothing() {
    if std::env::var_os("AS_ENTRY").is_some() {
        let panics = Template {
            code: Code::BuiltIn(&const { BuiltIn::of::<Panics>() }),
            ..Template::built_in(Panics::NAME).unwrap()
        };
        let templates = vec![panics, Template::built_in("file-guard").unwrap()];
        let entry = Entry::new(templates.iter().map(|it| it.name.clone()).collect(), Scope::User);
        run::serve(Entry { fail_open: vec![Panics::NAME.to_owned()], ..entry }, templates, Places::of_hook(None));
    }
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(std::env::current_exe().unwrap());
    command.args(["a_panic_in_a_guard", "--nocapture"]).env("AS_ENTRY", "1");
    let input = json!({"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": token(1)}});
    let output = sandbox.finish(&mut command, input.to_string()).exits(0).lacks(&token(1));
    output.says(r#""permissionDecision":"deny""#).says("it crashed at tests/cli/engine.rs").says("disable-all");
}
