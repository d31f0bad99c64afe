//! Keys in what the model commits and pushes.

use serde_json::json;

use crate::support::{Client, Sandbox, token};
use crate::{bash, reason, with_env_file};

fn repository() -> Sandbox {
    let sandbox = with_env_file();
    sandbox.git_init();
    sandbox.write("src/a.py", "a = 1\nb = 2\n");
    sandbox.sh("git add src; git commit -qm a").exits(0);
    sandbox.sh("git init -q --bare ../remote; git remote add origin ../remote; git push -q origin HEAD").exits(0);
    sandbox
}

fn denial(sandbox: &Sandbox, line: &str) -> String {
    let answer =
        sandbox.fire("secret-guard", "PreToolUse", json!({"tool_name": "Bash", "tool_input": {"command": line}}));
    reason(&answer).unwrap_or_default().to_owned()
}

#[test]
fn in_the_real_client() {
    for is_guarded in [false, true] {
        let sandbox = repository();
        let Some(client) = Client::start(&sandbox) else { return };
        is_guarded.then(|| sandbox.add("secret-guard"));
        let turn = client
            .with_tools(&[bash("git add .env && git -c user.name=a -c user.email=a@a commit -qm env")])
            .withholds(&token(1));
        assert_eq!(turn.sent.contains("GitHub token at .env:2"), is_guarded);
        assert_eq!(sandbox.sh("git log -p").stdout.contains(&token(1)), !is_guarded);
    }
}

#[test]
fn a_commit_is_judged_by_what_the_line_would_stage() {
    let sandbox = repository();
    sandbox.add("secret-guard");
    let untouched = sandbox.sh("cksum .git/index; git count-objects").stdout;
    for line in [
        "git add -A; git commit -m a",
        "cd src && git add ../.e* new.txt && git commit -m a",
        "git add . && git -C src commit -m a",
    ] {
        assert!(denial(&sandbox, line).contains("at .env:2"), "{line}");
    }
    assert!(denial(&sandbox, &format!("git commit --allow-empty -m 'use {}'", token(2))).contains("own text"));
    for line in [
        "git commit -am a",
        "git add src && git commit -m 'no .env'",
        "git add -A && git reset .env && git commit -m a",
        "git add .env",
    ] {
        assert_eq!(denial(&sandbox, line), "", "{line}");
    }
    assert_eq!(sandbox.sh("cksum .git/index; git count-objects").stdout, untouched);
    sandbox.write("src/a.py", format!("a = 1\nb = 2\npassword = 'Xk92mQ7vLp'\nkey = '{}'\n", token(2)));
    assert_eq!(denial(&sandbox, "git commit -m a"), "");
    for line in ["git commit -qam a", "git commit src -m a"] {
        assert!(denial(&sandbox, line).contains("commit a key: GitHub token at src/a.py:4."), "{line}");
    }
    sandbox.add("secret-guard --set allow_paths=src/");
    assert_eq!(denial(&sandbox, "git commit -am a"), "");
}

#[test]
fn a_push_is_judged_by_every_commit_that_it_would_publish() {
    let sandbox = repository();
    sandbox.add("secret-guard");
    sandbox
        .sh("git branch safe; git add .env; git commit -qm env; git rm -q --cached .env; git commit -qm undo")
        .exits(0);
    for line in ["git push", "git push -u origin HEAD", "git push --all", "git switch -c new && git push origin new"] {
        assert!(denial(&sandbox, line).contains("at .env:2 in commit"), "{line}");
    }
    assert_eq!(denial(&sandbox, "git push origin safe"), "");
    sandbox.sh("git push -q origin HEAD").exits(0);
    assert_eq!(denial(&sandbox, "git push"), "");
}

#[test]
fn git_may_not_silently_discard_a_hidden_value() {
    let sandbox = repository();
    sandbox.add("secret-guard");
    sandbox.write("src/a.py", format!("key = '{}'\n", token(2)));
    assert!(!crate::output_of(&sandbox, "git diff").contains(&token(2)));
    for line in ["git checkout -- src", "git restore .", "git reset --hard", "rm src/a.py"] {
        assert!(denial(&sandbox, line).contains("line 1 of src/a.py"), "{line}");
    }
    sandbox.sh("git commit -qam key; echo more >> src/a.py").exits(0);
    assert_eq!(denial(&sandbox, "git restore ."), "");
}

#[test]
fn what_the_line_first_brings_in_counts() {
    let on_branch = "git switch -qc f; git add .env; git commit -qm b; git switch -q -";
    let cases = [
        (
            on_branch,
            "git merge f && git push\n git switch f && git push -u origin HEAD\n git merge --squash f && git commit -m a",
        ),
        ("git add .env; git stash -q", "git stash pop && git commit -am a"),
        (
            "echo .env > .gitignore",
            "cp .env .env.example && git add . && git commit -m a\n mv .env b && git add b && git commit -m a",
        ),
        ("rm -rf .git", "git init && git add . && git commit -m a"),
        (
            "echo '* -diff' > .gitattributes",
            "git add . && git commit -m a\n git ls-files -o | xargs git add && git commit -m a",
        ),
        ("git add .env; git config alias.ci commit", "git ci -m a"),
    ];
    for (before, lines) in cases {
        let sandbox = repository();
        sandbox.add("secret-guard");
        sandbox.sh(before).exits(0);
        lines.lines().for_each(|line| assert!(denial(&sandbox, line).contains("GitHub token at"), "{line}"));
    }
    let sandbox = repository();
    sandbox.add("secret-guard");
    sandbox.write(".gitignore", "*.bak\n");
    for line in ["rm .env && git add -A && git commit -m a", "cp .env src/a.bak && git add src && git commit -m a"] {
        assert_eq!(denial(&sandbox, line), "", "{line}");
    }
}
