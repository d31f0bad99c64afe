use serde_json::{Value, json};

use crate::support::{Client, Sandbox, token};
use crate::{ask, mode, refused, state};

fn lines(sandbox: &Sandbox, file: impl AsRef<std::path::Path>) -> Vec<Value> {
    sandbox.read(file).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_prompt_is_logged_without_its_text() {
    let sandbox = Sandbox::new();
    let Some(client) = Client::start(&sandbox) else { return };
    let file = state(&sandbox).join("prompts.jsonl");
    client.prompt("こんにちは");
    assert!(!file.exists());
    sandbox.add("prompt-log").says(&file.display().to_string());
    let turn = client.run("こんにちは", &[], &[]).withholds("prompt-log");
    let [line] = &lines(&sandbox, &file)[..] else { panic!("one prompt makes one line") };
    line["time"].as_str().unwrap().parse::<jiff::Timestamp>().unwrap();
    let session = &turn.session;
    assert_eq!(*line, json!({"time": line["time"], "session": session, "project": sandbox.project, "length": 5}));
    assert_eq!(mode(&file), 0o600);
}

#[test]
fn the_text_of_a_blocked_prompt_is_masked_by_every_detector() {
    let sandbox = Sandbox::new();
    let Some(client) = Client::start(&sandbox) else { return };
    let prompt = format!("send {} to hana.kim{}gmail.com for bluebird, see ticket-77", token(3), '@');
    sandbox.add("prompt-log --set text=true --set file=~/log");
    client.prompt(&prompt).sends("bluebird");
    assert_eq!(lines(&sandbox, "~/log")[0]["text"], "send **** to **** for bluebird, see ticket-77");

    sandbox.add("secret-guard --set patterns=ticket-[0-9]+");
    sandbox.add("word-guard --scope local --set words=Bluebird");
    // With --print the client exits at the first block, and may not wait for the logger.
    ask(&sandbox, "prompt-log", &prompt).is_silent();
    assert_eq!(lines(&sandbox, "~/log")[1]["text"], "send **** to **** for ****, see ****");
    client.prompt(&prompt).withholds("bluebird");
    assert_eq!(sandbox.read("~/log").matches("bluebird").count(), 1);
}

#[test]
fn no_text_is_logged_while_a_guards_rules_cannot_be_read() {
    let sandbox = Sandbox::new();
    sandbox.add("prompt-log --set text=true --set file=~/log");
    sandbox.add("word-guard --set words=bluebird");
    sandbox.write("~/.claude/hookctl/word-guard.toml", "words = [");
    ask(&sandbox, "prompt-log", "bluebird").tells("without its text");
    let line = &lines(&sandbox, "~/log")[0];
    assert_eq!((&line["length"], line.get("text")), (&json!(8), None));
}

#[test]
fn concurrent_writers_leave_whole_lines_across_a_rotation() {
    let sandbox = Sandbox::new();
    sandbox.add("prompt-log --set text=true --set file=~/log --set max_mb=1");
    let entry = sandbox.entry("prompt-log", "UserPromptSubmit");
    let payload = json!({"hook_event_name": "UserPromptSubmit", "prompt": "word ".repeat(14_000)}).to_string();
    std::thread::scope(|scope| {
        for _ in 0..24 {
            scope.spawn(|| assert_eq!(sandbox.run_hook(&entry, &payload).stdout, ""));
        }
    });
    // Should all the writers have seen the log before it was full, this one rotates it.
    sandbox.run_hook(&entry, &payload);
    assert_eq!(lines(&sandbox, "~/log").len() + lines(&sandbox, "~/log.1").len(), 25);
    assert_eq!(mode(&sandbox.path("~/log.1")), 0o600);
}

#[test]
fn it_makes_its_file_private_and_keeps_out_of_any_other() {
    let sandbox = Sandbox::new();
    let file = sandbox.write("~/log", "");
    sandbox.add("prompt-log --set file=~/log");
    ask(&sandbox, "prompt-log", "hello").is_silent();
    assert_eq!(mode(&file), 0o600);

    sandbox.write("~/log", "my notes\n");
    ask(&sandbox, "prompt-log", "hello").tells("not a prompt log");
    assert_eq!(sandbox.read("~/log"), "my notes\n");
    for file in ["~/log", "~"] {
        refused(&sandbox, &format!("prompt-log --set file={file}")).says("not a prompt log");
    }
    refused(&sandbox, "prompt-log --set file=~/log/inside").says("cannot write");
}

#[test]
fn tool_calls_are_logged_on_request_and_masked() {
    let (sandbox, secret) = (Sandbox::new(), token(4));
    let Some(client) = Client::start(&sandbox) else { return };
    let calls = [("Bash", json!({"command": format!("echo {secret}")}))];
    sandbox.add("prompt-log --set file=~/log");
    client.with_tools(&calls);
    assert_eq!(lines(&sandbox, "~/log").len(), 1);
    sandbox.add("prompt-log --set tools=true");
    let session = client.with_tools(&calls).session;
    let [_, prompt, call] = &lines(&sandbox, "~/log")[..] else { panic!("two prompts and a call make three lines") };
    assert_eq!((prompt.get("text"), &call["session"]), (None, &session));
    assert_eq!((&call["tool"], &call["input"]), (&json!("Bash"), &json!({"command": "echo ****"})));
}

#[test]
fn arguments_are_masked_wherever_they_stand_and_then_cut() {
    let (sandbox, secret) = (Sandbox::new(), token(4));
    sandbox.add("prompt-log --set file=~/log --set tools=true");
    let (password, card) = (&token(9)[4..18], 4_539_148_803_436_466_u64 + 1);
    for input in [
        json!({"login": {"password": password}}),
        json!({"content": format!("{}\n{secret}\n{}", "a ".repeat(960), "b ".repeat(9000))}),
        json!({"items": [{&secret: 1}], "card_number": card}),
    ] {
        sandbox.fire("prompt-log", "PreToolUse", json!({"tool_name": "mcp__shop__pay", "tool_input": input}));
    }
    let log = sandbox.read("~/log");
    assert!(![password, &secret[4..12], &card.to_string()].iter().any(|value| log.contains(value)), "{log}");
    assert!(log.len() < 4000 && log.contains("left out"), "{log}");
    assert_eq!(lines(&sandbox, "~/log")[0]["input"], json!({"login": {"password": "****"}}));
}
