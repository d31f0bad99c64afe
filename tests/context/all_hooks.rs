//! What holds for every context hook.

use serde_json::json;

use crate::support::{Client, Sandbox, token};
use crate::{Answer, ask, state};

const HOOKS: [&str; 5] = ["instructions", "dir-listing", "git-context", "repo-switcher", "lookup"];

/// Each hook is set up to send `value` when a prompt says "orders".
fn all_sending(value: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.git_init();
    sandbox.write("~/rules.md", format!("use {value}"));
    sandbox.write(format!("drafts/{value}/file"), "");
    sandbox.write(value, "");
    sandbox.write("~/table.csv", format!("term,note\norders,{value}\n"));
    sandbox.add(
        "instructions dir-listing git-context lookup --set file=~/rules.md --set path=drafts --set table=~/table.csv",
    );
    sandbox.write(
        "~/.claude/hookctl/repo-switcher.toml",
        format!("repos.orders = {:?}", sandbox.path(format!("drafts/{value}"))),
    );
    sandbox.add("repo-switcher");
    sandbox
}

#[test]
fn context_is_labelled_and_the_clients_own_prompts_get_none() {
    let sandbox = all_sending("marker");
    let notification = "<task-notification>\n<summary>orders done</summary>\n</task-notification>";
    for hook in HOOKS {
        assert!(ask(&sandbox, hook, "orders").sends("marker").context.starts_with(&format!("[{hook}] ")));
        ask(&sandbox, hook, notification).is_silent();
    }
    sandbox.add("prompt-log");
    ask(&sandbox, "prompt-log", notification).is_silent();
    assert!(!state(&sandbox).join("prompts.jsonl").exists());
}

#[test]
fn secrets_are_masked_with_no_guard_installed() {
    let secret = token(1);
    let sandbox = all_sending(&secret);
    for hook in HOOKS {
        ask(&sandbox, hook, "orders").sends("****").withholds(&secret[4..20]);
    }
}

#[test]
fn what_an_installed_guard_stops_does_not_leave_as_context() {
    let sandbox = all_sending("bluebird");
    let Some(client) = Client::start(&sandbox) else { return };
    client.prompt("check orders").sends("use bluebird");
    sandbox.add("word-guard --set words=bluebird");
    client.prompt("check orders").sends("use ****").withholds("use bluebird");
    for hook in HOOKS {
        ask(&sandbox, hook, "orders").sends("****").withholds("bluebird");
    }
}

#[test]
fn session_start_moves_the_entry_and_sends_the_context_once() {
    let sandbox = all_sending("marker");
    let Some(client) = Client::start(&sandbox) else { return };
    let second_turn = || {
        client.prompt("first");
        client.run("second", &[], &["--continue"]).sends("second").sent
    };
    assert_eq!(second_turn().matches("[instructions] use marker").count(), 2);

    sandbox.add("instructions dir-listing git-context --set session_start=true");
    let listed = sandbox.hookctl("list --json").json();
    for hook in &HOOKS[..3] {
        let rows = listed["hooks"].as_array().unwrap().iter().filter(|row| row["name"] == *hook);
        assert_eq!(rows.map(|row| &row["event"]).collect::<Vec<_>>(), ["SessionStart"]);
        Answer::of(&sandbox.fire(hook, "SessionStart", json!({"source": "compact"}))).sends("marker");
    }
    client.prompt("hello").sends("[instructions] use marker").sends("[dir-listing]").sends("[git-context]");
}

#[test]
fn a_failure_is_told_to_the_user_and_the_prompt_goes_on() {
    let sandbox = all_sending("marker");
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.sh("rm -r ~/rules.md drafts && echo 'a,\"b' > ~/table.csv && echo '[' > .git/config").exits(0);
    let turn = client.run("check orders", &[], &[]);
    let turn = turn.sends("check orders").withholds("could not do its job").withholds("git failed");
    turn.shows("rules.md").shows("cannot list").shows("git failed").shows("not a folder").shows("quote is not closed");
}
