use serde_json::{Value, json};

use crate::support::{Client, Sandbox, Terminal, have};
use crate::{bash, eventually};

/// A notifier outlives the hook, so what it writes is waited for.
fn line_in(sandbox: &Sandbox, name: &str) -> String {
    eventually(&format!("{name} is written"), || {
        std::fs::read_to_string(sandbox.path(name)).is_ok_and(|it| it.ends_with('\n'))
    });
    sandbox.read(name)
}

#[test]
#[cfg(target_os = "linux")]
fn the_desktop_gets_the_text_as_text() {
    let sandbox = Sandbox::new();
    sandbox.write_script("../bin/notify-send", "#!/bin/sh\nIFS='|'; printf '%s\\n' \"$*\" > shown\n");
    sandbox.add("notify");
    assert_eq!(sandbox.fire("notify", "Notification", json!({"message": "-u <b> $(a) \u{1b}["})), Value::Null);
    assert_eq!(line_in(&sandbox, "shown"), "--app-name=Claude Code|--|Claude Code: project|-u &lt;b&gt; $(a)  [\n");
}

#[test]
#[cfg(target_os = "linux")]
fn under_wsl_the_text_stays_out_of_the_script() {
    let mut sandbox = Sandbox::new();
    sandbox.set("WSL_DISTRO_NAME", "Debian");
    sandbox.write_script("../bin/powershell.exe", "#!/bin/sh\necho \"$WSLENV|$HOOKCTL_MESSAGE|$*\" > shown\n");
    sandbox.add("notify");
    sandbox.fire("notify", "Notification", json!({"message": "'; calc"}));
    let shown = line_in(&sandbox, "shown");
    let script = shown.strip_prefix("HOOKCTL_TITLE:HOOKCTL_MESSAGE|'; calc|").unwrap();
    assert!(!script.contains("calc"), "{script}");
}

#[test]
fn without_a_desktop_it_rings_the_bell() {
    let mut sandbox = Sandbox::new();
    sandbox.set("SSH_CONNECTION", "1");
    sandbox.add("notify").says("bell");
    assert_eq!(sandbox.fire("notify", "Stop", json!({})), json!({"terminalSequence": "\u{7}"}));
    assert_eq!(sandbox.fire("notify", "Notification", json!({"notification_type": "auth_success"})), Value::Null);
}

#[test]
fn the_hook_ends_before_the_users_command_does() {
    let sandbox = Sandbox::new();
    let script = "#!/bin/sh\nuntil [ -e go ] || [ ! -e \"$0\" ]; do sleep 0.1; done\necho \"$1|$2|$(cat)\" > shown\n";
    sandbox.add(&format!("notify --set command={}", sandbox.write_script("slow", script).display()));
    assert_eq!(sandbox.fire("notify", "Notification", json!({"message": "`a`"})), Value::Null);
    sandbox.write("go", "");
    assert_eq!(line_in(&sandbox, "shown"), "Claude Code: project|`a`|Claude Code: project: `a`\n");
}

#[test]
fn the_client_notifies_when_it_is_done() {
    let sandbox = Sandbox::new();
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.add(r#"notify --set 'command=echo "$HOOKCTL_PROJECT: $HOOKCTL_MESSAGE" >> shown'"#);
    client.run("hello", &[], &["--settings", r#"{"disableAllHooks":true}"#]);
    assert!(!sandbox.path("shown").exists());
    client.prompt("hello");
    assert_eq!(line_in(&sandbox, "shown"), "project: Claude is done\n");
}

/// With no desktop the answer itself rings, so that silence can be told from a late notifier.
fn with_bell(flags: &str) -> Sandbox {
    let mut sandbox = Sandbox::new();
    sandbox.set("SSH_CONNECTION", "1");
    sandbox.add(&format!("notify {flags}"));
    sandbox
}

fn rings(sandbox: &Sandbox, event: &str, fields: Value) -> bool {
    sandbox.fire("notify", event, fields) != Value::Null
}

fn reminder_rings(sandbox: &Sandbox) -> bool {
    rings(sandbox, "Notification", json!({"notification_type": "idle_prompt"}))
}

#[test]
fn it_rings_once_when_no_more_work_is_coming() {
    let sandbox = with_bell("");
    let ends = |prompt: &str, tasks: &[(&str, &str)], message: &str| {
        assert_eq!(sandbox.fire_prompt("notify", prompt), Value::Null);
        let task =
            |(kind, line): &(&str, &str)| json!({"id": kind, "type": kind, "status": "running", "command": line});
        let tasks = Vec::from_iter(tasks.iter().map(task));
        let has_rung = rings(&sandbox, "Stop", json!({"background_tasks": tasks, "last_assistant_message": message}));
        assert!(!reminder_rings(&sandbox));
        has_rung
    };
    let (build, notice) = (("shell", "make all"), "<task-notification>\n<task-id>shell</task-id>");
    assert!(!ends("build it", &[build, ("subagent", "")], "Started."));
    assert!(rings(&sandbox, "Notification", json!({"notification_type": "permission_prompt"})));
    assert!(!ends(notice, &[("subagent", "")], "One is left."));
    assert!(ends(notice, &[], "Done."));
    assert!(ends("start it", &[("shell", "npm run dev")], "It is up."));
    assert!(ends(notice, &[], "It has crashed."));
    assert!(ends("build it", &[build], "どちらにしますか？"));
    assert!(ends("something else meanwhile", &[build], "Done."));
    assert!(!ends(notice, &[build], "Progress."));
    // A turn that ends in an error has no Stop.
    sandbox.fire_prompt("notify", "again");
    assert!(reminder_rings(&sandbox) && !reminder_rings(&sandbox));
}

#[test]
fn a_short_turn_ends_silently_on_request() {
    let sandbox = with_bell("--set min_seconds=3600");
    sandbox.fire_prompt("notify", "hello");
    assert!(rings(&sandbox, "Notification", json!({"notification_type": "permission_prompt"})));
    assert!(!rings(&sandbox, "Stop", json!({})) && !reminder_rings(&sandbox));
    sandbox.add("notify --set min_seconds=0.001");
    assert!(rings(&sandbox, "Stop", json!({})));
    sandbox.hookctl("add notify --set min_seconds=-1 --yes").exits(1).says("0 or more");
}

#[test]
fn the_client_rings_only_after_its_background_command() {
    let sandbox = Sandbox::new();
    let Some(client) = Client::start(&sandbox).filter(|_| have("tmux")) else { return };
    sandbox.write_json("~/.claude/settings.json", &json!({"permissions": {"allow": ["Bash"]}}));
    sandbox.write_json("~/.claude.json", &json!({"messageIdleNotifThresholdMs": 500}));
    sandbox.add(r#"notify --set 'command=echo "$HOOKCTL_MESSAGE, $(ls)" >> ~/shown'"#);
    let terminal = Terminal::start(&client);
    let reminders = || sandbox.hookctl("log").text().matches("Notification").count();
    client.script(&[("Bash", json!({"command": "until [ -e built ]; do sleep 0.1; done", "run_in_background": true}))]);
    terminal.say("build it");
    terminal.wait_until(|| reminders() == 1);
    sandbox.write("built", "");
    terminal.wait_until(|| reminders() == 2);
    assert_eq!(line_in(&sandbox, "~/shown"), "Claude is done, built\n");
}

#[test]
fn the_client_does_not_ring_while_check_sends_the_model_back() {
    let sandbox = Sandbox::new();
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.add("notify --set 'command=cat ~/runs >> ~/shown'");
    sandbox.add("check --set 'stop=echo run >> ~/runs; false'");
    client.with_tools(&[bash("touch a")]).shows("the turn ends here");
    assert_eq!(line_in(&sandbox, "~/shown"), "run\nrun\n");
}
