//! `add`, `init` and the tables.

use std::time::Duration;

use expectrl::{Expect, Session};
use unicode_width::UnicodeWidthStr;

use crate::{JAPANESE, KOREAN, in_locale};

/// The column in which `cell` starts, on the first line that has it.
#[track_caller]
fn column_of(cell: &str, output: &str) -> usize {
    output.lines().find_map(|line| line.split_once(cell)).unwrap_or_else(|| panic!("{cell}: {output}")).0.width()
}

#[test]
fn the_summary_of_add_is_translated_and_lines_up() {
    let sandbox = in_locale(JAPANESE);
    sandbox.hookctl("new 社内の用語を確かめるフック --yes").exits(0);
    let folder = sandbox.sh("dirname $(find . ~ -name hook.toml)").stdout;
    let arguments = format!("secret-guard {} --scope local", folder.trim());
    sandbox.hookctl(&format!("add {arguments}")).exits(1).says("--yes を付けて実行してください");
    let added = sandbox.add(&arguments).says("secret-guard をインストールしました（local スコープ").stdout;
    let columns = ["API キーやパスワード", "Say here what", "フックでは扱えない"].map(|cell| column_of(cell, &added));
    assert_eq!(columns, ["  社内の用語を確かめるフック ".width(); 3]);
    sandbox.add(&arguments).says("変更はありません");
    sandbox.hookctl("show secret-guard").says("secret-guard: API キーやパスワード");
}

#[test]
fn tables_line_up_by_the_width_of_their_cells() {
    let sandbox = in_locale(KOREAN);
    sandbox.add("--event PreToolUse --matcher mcp__사내문서__검색 --command 'echo one'");
    sandbox.add("--event PreToolUse --matcher Bash --command 'echo two'");
    let listed = sandbox.hookctl("list").says("사내문서").stdout;
    assert_eq!(column_of("echo one", &listed), column_of("echo two", &listed));
}

#[test]
fn init_asks_in_the_users_language_and_redraws_only_its_menu() {
    let sandbox = in_locale(KOREAN);
    let mut command = sandbox.command(&sandbox.program);
    command.arg("init").env("TERM", "xterm-256color");
    let mut session = Session::spawn(command).unwrap();
    session.set_expect_timeout(Some(Duration::from_secs(60)));
    let mut answer = |question: &str, keys: &str| {
        let before = String::from_utf8_lossy(session.expect(question).unwrap().before()).into_owned();
        session.send(keys).unwrap();
        before
    };
    answer("local: 나만 사용", "\r");
    answer("어떤 훅을 사용하시겠습니까?", "");
    answer("가린 본문도)를 기록합니다", "\x1b[B\x1b[B \r");
    // Some labels have more bytes than the terminal has columns, but none is wider than it.
    let redrawn = answer("> [ ] pii-guard", "");
    assert!(redrawn.contains(&format!("\x1b[{}A", hookctl::hooks::catalog::names().count())), "{redrawn:?}");
    answer("word-guard: 대상 단어", "");
    answer("Enter로 종료): ", "달빛계획\r");
    answer(": 달빛계획", "");
    answer("Enter로 종료): ", "\r");
    answer("이 변경 내용을 쓰시겠습니까?", "y");
    answer("word-guard 설치를 마쳤습니다", "");
    assert_eq!(sandbox.read("~/.claude/hookctl/word-guard.toml"), "words = [\"달빛계획\"]\n");
}
