//! What the first release stored still works. `format_1.json` holds the files that commit 38ba2bd wrote for:
//!
//! five guards and `instructions` in user scope, file-guard with `--fail-open`; `disable` of pii-guard and of a command;
//! `add command-guard --scope project`, the one write whose history is kept; and `disable-all --scope local`.

use std::collections::BTreeMap;

use serde_json::json;

use crate::support::{Client, Sandbox, token};
use crate::{LOCAL, PROJECT, USER, id_of, listed};

const ADDRESS: &str = "k.mizuno81@mailbox.co.jp";

fn stored() -> Sandbox {
    let sandbox = Sandbox::new();
    let files: BTreeMap<String, String> = serde_json::from_str(include_str!("format_1.json")).unwrap();
    for (path, text) in files {
        sandbox.write(sandbox.root.join(path), text.replace("<root>", sandbox.root.to_str().unwrap()));
    }
    sandbox
}

fn switched_on() -> Sandbox {
    let sandbox = stored();
    sandbox.hookctl("enable-all").exits(0).says("on again");
    assert_eq!(sandbox.read_json(LOCAL), json!({}));
    sandbox
}

#[test]
fn its_history_can_be_undone() {
    let sandbox = stored();
    assert!(sandbox.path(PROJECT).exists());
    sandbox.hookctl("undo --yes").exits(0);
    assert!(!sandbox.path(PROJECT).exists() && !sandbox.path(".claude/hookctl").exists());
}

#[test]
fn its_entries_guard_as_they_are_and_speak_once() {
    let sandbox = switched_on();
    sandbox.hookctl("enable pii-guard --yes").exits(0);
    assert_eq!(sandbox.read(USER).matches("--config").count(), 27);
    sandbox.write("notes.txt", format!("osprey {} {ADDRESS}", token(1)));
    let Some(client) = Client::start(&sandbox) else { return };
    let turn = client.prompt(&format!("{} {ADDRESS}", token(1))).withholds(&token(1));
    turn.shows("secret-guard and pii-guard blocked").shows("GitHub token (1), email address (1)");
    let turn = client.chat("Bash").say("go", &[("Bash", json!({"command": "cat notes.txt"}))]);
    let turn = turn.sends("Be brief").sends("[REDACTED:email").withholds("osprey").withholds(&token(1));
    assert_eq!(
        turn.output.text().matches("from the model.").count(),
        turn.output.text().matches("word-guard hid").count()
    );
}

#[test]
fn add_and_fix_bring_its_entries_to_the_new_form() {
    for command in ["add secret-guard instructions --yes", "doctor --fix --yes"] {
        let sandbox = switched_on();
        sandbox.hookctl("doctor").says("older form");
        sandbox.hookctl(command).exits(0);
        sandbox.hookctl(&format!("enable pii-guard {} --yes", id_of(&sandbox, "echo done"))).exits(0);
        let settings = sandbox.read(USER);
        assert!(!settings.contains(sandbox.root.to_str().unwrap()) && !settings.contains("[]"), "{settings}");
        assert_eq!(settings.matches("\"type\"").count(), 8 + 2, "{settings}");
        assert!(sandbox.entry("file-guard", "PreToolUse").contains("--fail-open=file-guard "));
        assert!(listed(&sandbox).iter().all(|row| row["enabled"] == true));
        assert_eq!(sandbox.fire_prompt("word-guard", "osprey")["decision"], "block");
        sandbox.hookctl("doctor --fix --yes").exits(0).says("All is well");
    }
}
