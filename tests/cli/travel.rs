//! `export`, `apply` and `doctor --require`.

use serde_json::json;

use crate::support::{Client, Sandbox, token};
use crate::{LOCAL, PROJECT, USER, foreign, id_of};

fn exported(sandbox: &Sandbox, flags: &str) -> String {
    let output = sandbox.hookctl(&format!("export {flags}")).exits(0);
    assert!(!output.stdout.contains(sandbox.root.to_str().unwrap()), "{}", output.stdout);
    output.stdout
}

#[test]
fn a_set_up_works_on_a_second_machine_and_changes_nothing_the_second_time() {
    let (first, second) = (Sandbox::new(), Sandbox::named("second 日本 "));
    let home = first.home.display();
    first.write("~/blog/README", "");
    second.write("~/blog/README", "");
    first.write("../elsewhere/words.txt", "Bluebird\r\n");
    first.add("secret-guard notify word-guard --set file=../elsewhere/words.txt --set prompt=block");
    first.add("instructions --set 'text=Answer \"briefly\"\n日本語で'");
    first.add(&format!("repo-switcher --set repos.blog={home}/blog"));
    first.add(&format!(r#"--scope user --event UserPromptSubmit --command "echo MARK > '{home}/a b'" --timeout 5"#));
    first.add(&format!("--scope user --event Stop --command 'curl -H \"x: {}\" localhost'", token(1)));
    first.hookctl("disable notify --yes").exits(0);
    first.hookctl("export").says("includes the word list").says("holds a secret").lacks(&token(1));
    let document = exported(&first, "");
    first.write("set-up.toml", &document);
    first.hookctl("apply set-up.toml --prune --yes").exits(0).says("No change");

    let Some(client) = Client::start(&second) else { return };
    second.write("set-up.toml", format!("\u{FEFF}{}", document.replace('\n', "\r\n")));
    second.hookctl("apply set-up.toml").exits(1).says("on UserPromptSubmit: echo MARK");
    assert!(!second.path("~/.claude").exists());
    second.hookctl("apply set-up.toml --yes").exits(0);
    second.hookctl("apply set-up.toml --prune --yes").exits(0).says("No change");
    client.prompt("hello").sends("Answer \"briefly\"\n日本語で");
    assert_eq!(second.read("~/a b"), "MARK\n");
    client.prompt("about Bluebird").withholds("Bluebird").shows("word-guard");
    assert_eq!(exported(&second, "").split_once("version").unwrap().1, document.split_once("version").unwrap().1);
    second.hookctl("undo --yes").exits(0);
    assert!(!second.path(USER).exists() && !second.path("~/.claude/hookctl").exists());
}

#[test]
fn only_prune_removes_what_the_file_lacks() {
    let sandbox = Sandbox::new();
    sandbox.add("command-guard --scope local");
    sandbox.write("set-up.toml", exported(&sandbox, "--scope local"));
    let before = sandbox.read(LOCAL);
    sandbox.add("command-guard file-guard --scope local --set 'deny=terraform'");
    sandbox.add("--event Stop --command 'echo done'");
    sandbox.hookctl("apply set-up.toml --yes").exits(0).says("No change");
    sandbox.hookctl("apply set-up.toml --prune --yes").exits(0).says("This removes file-guard");
    assert_eq!(sandbox.read(LOCAL), before);
    assert!(!sandbox.path(".claude/hookctl").exists());
}

#[test]
fn a_fault_anywhere_in_the_file_writes_nothing() {
    let sandbox = Sandbox::new();
    let command = "[[commands]]\ntype = 'command'\ncommand = 'true'";
    let faults = [
        ("[hooks.secrt-guard]".to_owned(), "did you mean `secret-guard`"),
        ("[hooks.pii-guard.options]\nkind = 'email'".to_owned(), "no option `kind`"),
        ("[hooks.pii-guard.options]\nallow = ['(']".to_owned(), "bad pattern"),
        ("[hooks.pii-guard]\nenabled = true".to_owned(), "line 5"),
        ("[hooks.word-guard]".to_owned(), "must be set"),
        ("[hooks.prompt-log.files.file]\nending = 'sh'\ntext = 'a'".to_owned(), "no option that names a file"),
        (format!("{command}\nevent = 'stop'"), "did you mean `Stop`"),
        (format!("{command}\nevent = 'Stop'\ntimeout = '5'"), "`timeout` must be"),
        (format!("{command}\nevent = 'PreToolUse'\nmatcher = 'bash'"), "no tool `bash`"),
    ];
    for (fault, message) in faults {
        sandbox.write("set-up.toml", format!("version = 1\nscope = 'user'\n[hooks.secret-guard]\n{fault}\n"));
        sandbox.hookctl("apply set-up.toml --yes").exits(1).says(message);
        assert!(!sandbox.path("~/.claude").exists(), "{fault}");
    }
    sandbox.hookctl_with("apply - --yes", "version = 2\nnew = 1").exits(1).says("newer hookctl");
}

#[test]
fn a_required_hook_must_be_installed_active_and_sound() {
    let sandbox = Sandbox::new();
    let require = || sandbox.hookctl("doctor --require secret-guard");
    require().exits(1).says("not installed");
    sandbox.add("secret-guard pii-guard");
    sandbox.add("pii-guard --set 'allow=.*'");
    require().exits(0);
    sandbox.hookctl("doctor --require secret-guard --require pii-guard").exits(1).says("pii-guard is required");
    sandbox.hookctl("disable secret-guard --yes").exits(0);
    require().exits(1).says("it is disabled");
    sandbox.hookctl("undo --yes").exits(0);
    sandbox.write_json(PROJECT, &json!({"disableAllHooks": true}));
    require().exits(1).says("is required, but it is switched-off");
    sandbox.write_json(PROJECT, &foreign("Stop", "true"));
    sandbox.hookctl(&format!("doctor --require {}", id_of(&sandbox, "true"))).exits(0);
    let mut settings = sandbox.read_json(USER);
    settings["hooks"].as_object_mut().unwrap().remove("PostToolUse");
    sandbox.write_json(USER, &settings);
    require().exits(1).says("no entry on PostToolUse");
}

#[test]
fn a_command_that_would_lock_users_out_is_refused() {
    let sandbox = Sandbox::new();
    let command = "event = 'PreToolUse'\ntype = 'command'\ncommand = 'python3 ~/guard.py'";
    sandbox.write("set-up.toml", format!("version = 1\nscope = 'user'\n[[commands]]\n{command}\n"));
    sandbox.hookctl("apply set-up.toml --yes").exits(1).says("guard.py does not exist");
    sandbox.write("~/guard.py", "");
    sandbox.hookctl("apply set-up.toml --scope managed --yes").exits(1).says("not there for every user");
    sandbox.hookctl("apply set-up.toml --yes").exits(0);
}

#[test]
fn what_export_leaves_out_is_not_pruned() {
    let sandbox = Sandbox::new();
    sandbox.add("notify");
    let options = format!("command = 'curl -H \"x: {}\" localhost'\n", token(1));
    sandbox.write("~/.claude/hookctl/notify.toml", &options);
    sandbox.write("set-up.toml", exported(&sandbox, ""));
    sandbox.hookctl("apply set-up.toml --prune --yes").exits(0).says("No change");
}
