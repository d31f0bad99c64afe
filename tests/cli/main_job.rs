//! In the real client: what reaches the wire.

use std::fs;

use serde_json::json;

use crate::support::{Client, Sandbox, token};
use crate::{LOCAL, USER, foreign};

fn guards_and_fails_closed(version: &str) {
    let sandbox = Sandbox::named("it's 日本 $x ");
    let Some(client) = Client::of_version(&sandbox, version) else { return };
    let secret = token(1);
    let prompt = format!("why does {secret} give a 401?");
    client.prompt(&prompt).sends(&secret);

    sandbox.add("secret-guard --scope user");
    // The oldest client prints nothing of a block under --print.
    let shown = |text| if version == "2.1.138" { "" } else { text };
    client.prompt(&prompt).withholds(&secret).shows(shown("secret-guard")).output.lacks(&secret);
    client.prompt("rename the parser").sends("rename the parser");

    fs::remove_file(&sandbox.program).unwrap();
    client.prompt(&prompt).withholds(&secret).shows(shown(hookctl::client::START_WITHOUT_HOOKS));
    client.prompt(&format!("{prompt}{}", " and more".repeat(50_000))).withholds(&secret);
}

#[test]
fn the_pinned_client_sends_no_key() {
    guards_and_fails_closed(hookctl::client::CLIENT_VERSION);
}

#[test]
fn a_client_without_on_failure_sends_no_key() {
    guards_and_fails_closed("2.1.240");
}

#[test]
fn a_client_without_args_sends_no_key() {
    guards_and_fails_closed("2.1.138");
}

#[test]
fn project_and_local_entries_run_too() {
    let mut sandbox = Sandbox::new();
    sandbox.git_init();
    let secret = token(2);
    sandbox.add("secret-guard --scope project");
    let Some(client) = Client::start(&sandbox) else { return };
    client.prompt(&secret).withholds(&secret);
    sandbox.hookctl("remove secret-guard --yes").exits(0);
    client.prompt(&secret).sends(&secret);

    sandbox.add("secret-guard --scope local --set patterns=ticket-[0-9]+");
    drop(client);
    sandbox.project = sandbox.write("sub/file", "").parent().unwrap().to_owned();
    sandbox.set("PATH", "/usr/bin:/bin");
    let client = Client::start(&sandbox).unwrap();
    client.prompt("see ticket-77").withholds("ticket-77");
    client.prompt("see the ticket").sends("see the ticket");
}

#[test]
fn a_custom_commands_arguments_are_guarded() {
    let sandbox = Sandbox::new();
    let Some(client) = Client::start(&sandbox) else { return };
    let secret = token(3);
    sandbox.write(".claude/commands/greet.md", "Say hello to $ARGUMENTS");
    client.prompt(&format!("/greet {secret}")).sends(&secret);
    sandbox.add("secret-guard");
    client.prompt(&format!("/greet {secret}")).withholds(&secret);
    client.prompt("/greet everyone").sends("Say hello to everyone");
}

#[test]
fn disable_all_lifts_a_lockout_that_a_local_false_keeps_up() {
    let sandbox = Sandbox::new();
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.write_json(USER, &foreign("UserPromptSubmit", "exit 2"));
    sandbox.write_json(LOCAL, &json!({"disableAllHooks": false}));
    client.prompt("let me in").withholds("let me in");
    sandbox.hookctl("disable-all").exits(0);
    client.prompt("let me in").sends("let me in");
    sandbox.hookctl("enable-all").exits(0);
    client.prompt("let me in").withholds("let me in");
}

#[test]
fn disable_all_lifts_a_lockout_beside_a_malformed_user_file() {
    let sandbox = Sandbox::new();
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.write(USER, "{ oops");
    sandbox.write_json(crate::PROJECT, &foreign("UserPromptSubmit", "exit 2"));
    client.prompt("let me in").withholds("let me in");
    sandbox.hookctl("disable-all").exits(0);
    client.prompt("let me in").sends("let me in");
    assert_eq!(sandbox.read(USER), "{ oops");
}

#[test]
fn a_disabled_permission_hook_does_not_take_the_file_down() {
    let sandbox = Sandbox::new();
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.add("--event UserPromptSubmit --command 'echo STILL-HERE'");
    sandbox.add("--event PreToolUse --matcher Bash --command 'exit 2'");
    let tools = [("Bash", json!({"command": "echo RAN-$((1+1))"}))];
    client.with_tools(&tools).withholds("RAN-2");
    sandbox.hookctl(&format!("disable {} --yes", crate::id_of(&sandbox, "exit 2"))).exits(0);
    client.with_tools(&tools).sends("RAN-2").sends("STILL-HERE");
}
