//! What a security review asks: which keys have leaked, and what the guards have stopped.

use serde_json::{Value, json};

use crate::support::{Client, Sandbox, token};

const TRANSCRIPT: &str = "~/.claude/projects/p/one.jsonl";

fn states(sandbox: &Sandbox) -> Vec<(String, bool)> {
    let report = sandbox.hookctl("leaks --json").json();
    let state = |it: &Value| (it["kind"].as_str().unwrap().to_owned(), it["sent"] == true);
    report["leaks"].as_array().unwrap().iter().map(state).collect()
}

#[test]
fn a_value_is_sent_once_a_response_follows_and_scrubbing_keeps_the_rest() {
    let sandbox = Sandbox::new();
    sandbox.hookctl("leaks").exits(0).says("Found 0 values");
    let user = |text: String| {
        json!({"type": "user", "cwd": "/srv/shop",
        "timestamp": "2026-05-01T10:00:00Z", "message": {"content": text}})
    };
    let thought = json!({"type": "thinking", "thinking": "so Xk92mQ7vLp it is", "signature": "abc"});
    let rows = [
        user(format!("DB_PASSWORD=Xk92mQ7vLp\nkey {}", token(1))).to_string(),
        r#"{"type": "assistant",  "message": {"content": "ok"}}"#.to_owned(),
        "{\"cut".to_owned(),
        json!({"type": "assistant", "message": {"content": [thought]}}).to_string(),
        user(format!("and {}", token(2))).to_string(),
    ];
    sandbox.write(TRANSCRIPT, rows.join("\n") + "\n");
    sandbox.write("~/.claude/history.jsonl", format!("{}\n", json!({"display": token(1), "timestamp": 1})));
    sandbox.write("~/.claude/file-history/one/a@v1", token(3));
    let expected = [("github-token", true), ("github-token", false), ("github-token", false), ("password", true)];
    assert_eq!(states(&sandbox), expected.map(|(kind, sent)| (kind.to_owned(), sent)));
    sandbox.hookctl("leaks").exits(1).says("/srv/shop").says("1 damaged line").lacks(&token(1)).lacks("Xk92");
    sandbox.hookctl("leaks --scrub").exits(1).says("--yes");
    sandbox.hookctl("leaks --scrub --yes").exits(0).says("Scrubbed 2 files").says("file-history");
    let scrubbed = sandbox.read(TRANSCRIPT);
    assert!(scrubbed.contains(&rows[1..3].join("\n")) && !scrubbed.contains("Xk92") && !scrubbed.contains("signature"));
    assert_eq!(states(&sandbox), [("github-token".to_owned(), false)]);
    assert_eq!(sandbox.read("~/.claude/file-history/one/a@v1"), token(3));
}

#[test]
fn in_the_real_client_a_scrubbed_conversation_resumes_and_an_open_one_is_left() {
    let sandbox = Sandbox::new();
    let Some(client) = Client::start(&sandbox) else { return };
    client.prompt(&format!("use {}", token(1))).sends(&token(1));
    assert_eq!(states(&sandbox), [("github-token".to_owned(), true)]);
    sandbox.hookctl("leaks --scrub --yes").exits(0);
    client.run("go on", &[], &["--continue"]).sends("use [REDACTED:github-token").withholds(&token(1));
    let mut chat = client.chat("Read");
    chat.say(&format!("use {}", token(2)), &[]).sends(&token(2));
    sandbox.sh(&format!("for _ in $(seq 50); do grep -rq {} ~/.claude/projects && break; sleep .1; done", token(2)));
    sandbox.hookctl("leaks --scrub --yes").says("its conversation is open");
}

#[test]
fn blocks_outlast_passes_and_say_what_and_where() {
    let sandbox = Sandbox::new();
    sandbox.add("secret-guard command-guard");
    sandbox.fire_prompt("secret-guard", &format!("use {}", token(1)));
    sandbox.fire_prompt("secret-guard", "hello");
    sandbox.fire_prompt("secret-guard", &format!("[allow-secret] use {}", token(2)));
    sandbox.fire(
        "command-guard",
        "PreToolUse",
        json!({"tool_name": "Bash", "tool_input": {"command": "git stash drop"}}),
    );
    sandbox.hookctl(&format!("test --prompt {} --expect block", token(3))).exits(0);
    sandbox.hookctl("test --prompt hello --expect block").exits(1).says("expected block");
    sandbox.sh("rm ~/.local/state/hookctl/runs.jsonl").exits(0);
    let report = sandbox.hookctl("log --blocked --since 30d --json").json();
    let rows = Vec::from_iter(report["runs"].as_array().unwrap().iter().map(|it| json!([it["verdict"], it["kinds"]])));
    let expected =
        json!([["block", ["github-token"]], ["allow-tag", ["github-token"]], ["ask", ["deletes stashed work"]]]);
    assert_eq!(json!(rows), expected);
    sandbox.hookctl("log --blocked").says(sandbox.project.to_str().unwrap()).says("github-token");
    sandbox.sh(&format!("grep -rF -e {} -e {} ~/.local/state", token(1), token(2))).exits(1);
    sandbox.sh(r#"sed -i '1s/"time":[0-9]*/"time":1/' ~/.local/state/hookctl/blocked.jsonl"#).exits(0);
    assert_eq!(sandbox.hookctl("log --blocked --since 2w --json").json()["runs"].as_array().unwrap().len(), 2);
    sandbox.hookctl("log --since soon").exits(2).says("30d");
}

#[test]
fn a_value_is_followed_into_other_files_and_the_frame_of_a_row_stays() {
    let sandbox = Sandbox::new();
    let call = json!({"type": "tool_use", "input": {"password": "Zq7vb2Lm9T", "id": token(1)}});
    let rows = [
        json!({"type": "user", "message": {"content": "try Xk92mQ7vLp on postgres://app:assistant@db.corp.net/x"}}),
        json!({"type": "assistant", "message": {"role": "assistant", "content": [call]}}),
    ];
    sandbox.write(TRANSCRIPT, format!("{}\n{}\n{{\"cut\": \"{}\n", rows[0], rows[1], token(1)));
    sandbox.write("~/.claude/paste-cache/a.txt", b"caf\xe9\r\nDB_PASSWORD=Xk92mQ7vLp\r\n");
    assert_eq!(states(&sandbox).iter().filter(|(_, is_sent)| *is_sent).count(), 4);
    sandbox.hookctl("leaks --scrub --yes").exits(0);
    sandbox.sh(&format!("grep -ra -e Xk92 -e Zq7v -e {} ~/.claude", token(1))).exits(1);
    assert!(sandbox.read(TRANSCRIPT).contains(r#"{"type":"assistant","message":{"role":"assistant""#));
    assert!(std::fs::read(sandbox.path("~/.claude/paste-cache/a.txt")).unwrap().starts_with(b"caf\xe9\r\n"));
}
