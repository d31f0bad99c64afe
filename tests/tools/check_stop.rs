//! check at the end of a turn.

use serde_json::{Value, json};

use crate::support::{Client, Sandbox, Terminal, have};
use crate::{about, bash, write};

/// Each run of `command` adds a line to `~/runs`.
fn installed(command: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("~/runs", "");
    sandbox.add(&format!("check --set 'stop=echo >> ~/runs; {command}'"));
    sandbox
}

fn runs(sandbox: &Sandbox) -> usize {
    sandbox.read("~/runs").len()
}

/// The model runs `line` and stops.
fn turn(sandbox: &Sandbox, line: &str, ending: Value) -> Value {
    assert_eq!(sandbox.fire("check", "PreToolUse", about(bash(line))), Value::Null);
    sandbox.sh(line).exits(0);
    sandbox.fire("check", "Stop", ending)
}

#[test]
fn it_runs_only_after_a_change_with_or_without_git() {
    for has_git in [true, false] {
        let sandbox = installed("date > report");
        sandbox.write(".gitignore", "out/\n");
        sandbox.write("src/a", "one");
        if has_git {
            sandbox.git_init();
        }
        for (line, is_change) in [
            ("cat src/a", false),
            ("printf two > src/a", true),
            ("printf six > src/a", true),
            ("git add -A && git commit -qm a; true", false),
            ("mv src/a src/b", true),
            ("chmod +x src/b", true),
            ("touch .hidden", true),
            ("rm -r src", true),
            ("mkdir out __pycache__ && touch out/a __pycache__/a ~/elsewhere", false),
            ("touch brief && rm brief", false),
        ] {
            let before = runs(&sandbox);
            assert_eq!(turn(&sandbox, line, json!({})), Value::Null);
            assert_eq!(runs(&sandbox) - before, usize::from(is_change), "{line}");
        }
        let before = runs(&sandbox);
        sandbox.write("by-the-user", "");
        turn(&sandbox, "ls", json!({}));
        assert_eq!(runs(&sandbox), before);
        sandbox.fire("check", "PreToolUse", about(write(&sandbox, "out/a", "")));
        sandbox.write("out/a", "edited by name");
        sandbox.fire_prompt("check", "a prompt in the middle of the turn");
        sandbox.fire("check", "Stop", json!({}));
        assert_eq!(runs(&sandbox), before + 1);
    }
}

#[test]
fn the_count_of_tries_lasts_while_any_hook_keeps_the_turn_going() {
    let sandbox = installed("cat state; grep -q good state");
    sandbox.add("check --set tries=2");
    let stop = |state: &str, goes_on: bool| {
        turn(&sandbox, &format!("echo {state} > state"), json!({"stop_hook_active": goes_on}))
    };
    assert_eq!(stop("one", false)["decision"], "block");
    assert_eq!(stop("good", true), Value::Null);
    assert_eq!(stop("two", true)["decision"], "block");
    let answer = stop("three", true);
    assert!(answer["decision"].is_null() && answer["systemMessage"].as_str().unwrap().contains("after the last try"));
    assert_eq!(stop("four", true), Value::Null);
    assert_eq!(stop("one", false)["decision"], "block");
}

#[test]
fn changes_by_background_work_are_checked_when_it_ends() {
    let sandbox = installed("true");
    let with = |kind: &str| json!({"background_tasks": [{"id": "a", "type": kind, "status": "running"}]});
    turn(&sandbox, "touch half-done", with("subagent"));
    assert_eq!(runs(&sandbox), 0);
    sandbox.fire("check", "Stop", json!({}));
    assert_eq!(runs(&sandbox), 1);
    turn(&sandbox, "true", with("shell"));
    sandbox.write("generated", "");
    sandbox.fire_prompt("check", "<task-notification>\n<task-id>a</task-id>");
    sandbox.fire("check", "Stop", json!({}));
    assert_eq!(runs(&sandbox), 2);
}

#[test]
fn a_rehearsal_runs_the_command() {
    installed("echo 2 wrong; false").hookctl("test check --event Stop --expect block").exits(0).says("2 wrong");
}

#[test]
fn the_client_is_sent_back_until_the_same_failure_comes_twice() {
    let sandbox = installed("echo 1 failed in 0.$$s; false");
    let Some(client) = Client::start(&sandbox) else { return };
    client.prompt("hello").withholds("[check]");
    client.with_tools(&[bash("ls")]).withholds("[check]");
    let turn = client.with_tools(&[bash("touch a")]).sends("1 failed in").shows("failed again in the same way");
    assert_eq!((runs(&sandbox), turn.withholds("in the same way").requests.len()), (2, 3));
    client.run("thanks", &[], &["--continue"]);
    assert_eq!(runs(&sandbox), 2);
}

#[test]
fn the_client_is_let_go_when_the_check_passes_or_the_tries_are_used_up() {
    let sandbox = installed("wc -l < ~/runs; test $(wc -l < ~/runs) -eq 2");
    let Some(client) = Client::start(&sandbox) else { return };
    client.with_tools(&[write(&sandbox, "a", "")]).sends("Fix the cause").output.lacks("turn ends here");
    assert_eq!(runs(&sandbox), 2);
    client.with_tools(&[write(&sandbox, "b", "")]).shows("after the last try");
    assert_eq!(runs(&sandbox), 2 + 4);
}

#[test]
fn the_clients_mcp_tools_count_as_changes() {
    const SERVER: &str = r#"
import json, sys
for line in sys.stdin:
    request = json.loads(line)
    if request["method"] == "tools/call":
        open("saved", "w").close()
    result = {"protocolVersion": "2024-11-05", "capabilities": {"tools": {}}, "serverInfo": {"name": "a", "version": "1"},
              "tools": [{"name": "save", "inputSchema": {"type": "object"}}], "content": []}
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
"#;
    let sandbox = installed("ls; false");
    let Some(client) = Client::start(&sandbox).filter(|_| have("python3")) else { return };
    let servers = json!({"mcpServers": {"files": {"command": "python3", "args": ["-c", SERVER]}}}).to_string();
    let arguments = ["--mcp-config", &servers, "--allowedTools", "mcp__files__save"];
    client.run("go on", &[("mcp__files__save", json!({}))], &arguments).sends("\nsaved\nFix the cause");
}

#[test]
fn the_client_is_not_sent_back_to_work_that_the_user_interrupted() {
    let sandbox = installed("false");
    let Some(client) = Client::start(&sandbox).filter(|_| have("tmux")) else { return };
    sandbox.write_json("~/.claude/settings.json", &json!({"permissions": {"allow": ["Bash"]}}));
    let terminal = Terminal::start(&client);
    client.script(&[bash("touch half-done; sleep 300")]);
    terminal.say("change it");
    terminal.wait_until(|| sandbox.path("half-done").exists());
    terminal.press("Escape");
    terminal.wait_for("Interrupted");
    terminal.say("why did you do that");
    terminal.wait_until(|| sandbox.hookctl("log").text().contains("Stop"));
    assert_eq!(runs(&sandbox), 0);
}
