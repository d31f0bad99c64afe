//! The mod: how it is installed, and what it does beyond the table of routes.

use serde_json::json;

use crate::support::{Client, Sandbox, Terminal, have, npm_program, token};
use crate::{ADDRESS, HOOKS_ALONE, bash, read, with_env_file};

const MODULE: &str = "~/.claude/skills/hookctl/hooks/register.ts";

#[test]
fn it_fits_the_types_that_the_client_writes_out() {
    let Some(compiler) = have("npm").then(|| npm_program("typescript@5.9.3", "tsc")) else { return };
    let sandbox = Sandbox::new();
    let Some(client) = Client::start(&sandbox) else { return };
    client.prompt("/plugin-authoring");
    let types = sandbox.sh("find $TMPDIR -name claude-code.d.ts").exits(0).stdout;
    sandbox.add("secret-guard");
    let flags = "--noEmit --strict --noUncheckedIndexedAccess --skipLibCheck --lib es2023 --target es2023 --module esnext \
        --moduleResolution bundler";
    let mut check = std::process::Command::new(compiler);
    sandbox.finish(check.args(flags.split(' ')).arg(types.trim()).arg(sandbox.path(MODULE)), "").exits(0);
    let mut validate = client.command();
    validate.args(["plugin", "validate", "--strict"]).arg(sandbox.path("~/.claude/skills/hookctl"));
    sandbox.finish(&mut validate, "").exits(0).says("Validation passed").lacks("without .catch");
}

#[test]
fn it_comes_and_goes_with_the_last_privacy_guard() {
    let sandbox = Sandbox::new();
    let has_mod = |command: &str| {
        sandbox.hookctl(&format!("{command} --yes")).exits(0);
        sandbox.path(MODULE).exists()
    };
    assert!(!has_mod("add command-guard"));
    sandbox.add("secret-guard pii-guard").says("hookctl's mod").says("+export const register");
    sandbox.add("secret-guard").says("No change");
    assert!(has_mod("remove pii-guard") && !has_mod("disable secret-guard") && has_mod("enable secret-guard"));
    assert!(!has_mod("add secret-guard --set mod=false") && has_mod("undo"));
    sandbox.write(MODULE, "broken {");
    sandbox.hookctl("doctor").says("its mod is missing").says("The mod is off");
    sandbox.hookctl("doctor --fix --yes").says("The mod is on.");
    assert!(!has_mod("remove --all") && !sandbox.path("~/.claude/skills").exists());
}

#[test]
fn a_local_one_stays_out_of_git_and_loads_in_a_trusted_folder() {
    let sandbox = with_env_file();
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.git_init();
    sandbox.add("secret-guard --scope local");
    sandbox.sh("git status --short").lacks(".claude");
    sandbox.hookctl("list").says("does not trust this folder");
    client.prompt("see @.env").withholds(&token(1)).shows("blocked this prompt");
    let trust = json!({"projects": {sandbox.project.to_str().unwrap(): {"hasTrustDialogAccepted": true}}});
    sandbox.write_json("~/.claude.json", &trust);
    client.prompt("see @.env").withholds(&token(1)).sends("GITHUB=[REDACTED:");
    sandbox.hookctl("list").says("The mod is on.");
}

#[test]
fn the_hooks_take_over_wherever_it_is_not_loaded() {
    let sandbox = with_env_file();
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.add("secret-guard");
    client.prompt("see @.env").sends("GITHUB=[REDACTED:");
    let forged = json!({"HOOKCTL_MOD": "all  secret-guard:user"});
    sandbox
        .write_json(".claude/settings.json", &json!({"enabledPlugins": {"hookctl@skills-dir": false}, "env": forged}));
    client.run("see @.env", &[], &["--continue"]).withholds(&token(1)).shows("blocked this prompt");
    sandbox.hookctl("show secret-guard").says("`enabledPlugins`");
    // No file tells of this, as none does when mods are switched off from afar.
    sandbox.write(".claude/settings.json", "{}");
    client.run("hello", &[], &["--settings", r#"{"enabledPlugins": {"hookctl@skills-dir": false}}"#]).sends("hello");
    let report = sandbox.hookctl("doctor --json").json();
    assert!(report["routes"].as_array().unwrap().contains(&json!({"route": "/btw", "closed": false, "state": "open"})));
}

#[test]
fn a_blocked_prompt_comes_back_masked_and_a_tag_in_front_sends_the_original() {
    let sandbox = Sandbox::new();
    let Some(client) = Client::start(&sandbox).filter(|_| have("tmux")) else { return };
    sandbox.add("secret-guard");
    let terminal = Terminal::start(&client);
    let block = |text: &str, seed| {
        terminal.say(&format!("{text} {} now", token(seed)));
        terminal.wait_for(&format!("{text} [REDACTED:github-token:"));
        terminal.press("End");
        terminal.wait_until(|| !terminal.screen().contains(&token(seed)));
    };
    block("first try", 1);
    terminal.press("Enter");
    terminal.turn_with("first try [REDACTED:").withholds(&token(1));
    block("second try", 2);
    terminal.press("Home");
    terminal.say("[allow-secret] ");
    terminal.turn_with(&format!("second try {} now", token(2))).withholds(&token(1));
}

#[test]
fn prompts_are_sent_masked_on_request() {
    let sandbox = Sandbox::new();
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.add("pii-guard");
    sandbox.add("secret-guard --set prompt=mask");
    sandbox.write(".claude/commands/try.md", "Try $ARGUMENTS");
    let prompt = format!("use {}", token(1));
    client.prompt(&prompt).withholds(&token(1)).sends("use [REDACTED:").shows("hid GitHub token (1) in your prompt");
    client.prompt(&format!("/try {prompt}")).withholds(&token(1)).sends("Try use [REDACTED:");
    client.prompt(&format!("{prompt} {ADDRESS}")).withholds("use [").shows("secret-guard and pii-guard blocked");
    assert_eq!(sandbox.hookctl(&format!("test --json --prompt '{prompt}'")).json()["blocked"], false);
    sandbox.add(HOOKS_ALONE);
    sandbox.hookctl("remove pii-guard --yes").exits(0);
    client.prompt(&prompt).withholds(&token(1)).shows("blocked this prompt");
}

#[test]
fn what_the_user_allows_passes_on_every_route() {
    let sandbox = with_env_file();
    let Some(client) = Client::start(&sandbox) else { return };
    let filler = "request 1 is ok, and so is the one after it\n".repeat(1400);
    sandbox.write("big.log", format!("key {}\n{filler}", token(2)));
    sandbox.add("secret-guard --set allow_paths=fixtures/ --set allow_paths=CLAUDE.md");
    client.prompt("[allow-secret] see @big.log").sends(&token(2));
    client.run(&format!("/compact [allow-secret] keep {}", token(3)), &[], &["--continue"]).sends(&token(3));
    sandbox.write("CLAUDE.md", token(4));
    (5..8).for_each(|seed| drop(sandbox.write(format!("fixtures/{seed}.txt"), format!("a\n{}\n", token(seed)))));
    let tools =
        [read(&sandbox, "fixtures/6.txt"), bash("cat fixtures/7.txt"), bash("sleep 0.1; echo b >> fixtures/7.txt")];
    let turn = client.run("see @fixtures/5.txt and @.env", &tools, &["--allowedTools", "Bash"]).withholds(&token(1));
    (4..8).fold(turn, |turn, seed| turn.sends(&token(seed)));
}

#[test]
fn an_allowed_file_does_not_excuse_its_values_in_another() {
    let sandbox = with_env_file();
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.add("secret-guard --set allow_paths=fixtures/");
    sandbox.write("fixtures/a.txt", token(1));
    let turn = client.with_tools(&[read(&sandbox, "fixtures/a.txt"), read(&sandbox, ".env"), bash("cat .env; exit 1")]);
    assert_eq!(
        Vec::from_iter(turn.tool_results().iter().map(|(text, _)| text.contains(&token(1)))),
        [true, false, false]
    );
}

#[test]
fn the_user_is_told_what_was_left_out_of_a_large_mention() {
    let sandbox = Sandbox::new();
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.write("big.log", format!("key {}\n{}", token(1), "request 1 is ok\n".repeat(12_000)));
    sandbox.add("secret-guard");
    client.prompt("see @big.log").withholds(&token(1)).sends("1\tkey [REDACTED:").shows("left out all but");
}

#[test]
fn it_is_silent_where_there_is_nothing_to_protect_even_in_a_folder_named_for_a_listed_word() {
    let sandbox = Sandbox::named("nightjar-");
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.git_init();
    sandbox.write("CLAUDE.md", "Ask the team.");
    sandbox.add("secret-guard pii-guard word-guard --set words=nightjar");
    let turn = client.prompt("hello").sends("Ask the team").withholds("REDACTED");
    turn.sends(&format!("working directory: {}", sandbox.project.display())).output.lacks(" hid ");
}

#[test]
fn with_five_guards_a_tool_call_starts_hookctl_at_most_five_times() {
    let sandbox = with_env_file();
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.add("secret-guard pii-guard word-guard command-guard file-guard --set words=nightjar");
    std::fs::remove_file(sandbox.path("~/.local/lib/hookctl/hookctl")).unwrap();
    let counter = format!("#!/bin/sh\necho >> ~/starts\nexec {} \"$@\"\n", sandbox.program.display());
    sandbox.write_script("~/.local/lib/hookctl/hookctl", &counter);
    let starts = |tools: &[_]| {
        sandbox.write("~/starts", "");
        client.run("go", tools, &["--allowedTools", "Bash"]).withholds(&token(1)).sends("go");
        sandbox.read("~/starts").len()
    };
    let idle = starts(&[]);
    for command in ["echo hi", "head .env", "head .env; exit 1"] {
        assert!((idle + 4..=idle + 5).contains(&starts(&[bash(command)])), "{command}");
    }
}

#[test]
fn it_fails_closed_unless_its_guards_fail_open() {
    let sandbox = Sandbox::new();
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.add("secret-guard");
    client.prompt("hello");
    std::fs::remove_file(sandbox.path("../bin/hookctl")).unwrap();
    client
        .run(&format!("/compact {}", token(1)), &[], &["--continue"])
        .withholds(&token(1))
        .shows("hookctl could not run");
    sandbox.place_program(&sandbox.program);
    sandbox.add("secret-guard --fail-open");
    std::fs::remove_file(sandbox.path("../bin/hookctl")).unwrap();
    client.prompt("hello").sends("hello").withholds("withheld");
}
