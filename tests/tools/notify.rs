use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{Client, Sandbox};

/// A notifier outlives the hook, so what it writes is waited for.
fn line_in(sandbox: &Sandbox, name: &str) -> String {
    for _ in 0..3000 {
        match std::fs::read_to_string(sandbox.path(name)) {
            Ok(text) if text.ends_with('\n') => return text,
            _ => std::thread::sleep(Duration::from_millis(10)),
        }
    }
    panic!("{name} was never written");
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
