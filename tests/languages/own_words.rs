//! `--set message=`

use crate::support::{Sandbox, token};
use crate::{JAPANESE, assert_has, before_shell, in_locale, reason, text};

const WORDS: &str = "#security に相談 { $guards } {0} %s";

#[test]
fn they_open_a_blocked_prompt_once_and_the_way_out_stays() {
    let sandbox = in_locale(JAPANESE);
    sandbox.add(&format!("secret-guard pii-guard word-guard --set words=Bluebird --set 'message={WORDS}'"));
    for (prompt, way_out) in [
        (format!("{} 910423-2731622", token(1)), "[allow-secret] [allow-pii]"),
        ("Bluebird".to_owned(), "もう一度送信してください"),
    ] {
        let answer = sandbox.fire_prompt("secret-guard", &prompt);
        let rest = text(&answer["reason"]).strip_prefix(WORDS).unwrap();
        assert!(!rest.contains(WORDS));
        assert_has(rest, way_out);
    }
}

#[test]
fn those_of_a_guard_that_found_nothing_are_left_out() {
    let sandbox = Sandbox::new();
    sandbox.add("secret-guard");
    sandbox.add(&format!("pii-guard --set 'message={WORDS}'"));
    assert!(text(&sandbox.fire_prompt("secret-guard", &token(1))["reason"]).starts_with("secret-guard blocked"));
}

#[test]
fn a_privacy_guard_keeps_them_from_the_model() {
    let sandbox = Sandbox::new();
    sandbox.git_init();
    sandbox.write("config.js", token(1));
    sandbox.add(&format!("secret-guard --set 'message={WORDS}'"));
    let answer = before_shell(&sandbox, "secret-guard", "git add . && git commit -m keys");
    assert!(!reason(&answer).contains(WORDS));
    assert_eq!(text(&answer["systemMessage"]), format!("{WORDS}\n{}", reason(&answer)));
}

#[test]
fn the_guards_on_tools_give_them_to_the_model_too() {
    let sandbox = Sandbox::new();
    sandbox.add(&format!("command-guard --set 'message={WORDS}'"));
    for line in ["git push -f origin main", "git stash drop"] {
        let answer = before_shell(&sandbox, "command-guard", line);
        assert_has(reason(&answer).strip_suffix(WORDS).unwrap(), "Safer: ");
    }
    sandbox.add(&format!("file-guard --set paths=keep --set 'message={WORDS}'"));
    assert!(reason(&before_shell(&sandbox, "file-guard", "echo > keep")).ends_with(WORDS));
}
