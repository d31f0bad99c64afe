use hookctl::sys::files::Encoding;

use crate::support::{Client, Sandbox, token};
use crate::{ask, refused};

#[test]
fn text_file_and_preset_reach_the_model() {
    let sandbox = Sandbox::new();
    let Some(client) = Client::start(&sandbox) else { return };
    let (text, clarify) = ("Answer in Japanese; write TypeScript", "ask with the AskUserQuestion tool");
    client.prompt("hello").sends("hello").withholds(text).withholds(clarify);
    sandbox.add(&format!("instructions --set text='{text}'"));
    client.prompt("hello").sends(&format!("[instructions] {text}")).withholds(clarify);

    sandbox.write("rules.md", "敬語は不要。\n");
    sandbox.add("instructions --unset text --set file=rules.md --set preset=clarify");
    client.prompt("hello").sends("敬語は不要。").sends(clarify).withholds(text);
}

#[test]
fn a_long_file_is_cut_at_a_line_and_still_arrives_whole_in_the_client() {
    let sandbox = Sandbox::new();
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.write("rules.md", (0..2000).map(|number| format!("🍝 rule {number}.\n")).collect::<String>());
    sandbox.add("instructions --set file=rules.md").says("will be cut");
    let context = ask(&sandbox, "instructions", "hello").context;
    let sent = context.matches("🍝").count();
    assert!(context.ends_with(&format!("rule {}.\n... {} more lines left out", sent - 1, 2000 - sent)));
    client.prompt("hello").sends(&context);
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let sandbox = Sandbox::new();
    for encoding in [Encoding::Utf8, Encoding::Utf8WithMark, Encoding::Utf16Le] {
        for end in ["\n", "\r\n", "\r"] {
            sandbox.write("rules.md", encoding.encode(&format!("한국어로{end}短く{end}{end}")));
            sandbox.add("instructions --set file=rules.md");
            assert_eq!(ask(&sandbox, "instructions", "hello").context, "[instructions] 한국어로\n短く");
        }
    }
}

#[test]
fn add_refuses_a_file_that_would_not_work() {
    let sandbox = Sandbox::new();
    refused(&sandbox, "instructions --set file=rules.md").says("cannot read").says("rules.md");
    sandbox.write("rules.md", " \n");
    refused(&sandbox, "instructions --set file=rules.md").says("is empty");
    sandbox.write("rules.md", encoding_rs::SHIFT_JIS.encode("日本語で").0);
    refused(&sandbox, "instructions --set file=rules.md").says("save it as UTF-8");
}

#[test]
fn the_text_is_still_sent_when_the_file_is_gone() {
    let sandbox = Sandbox::new();
    let file = sandbox.write("rules.md", "be kind");
    sandbox.add("instructions --set text='be brief' --set file=rules.md");
    std::fs::remove_file(file).unwrap();
    ask(&sandbox, "instructions", "hello").sends("be brief").withholds("rules.md").tells("rules.md");
}

#[test]
fn a_commands_output_reaches_the_model_masked() {
    let (sandbox, secret) = (Sandbox::new(), token(7));
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.write("status", format!("\u{1b}[1msprint 12\u{1b}[0m\r\nkey {secret}\r\n"));
    sandbox.add("instructions --set 'command=echo >> ~/runs; cat status'").says("every project");
    assert!(!sandbox.path("~/runs").exists());
    client.prompt("hello").sends("[instructions] sprint 12\nkey ****").withholds(&secret);
    sandbox.add("instructions --set session_start=true --set text=first");
    let mut chat = client.chat("Read");
    chat.say("one", &[]).sends("[instructions] first\nsprint 12\nkey ****");
    chat.say("two", &[]).withholds(&secret);
    assert_eq!(sandbox.read("~/runs"), "\n\n");
}

#[test]
fn a_command_that_is_silent_long_broken_or_slow_costs_no_text() {
    let sandbox = Sandbox::new();
    let with = |command: &str| {
        sandbox.add(&format!("instructions --set text='be brief' --set 'command={command}'"));
        ask(&sandbox, "instructions", "hello").sends("be brief")
    };
    assert_eq!(with("true").context, "[instructions] be brief");
    with("seq 100000").sends("\n1\n2\n").sends("more lines left out");
    with("echo half; echo no tracker >&2; false").withholds("half").tells("no tracker");
    sandbox.add("instructions --set timeout=0.1");
    with("sleep 300").tells("timed out");
    refused(&sandbox, "instructions --set 'command=echo \"a'").says("not a shell command");
}
