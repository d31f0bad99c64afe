//! What a write survives, and what survives a write.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Stdio;
use std::time::Duration;

use serde_json::json;

use crate::support::{Sandbox, token};
use crate::{LOCAL, USER, listed};

fn mode(path: &std::path::Path) -> u32 {
    path.metadata().unwrap().permissions().mode() & 0o777
}

#[test]
fn links_and_modes_survive() {
    let sandbox = Sandbox::new();
    let real = sandbox.write("~/dotfiles/claude.json", "{}\n");
    fs::set_permissions(&real, Permissions::from_mode(0o640)).unwrap();
    fs::create_dir(sandbox.path("~/.claude")).unwrap();
    symlink("claude.json", sandbox.path("~/dotfiles/current")).unwrap();
    symlink("../dotfiles/current", sandbox.path(USER)).unwrap();
    sandbox.add("secret-guard");
    assert!(sandbox.path(USER).is_symlink() && sandbox.read(&real).contains("secret-guard"));
    assert_eq!(mode(&real), 0o640);

    fs::remove_file(&real).unwrap();
    sandbox.add("secret-guard");
    assert!(sandbox.path(USER).is_symlink() && real.exists());
}

#[test]
fn fifty_adds_at_once_all_land() {
    let sandbox = Sandbox::new();
    std::thread::scope(|scope| {
        for number in 0..50 {
            let sandbox = &sandbox;
            scope.spawn(move || sandbox.add(&format!("--event Stop --command 'echo {number}'")));
        }
    });
    assert_eq!(listed(&sandbox).len(), 50);
}

#[test]
fn a_kill_at_any_moment_leaves_the_old_file_or_the_new_one() {
    let sandbox = Sandbox::new();
    let old = json!({"notes": "x ".repeat(20_000)}).to_string();
    sandbox.write(LOCAL, &old);
    let started = std::time::Instant::now();
    sandbox.add("--event Stop --command true");
    let (new, whole_run) = (sandbox.read(LOCAL), started.elapsed().max(Duration::from_millis(1)));
    for step in 0..40 {
        sandbox.write(LOCAL, &old);
        let mut command = sandbox.command(&sandbox.program);
        let mut child = command
            .args(["add", "--event", "Stop", "--command", "true", "--yes"])
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        std::thread::sleep(whole_run * step / 32);
        child.kill().unwrap();
        child.wait().unwrap();
        assert!([&old, &new].contains(&&sandbox.read(LOCAL)));
    }
    sandbox.add("--event Stop --command false");
    assert_eq!(sandbox.path(".claude").read_dir().unwrap().count(), 1);
}

#[test]
fn a_write_that_does_not_fit_changes_nothing() {
    let sandbox = Sandbox::new();
    let old = json!({"notes": "x".repeat(9_000)}).to_string();
    sandbox.write(USER, &old);
    sandbox
        .sh("trap '' XFSZ; ulimit -f 8; hookctl add secret-guard --set allow=x --yes")
        .exits(1)
        .says("nothing was changed");
    assert_eq!(sandbox.read(USER), old);
    assert!(!sandbox.path("~/.claude/hookctl/secret-guard.toml").exists());
    sandbox.hookctl("undo --yes").exits(0).says("nothing to undo");
}

#[test]
fn undo_goes_back_write_by_write_and_never_over_a_later_edit() {
    let sandbox = Sandbox::new();
    sandbox.write(USER, "{ }");
    sandbox.add("secret-guard");
    sandbox.add("--event Stop --command true");
    let edited = sandbox.read(LOCAL).replace("true", "false");
    sandbox.write(LOCAL, &edited);
    sandbox.hookctl("undo --yes").exits(1).says("was edited after");
    assert_eq!(sandbox.read(LOCAL), edited);
    sandbox.hookctl("undo --forget").exits(0);
    sandbox.hookctl("-C / undo --yes").exits(0);
    assert_eq!(sandbox.read(USER), "{ }");
}

#[test]
fn history_is_private_and_bounded() {
    let sandbox = Sandbox::new();
    sandbox.write_json(LOCAL, &json!({"env": {"KEY": token(1)}}));
    for number in 0..103 {
        sandbox.add(&format!("--event Stop --command true --timeout {}", number + 1));
    }
    let records: Vec<_> = sandbox.path("~/.local/state/hookctl/history").read_dir().unwrap().collect();
    assert_eq!(records.len(), 100);
    assert!(records.into_iter().all(|record| mode(&record.unwrap().path()) == 0o600));
}

#[test]
fn odd_surroundings_get_a_clear_refusal() {
    let mut sandbox = Sandbox::new();
    sandbox.sh("mkdir ~/.claude && mkfifo ~/.claude/settings.json").exits(0);
    sandbox.hookctl("add secret-guard --yes").exits(1).says("not a regular file");
    sandbox.hookctl("list").exits(0).says("ignores all of");
    sandbox.sh("rm ~/.claude/settings.json && ln -s settings.json ~/.claude/settings.json").exits(0);
    sandbox.hookctl("add secret-guard --yes").exits(1).says("loop of links");
    sandbox.sh("rm ~/.claude/settings.json && truncate -s 1G ~/.claude/settings.json").exits(0);
    sandbox.hookctl("add secret-guard --yes").exits(1).says("limit of 16 MB");
    sandbox.env.remove("HOME");
    sandbox.hookctl("list").exits(1).says("HOME is not set");
}

#[test]
fn a_closed_pipe_does_not_stop_a_write() {
    let sandbox = Sandbox::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert!(
        sandbox
            .command(&sandbox.program)
            .args(["add", "secret-guard", "--yes"])
            .stdout(writer)
            .status()
            .unwrap()
            .success()
    );
    assert!(sandbox.read(USER).contains("secret-guard"));
}

#[test]
fn a_change_to_a_masked_value_shows_in_the_diff() {
    let sandbox = Sandbox::new();
    let [old, new] = [1, 2].map(crate::support::token);
    let hook = |key: &str| json!({"type": "command", "command": format!("notify {key}")});
    let settings = |key: &str| json!({"hooks": {"Stop": [{"hooks": [hook(key)]}]}});
    let mut plan = hookctl::store::Plan::default();
    let file = plan.file(&sandbox.write_json(USER, &settings(&old))).unwrap();
    file.after = Some(sandbox.read(USER).replace(&old, &new).into());
    let diff = hookctl::ui::diff::render(&plan);
    assert!(
        diff.contains("@@") && diff.matches("notify ****").count() == 2 && !diff.contains(&old) && !diff.contains(&new)
    );
}
