//! What the real client shows, and what it sends.

use serde_json::json;

use crate::support::{Client, Sandbox, Terminal, Turn, have, token};
use crate::{JAPANESE, in_locale, is_translated};

#[track_caller]
fn sends_only_english(turn: Turn) -> Turn {
    assert!(!turn.requests.is_empty());
    assert_eq!(turn.sent.lines().find(|line| is_translated(line)), None);
    turn
}

#[test]
fn a_block_follows_the_clients_setting_with_and_without_the_mod() {
    let sandbox = Sandbox::new();
    let Some(client) = Client::start(&sandbox) else { return };
    for (language, shown) in [("japanese", "検出: GitHub のトークン 1 件"), ("korean", "발견: GitHub 토큰 1건")]
    {
        sandbox.write_json(".claude/settings.json", &json!({"language": language}));
        for has_mod in [true, false] {
            sandbox.add(&format!("secret-guard --set mod={has_mod}"));
            client.prompt(&format!("use {}", token(1))).withholds(&token(1)).shows(shown);
        }
    }
}

#[test]
fn no_translation_goes_on_the_wire() {
    let sandbox = in_locale(JAPANESE);
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.write("notes", token(1));
    sandbox.add("secret-guard command-guard --set 'deny=touch *'");
    let calls = ["touch made", "cat notes", "git stash drop"].map(|line| ("Bash", json!({"command": line})));
    let mut chat = client.chat("Bash");
    chat.say(&format!("use {}", token(2)), &[]).shows("ブロックしました");
    chat.say("see @notes", &[]).shows("伏せました");
    let turn =
        chat.say("go on", &calls).shows("`deny` リストに登録されています").shows("Bash の結果").shows("stash に退避");
    sends_only_english(turn).sends("is on the `deny` list").sends("deletes stashed work").withholds(&token(1));
}

#[test]
fn nor_does_one_after_a_conversation_was_stopped() {
    let sandbox = in_locale(JAPANESE);
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.write("notes", token(1));
    sandbox.write(".claude/commands/try.md", "Try $ARGUMENTS");
    sandbox.add("secret-guard --set mod=false --set message=相談してください");
    let mut chat = client.chat("Bash");
    chat.say("go on", &[("Bash", json!({"command": "cat notes; exit 1"}))]).shows("この会話を停止しました");
    chat.say("hello", &[]).shows("この会話を停止しました");
    for command in ["/compact", "/try this", "/goal finish"] {
        chat.say(command, &[]).shows("secret-guard");
    }
    sends_only_english(chat.say("[allow-secret] go on", &[]));
}

#[test]
fn at_the_terminal_the_user_reads_blocks_denials_and_questions() {
    let sandbox = in_locale(JAPANESE);
    let Some(client) = Client::start(&sandbox).filter(|_| have("tmux")) else { return };
    sandbox.add("secret-guard command-guard --set 'deny=touch *'");
    let terminal = Terminal::start(&client);
    terminal.say(&format!("use {} now", token(1)));
    terminal.wait_for("該当する値を伏せたプロンプトを入力欄に戻しました");
    terminal.wait_for("use [REDACTED:");
    client.script(&["touch made", "git stash drop"].map(|line| ("Bash", json!({"command": line}))));
    terminal.press("End");
    terminal.press("Enter");
    terminal.wait_for("stash に退避した作業を削除します");
    terminal.press("Escape");
    terminal.wait_for("`deny` リストに登録されています");
    terminal.say("never mind");
    sends_only_english(terminal.turn_with("never mind")).withholds(&token(1));
}
