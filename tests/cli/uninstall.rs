use serde_json::json;

use crate::support::{Client, Sandbox, token};
use crate::{LOCAL, PROJECT, USER, foreign, id_of};

/// Every path and every file's checksum, apart from what git and the client keep for themselves.
fn snapshot(sandbox: &Sandbox) -> String {
    let find = r"find .. ! -path '../tmp/*' \( ! -path '*/.git/*' -o -name exclude \)";
    sandbox.sh(&format!("{find} | sort; {find} -type f -exec cksum {{}} + | sort")).exits(0).stdout
}

#[test]
fn everything_is_as_it_was_in_every_scope_and_repository() {
    let sandbox = Sandbox::new();
    sandbox.git_init();
    sandbox.sh("git init -q ../other && printf 'mine' > ../other/.git/info/exclude").exits(0);
    sandbox.write(
        USER,
        "{\r\n\t\"hooks\": {\"Stop\": [{\"hooks\": [{\"type\": \"command\", \"command\": \"true\"}]}]}\r\n}",
    );
    sandbox.write(LOCAL, "{ }");
    sandbox.write("notes", "a");
    let before = snapshot(&sandbox);

    sandbox.add("secret-guard command-guard prompt-log --set text=true");
    sandbox.add("file-guard --set paths=keep");
    sandbox.add("pii-guard --scope project");
    sandbox.add("secret-guard command-guard --scope local -C ../other");
    sandbox.write("~/.claude/hookctl/command-guard.toml", "# mine\n");
    sandbox.fire_prompt("prompt-log", "hello");
    sandbox.fire("command-guard", "PreToolUse", json!({"tool_name": "Bash", "tool_input": {"command": "rm notes"}}));
    sandbox.hookctl(&format!("disable {} pii-guard --yes", id_of(&sandbox, "true"))).exits(0);
    sandbox.hookctl("disable-all").exits(0);
    sandbox.sh("rm -r ~/.local/state/hookctl/history").exits(0);
    let installed = snapshot(&sandbox);
    sandbox.hookctl("uninstall").exits(1).says("Saved work: 1 save").says("The prompt log").says("other/.claude");
    assert_eq!(snapshot(&sandbox), installed);

    sandbox.hookctl("uninstall --yes").exits(0);
    assert_eq!(snapshot(&sandbox), before);
    sandbox.hookctl("uninstall --yes").exits(0).says("No change");
    assert_eq!(snapshot(&sandbox), before);
}

#[test]
fn later_edits_and_a_switch_of_the_users_own_stay() {
    let sandbox = Sandbox::new();
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.write(USER, "{\n  \"hooks\": {},\n  \"model\": \"a\"\n}\n");
    sandbox.add("secret-guard");
    sandbox.write(USER, sandbox.read(USER).replace("\"a\"", "\"opus\""));
    client.prompt(&token(1)).withholds(&token(1)).shows("secret-guard");
    sandbox.hookctl("uninstall --yes").exits(0);
    assert_eq!(sandbox.read(USER), "{\n  \"hooks\": {},\n  \"model\": \"opus\"\n}\n");
    std::fs::remove_file(&sandbox.program).unwrap();
    client.prompt(&token(1)).sends(&token(1));

    let sandbox = Sandbox::new();
    sandbox.write(USER, r#"{"disableAllHooks": true}"#);
    sandbox.add("secret-guard");
    sandbox.hookctl("uninstall --yes").exits(0);
    assert_eq!(sandbox.read(USER), r#"{"disableAllHooks": true}"#);
}

#[test]
fn committed_and_managed_files_are_only_named() {
    let sandbox = Sandbox::new();
    sandbox.git_init();
    sandbox.write_json(PROJECT, &foreign("Stop", "true"));
    sandbox.add("secret-guard --scope project --set prompt=mask");
    sandbox.add("command-guard --scope managed");
    sandbox.sh("git add -A && git commit -qm guards").exits(0);
    sandbox.hookctl(&format!("disable {} --yes", id_of(&sandbox, "true"))).exits(0);
    sandbox.hookctl("uninstall --yes").exits(0).says("settings.json is committed").says("hookctl.json stays");
    assert_eq!(sandbox.sh("git status --porcelain --ignored").stdout, "");
    sandbox.hookctl("list").says("command-guard").says("secret-guard");
}

#[test]
fn dotfiles_behind_a_link_stay_and_a_moved_or_broken_project_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("~/dot/hookctl/word-guard.toml", "words = ['zebra'] # by hand\n");
    sandbox.sh("mkdir ~/.claude ../one && ln -s ~/dot/hookctl ~/.claude/").exits(0);
    sandbox.add("word-guard");
    sandbox.add("command-guard --scope local -C ../one");
    sandbox.add("command-guard --scope local");
    sandbox.sh(&format!("mv ../one ../two; echo , >> {LOCAL}")).exits(0);
    sandbox
        .hookctl("uninstall --yes")
        .exits(0)
        .says("one/.claude/settings.local.json had hooks")
        .says("not valid JSON");
    assert!(sandbox.read("~/.claude/hookctl/word-guard.toml").contains("by hand") && !sandbox.path(USER).exists());
    sandbox.hookctl("uninstall --yes -C ../two").exits(0);
    assert!(!sandbox.path("../two/.claude").exists());
}

#[test]
fn a_project_that_is_read_only_is_named_and_holds_up_nothing() {
    let sandbox = Sandbox::new();
    sandbox.add("secret-guard");
    sandbox.add("command-guard --scope local");
    let folder = sandbox.path(".claude");
    if sandbox.mount(&["-o", "bind,ro", folder.to_str().unwrap(), folder.to_str().unwrap()]) {
        sandbox.hookctl("uninstall --yes").exits(0).says(".claude stays with its entries: read-only");
        assert!(!sandbox.path(USER).exists() && sandbox.path(LOCAL).exists());
    }
}
