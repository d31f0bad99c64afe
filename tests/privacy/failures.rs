//! Errors, which no settings hook may redact.

use serde_json::json;

use crate::support::{Client, Sandbox, token};
use crate::{HOOKS_ALONE, bash, with_env_file};

#[test]
fn a_failing_command_stays_as_it_is_but_for_its_findings() {
    let sandbox = with_env_file();
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.add("secret-guard");
    let commands = [
        "cat .env; exit 3",
        "echo one; echo two >&2; echo three; exit 4",
        "set -u; cat <(cat .env); sleep 1 & exit 5",
        "exec 97> mine; echo kept >&97; cat .env >&97; exit 6",
        "yes clean | head -c 70000000; exit 7",
    ];
    let turn = client.with_tools(&commands.map(bash)).withholds(&token(1));
    assert_eq!(turn.output.text().matches("hid GitHub token (1) in the result of Bash").count(), 2);
    let results = turn.tool_results();
    assert!(results[0].0.starts_with("Exit code 3\nMODE=test\nGITHUB=[REDACTED:"), "{results:?}");
    assert_eq!(results[1].0, "Exit code 4\none\ntwo\nthree\n");
    assert!(
        results.len() == 5
            && (3..).zip(&results).all(|(code, it)| it.1 && it.0.starts_with(&format!("Exit code {code}")))
    );
    assert_eq!(sandbox.read("mine"), format!("kept\n{}", sandbox.read(".env")));
    sandbox.sh(&format!("grep -r {} ~", token(1))).exits(1);
}

#[test]
fn a_failure_inside_a_subagent_is_masked_too() {
    let sandbox = with_env_file();
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.add("secret-guard");
    let agent = json!({"description": "look", "prompt": "look", "subagent_type": "general-purpose", "run_in_background": false});
    client.with_tools(&[("Agent", agent), bash("cat .env; exit 3")]).withholds(&token(1)).sends("GITHUB=[REDACTED:");
    client.run("and next", &[], &["--continue"]).sends("and next");
}

#[test]
fn disable_all_and_remove_stop_the_mod_in_a_running_conversation() {
    for command in ["disable-all", "remove secret-guard --yes", "disable secret-guard --yes", "undo --yes"] {
        let sandbox = with_env_file();
        let Some(client) = Client::start(&sandbox) else { return };
        sandbox.add("secret-guard");
        let mut chat = client.chat("Bash");
        let failing = [bash("cat .env; exit 3")];
        chat.say("go", &failing).withholds(&token(1));
        sandbox.hookctl(command).exits(0);
        // The client itself takes up to two seconds to notice.
        chat.say("go", &[bash("sleep 3"), failing[0].clone()]).sends(&token(1)).sends("Exit code 3");
    }
}

#[test]
fn without_hookctl_nothing_is_sent_then_or_later() {
    for (guard, command) in
        [("secret-guard", "cat .env; exit 3"), (HOOKS_ALONE, "cat .env; exit 3"), (HOOKS_ALONE, "cat .env")]
    {
        let sandbox = with_env_file();
        let Some(client) = Client::start(&sandbox) else { return };
        sandbox.add(guard);
        client.with_tools(&[bash(&format!("rm ../bin/hookctl; {command}"))]).withholds(&token(1));
        client.run("go on", &[], &["--continue"]).withholds("go on").shows("hookctl disable-all");
        sandbox.place_program(&sandbox.program);
        client.run("go on", &[], &["--continue"]).withholds(&token(1));
    }
}

#[test]
fn a_stopped_conversation_stays_stopped_in_a_fork_and_only_there() {
    for version in [hookctl::client::CLIENT_VERSION, "2.1.240"] {
        let sandbox = with_env_file();
        let Some(client) = Client::of_version(&sandbox, version) else { return };
        sandbox.add(HOOKS_ALONE);
        let stopped = client.with_tools(&[bash("cat .env; exit 3")]).withholds(&token(1)).session;
        sandbox.add("secret-guard --unset mod");
        for _ in 0..2 {
            client.run("go on", &[], &["--continue", "--fork-session"]).withholds(&token(1)).shows("/clear");
        }
        client.prompt("afresh").sends("afresh");
        client.run("[allow-secret] go on", &[], &["--resume", stopped.as_str().unwrap()]).sends(&token(1));
    }
}

#[test]
fn a_conversation_is_stopped_even_where_hookctl_cannot_keep_notes() {
    let sandbox = with_env_file();
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.add(HOOKS_ALONE);
    sandbox.write("~/.local/state/hookctl/conversations", "a file where the folder should be");
    client.with_tools(&[bash("exec cat .env missing")]).withholds(&token(1));
    client.run("go on", &[], &["--continue"]).withholds(&token(1)).shows("/clear");
}

#[test]
fn adding_again_upgrades_an_installation_that_knew_only_prompts() {
    let sandbox = Sandbox::new();
    let old = json!([{"hooks": [{"type": "command", "command": "hookctl run secret-guard --scope user"}]}]);
    sandbox.write_json(
        "~/.claude/settings.json",
        &json!({"hooks": {"UserPromptSubmit": old, "UserPromptExpansion": old}}),
    );
    sandbox.add("secret-guard");
    let settings = sandbox.read_json("~/.claude/settings.json");
    let events = settings["hooks"].as_object().unwrap();
    assert!(events.contains_key("PostToolUse") && events.values().all(|groups| groups.as_array().unwrap().len() == 1));
}
