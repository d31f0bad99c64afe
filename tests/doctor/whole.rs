//! The whole picture, and the report.

use serde_json::json;

use crate::support::{Client, Sandbox, token};
use crate::{PROJECT, PROMPT, USER, command, diagnosis, on, with};

fn guarded() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.add("secret-guard");
    sandbox
}

#[test]
fn when_all_is_well_it_says_so() {
    let sandbox = Sandbox::new();
    sandbox.write("drafts/one.md", "");
    sandbox.add("secret-guard pii-guard command-guard file-guard git-context notify dir-listing --set path=drafts");
    sandbox.hookctl("doctor --strict").exits(0).says("All is well").says("--bare").says("--safe-mode");
}

#[test]
fn a_finding_has_an_excerpt_a_consequence_and_no_secret_and_nothing_is_run() {
    let sandbox = Sandbox::new();
    let flat = command(&format!("touch ran; send {}", token(1)));
    let stop = json!([{"hooks": [command("touch ran")]}]);
    sandbox.write(PROJECT, format!("{{\"hooks\": {{\"Stop\": {stop},\n\"PreToolUse\": [{flat}]}}}}"));
    let report =
        sandbox.hookctl("doctor").exits(1).says("error[flat-handler]").says("settings.json:2").says("send ****");
    report.says("the client ignores this whole file, and its 2 hooks").lacks(&token(1));
    assert!(!sandbox.path("ran").exists());
    sandbox.write_json(PROJECT, &on("Stop", with(command("true"), json!({"once": true}))));
    sandbox.hookctl("doctor").exits(0);
    sandbox.hookctl("doctor --strict").exits(1);
}

#[test]
fn it_calls_a_hook_a_lockout_exactly_when_the_client_is_locked_out() {
    let sandbox = Sandbox::new();
    let Some(client) = Client::start(&sandbox) else { return };
    let fail_closed = |text: &str| with(command(text), json!({"onFailure": "block"}));
    let handlers = [
        command("python3 ~/gone.py"),
        command("sh ~/gone.sh"),
        command("bash ~/gone.sh"),
        command("cd /tmp && python3 ~/gone.py"),
        command("python3 ~/gone.py; true"),
        command("python3 ~/gone.py || true"),
        command("echo 'open"),
        command("cat <<< hello"),
        command("echo no >&2; exit 2"),
        command(r#"echo '{"decision": "block"}'"#),
        command("grep -q password && exit 2"),
        command("no-such-program"),
        command("python3 ${CLAUDE_PLUGIN_ROOT}/a.py"),
        command("date >> ~/logs/x.log"),
        command("date >> ~/x.log"),
        command("cd /nope && true"),
        command("set -o pipefail; true"),
        fail_closed("no-such-program"),
        fail_closed("exit 1"),
        with(command("exit 2"), json!({"async": true})),
    ];
    for handler in handlers {
        sandbox.write_json(USER, &on(PROMPT, handler.clone()));
        let is_locked_out = !client.prompt("let me in").sent.contains("let me in");
        let report = sandbox.hookctl("doctor").stdout;
        assert_eq!(report.contains("blocks every prompt. To turn hooks off"), is_locked_out, "{handler}\n{report}");
    }
}

#[test]
fn a_repository_that_disarms_the_users_guard_is_called_out_by_doctor_and_list() {
    let sandbox = guarded();
    let Some(client) = Client::start(&sandbox) else { return };
    // The mod would still stop a prompt whose entry alone was disarmed.
    sandbox.add("secret-guard --set mod=false");
    let weaker = on(PROMPT, with(command(&sandbox.entry("secret-guard", PROMPT)), json!({"async": true})));
    for settings in [json!({"disableAllHooks": true}), weaker] {
        sandbox.write_json(PROJECT, &settings);
        client.prompt(&token(1)).sends(&token(1));
        assert!(diagnosis(&sandbox).starts_with("error:disarmed-guard"));
        sandbox.hookctl("list").says("UNPROTECTED");
    }
    sandbox.write_json(PROJECT, &json!({"env": {"CLAUDE_CODE_SHELL_PREFIX": "true"}}));
    // The leaks above are in the transcript.
    assert_eq!(diagnosis(&sandbox), "error:disarmed-guard note:exposed-text");
}

#[test]
fn hooks_that_are_off_or_in_a_file_that_is_not_read() {
    let sandbox = Sandbox::new();
    sandbox.write_json(PROJECT, &on("Stop", command("true")));
    sandbox.write("sub/file", "");
    sandbox.hookctl("-C sub doctor").exits(0).says("warning[unread-file]");
    sandbox.write_json("../managed/managed-settings.json", &json!({"allowManagedHooksOnly": true}));
    sandbox.hookctl("doctor").exits(1).says("error[hooks-off]").says("managed-settings.json");
}

#[test]
fn a_plugins_hooks_are_examined_too() {
    let sandbox = Sandbox::new();
    sandbox.write_json("../plugin/hooks/hooks.json", &on("Stop", command("${CLAUDE_PLUGIN_ROOT}/run.sh")));
    sandbox.write_json(USER, &json!({"enabledPlugins": {"p@m": true}}));
    sandbox.write_json(
        "~/.claude/plugins/installed_plugins.json",
        &json!({"plugins": {"p@m": [{"installPath": sandbox.root.join("plugin")}]}}),
    );
    assert_eq!(diagnosis(&sandbox), "error:missing-file");
    sandbox.write_script("../plugin/run.sh", "#!/bin/sh\n");
    assert_eq!(diagnosis(&sandbox), "");
}

#[test]
fn hookctls_own_hooks() {
    let sandbox = guarded();
    sandbox.write_json(PROJECT, &on(PROMPT, json!({"type": "prompt", "prompt": "Is this safe?"})));
    assert_eq!(diagnosis(&sandbox), "warning:bypassed-guard");
    sandbox.write(PROJECT, "{}");

    sandbox.write(USER, sandbox.read(USER).replace("PreCompact", "PostCompact"));
    assert_eq!(diagnosis(&sandbox), "warning:outdated-install");
    sandbox.add("secret-guard");
    assert_eq!(diagnosis(&sandbox), "");

    sandbox.write("~/.claude/hookctl/secret-guard.toml", "\nallow = [");
    sandbox.hookctl("doctor").exits(1).says("secret-guard.toml:2").says("blocks every prompt");
    sandbox.write(USER, sandbox.read(USER).replace("PATH=~/.local/lib/hookctl:$PATH hookctl", "/gone/hookctl"));
    sandbox.hookctl("doctor").exits(1).says("gone/hookctl is missing");
}

#[test]
fn text_that_no_hook_can_redact_is_searched_but_not_shown() {
    let sandbox = guarded();
    sandbox.git_init();
    sandbox.sh(&format!("git commit -q --allow-empty -m 'use {}'", token(1))).exits(0);
    sandbox.write("CLAUDE.md", token(2));
    assert_eq!(diagnosis(&sandbox), "warning:exposed-text warning:exposed-text");
    sandbox.add("secret-guard --set mod=false");
    assert_eq!(diagnosis(&sandbox), "error:exposed-text error:exposed-text");
    sandbox.hookctl("doctor").lacks(&token(1)).lacks(&token(2));
}

#[test]
fn a_client_that_is_too_old_for_a_field() {
    let sandbox = Sandbox::new();
    sandbox.write_json(PROJECT, &on("Stop", with(command("sleep"), json!({"args": ["0"]}))));
    for (version, expected) in [("2.1.138", "error:old-client"), ("2.1.358", "")] {
        sandbox.write_script("../bin/claude", &format!("#!/bin/sh\necho '{version} (Claude Code)'\n"));
        assert_eq!(diagnosis(&sandbox), expected);
    }
}

#[test]
fn add_refuses_a_matcher_that_cannot_match_and_warns_of_the_rest() {
    let sandbox = Sandbox::new();
    sandbox.hookctl("add --event PreToolUse --matcher bash --command true --yes").exits(2).says("write `Bash`");
    sandbox.add("--event Stop --command no-such-program").says("is not on PATH").says("will not work");
}

#[test]
fn the_probe_asks_first_and_reports_what_only_a_run_shows() {
    let sandbox = Sandbox::new();
    sandbox.write_script(
        "chatty",
        "#!/bin/sh\ntouch ran\necho starting\n[ -f ran ] && echo '{\"decision\": \"block\"}'\n",
    );
    let handlers = [r#""$CLAUDE_PROJECT_DIR"/chatty"#, "seq 5000", "grep -q files && exit 2", "sleep 0.6"].map(command);
    sandbox.write_json(PROJECT, &json!({"hooks": {PROMPT: [{"hooks": handlers}]}}));
    sandbox.hookctl("doctor --probe").exits(1).says("seq 5000").says("--yes");
    assert!(!sandbox.path("ran").exists());
    let report =
        sandbox.hookctl("doctor --probe --yes").exits(1).says("stray output").says("plain text").says("cap of 10,000");
    report.says("with no reason").says("warning[probe]: the hook took");
}
