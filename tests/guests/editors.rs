use serde_json::{Value, json};

use crate::key;
use crate::support::Sandbox;

fn send(sandbox: &Sandbox, event: &str, common: &Value, fields: Value) -> Value {
    let mut payload = common.clone();
    payload.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    sandbox.run_hook(&sandbox.entry("secret-guard", event), payload.to_string()).exits(0).json()
}

#[test]
fn they_are_guarded_where_their_docs_allow_and_never_locked_out() {
    let cursor =
        json!({"conversation_id": "c", "cursor_version": "1.7", "workspace_roots": ["/"], "transcript_path": null});
    let code =
        json!({"session_id": "s", "timestamp": "2027-01-01T00:00:00Z", "transcript_path": "/t.json", "cwd": "/"});
    let editors = [
        (cursor, ["beforeSubmitPrompt", "preToolUse", "postToolUse"], "Shell", "Write"),
        (code, ["UserPromptSubmit", "PreToolUse", "PostToolUse"], "run_in_terminal", "create_file"),
    ];
    for (common, [prompt, before, after], shell, write) in editors {
        let sandbox = Sandbox::new();
        sandbox.add("secret-guard command-guard file-guard --scope user");
        let say = |text: &str| {
            send(&sandbox, "UserPromptSubmit", &common, json!({"hook_event_name": prompt, "prompt": text}))
        };
        assert_eq!((say("hello"), &say(&key(1))["continue"]), (Value::Null, &json!(false)));
        let call = |tool: &str, input: Value| {
            let answer = send(
                &sandbox,
                "PreToolUse",
                &common,
                json!({"hook_event_name": before, "tool_name": tool, "tool_input": input}),
            );
            answer["hookSpecificOutput"]["permissionDecision"].clone()
        };
        assert_eq!(call(shell, json!({"command": "rm -rf ~"})), "deny");
        assert_eq!(call(shell, json!({"command": "ls"})), Value::Null);
        assert_eq!(call(write, json!({"unheard_of": "a"})), Value::Null);
        let result = json!({"hook_event_name": after, "tool_name": shell, "tool_input": {"command": "ls"}, "tool_output": key(1)});
        assert_eq!(send(&sandbox, "PostToolUse", &common, result), Value::Null);
        assert_eq!(sandbox.hookctl("log --json -n 1").json()["runs"][0]["verdict"], "unchecked");
        sandbox.write("~/.claude/hookctl/secret-guard.toml", "broken");
        assert!(say("hello")["continue"].is_null());
    }
}
