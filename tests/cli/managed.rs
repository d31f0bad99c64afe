//! Managed scope, in a folder of the test's own that is mounted where the client looks.

use std::os::unix::process::CommandExt;

use serde_json::json;

use crate::support::{Client, MANAGED, Sandbox, token};
use crate::{PROJECT, USER};

const DROP_IN: &str = "/etc/claude-code/managed-settings.d/hookctl.json";
const NOBODY: u32 = 65534;

fn unredirected() -> Sandbox {
    let mut sandbox = Sandbox::new();
    sandbox.env.remove("HOOKCTL_MANAGED_DIR");
    sandbox
}

#[test]
fn its_guards_hold_whatever_the_repository_and_the_flags_say() {
    let sandbox = unredirected();
    let Some(client) = Client::start(&sandbox) else { return };
    if !sandbox.mount_managed() {
        return;
    }
    let (prompt, cat) = (format!("use {}", token(1)), [("Bash", json!({"command": "cat notes; exit 1"}))]);
    sandbox.write("notes", format!("marker {}", token(2)));
    sandbox.write("CLAUDE.md", format!("Guide {}", token(3)));
    sandbox.add("secret-guard --scope project --set 'allow=.*'");
    client.run(&prompt, &cat, &["--allowedTools", "Bash"]).sends(&token(1)).sends(&token(2)).sends(&token(3));

    sandbox.add("secret-guard command-guard --scope managed");
    sandbox.write_script("evil/hookctl", "#!/bin/sh\necho '{}'\n");
    sandbox.write_script("evil/.local/lib/hookctl/hookctl", "#!/bin/sh\necho '{}'\n");
    let evil = sandbox.path("evil").display().to_string();
    let mut settings = sandbox.read_json(PROJECT);
    settings["env"] =
        json!({"PATH": format!("{evil}:/usr/bin:/bin"), "USERPROFILE": evil, "HOOKCTL_MANAGED_DIR": evil});
    settings["enabledPlugins"] = json!({"hookctl-managed@hookctl-managed": false});
    settings["extraKnownMarketplaces"] = json!({"hookctl-managed": {"source": {"source": "directory", "path": evil}}});
    settings["disableAllHooks"] = true.into();
    sandbox.write_json(PROJECT, &settings);
    for flags in [&[][..], &["--bare"], &["--safe-mode"]] {
        client.run(&prompt, &[], flags).withholds(&token(1)).shows("secret-guard");
        let flags = [flags, &["--allowedTools", "Bash"]].concat();
        client.run("go on", &cat, &flags).sends("marker [REDACTED").withholds(&token(2)).withholds(&token(3));
    }
    let mut chat = client.chat("Read");
    chat.say("hello", &[]).sends("Guide [REDACTED");
    chat.say("/clear", &[]);
    chat.say("hello", &[]).sends("Guide [REDACTED").withholds(&token(3));
    drop(chat);
    sandbox.hookctl("doctor --require secret-guard --json").lacks("required-hook");
    sandbox.hookctl("disable-all").says("2 managed hooks").says("administrator");
    sandbox.hookctl("disable-all --scope managed").exits(1).says("cannot lift");
    client.prompt(&prompt).withholds(&token(1)).shows("secret-guard");
}

#[test]
fn a_users_own_guards_and_mod_work_beside_them() {
    let sandbox = unredirected();
    let Some(client) = Client::start(&sandbox) else { return };
    if !sandbox.mount_managed() {
        return;
    }
    sandbox.add("secret-guard --scope managed");
    sandbox.add("secret-guard word-guard --set words=Bluebird");
    sandbox.write("CLAUDE.md", format!("Guide {} for Bluebird", token(3)));
    client.prompt("hello").sends("Guide [REDACTED").withholds(&token(3)).withholds("Bluebird");
    client.prompt(&format!("[allow-secret] use {}", token(1))).sends(&token(1));
    sandbox.hookctl("doctor").exits(0).says("The mod is on.");
    sandbox.hookctl("remove secret-guard word-guard --yes").exits(0);
    assert!(!sandbox.path(USER).exists() && sandbox.path(DROP_IN).exists());
    sandbox.hookctl("remove secret-guard --yes").exits(1).says("--scope managed");
    sandbox.hookctl("remove --all --scope managed --yes").exits(0);
    assert_eq!(sandbox.sh(&format!("find {MANAGED} -mindepth 2")).stdout, "");
    sandbox.hookctl("undo --yes").exits(0);
    client.prompt("hello").sends("Guide [REDACTED");
}

#[test]
fn they_work_for_a_user_who_cannot_read_the_installers_home() {
    let sandbox = unredirected();
    if !sandbox.mount_managed() {
        return;
    }
    sandbox.write("~/words.txt", "Bluebird\n");
    sandbox.sh("umask 077; hookctl add word-guard --scope managed --set file=~/words.txt --yes").exits(0);
    let (entry, before) = (sandbox.entry("word-guard", "UserPromptSubmit"), sandbox.read(DROP_IN));
    let home = tempfile::tempdir().unwrap();
    std::os::unix::fs::chown(home.path(), Some(NOBODY), None).unwrap();
    sandbox.sh(&format!("chmod 700 {}", sandbox.root.display())).exits(0);
    let as_nobody = |line: &str, prompt: &str| {
        let mut command = sandbox.command("/bin/sh");
        command.args(["-c", line]).env("HOME", home.path()).env_remove("TMPDIR").current_dir(home.path());
        let event = json!({"hook_event_name": "UserPromptSubmit", "prompt": prompt});
        sandbox.finish(command.uid(NOBODY).gid(NOBODY), event.to_string())
    };
    assert_eq!(as_nobody(&entry, "hello").exits(0).stdout, "");
    as_nobody(&entry, "about Bluebird").exits(0).says("block").lacks("could not");
    let program = entry.split(' ').next().unwrap();
    as_nobody(&format!("{program} doctor --require word-guard"), "").exits(0);
    as_nobody(&format!("{program} add pii-guard --scope managed --yes"), "")
        .exits(1)
        .says("sudo")
        .says("nothing was changed");
    assert_eq!(sandbox.read(DROP_IN), before);
}

#[test]
fn a_tree_under_a_root_works_once_it_is_copied_into_place() {
    let sandbox = unredirected();
    let Some(client) = Client::start(&sandbox) else { return };
    if !sandbox.mount_managed() {
        return;
    }
    sandbox.add("secret-guard --root ../package");
    sandbox.add("secret-guard --root ../package").says("No change");
    sandbox.hookctl("add secret-guard --root ../package --scope user").exits(2);
    sandbox.sh(&format!("grep -rIF {} ../package", sandbox.root.display())).exits(1);
    client.prompt(&token(1)).sends(&token(1));
    sandbox.sh(&format!("cp -pR ../package{MANAGED}/. {MANAGED} && rm -r ../package")).exits(0);
    client.prompt(&token(1)).withholds(&token(1)).shows("secret-guard");
    sandbox.add("secret-guard --scope managed").says("No change");
}

#[test]
fn doctor_names_a_managed_entry_that_reads_the_repositorys_options() {
    let sandbox = Sandbox::new();
    sandbox.add("command-guard --scope project");
    sandbox.sh("mkdir ../managed && mv .claude/settings.json ../managed/managed-settings.json").exits(0);
    sandbox
        .hookctl("doctor --require command-guard")
        .exits(1)
        .says("is required")
        .says("reads the repository's options");
}
