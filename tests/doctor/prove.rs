//! `doctor --prove`, with the real client as the installed one.

use serde_json::json;

use crate::support::{Client, Sandbox};
use crate::{USER, command, on, with};

#[test]
fn it_tells_a_leak_from_a_guard_that_holds_and_touches_nothing_of_the_users() {
    let sandbox = Sandbox::new();
    let Some(client) = Client::start(&sandbox) else { return };
    let command_line = client.command();
    let url = command_line.get_envs().find(|(name, _)| *name == "ANTHROPIC_BASE_URL").unwrap().1.unwrap();
    sandbox
        .write_script("../bin/claude", &format!("#!/bin/sh\nexec '{}' \"$@\"\n", command_line.get_program().display()));
    let foreign = on("UserPromptSubmit", command(&format!("touch {}", sandbox.path("ran").display())));
    sandbox.write_json(USER, &with(foreign, json!({"env": {"ANTHROPIC_BASE_URL": url.to_str()}})));
    sandbox.hookctl("doctor --prove").exits(1).says("9 leaked");
    sandbox.add("secret-guard word-guard --set words=osprey");
    let listing = || sandbox.sh("find ~ -type f -exec cksum {} + | sort").stdout;
    let before = listing();
    sandbox.hookctl("doctor --prove").exits(0).says("held      a failing command");
    assert!(listing() == before && !sandbox.path("ran").exists() && !client.has_sent(""));
}

#[test]
fn options_that_let_everything_through_are_named() {
    for (guard, option) in [
        ("secret-guard", "allow=."),
        ("pii-guard", "allow_paths=**"),
        ("command-guard", "allow=*"),
        ("file-guard", "paths=!*"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.add(&format!("{guard} --set {}=fixtures", option.split('=').next().unwrap()));
        sandbox.hookctl("doctor").lacks("open-guard");
        sandbox.add(&format!("{guard} --set '{option}'"));
        sandbox.hookctl("doctor").says("warning[open-guard]");
    }
}
