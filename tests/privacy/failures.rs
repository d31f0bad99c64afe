//! Errors, which no hook may redact.

use serde_json::json;

use crate::support::{Client, Sandbox, have, token};
use crate::{add_mcp_server, bash, closes, with_env_file};

#[test]
fn a_failing_command_keeps_its_exit_code_in_bash_and_zsh() {
    for shell in ["bash", "zsh"].into_iter().filter(|shell| have(shell)) {
        let mut sandbox = with_env_file();
        sandbox.set("SHELL", which::which(shell).unwrap());
        let Some(client) = Client::start(&sandbox) else { return };
        let turn = closes(&sandbox, &client, |client| client.with_tools(&[bash("cat .env; exit 3")]));
        let (text, is_error) = &turn.tool_results()[0];
        assert!(
            *is_error && text.starts_with("Exit code 3\nMODE=test\nGITHUB=[REDACTED:") && text.contains("]\nPORT=80"),
            "{text}"
        );

        let commands = [
            "echo one; echo two >&2; echo three; exit 4",
            "mkdir -p sub && cd sub",
            "pwd; set -eu; export HOME=/nowhere; cat ../.env; printf '\\377\\000'; false",
            "(sleep 5 &) ; sleep 5 & cat ../.env; exit 5",
            "{ cat ../.env; exit 6; } > copy",
            "seq 200000; cat ../.env; exit 7",
        ];
        let results = client.with_tools(&commands.map(bash)).withholds(&token(1)).tool_results();
        assert_eq!(results[0], ("Exit code 4\none\ntwo\nthree\n".to_owned(), true));
        assert!(results[2].1 && results[2].0.contains("/sub\nMODE=test\nGITHUB=[REDACTED:"), "{results:?}");
        assert!(results[3].0.contains("[REDACTED:") && results[3].0.contains("[exit code 5]"), "{results:?}");
        assert_eq!(sandbox.read("sub/copy"), sandbox.read(".env"));
        assert!(results[5].0.starts_with("Exit code 7\n1\n2\n"));
    }
}

#[test]
fn a_shortened_placeholder_from_a_failing_command_does_not_reach_the_disk() {
    let sandbox = with_env_file();
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.add("secret-guard");
    sandbox.write("notes.txt", token(1));
    client.with_tools(&[bash("cat notes.txt; exit 3"), bash("echo '[REDACTED:github-token]' > notes.txt")]);
    assert_eq!(sandbox.read("notes.txt"), token(1));
}

#[test]
fn permission_rules_judge_the_original_command() {
    let sandbox = with_env_file();
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.write_script("check", "#!/bin/sh\ncat .env; exit 1\n");
    sandbox.write_json(".claude/settings.json", &json!({"permissions": {"deny": ["Bash(touch *)"]}}));
    let tools = [bash("./check"), bash("touch made")];
    closes(&sandbox, &client, |client| client.run("go", &tools, &["--allowedTools", "Bash(./check)"]))
        .sends("GITHUB=[REDACTED:");
    assert!(!sandbox.path("made").exists());
}

#[test]
fn disable_all_and_remove_stop_the_trap_in_a_running_conversation() {
    for command in ["disable-all", "remove secret-guard --yes"] {
        let sandbox = with_env_file();
        let Some(client) = Client::start(&sandbox) else { return };
        sandbox.add("secret-guard").says("restart");
        let mut chat = client.chat("Bash");
        let failing = [bash("cat .env; exit 3")];
        chat.say("go", &failing).withholds(&token(1));
        sandbox.hookctl(command).exits(0);
        // The client itself takes up to two seconds to notice.
        chat.say("go", &[bash("sleep 3"), failing[0].clone()]).sends(&token(1)).sends("Exit code 3");
    }
}

#[test]
fn without_hookctl_a_failure_stays_a_failure_and_the_turn_halts() {
    let sandbox = with_env_file();
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.add("secret-guard");
    let mut chat = client.chat("Bash");
    chat.say("go", &[bash("rm ../bin/hookctl; cat .env; exit 3")]).withholds(&token(1)).shows("Exit code 3\nMODE=test");
    chat.say("go on", &[]).withholds(&token(1));
}

#[test]
fn a_result_that_the_guard_crashed_on_is_not_sent_later_either() {
    let sandbox = with_env_file();
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.add("secret-guard");
    client.with_tools(&[bash("rm ../bin/hookctl; cat .env")]).withholds(&token(1));
    sandbox.place_program(&sandbox.program);
    client.run("go on", &[], &["--continue"]).sends("go on").withholds(&token(1));
}

#[test]
fn an_error_that_cannot_be_redacted_stops_the_conversation() {
    let mut sandbox = with_env_file();
    add_mcp_server(&mut sandbox);
    let Some(client) = Client::start(&sandbox) else { return };
    for tool in [("mcp__vault__get", json!({"fail": true})), bash("exec cat .env missing")] {
        closes(&sandbox, &client, |client| client.with_tools(std::slice::from_ref(&tool)));
        client.run("go on", &[], &["--continue"]).withholds(&token(1)).shows("/clear");
        client.run("[allow-secret] go on", &[], &["--continue"]).sends(&token(1));
    }
}

#[test]
fn a_conversation_is_stopped_even_where_hookctl_cannot_keep_notes() {
    let sandbox = with_env_file();
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.add("secret-guard");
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
