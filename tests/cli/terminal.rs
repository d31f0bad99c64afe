//! Questions and colours, in a pseudo-terminal.

use expectrl::session::OsSession;
use expectrl::{Eof, Expect, Session};

use crate::support::Sandbox;
use crate::{LOCAL, USER};

pub const DOWN: &str = "\x1b[B";

pub fn start(sandbox: &Sandbox, arguments: &str) -> OsSession {
    let mut command = sandbox.command(&sandbox.program);
    command.args(shlex::split(arguments).unwrap()).env("TERM", "xterm-256color");
    let mut session = Session::spawn(command).unwrap();
    session.set_expect_timeout(Some(std::time::Duration::from_secs(60)));
    session
}

/// Waits for `question`, types `keys`, and returns what was shown before.
pub fn answer(session: &mut OsSession, question: &str, keys: &str) -> String {
    let shown = String::from_utf8_lossy(session.expect(question).unwrap().before()).into_owned();
    session.send(keys).unwrap();
    shown
}

#[test]
fn the_wizard_asks_for_scope_and_hooks_then_once_for_the_diff() {
    let sandbox = Sandbox::new();
    let mut session = start(&sandbox, "init");
    answer(&mut session, "local: for you", &format!("{DOWN}{DOWN}\r"));
    answer(&mut session, "[x] secret-guard", "\r");
    assert!(answer(&mut session, "Write these changes?", "y").contains("\x1b[32m+"));
    session.expect("Installed secret-guard").unwrap();
    assert!(sandbox.read(LOCAL).contains("run secret-guard --scope local"));
}

#[test]
fn the_wizard_asks_for_the_options_that_a_hook_needs() {
    let sandbox = Sandbox::new();
    let mut session = start(&sandbox, "init --scope user");
    answer(&mut session, "[ ] word-guard", &format!("{DOWN}{DOWN} \r"));
    answer(&mut session, "(Enter ends): ", "月光計画\r");
    session.expect(": 月光計画").unwrap();
    answer(&mut session, "(Enter ends): ", "\r");
    answer(&mut session, "Write these changes?", "y");
    session.expect("Installed word-guard").unwrap();
    assert_eq!(sandbox.read("~/.claude/hookctl/word-guard.toml"), "words = [\"月光計画\"]\n");
}

#[test]
fn no_means_no_and_no_color_means_none() {
    let mut sandbox = Sandbox::new();
    sandbox.set("NO_COLOR", "1");
    let mut session = start(&sandbox, "add secret-guard");
    let diff = answer(&mut session, "Write these changes?", "n");
    assert!(diff.contains("+  \"hooks\"") && !diff.contains('\x1b'));
    session.expect(Eof).unwrap();
    assert!(!sandbox.path(USER).exists());
}

#[test]
fn an_edit_between_diff_and_confirmation_is_not_lost() {
    let sandbox = Sandbox::new();
    sandbox.write(USER, "{}");
    let mut session = start(&sandbox, "add secret-guard");
    session.expect("Write these changes?").unwrap();
    sandbox.write(USER, r#"{"model": "opus"}"#);
    session.send("y").unwrap();
    session.expect("edited in the meantime").unwrap();
    answer(&mut session, "Write these changes?", "y");
    session.expect("Installed").unwrap();
    assert!(sandbox.read(USER).starts_with(r#"{"model": "opus", "hooks""#));
}
