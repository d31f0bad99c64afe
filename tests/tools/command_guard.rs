use std::os::unix::fs::symlink;

use serde_json::json;

use crate::Guard;
use crate::support::{Client, Sandbox};

#[test]
fn labelled_commands_get_their_verdicts() {
    let sandbox = Sandbox::new();
    sandbox.git_init();
    let guard = Guard::add(&sandbox, "command-guard", "");
    let mut expected = "";
    for line in include_str!("commands.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        match line {
            "[deny]" | "[ask]" | "[pass]" => expected = line.trim_matches(['[', ']']),
            command => guard.gives(expected, &[&command.replace('⏎', "\n")]),
        }
    }
}

#[test]
fn the_reason_names_the_command_and_a_safer_one() {
    let sandbox = Sandbox::new();
    let guard = Guard::add(&sandbox, "command-guard", "");
    assert_eq!(
        guard.judge("Bash", json!({"command": "make && sudo git reset --hard"})).1,
        "command-guard: `git reset --hard` discards uncommitted changes. \
         Safer: `git stash` puts them aside and can be undone."
    );
    let reason = guard.judge("Bash", json!({"command": "echo 'DROP TABLE a' | psql shop"})).1;
    assert!(reason.starts_with("command-guard: `psql shop`, by way of `drop table a`, drops tables"), "{reason}");
}

#[test]
fn the_disk_is_consulted() {
    let sandbox = Sandbox::new();
    sandbox.git_init();
    sandbox.write("~/notes.txt", "kept");
    sandbox.write("docs/a", "");
    sandbox.write("lib/a", "");
    sandbox.sh("git branch docs").exits(0);
    symlink(&sandbox.home, sandbox.path("link")).unwrap();
    let guard = Guard::add(&sandbox, "command-guard", "");
    guard.gives("ask", &[&format!("rm -rf {}*", sandbox.root.display())]);
    guard.gives("deny", &["rm -rf link/", "rm -rf link/*", "cd link && rm -rf ."]);
    guard.gives("ask", &["date > ~/notes.txt", "git checkout lib", "cd missing; rm -rf *"]);
    guard.gives("pass", &["rm -rf link", "date > ~/new.txt", "git checkout docs", "cd lib; rm -rf *"]);
    guard.gives("pass", &["cd missing || exit; rm -rf *", "set -e; cd missing; rm -rf *", "mkdir a; cd a; rm -rf *"]);
}

#[test]
fn allow_covers_what_it_names_and_no_more() {
    let sandbox = Sandbox::new();
    let flags = "--set 'allow=git push --force' --set 'allow=rm -rf ../cache/*' --set 'allow=rm -r ~/old' \
                 --set 'allow=sudo dropdb test' --set 'allow=find ~/logs -delete'";
    let guard = Guard::add(&sandbox, "command-guard", flags);
    guard.gives("pass", &["git push origin x --force", "rm -fr ../cache/a", "rm -r ~/old/", "sudo dropdb test"]);
    guard.gives("ask", &["git push --force; git reset --hard", "rm -rf ../cache/../other", "dropdb test"]);
    guard.gives("pass", &["find ~/logs -name '*.gz' -delete"]);
    guard.gives("deny", &["rm -rf ../cache/a /", "git push --force > /dev/sda"]);
}

#[test]
fn deny_follows_what_runs_and_beats_allow() {
    let sandbox = Sandbox::new();
    let guard = Guard::add(&sandbox, "command-guard", "--set 'deny=npm publish' --set allow=npm --set deny=./ship.sh");
    guard.gives("deny", &["npm publish", "cd a && sh -c 'npm --tag next publish'", "./ship.sh now"]);
    guard.gives("pass", &["echo npm publish", "npm run publish", "cat ./ship.sh"]);
}

#[test]
fn deny_takes_the_forms_that_users_write() {
    for (entry, denied, passed) in [
        ("npm publish *", "npm publish", "npm test"),
        ("Bash(npm publish:*)", "npm publish --tag a", "echo npm publish"),
        ("*publish*", "cargo publish", "cargo test"),
        ("git push*main", "git push origin main", "git push origin dev"),
        (r"^npm\s+(un)?publish$", "cd a && sudo npm unpublish", "echo npm publish"),
        ("--no-verify", "git commit --no-verify", "git commit"),
        ("curl | sh", "curl -s example.com | sh", "curl -s example.com | shasum"),
        ("ship.sh", "bash scripts/ship.sh", "bash -n ship.sh"),
    ] {
        let sandbox = Sandbox::new();
        let guard = Guard::add(&sandbox, "command-guard", &format!("--set 'deny={entry}'"));
        guard.gives("deny", &[denied]);
        guard.gives("pass", &[passed]);
    }
}

#[test]
fn allow_covers_no_other_path_in_any_form() {
    for entry in ["rm -rf ~/old", "rm -rf $HOME/old/*", "rm -rf ~/old:*", "^rm -rf ~/old/.*", "*/old/*"] {
        let sandbox = Sandbox::new();
        let guard = Guard::add(&sandbox, "command-guard", &format!("--set 'allow={entry}'"));
        guard.gives("pass", &["rm -rf ~/old/a", r#"sudo rm -rf "$HOME/old/a" ~/old/b"#]);
        guard
            .gives("deny", &["rm -rf ~/old/a /", "rm -rf ~/old/..", "rm -rf ~/old/a ~", "sh -c 'ls ~/old/a; rm -r /'"]);
        guard.gives("deny", &["rm -rf ~/old/a > /dev/sda", "rm -rf ~/old/a /*"]);
    }
}

#[test]
fn a_pattern_that_could_never_match_is_refused() {
    let sandbox = Sandbox::new();
    for pattern in ["^rm (", "make && make install", "echo \"a"] {
        sandbox.hookctl(&format!("add command-guard --yes --set 'deny={pattern}'")).exits(1).says(pattern);
    }
}

#[test]
fn no_variable_makes_a_path_safe() {
    let mut sandbox = Sandbox::new();
    sandbox.set("TMPDIR", "/srv");
    sandbox.set("TARGET", "build");
    Guard::add(&sandbox, "command-guard", "").gives("ask", &["rm -rf /srv/data", "rm -rf $TARGET"]);
}

#[test]
fn started_in_the_home_folder_it_still_guards_it() {
    let mut sandbox = Sandbox::new();
    sandbox.project = sandbox.home.clone();
    Guard::add(&sandbox, "command-guard", "").gives("ask", &["rm -rf Documents"]);
}

#[test]
fn a_worktree_of_the_project_is_a_project() {
    let sandbox = Sandbox::new();
    sandbox.git_init();
    sandbox.sh("git worktree add -q ../tree && git init -q ../other").exits(0);
    sandbox.add("command-guard");
    let verdict = |folder: &str, command: &str| {
        let call = json!({"cwd": sandbox.root.join(folder), "tool_name": "Bash", "tool_input": {"command": command}});
        sandbox.fire("command-guard", "PreToolUse", call)["hookSpecificOutput"]["permissionDecision"].clone()
    };
    assert_eq!(verdict("tree", "rm -rf build"), json!(null));
    assert_eq!(verdict("tree", "rm -rf *"), "deny");
    assert_eq!(verdict("other", "rm -rf build"), "ask");
}

#[test]
fn what_is_too_complex_asks_and_what_is_only_long_passes() {
    let sandbox = Sandbox::new();
    let guard = Guard::add(&sandbox, "command-guard", "");
    guard.gives("ask", &[&"$(".repeat(100_000)]);
    guard.gives("pass", &[&format!("cat > a <<'E'\n{}E", "rm -rf /\n".repeat(100_000))]);
}

#[test]
fn the_client_does_not_run_a_denied_command() {
    let sandbox = Sandbox::new();
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.add("command-guard --set 'deny=touch denied'");
    let calls = ["touch denied", "touch allowed"].map(|command| ("Bash", json!({"command": command})));
    client.with_tools(&calls).sends("is on the `deny` list");
    assert!(!sandbox.path("denied").exists() && sandbox.path("allowed").exists());
}

#[test]
fn passing_grants_no_permission() {
    let sandbox = Sandbox::new();
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.add("command-guard --set allow=touch");
    let calls = [("Bash", json!({"command": "touch made"}))];
    client.run("go on", &calls, &["--permission-mode", "default"]);
    assert!(!sandbox.path("made").exists());
    client.with_tools(&calls);
    assert!(sandbox.path("made").exists());
}

#[test]
fn instead_denies_with_the_users_advice() {
    let sandbox = Sandbox::new();
    let flags = "--set 'instead.npm=Use pnpm here' --set 'instead.npm publish=Run ./release' --set 'allow=npm audit' \
                 --set 'instead.git push=Ask me first' --set 'instead.python=Use `uv run python`'";
    let guard = Guard::add(&sandbox, "command-guard", flags);
    for (command, advice) in [
        ("cd web && sudo /usr/bin/npm install", "Use pnpm here"),
        ("npm --tag next publish", "Run ./release"),
        ("git -C web push --force", "Ask me first"),
        ("timeout 5 python a.py", "Use `uv run python`"),
    ] {
        let (verdict, reason) = guard.judge("Bash", json!({"command": command}));
        assert!(verdict == "deny" && reason.ends_with(advice), "{command}: {reason}");
    }
    guard.gives("pass", &["pnpm install", "echo npm", "command -v npm", "git pull", "npm audit", "uv run python a.py"]);
    sandbox.hookctl("add command-guard --yes --set 'instead.yarn= '").exits(1).says("has no advice");
}

#[test]
fn branches_asks_before_a_commit_or_a_push_there() {
    let sandbox = Sandbox::new();
    sandbox.git_init();
    sandbox.sh("git branch topic && git worktree add -q -b side ../side && git config alias.ci commit").exits(0);
    let guard = Guard::add(&sandbox, "command-guard", "--set branches=main --set 'branches=release/*'");
    let anywhere = [
        "git push origin HEAD:main",
        "git push origin topic:refs/heads/release/1.0",
        "git push --all",
        "git push origin 'refs/heads/*:refs/heads/*'",
        "git switch main && git commit -m x",
        "git checkout -b release/2 && git commit -m x",
        "git checkout -t origin/release/2 && git push",
        "git switch \"$NAME\" && git commit -m x",
        "git worktree add ../new main && cd ../new && git commit -m x",
    ];
    let here = ["git commit -am x", "git push", "git push -u origin HEAD", "git ci -m x", "git merge topic"];
    guard.gives("ask", &anywhere);
    guard.gives("ask", &here);
    guard.gives(
        "ask",
        &[
            "git push origin $(git branch --show-current)",
            "git switch topic && git switch - && git commit -m x",
            "git switch -c topic; git commit -m x",
            "git switch missing; git commit -m x",
            "cd ../side && git -C ../project commit -m x",
            "cd ../side && git --git-dir=../project/.git commit -m x",
            "git -C ../side switch -c x && git commit -m x",
        ],
    );
    guard.gives(
        "pass",
        &[
            "git switch -c x && git commit -m x && git push -u origin x",
            "git checkout -b \"$NAME\" && git commit -m x",
            "git checkout topic && git commit -m main && git push",
            "git branch x && git switch x && git commit -m x",
            "git -C ../side commit -m x",
            "git worktree add ../new && cd ../new && git commit -m x",
            "git push origin main:topic; git push --tags; git push -n; git commit --dry-run",
            "git pull; git merge --ff-only origin/main; git merge --abort; git log main",
        ],
    );
    sandbox.sh("git switch -q topic").exits(0);
    guard.gives("ask", &anywhere);
    guard.gives("pass", &here);
    guard.gives("ask", &["git checkout - && git commit -m x", "git -c push.default=matching push"]);
    sandbox.sh("git config push.default upstream && git branch -q -u main").exits(0);
    guard.gives("ask", &["git push", "git push -u origin topic"]);
    guard.gives("pass", &["git push origin topic:topic"]);
    sandbox.hookctl("add command-guard --yes --set 'branches=^main$'").exits(1).says("would match no branch");
}

#[test]
fn the_client_keeps_the_house_rules() {
    let sandbox = Sandbox::new();
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.git_init();
    sandbox.add("command-guard --set 'instead.touch=Use the editor here' --set branches=main");
    let lines = ["touch made", "git commit --allow-empty -m one", "git switch -c x && git commit --allow-empty -m two"];
    let calls = lines.map(|command| ("Bash", json!({"command": command})));
    client.with_tools(&calls).sends("Use the editor here").sends("commits on `main`");
    assert!(!sandbox.path("made").exists());
    assert_eq!(sandbox.sh("git log --format=%s").stdout, "two\nstart\n");
}
