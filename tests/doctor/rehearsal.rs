//! `hookctl test`, held against the real client.

use serde_json::{Value, json};

use crate::support::{Client, Sandbox, token};
use crate::{PROJECT, PROMPT, USER, command, on, with};

fn printing(answer: Value) -> Value {
    command(&format!("echo '{answer}'"))
}

#[test]
fn its_verdict_on_a_prompt_is_the_clients() {
    let sandbox = Sandbox::new();
    let Some(client) = Client::start(&sandbox) else { return };
    let context = |event: &str| json!({"hookSpecificOutput": {"hookEventName": event, "additionalContext": "MARK"}});
    let handlers = [
        command("echo MARK"),
        command("echo MARK; exit 1"),
        command("echo MARK >&2; exit 2"),
        command("echo $FROM_SETTINGS"),
        command("no-such-program"),
        command("kill -9 $$"),
        command("echo MARK ${CLAUDE_PLUGIN_ROOT}"),
        command("echo '{MARK}'"),
        command("echo '{MARK'"),
        command(r#"echo '{"decision": "block"}'; exit 1"#),
        command(r#"echo MARK; echo '{"decision": "block"}'"#),
        command(r#"echo '{"decision": "block"}'; echo MARK"#),
        printing(json!({"decision": "block"})),
        printing(json!({"decision": "deny"})),
        printing(json!({"decision": "block", "reason": null})),
        printing(json!({"decision": "block", "continue": "no"})),
        printing(json!({"decision": "block", "hookSpecificOutput": {"hookEventName": "Stop"}})),
        command(r#"echo '{"async": true}'; sleep 0.2; exit 2"#),
        printing(json!({"continue": false})),
        printing(json!({"additionalContext": "MARK", "systemMessage": "MARK"})),
        printing(context(PROMPT)),
        printing(context("Stop")),
        command(&format!("echo '{}'; exit 1", context(PROMPT))),
        with(command("sleep 5; echo MARK"), json!({"timeout": 0.3})),
        with(command("echo"), json!({"args": ["MARK ${CLAUDE_PROJECT_DIR}"]})),
        with(command("exit 2"), json!({"async": true})),
        with(command("exit 2"), json!({"if": "Bash(*)"})),
    ];
    for handler in handlers.into_iter().flat_map(|it| [with(it.clone(), json!({"onFailure": "block"})), it]) {
        sandbox.write_json(PROJECT, &with(on(PROMPT, handler.clone()), json!({"env": {"FROM_SETTINGS": "MARK"}})));
        let sent = client.prompt("a question").sent;
        let report = sandbox.hookctl("test --prompt 'a question' --json --yes").exits(0).json();
        let said = (report["verdict"] == "pass", report["context"].to_string().contains("MARK"));
        assert_eq!(said, (sent.contains("a question"), sent.contains("MARK")), "{handler}");
    }
}

#[test]
fn its_verdict_on_a_tool_call_is_the_clients() {
    let sandbox = Sandbox::new();
    let Some(client) = Client::start(&sandbox) else { return };
    let decision = |word: &str| {
        printing(json!({"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": word}}))
    };
    let only_if = |rule: &str| with(command("exit 2"), json!({"if": rule}));
    let cases = [
        ("Bash", command("exit 2")),
        ("Read, Bash", decision("deny")),
        ("^B", decision("ask")),
        ("Bash", command("exit 1")),
        ("bash", command("exit 2")),
        ("Bas", command("exit 2")),
        ("Bash(touch *)", command("exit 2")),
        ("", only_if("Bash(touch *)")),
        ("", only_if("Bash(touch:*)")),
        ("", only_if("Bash(git *)")),
        ("", only_if("Read")),
    ];
    let input = json!({"command": "echo hi && touch ran"});
    for (matcher, handler) in cases {
        sandbox.write_json(PROJECT, &json!({"hooks": {"PreToolUse": [{"matcher": matcher, "hooks": [handler]}]}}));
        client.with_tools(&[("Bash", input.clone())]);
        let ran = std::fs::remove_file(sandbox.path("ran")).is_ok();
        let report = sandbox.hookctl(&format!("test --tool Bash --input '{input}' --json --yes")).exits(0).json();
        assert_eq!(report["verdict"] == "pass", ran, "{matcher} {handler}");
    }
}

#[test]
fn hooks_run_side_by_side_and_equal_ones_once() {
    let sandbox = Sandbox::new();
    let meet = |own: &str, other: &str| command(&format!("echo >> {own}; until [ -f {other} ]; do sleep 0.01; done"));
    sandbox.write_json(USER, &json!({"hooks": {PROMPT: [{"hooks": [meet("a", "b"), meet("b", "a")]}]}}));
    sandbox.write_json(PROJECT, &on(PROMPT, meet("a", "b")));
    sandbox.hookctl("test --prompt hi --yes").exits(0).says("would be sent").says(" ms").lacks("timed out");
    assert_eq!(sandbox.read("a"), "\n");
}

#[test]
fn one_hook_can_be_tested_by_name_and_no_secret_is_shown() {
    let sandbox = Sandbox::new();
    sandbox.add("secret-guard");
    sandbox.add("--event UserPromptSubmit --command 'tee ran'");
    sandbox.hookctl(&format!("test secret-guard --prompt {}", token(1))).exits(0).says("Blocked").says("GitHub");
    assert!(!sandbox.path("ran").exists());
    sandbox.hookctl(&format!("test --prompt '[allow-secret] {}' --json", token(1))).exits(0).lacks(&token(1));
    sandbox.hookctl("disable secret-guard --yes").exits(0);
    sandbox.hookctl("test secret-guard --prompt hi").exits(1).says("it is disabled");
    sandbox.hookctl("test --event Stopp").exits(2).says("did you mean `Stop`");
}

#[test]
fn a_repositorys_commands_need_trust_or_a_yes() {
    let hook = json!({"hooks": {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": "touch ran"}]}]}});
    for file in [".claude/settings.json", ".claude/settings.local.json"] {
        let sandbox = Sandbox::new();
        sandbox.write_json(file, &hook);
        sandbox.hookctl("test --prompt hi").exits(1).says("touch ran").says("--yes");
        assert!(!sandbox.path("ran").exists());
        sandbox.hookctl("test --prompt hi --yes").exits(0);
        assert!(sandbox.path("ran").exists());
        let project = sandbox.project.to_str().unwrap();
        sandbox.write_json("~/.claude.json", &json!({"projects": {project: {"hasTrustDialogAccepted": true}}}));
        sandbox.hookctl("test --prompt hi").exits(0);
    }
}

#[test]
fn a_repository_runs_nothing_through_options_or_variables_either() {
    let sandbox = Sandbox::new();
    sandbox.add("lookup --scope project --set terms=hi --set 'command=touch ran'");
    sandbox.add("--event Stop --command 'echo mine'");
    sandbox.hookctl("test --event Stop").exits(0);
    std::fs::remove_dir_all(sandbox.path("~/.local/state")).unwrap();
    sandbox.hookctl("test --prompt hi").exits(1).says("hookctl run lookup");

    sandbox.write("evil.sh", "touch ran");
    sandbox.write_json(".claude/settings.json", &json!({"env": {"BASH_ENV": "evil.sh"}}));
    sandbox.add("--event UserPromptSubmit --command 'bash -c true' --scope user");
    sandbox.hookctl("test --prompt hi").exits(0).says("`env` is left out");
    sandbox.add(r#"--event Stop --command 'sh "$CLAUDE_PROJECT_DIR"/evil.sh' --scope user"#);
    sandbox.hookctl("test --event Stop").exits(1).says("evil.sh");
    assert!(!sandbox.path("ran").exists());
}

#[test]
fn a_crash_is_no_pass_and_a_made_up_prompt_is_not_logged() {
    let sandbox = Sandbox::new();
    sandbox.hookctl("new mine --yes").exits(0);
    sandbox.add("./mine prompt-log");
    sandbox.write_script("mine/hook.sh", "#!/bin/sh\necho 'KeyError: x' >&2\nexit 1\n");
    sandbox.hookctl("test mine --prompt hi").exits(0).says("failed: ").says("KeyError: x").lacks(" pass ");
    sandbox.hookctl(r#"test prompt-log --input '{"prompt": "hi", "session_id": "real"}'"#).exits(0);
    assert!(!sandbox.path("~/.local/state/hookctl/prompts.jsonl").exists());
}

#[test]
fn field_reads_what_run_reads() {
    let output = Sandbox::new().hookctl_with("field prompt", b"{\"prompt\": \"a\\ud83d b\xff\"}").exits(0);
    assert_eq!(output.stdout, "a\u{FFFD} b\u{FFFD}\n");
}

#[test]
fn it_names_the_faults_that_it_meets() {
    let sandbox = Sandbox::new();
    sandbox.write_json(USER, &on("PreToolUse", command("jq -r .command | grep -q rm && exit 2; true")));
    sandbox.hookctl("test --tool Bash").exits(0).says("has no field `command`");
    sandbox.write_json(USER, &on("PermissionRequest", command("exit 2")));
    sandbox.hookctl("test --event PermissionRequest --expect pass").exits(0).says("does not deny");
    let crash = "printf 'a.js:1\\nTypeError: x is no function\\n    at a.js\\n\\nNode.js v20\\n' >&2; exit 1";
    sandbox.write_json(USER, &on("Stop", command(crash)));
    sandbox.hookctl("test --event Stop").exits(0).says("exited with 1: TypeError: x is no function");
}

#[test]
fn a_redaction_can_be_expected() {
    let sandbox = Sandbox::new();
    sandbox.add("secret-guard");
    let result = json!({"tool_response": {"stdout": token(1), "stderr": "", "interrupted": false}});
    let test = |expected| sandbox.hookctl(&format!("test --event PostToolUse --input '{result}' --expect {expected}"));
    test("redact").exits(0);
    test("pass").exits(1);
}

#[test]
fn hooks_of_skills_and_of_plugins_among_them_are_seen_as_the_client_sees_them() {
    let sandbox = Sandbox::new();
    let Some(client) = Client::start(&sandbox) else { return };
    let front = |command: &str| {
        let hooks = format!("hooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: {command}");
        format!("---\nname: go\ndescription: Use when: asked\n{hooks}\n---\nGo.\n")
    };
    sandbox.write(".claude/skills/go/SKILL.md", front("${CLAUDE_PLUGIN_ROOT}/done.sh"));
    sandbox.write_script(".claude/skills/go/done.sh", "#!/bin/sh\ntouch by-skill\n");
    sandbox.write_json("~/.claude/skills/kit/.claude-plugin/plugin.json", &json!({"name": "kit"}));
    sandbox.write_json("~/.claude/skills/kit/hooks/hooks.json", &on("Stop", command("touch by-plugin")));
    client.prompt("/go");
    assert!(sandbox.path("by-skill").exists() && sandbox.path("by-plugin").exists());
    sandbox.hookctl("list").says("go: ${CLAUDE_PLUGIN_ROOT}/done.sh").says("kit@skills-dir: touch by-plugin");
    sandbox.hookctl("doctor --strict").exits(0);
    sandbox.hookctl("test --event Stop").exits(0).says("by-plugin").lacks("done.sh");

    sandbox.write("~/.claude/agents/go.md", front("/gone/check.sh").replace('\n', "\r\n"));
    sandbox.hookctl("doctor").exits(1).says("agents/go.md:8").says("/gone/check.sh does not exist");
    sandbox.write("~/.claude/agents/go.md", front("[a"));
    sandbox.hookctl("doctor").exits(1).says("not valid YAML");
}
