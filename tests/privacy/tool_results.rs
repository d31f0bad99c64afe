use serde_json::{Value, json};

use crate::support::{Client, Sandbox, Turn, token};
use crate::{ADDRESS, add_mcp_server, bash, closes, read, reason, shown, with_env_file};

fn before(sandbox: &Sandbox, tool: &str, input: Value) -> Value {
    sandbox.fire("secret-guard", "PreToolUse", json!({"tool_name": tool, "tool_input": input}))
}

#[test]
fn read_grep_and_bash() {
    let sandbox = with_env_file();
    let Some(client) = Client::start(&sandbox) else { return };
    let grep = ("Grep", json!({"pattern": "GITHUB", "path": ".env", "output_mode": "content"}));
    for tool in [read(&sandbox, ".env"), grep, bash("cat .env >&2"), bash("cat .env; seq 100000")] {
        closes(&sandbox, &client, |client| client.with_tools(std::slice::from_ref(&tool)))
            .sends("GITHUB=[REDACTED:github");
    }
}

#[test]
fn the_token_count_of_a_large_read() {
    for (version, lines) in [(hookctl::client::CLIENT_VERSION, 3500), ("2.1.138", 1800)] {
        let sandbox = Sandbox::new();
        let Some(client) = Client::of_version(&sandbox, version) else { return };
        let path = sandbox.write("big.log", format!("key {}\n{}", token(1), "request 1 is ok\n".repeat(lines)));
        closes(&sandbox, &client, |client| client.with_tools(&[read(&sandbox, "big.log")])).sends("in parts of about");
        let part = ("Read", json!({"file_path": path, "offset": 1, "limit": 700}));
        client.with_tools(&[part]).withholds(&token(1)).sends("key [REDACTED:");
    }
}

#[test]
fn token_counts_that_the_size_of_a_part_does_not_foretell() {
    let mut sandbox = Sandbox::new();
    let filler = "request 1 is ok\n".repeat(4000);
    let cell =
        json!({"cell_type": "code", "metadata": {}, "outputs": [], "source": format!("{filler}key {}", token(1))});
    sandbox.write(
        "a.ipynb",
        format!("{:#}", json!({"metadata": {}, "nbformat": 4, "nbformat_minor": 5, "cells": [cell]})),
    );
    sandbox.write("huge.log", format!("a\nkey {}\n{}", token(1), filler.repeat(1100)));
    sandbox.write("small.log", format!("key {}\n{}", token(1), &filler[..6000]));
    for (name, limit) in [("a.ipynb", 2), ("huge.log", 4000), ("small.log", 1000)] {
        if name == "small.log" {
            sandbox.set("CLAUDE_CODE_FILE_READ_MAX_OUTPUT_TOKENS", "2000");
        }
        let Some(client) = Client::start(&sandbox) else { return };
        let call = [("Read", json!({"file_path": sandbox.path(name), "offset": 1, "limit": limit}))];
        closes(&sandbox, &client, |client| client.with_tools(&call)).sends("to count its tokens");
    }
}

#[test]
fn a_file_in_utf16_as_cat_prints_it() {
    let sandbox = Sandbox::new();
    let Some(client) = Client::start(&sandbox) else { return };
    let units = format!("\u{FEFF}A=1\r\nKEY={}\r\n", token(1)).encode_utf16().collect::<Vec<_>>();
    sandbox.write("little", Vec::from_iter(units.iter().flat_map(|unit| unit.to_le_bytes())));
    sandbox.write("big", Vec::from_iter(units.iter().flat_map(|unit| unit.to_be_bytes())));
    for line in ["cat little", "cat big", "cat little; exit 1", "cat big; exit 1"] {
        closes(&sandbox, &client, |client| {
            let turn = client.with_tools(&[bash(line)]);
            Turn { sent: turn.sent.replace(['\0', ' '], ""), ..turn }
        });
    }
}

#[test]
fn an_mcp_result() {
    let sandbox = Sandbox::new();
    add_mcp_server(&sandbox);
    let Some(client) = Client::start(&sandbox) else { return };
    closes(&sandbox, &client, |client| client.with_tools(&[("mcp__vault__get", json!({}))])).sends("found [REDACTED:");
}

#[test]
fn a_result_inside_a_subagent() {
    let sandbox = with_env_file();
    let Some(client) = Client::start(&sandbox) else { return };
    let agent = json!({"description": "look", "prompt": "look", "subagent_type": "general-purpose", "run_in_background": false});
    closes(&sandbox, &client, |client| client.with_tools(&[("Agent", agent.clone()), read(&sandbox, ".env")]))
        .sends("GITHUB=[REDACTED:");
}

#[test]
fn several_guards_redact_as_one_and_a_write_puts_every_value_back() {
    let sandbox = Sandbox::new();
    let Some(client) = Client::start(&sandbox) else { return };
    let original = format!("key = {}\nowner = {ADDRESS}\ntext = Nightjar\nport = 80\n", token(1));
    let path = sandbox.write("app.ini", &original);
    sandbox.add("secret-guard pii-guard word-guard --set words=nightjar --set words=text");
    // A placeholder is the same in a later conversation, so the model's answer can be scripted.
    let redacted = shown(&sandbox, "pii-guard", "app.ini");
    let write = ("Write", json!({"file_path": path, "content": redacted.replace("port = 80", "port = 8080")}));
    let turn = client.with_tools(&[read(&sandbox, "app.ini"), write]).sends(redacted.lines().next().unwrap());
    turn.withholds(&token(1)).withholds(ADDRESS).withholds("Nightjar");
    assert_eq!(sandbox.read("app.ini"), original.replace("80\n", "8080\n"));
}

#[test]
fn a_placeholder_that_cannot_be_put_back_is_denied() {
    let sandbox = with_env_file();
    sandbox.add("secret-guard");
    let (redacted, env) = (shown(&sandbox, "secret-guard", ".env"), sandbox.path(".env"));
    let denied = [
        ("Write", json!({"file_path": sandbox.path("copy"), "content": redacted})),
        ("Write", json!({"file_path": env, "content": "GITHUB=[REDACTED]"})),
        ("Edit", json!({"file_path": env, "old_string": "PORT=80", "new_string": redacted})),
        ("Bash", json!({"command": format!("cat > .env <<EOF\n{redacted}EOF")})),
        (
            "Bash",
            json!({"command": format!("sed -i 's/x/{}/' .env", redacted.replace('[', "\\[").replace(']', "\\]"))}),
        ),
        ("Bash", json!({"command": "echo 'GITHUB=[REDACTED:github-token]' > .env"})),
        ("Write", json!({"file_path": env, "content": redacted.replace(['[', ']'], "")})),
        ("mcp__files__write", json!({"edits": [{"text": redacted}]})),
    ];
    for (tool, input) in denied {
        assert!(
            reason(&before(&sandbox, tool, input)).is_some_and(|reason| reason.contains("that has no placeholder")),
            "{tool}"
        );
    }
    assert!(before(&sandbox, "Edit", json!({"file_path": env, "old_string": "80", "new_string": "81"})).is_null());
    assert!(before(&sandbox, "Agent", json!({"prompt": redacted})).is_null());

    sandbox.write(".env", format!("GITHUB={}\n", token(2)));
    assert!(reason(&before(&sandbox, "Write", json!({"file_path": env, "content": redacted}))).is_some());
    let notes = sandbox.write("notes.md", &redacted);
    assert!(before(&sandbox, "Write", json!({"file_path": notes, "content": redacted + "more"})).is_null());
    sandbox.sh(&format!("grep -r {} ~", token(1))).exits(1);
}

#[test]
fn placeholders_differ_between_users() {
    let [one, other] = [(); 2].map(|()| {
        let sandbox = with_env_file();
        sandbox.add("secret-guard");
        shown(&sandbox, "secret-guard", ".env")
    });
    assert_ne!(one, other);
}

#[test]
fn a_result_that_cannot_be_checked_is_withheld() {
    let sandbox = with_env_file();
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.add("secret-guard");
    sandbox.write("~/.local/state/hookctl/placeholder.key/in-the-way", "");
    for tool in [read(&sandbox, ".env"), bash("cat .env"), bash("cat .env; exit 3")] {
        client.with_tools(&[tool]).withholds(&token(1)).sends("withheld by hookctl");
    }
}

#[test]
fn allowed_paths_pass_but_not_links_out_of_them() {
    let sandbox = with_env_file();
    sandbox.add("secret-guard --set allow_paths=tests/fixtures/");
    sandbox.write("tests/fixtures/keys/a.txt", token(2));
    sandbox.sh("ln -s ../../.env tests/fixtures/link").exits(0);
    assert_eq!(shown(&sandbox, "secret-guard", "tests/fixtures/keys/a.txt"), token(2));
    assert!(!shown(&sandbox, "secret-guard", "tests/fixtures/link").contains(&token(1)));
}

#[test]
fn the_users_own_git_address_is_not_personal_data_in_a_result() {
    let sandbox = Sandbox::new();
    sandbox.add("pii-guard");
    sandbox.write("~/.gitconfig", "[includeIf \"gitdir:~/work/\"]\n\tpath = work.inc\n");
    sandbox.write("~/work.inc", format!("[user]\n\temail = \"{ADDRESS}\" # mine\n"));
    sandbox.write("log", format!("from {ADDRESS} to other.{ADDRESS}"));
    assert!(shown(&sandbox, "pii-guard", "log").contains(&format!("from {ADDRESS} to [REDACTED:email:")));
    assert!(!sandbox.fire_prompt("pii-guard", ADDRESS).is_null());
}

#[test]
fn structured_data_is_read_with_its_keys() {
    let sandbox = Sandbox::new();
    sandbox.add("secret-guard --set 'patterns=pin: [0-9]+'");
    let response = json!({"rows": [{"id": 7, "pin": "4821"}]});
    let answer =
        sandbox.fire("secret-guard", "PostToolUse", json!({"tool_name": "mcp__db__query", "tool_response": response}));
    let row = &answer["hookSpecificOutput"]["updatedToolOutput"]["rows"][0];
    assert!(row["id"] == 7 && row["pin"].as_str().unwrap().starts_with("[REDACTED:"), "{answer}");
    assert!(answer["systemMessage"].as_str().unwrap().contains("hid"));
}

#[test]
fn fetching_a_private_page_asks_first() {
    let sandbox = Sandbox::new();
    sandbox.add("secret-guard");
    let asks = |url: &str| {
        before(&sandbox, "WebFetch", json!({"url": url}))["hookSpecificOutput"]["permissionDecision"] == "ask"
    };
    assert!(asks("http://localhost:3000/env") && asks("http://[::1]/") && asks("https://wiki.internal/a.b"));
    assert!(!asks("https://example.com/localhost"));
}
