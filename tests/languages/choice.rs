//! Each way in which the language is chosen.

use serde_json::json;

use crate::support::{Sandbox, token};
use crate::{JAPANESE, KOREAN, in_locale, text};

const USER: &str = "~/.claude/settings.json";

fn guarded(locale: &str) -> Sandbox {
    let sandbox = in_locale(locale);
    sandbox.add("secret-guard");
    sandbox
}

/// That of a blocked prompt, which must also be that of the terminal.
#[track_caller]
fn language(sandbox: &Sandbox) -> &'static str {
    let of = |text: &str, signs: [&str; 3]| {
        let found = ["en", "ja", "ko"].into_iter().zip(signs).find(|(_, sign)| text.contains(sign));
        found.unwrap_or_else(|| panic!("{text}")).0
    };
    let block = of(text(&sandbox.fire_prompt("secret-guard", &token(1))["reason"]), ["blocked", "ブロック", "차단"]);
    assert_eq!(of(&sandbox.hookctl("list --available").stdout, ["Stops edits", "編集", "편집"]), block);
    block
}

fn set_language(sandbox: &Sandbox, file: &str, language: &str) {
    let mut settings = if sandbox.path(file).exists() { sandbox.read_json(file) } else { json!({}) };
    settings["language"] = language.into();
    sandbox.write_json(file, &settings);
}

#[test]
fn the_variables_count_as_in_gettext() {
    let mut sandbox = guarded("C.UTF-8");
    let usual = sandbox.env.clone();
    for (variables, expected) in [
        ("", "en"),
        ("LANG=ja_JP.UTF-8", "ja"),
        ("LANG=ko_KR", "ko"),
        ("LANG=fr_FR.UTF-8", "en"),
        ("LANG=ja_JP LC_MESSAGES=ko_KR", "ko"),
        ("LANG=ja_JP LC_MESSAGES=ko_KR LC_ALL=en_US", "en"),
        ("LANG=ja_JP LC_ALL=", "ja"),
        ("LANG=en_US LC_CTYPE=ja_JP", "en"),
        ("LANG=en_US LANGUAGE=fr:ko:ja", "ko"),
        ("LANG=ja_JP LANGUAGE=en:ja", "en"),
        ("LC_ALL=C LANGUAGE=ja", "en"),
    ] {
        sandbox.env = usual.clone();
        variables.split(' ').filter_map(|it| it.split_once('=')).for_each(|(name, value)| sandbox.set(name, value));
        assert_eq!(language(&sandbox), expected, "{variables}");
    }
}

#[test]
fn the_clients_setting_comes_before_the_locale() {
    let sandbox = guarded(KOREAN);
    for (setting, expected) in [("日本語", "ja"), ("japanese", "ja"), ("English", "en"), ("french", "en"), (" ", "ko")]
    {
        set_language(&sandbox, USER, setting);
        assert_eq!(language(&sandbox), expected, "{setting}");
    }
}

#[test]
fn the_strongest_file_that_the_client_loads_decides() {
    let sandbox = guarded("C.UTF-8");
    set_language(&sandbox, USER, "ja");
    set_language(&sandbox, ".claude/settings.json", "한국어");
    assert_eq!(language(&sandbox), "ko");
    set_language(&sandbox, ".claude/settings.local.json", "english");
    assert_eq!(language(&sandbox), "en");
    sandbox.write(".claude/settings.local.json", r#"{"language": "english",}"#);
    assert_eq!(language(&sandbox), "ko");
}

#[test]
fn hookctls_own_variable_comes_first() {
    let mut sandbox = guarded(JAPANESE);
    set_language(&sandbox, USER, "japanese");
    sandbox.set("HOOKCTL_LANGUAGE", "ko");
    assert_eq!(language(&sandbox), "ko");
}

#[test]
#[cfg(target_os = "linux")]
fn a_hook_with_nothing_to_say_does_not_look_for_the_language() {
    if !crate::support::have("strace") {
        return;
    }
    let sandbox = guarded(JAPANESE);
    sandbox.add("command-guard");
    let reads_settings = |command: &str| {
        let event = json!({"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": command}});
        let traced = "strace -f -e trace=openat hookctl run secret-guard command-guard --scope user";
        sandbox.run_hook(traced, event.to_string()).exits(0).stderr.contains(".claude/settings.json")
    };
    assert!(reads_settings("git stash drop"));
    assert!(!reads_settings("ls"));
}
