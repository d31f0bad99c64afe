//! Who reads what, in the answers of the built-in hooks.

use serde_json::json;

use crate::support::{Sandbox, token};
use crate::{JAPANESE, KOREAN, assert_has, before_shell, in_locale, is_translated, reason, text};

#[test]
fn a_block_names_what_it_found_and_keeps_what_must_be_typed() {
    let prompt = format!("one\n{} and 910423-2731622", token(1));
    for (locale, found, place) in [
        ("C", "GitHub token (1), Korean resident registration number (1)", "line 2"),
        (JAPANESE, "GitHub のトークン 1 件、韓国の住民登録番号 1 件", "2 行目"),
        (KOREAN, "GitHub 토큰 1건, 주민등록번호 1건", "2번째 줄"),
    ] {
        let sandbox = in_locale(locale);
        sandbox.add("secret-guard pii-guard");
        let answer = sandbox.fire_prompt("secret-guard", &prompt);
        for part in [found, place, "[allow-secret] [allow-pii]", ": hookctl add pii-guard --scope user --set allow+="] {
            assert_has(text(&answer["reason"]), part);
        }
        assert!(!text(&answer["reason"]).contains(['\u{2068}', '\u{2069}']));
    }
}

#[test]
fn a_question_is_translated_and_a_denial_is_english_with_a_notice() {
    let sandbox = in_locale(JAPANESE);
    sandbox.add("command-guard");
    let question = before_shell(&sandbox, "command-guard", "git stash drop '{ $command }'");
    assert_has(reason(&question), "{ $command }");
    assert_has(reason(&question), "stash に退避した作業を削除します。より安全な方法: `git stash branch NAME`");
    assert!(question["systemMessage"].is_null());
    let denial = before_shell(&sandbox, "command-guard", "git push -f origin main");
    assert!(reason(&denial).is_ascii());
    assert_has(text(&denial["systemMessage"]), "リモートのメインブランチの履歴を上書きします。");

    let english = Sandbox::new();
    english.add("command-guard");
    let expected = json!({"hookSpecificOutput": denial["hookSpecificOutput"]});
    assert_eq!(before_shell(&english, "command-guard", "git push -f origin main"), expected);
}

#[test]
fn saved_work_and_protected_files_are_told_of() {
    let sandbox = in_locale(KOREAN);
    sandbox.add("command-guard file-guard --scope user --set paths=keep");
    ["a", "b", "c"].into_iter().for_each(|name| drop(sandbox.write(format!("drafts/{name}"), "work")));
    assert_has(text(&before_shell(&sandbox, "command-guard", "rm -r drafts")["systemMessage"]), "파일 3개");
    assert_has(text(&before_shell(&sandbox, "file-guard", "echo > keep")["systemMessage"]), "보호되어 있습니다");
    assert_has(reason(&before_shell(&sandbox, "file-guard", "echo > .env")), "`.env` 경로에는 비밀 정보");
}

#[test]
fn a_masked_result_stays_english_but_for_its_notice() {
    let sandbox = in_locale(JAPANESE);
    sandbox.add("secret-guard");
    let call = json!({"tool_name": "Bash", "tool_input": {"command": "env"}, "tool_response": {"stdout": token(1)}});
    let answer = sandbox.fire("secret-guard", "PostToolUse", call);
    assert_has(text(&answer["systemMessage"]), "GitHub のトークン 1 件（場所: Bash の結果）");
    assert_has(&answer["hookSpecificOutput"].to_string(), "[REDACTED:github-token:");
    assert!(answer["hookSpecificOutput"].to_string().is_ascii());
}

#[test]
fn a_stopped_conversation_is_explained_in_the_language_of_the_moment() {
    let mut sandbox = in_locale(JAPANESE);
    sandbox.add("secret-guard");
    let failure = json!({"tool_name": "Bash", "tool_input": {"command": "deploy"}, "error": token(1)});
    sandbox.fire("secret-guard", "PostToolUseFailure", failure);
    let halt = sandbox.fire("secret-guard", "PostToolBatch", json!({}));
    assert_has(text(&halt["stopReason"]), "it now holds GitHub token (1) in an error of Bash");
    assert_has(text(&halt["systemMessage"]), "（場所: Bash のエラー）");
    sandbox.set("LANG", KOREAN);
    assert_has(text(&sandbox.fire_prompt("secret-guard", "hello")["reason"]), "GitHub 토큰 1건(위치: Bash 오류)");
}

#[test]
fn a_lockout_gives_cause_and_way_out_and_the_record_stays_english() {
    for (locale, cause) in [(JAPANESE, "オプションに誤りがあります"), (KOREAN, "옵션이 잘못되었습니다")]
    {
        let sandbox = in_locale(locale);
        sandbox.add("secret-guard");
        sandbox.write("~/.claude/hookctl/secret-guard.toml", "allow = [");
        let answer = sandbox.fire_prompt("secret-guard", "hello");
        for part in [cause, "hookctl disable-all", r#"claude --settings '{"disableAllHooks":true}'"#] {
            assert_has(text(&answer["reason"]), part);
        }
        assert!(!is_translated(&sandbox.hookctl("log --json").says("bad options in").stdout));
        assert!(!is_translated(&sandbox.hookctl("doctor --json --probe --yes").says("broken-install").stdout));
    }
}

#[test]
fn json_the_record_and_what_is_installed_are_the_same_in_every_language() {
    let [english, japanese] = ["C", JAPANESE].map(|locale| {
        let sandbox = in_locale(locale);
        sandbox.add("secret-guard command-guard notify");
        sandbox.add("secret-guard --client codex");
        before_shell(&sandbox, "command-guard", "git stash drop");
        let tested = sandbox.hookctl(&format!("test --json --prompt {}", token(1))).json();
        let recorded = sandbox.hookctl("log --blocked --json").says("\"deletes stashed work\"").stdout;
        assert!(!is_translated(&recorded));
        let files = ["~/.claude/settings.json", "~/.codex/hooks.json", "~/.claude/skills/hookctl/hooks/register.ts"];
        let reports = ["list --available --json", "export --scope user"].map(|it| sandbox.hookctl(it).exits(0).stdout);
        (files.map(|file| sandbox.read(file)), reports, text(&tested["reason"]).to_owned())
    });
    assert_eq!(english, japanese);
}

#[test]
fn a_question_that_another_client_cannot_ask_is_an_english_denial() {
    let sandbox = in_locale(KOREAN);
    sandbox.add("command-guard --client codex");
    let event = json!({"hook_event_name": "PreToolUse", "session_id": "one", "turn_id": "one", "cwd": sandbox.project,
        "tool_name": "Bash", "tool_input": {"command": "git stash drop"}});
    let answer = sandbox.hookctl_with("run command-guard --scope user --client codex", event.to_string()).json();
    assert_has(text(&answer["reason"]), "so this is denied");
    assert!(text(&answer["reason"]).is_ascii());
    assert_has(text(&answer["systemMessage"]), "이 작업을 거부했습니다");
}

#[test]
fn the_notices_of_the_other_hooks_are_translated_with_their_causes() {
    let sandbox = in_locale(JAPANESE);
    sandbox.add("lookup --set terms=alpha --set 'command=exit 3'");
    let answer = sandbox.fire_prompt("lookup", "what is alpha?");
    assert_has(
        text(&answer["systemMessage"]),
        "`alpha` の情報を取得できませんでした: コマンドの呼び出しが失敗しました",
    );

    sandbox.add("format-on-edit check --set formatters.txt=false --set 'edit=no-such-linter {file}'");
    let edit = json!({"tool_name": "Write", "tool_input": {"file_path": sandbox.write("a.txt", ""), "content": ""},
        "tool_response": {}});
    for (hook, cause) in [("format-on-edit", "`false` が失敗しました"), ("check", "を実行できませんでした")]
    {
        assert_has(text(&sandbox.fire(hook, "PostToolUse", edit.clone())["systemMessage"]), cause);
    }
}

#[test]
fn a_notification_is_translated() {
    let sandbox = in_locale(KOREAN);
    sandbox.sh("mkfifo shown").exits(0);
    sandbox.add(r#"notify --set 'command=echo "$HOOKCTL_MESSAGE" > shown'"#);
    sandbox.fire("notify", "Stop", json!({}));
    sandbox.sh("cat shown").says("Claude가 작업을 마쳤습니다");
    sandbox.fire("notify", "Notification", json!({"message": "Claude needs your permission"}));
    sandbox.sh("cat shown").says("확인을 요청합니다(Claude needs your permission)");
}
