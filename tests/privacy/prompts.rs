use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::json;

use crate::support::{Client, Sandbox, have, token};
use crate::{ADDRESS, reason};

fn with_all_guards() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.add("secret-guard pii-guard word-guard --set 'words=Blue Falcon' --set words=月光計画");
    sandbox
}

#[test]
fn each_guard_keeps_its_kind_off_the_wire() {
    let sandbox = Sandbox::new();
    let Some(client) = Client::start(&sandbox) else { return };
    let first_try = format!("sk-{}123456", ('a'..='z').collect::<String>());
    let values = [first_try.as_str(), ADDRESS, "ＢＬＵＥ　falcon", "月光計画"];
    for value in values {
        client.prompt(&format!("これは{value}です")).sends(value);
    }
    sandbox.add("secret-guard pii-guard word-guard --set 'words=Blue Falcon' --set words=月光計画");
    for value in values {
        client.prompt(&format!("これは{value}です")).withholds(value).shows("blocked this prompt").output.lacks(value);
    }
    client.prompt(&format!("[allow-pii] write to {ADDRESS}")).sends(ADDRESS);
    client.prompt("the bluefalconry club").sends("bluefalconry");
}

#[test]
fn the_notice_of_a_background_task_is_withheld() {
    let sandbox = crate::with_env_file();
    let Some(client) = Client::start(&sandbox) else { return };
    let notice =
        format!("<task-notification>\n<task-id>b1</task-id>\n<summary>{}</summary>\n</task-notification>", token(1));
    crate::closes(&sandbox, &client, |client| client.prompt(&notice)).shows("withheld the notice");
}

#[test]
fn the_message_gives_kinds_and_counts_and_a_way_to_allow() {
    let sandbox = with_all_guards();
    let prompt = format!("{} or {}", token(1), token(2));
    let answer = sandbox.fire_prompt("secret-guard", &prompt);
    let message = reason(&answer).unwrap();
    assert!(
        ["GitHub token (2)", "[allow-secret]", "no clipboard"].iter().all(|part| message.contains(part)),
        "{message}"
    );
    assert!(!message.contains(&token(1)));
    sandbox.hookctl(message.rsplit("hookctl ").next().unwrap()).exits(0);
    assert!(sandbox.fire_prompt("secret-guard", &prompt).is_null());
    assert!(!sandbox.fire_prompt("secret-guard", &token(3)).is_null());
}

#[test]
fn a_tag_skips_its_own_guard_and_only_at_the_very_start() {
    let sandbox = with_all_guards();
    let blockers = |start: &str| {
        let prompt = format!("{start} {} {ADDRESS} blue falcon", token(1));
        let answer = sandbox.fire_prompt("secret-guard", &prompt);
        let (names, _) = reason(&answer).unwrap().split_once(" blocked").unwrap();
        ["secret-guard", "pii-guard", "word-guard"].map(|guard| names.contains(guard))
    };
    assert_eq!(blockers("[allow-secret]"), [false, true, true]);
    assert_eq!(blockers("/review [allow-pii]"), [true, false, true]);
    assert_eq!(blockers("[allow-pii] [allow-secret]"), [false, false, true]);
    for start in [
        "see [allow-secret]",
        "\n[allow-secret]",
        "/var/log [allow-secret]",
        "/a b [allow-secret]",
        "<pasted_content id=\"1\">\n[allow-secret]",
    ] {
        assert_eq!(blockers(start), [true; 3], "{start}");
    }
}

#[test]
fn the_clipboard_gets_the_prompt_with_every_guards_findings_masked() {
    if !have("Xvfb") || !have("xclip") {
        return;
    }
    let mut sandbox = with_all_guards();
    let mut display = sandbox
        .command("Xvfb")
        .args(["-displayfd", "1", "-nolisten", "tcp", "-noreset"])
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let number = BufReader::new(display.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    sandbox.set("DISPLAY", format!(":{number}"));
    let prompt = format!("月光計画のキーは{}です。\n<pasted_content id=\"1\">\n{ADDRESS}\n</pasted_content>", token(1));
    let answer = sandbox.fire_prompt("pii-guard", &prompt);
    let copied = sandbox.sh("xclip -selection clipboard -o").stdout;
    let notice =
        sandbox.fire_prompt("secret-guard", &format!("<task-notification>\n<task-id>b1</task-id>{}", token(1)));
    let still_copied = sandbox.sh("xclip -selection clipboard -o").stdout;
    rustix::process::kill_process(rustix::process::Pid::from_child(&display), rustix::process::Signal::TERM).unwrap();
    display.wait().unwrap();

    assert!(reason(&answer).unwrap().contains("on your clipboard"));
    assert_eq!(copied, "****のキーは****です。\n****\n");
    assert!(reason(&notice).unwrap().contains("withheld the notice of the background task b1"));
    assert_eq!(still_copied, copied);
}

#[test]
fn other_desktops_get_their_own_program_and_a_stuck_one_is_given_up() {
    let mut sandbox = with_all_guards();
    sandbox.set("WAYLAND_DISPLAY", "wayland-0");
    let prompt = format!("키 {}", token(1));
    for program in ["wl-copy", "clip.exe", "pbcopy"] {
        sandbox.write_script(format!("../bin/{program}"), &format!("#!/bin/sh\ncat > ~/{program}\n"));
        sandbox.fire_prompt("secret-guard", &prompt);
        assert_eq!(hookctl::sys::files::read_text(&sandbox.home.join(program)).unwrap(), "키 ****");
        std::fs::remove_file(sandbox.root.join("bin").join(program)).unwrap();
    }
    sandbox.write_script("../bin/pbcopy", "#!/bin/sh\nsleep 600\n");
    assert!(reason(&sandbox.fire_prompt("secret-guard", &prompt)).unwrap().contains("did not take it"));
    sandbox.add("secret-guard --set clipboard=false");
    assert!(!reason(&sandbox.fire_prompt("secret-guard", &prompt)).unwrap().contains("clipboard"));
}

#[test]
fn word_lists_come_from_files_too_and_a_committed_one_is_pointed_out() {
    let sandbox = Sandbox::new();
    sandbox.hookctl("add word-guard --yes").exits(1).says("--set words=");
    sandbox.hookctl("add word-guard --set file=words.txt --yes").exits(1).says("words.txt");
    sandbox.write("words.txt", "\u{FEFF}# names\r\n\r\n  Nightjar \r\n");
    sandbox.add("word-guard --scope project --set file=words.txt").says("gets committed");
    assert!(!sandbox.fire_prompt("word-guard", "ship NIGHTJAR").is_null());
    assert!(sandbox.fire("word-guard", "UserPromptSubmit", json!({"prompt": "ship names"})).is_null());
}

#[test]
fn without_the_mod_text_given_to_goal_or_compact_stops_the_conversation() {
    for command in ["/goal", "/compact"] {
        let sandbox = Sandbox::new();
        let Some(client) = Client::start(&sandbox) else { return };
        let typed = format!("{command} use {}", token(1));
        client.prompt("hello");
        client.run(&typed, &[], &["--continue", "--max-turns", "1"]).sends(&token(1));

        sandbox.add(crate::HOOKS_ALONE);
        let mut chat = client.chat("Read");
        chat.say("hello", &[]);
        chat.say(&typed, &[]).withholds(&token(1));
        chat.say("go on", &[]).withholds(&token(1)).shows("/clear");
        chat.say("/clear", &[]);
        chat.say("start afresh", &[]).withholds(&token(1)).sends("start afresh");
    }
}
