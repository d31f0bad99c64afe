use serde_json::json;

use crate::support::{Client, Sandbox};
use crate::{PROJECT, diagnosis};

#[test]
fn a_new_template_blocks_and_adds_context_in_the_real_client() {
    for language in ["sh", "python"] {
        let sandbox = Sandbox::named("it's 日本 ");
        let Some(client) = Client::start(&sandbox) else { return };
        sandbox.hookctl(&format!("new mine --lang {language} --yes")).exits(0);
        client.prompt("hello [block-me]").sends("hello [block-me]");
        sandbox.add("./mine --set 'context=Say \"$HOME\" in 日本語'").says("To block: the reason on standard error");
        client.prompt("hello [block-me]").withholds("hello").shows("Blocked").output.lacks("hello");
        client.prompt("hello").sends("Say \"$HOME\" in 日本語");

        sandbox.hookctl(&format!("new tools --lang {language} --event PreToolUse --yes")).exits(0);
        sandbox.add("tools");
        let turn =
            client.with_tools(&["touch ran # [block-me]", "true"].map(|line| ("Bash", json!({"command": line}))));
        turn.sends("Blocked: it holds").sends("[tools] This note");
        assert!(!sandbox.path("ran").exists());
    }
}

#[test]
fn other_commands_treat_it_like_a_built_in() {
    let sandbox = Sandbox::new();
    sandbox.hookctl("new mine --yes").exits(0);
    sandbox.hookctl("new mine --yes").exits(1).says("exists already");
    sandbox.hookctl("new ../escape --yes").exits(2);
    sandbox.add("./mine --scope project");
    assert!(!sandbox.read(PROJECT).contains(sandbox.root.to_str().unwrap()));
    sandbox.add("mine --scope project --set block=halt");
    sandbox.hookctl("list").says("mine (no run");
    sandbox.hookctl("show mine").exits(0).says("block = \"halt\"");
    sandbox.hookctl("test mine --prompt 'halt now'").exits(0).says("Blocked");
    assert_eq!(diagnosis(&sandbox), "");
    sandbox.sh("chmod -x mine/hook.sh").exits(0);
    assert_eq!(diagnosis(&sandbox), "error:not-executable");
    sandbox.write_script("mine/hook.sh", "#!/bin/sh\nif true; then\n");
    sandbox.hookctl("doctor").exits(1).says("blocks every prompt");
    sandbox.hookctl("add ./mine --yes").exits(1).says("syntax error");
    sandbox.hookctl("remove mine --yes").exits(0);
    assert!(!sandbox.path(PROJECT).exists() && sandbox.path("mine/hook.sh").exists());
}

#[test]
fn a_failing_script_blocks_only_if_it_is_a_guard() {
    let sandbox = Sandbox::new();
    sandbox.hookctl("new mine --yes").exits(0);
    sandbox.write_script("mine/hook.sh", "#!/bin/sh\ntouch ran\necho oops >&2\nexit $((2 + 1))\n");
    sandbox.add("./mine");
    assert!(!sandbox.path("ran").exists());
    let answer = sandbox.fire_prompt("mine", "hello");
    assert!(answer["decision"].is_null() && answer["systemMessage"].as_str().unwrap().contains("oops"));

    sandbox.write("mine/hook.toml", sandbox.read("mine/hook.toml").replace("guard = false", "guard = true"));
    sandbox.add("./mine");
    assert_eq!(sandbox.fire_prompt("mine", "hello")["decision"], "block");
    sandbox.write("mine/hook.toml", "description = 5");
    sandbox.hookctl("add ./mine --yes").exits(1).says("hook.toml: line 1");
    assert_eq!(sandbox.fire_prompt("mine", "hello")["decision"], "block");
}

#[test]
fn each_event_gets_a_script_that_suits_it_and_can_be_tried_before_it_is_added() {
    let cases = [
        ("Stop", json!({"last_assistant_message": "[block-me]"}), "block"),
        ("SubagentStop", json!({"last_assistant_message": "[block-me]", "stop_hook_active": true}), "pass"),
        ("PermissionRequest", json!({"tool_input": {"command": "[block-me]"}}), "block"),
        ("PostToolUse", json!({"tool_response": {"stdout": "[block-me]"}}), "block"),
        ("PreCompact", json!({"custom_instructions": "[block-me]"}), "block"),
        ("SessionStart", json!({}), "pass"),
        ("SessionEnd", json!({}), "pass"),
    ];
    for language in ["sh", "python"] {
        let sandbox = Sandbox::new();
        for (event, input, verdict) in &cases {
            sandbox.hookctl(&format!("new {event} --lang {language} --event {event} --yes")).exits(0);
            sandbox.hookctl(&format!("test ./{event} --expect pass")).exits(0).lacks("failed").lacks("warning");
            sandbox.hookctl(&format!("test ./{event} --input '{input}' --expect {verdict}")).exits(0).lacks("failed");
        }
        sandbox.hookctl("test ./SessionStart").says("This note comes from a hook");
        assert!(sandbox.read("SessionEnd/events.log").contains("SessionEnd") && !sandbox.path(".claude").exists());
    }
}

#[test]
fn a_new_stop_hook_sends_the_model_back_once() {
    let sandbox = Sandbox::new();
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.hookctl("new done --event Stop --yes").exits(0);
    sandbox.add("./done --set block=ok");
    assert_eq!(client.prompt("hello").sends("Not done yet").requests.len(), 2);
}

#[test]
fn a_hand_written_hook_is_found_by_its_scripts_name() {
    let sandbox = Sandbox::new();
    sandbox.write_script("hooks/lint.sh", "#!/bin/sh\necho linting >&2\n");
    sandbox.add(r#"--event Stop --command 'sh "$CLAUDE_PROJECT_DIR"/hooks/lint.sh >> ~/done.log'"#);
    sandbox.hookctl("show lint").exits(0).says("a Stop hook").says("echo linting");
    sandbox.hookctl("remove done.log --yes").exits(1).says("there is no hook");
    sandbox.hookctl("disable lint.sh --yes").exits(0);
    sandbox.hookctl("enable ./hooks/lint.sh --yes").exits(0).says("Now enabled");
    sandbox.add("--event Stop --command '~/lint.sh'");
    sandbox.hookctl("remove lint.sh --yes").exits(1).says("several scripts");
    sandbox.hookctl("remove hooks/lint.sh --yes").exits(0);
    sandbox.hookctl("list").says("~/lint.sh").lacks("hooks/lint.sh");
}
