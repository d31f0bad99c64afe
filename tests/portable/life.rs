//! From the first `add` to `uninstall`.

use std::fs;

use hookctl::sys::system::System;
use serde_json::json;

use crate::support::token;
use crate::{HookShell, PROMPT, USER, diagnosis, prompt, sandbox};

#[test]
fn each_command_works_with_spaces_and_japanese_in_every_path() {
    let mut sandbox = sandbox();
    let shells = HookShell::of_user(&mut sandbox);
    let original = "{\r\n\t\"model\": \"opus\"\r\n}\r\n";
    sandbox.write(USER, original);
    sandbox.add("secret-guard command-guard instructions --set 'text=丁寧に答えて 🙂'");
    let installed = sandbox.read(USER);
    assert!(installed.starts_with("{\r\n\t\"model\": \"opus\",\r\n") && !installed.contains("山田"), "{installed}");
    sandbox.add("secret-guard").says("No change");
    let state = match System::HERE {
        System::Linux => "~/.local/state/hookctl",
        System::MacOs => "~/Library/Application Support/hookctl",
        System::Windows => "~/AppData/Local/hookctl/data",
    };
    assert!(sandbox.path(state).join("history").is_dir());

    sandbox.hookctl("list").exits(0).says("secret-guard").says("command-guard").says("instructions");
    assert_eq!(diagnosis(&sandbox), "");
    sandbox.hookctl(&format!("test --prompt {} --expect block", token(1))).exits(0).says("GitHub token");

    let (guard, notes) = (sandbox.entry("secret-guard", PROMPT), sandbox.entry("instructions", PROMPT));
    let draft = sandbox.write("設計 メモ/下書き.txt", "大事な仕事");
    for shell in &shells {
        assert_eq!(shell.run(&sandbox, &guard, prompt("こんにちは")).exits(0).text(), "", "{shell:?}");
        shell.run(&sandbox, &guard, prompt(&token(1))).exits(0).says("\"block\"").says("GitHub token");
        let answer = shell.run(&sandbox, &notes, prompt("hello")).exits(0);
        assert!(answer.stdout.is_ascii() || System::HERE != System::Windows);
        assert_eq!(
            answer.json()["hookSpecificOutput"]["additionalContext"],
            "[instructions] 丁寧に答えて 🙂",
            "{shell:?}"
        );

        for (tool, line) in [("Bash", "rm -r '設計 メモ'"), ("PowerShell", r"Remove-Item -Recurse '.\設計 メモ'")]
        {
            let call = json!({"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": {"command": line}});
            shell.run(&sandbox, &sandbox.entry("command-guard", "PreToolUse"), call).exits(0).lacks("deny");
            fs::remove_dir_all(draft.parent().unwrap()).unwrap();
            sandbox.hookctl("restore --yes").exits(0);
            assert_eq!(sandbox.read(&draft), "大事な仕事");
        }
    }

    sandbox.hookctl("disable-all").exits(0);
    assert_eq!(diagnosis(&sandbox), "hooks-off");
    sandbox.hookctl("undo --yes").exits(0);
    assert_eq!(sandbox.read(USER), installed);

    sandbox.write("共有 設定.toml", sandbox.hookctl("export --scope user").exits(0).says("丁寧に答えて").stdout);
    sandbox.hookctl("remove --all --yes").exits(0);
    assert_eq!(sandbox.read(USER), original);
    sandbox.hookctl("apply '共有 設定.toml' --scope user --yes").exits(0);
    assert_eq!(sandbox.entry("instructions", PROMPT), notes);

    sandbox.hookctl("uninstall --yes").exits(0);
    assert_eq!(sandbox.read(USER), original);
    assert!([state, "~/.local/lib/hookctl", "~/.claude/hookctl"].iter().all(|path| !sandbox.path(path).exists()));
}
