//! check after an edit and before a commit, and what holds for all its commands.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Client, Sandbox, token};
use crate::{about, bash, eventually, write};

fn installed(flags: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.add(&format!("check {flags}"));
    sandbox
}

fn edit(sandbox: &Sandbox, name: &str) -> Value {
    sandbox.write(name, "text\n");
    sandbox.fire("check", "PostToolUse", about(write(sandbox, name, "")))
}

/// What the model is told after an edit; empty if nothing.
fn told(sandbox: &Sandbox, name: &str) -> String {
    edit(sandbox, name)["hookSpecificOutput"]["additionalContext"].as_str().unwrap_or_default().to_owned()
}

fn is_running(sandbox: &Sandbox, pid_file: &str) -> bool {
    sandbox.sh(&format!("ps -o stat= -p $(cat {pid_file}) | grep -qv Z")).code == Some(0)
}

#[test]
fn each_option_brings_only_its_own_entries() {
    let sandbox = installed("--set commit=true");
    let hooks = || sandbox.read_json(".claude/settings.local.json")["hooks"].as_object().unwrap().clone();
    assert_eq!(Vec::from_iter(hooks().keys()), ["PreToolUse"]);
    assert_eq!(hooks()["PreToolUse"][0]["matcher"], "Bash|PowerShell");
    sandbox.add("check --set stop=true --set edit=true");
    assert_eq!((hooks().len(), hooks()["PreToolUse"].as_array().unwrap().len()), (4, 1));
    sandbox.hookctl("doctor --strict").exits(0);
    sandbox.add("check --unset stop --unset commit");
    assert_eq!(Vec::from_iter(hooks().keys()), ["PostToolUse"]);
}

#[test]
fn add_refuses_what_cannot_work_and_warns_of_what_may_not() {
    let sandbox = Sandbox::new();
    for (flags, cause) in [
        ("--set 'stop=echo \"a'", "not a shell command"),
        ("--set 'commit=lint {file}'", "has no {file}"),
        ("--set 'edit=*.py:'", "empty command"),
        ("--set 'edit=*.{py: lint'", "bad file pattern"),
        ("--set 'edit=bash -c \"lint {file}\"'", "HOOKCTL_FILE"),
        ("--set 'edit=eval lint {file}'", "HOOKCTL_FILE"),
        ("--set stop=true --set timeout=0", "above 0"),
        ("--set stop=true --set tries=1.5", "whole number"),
    ] {
        sandbox.hookctl(&format!("add check {flags} --yes")).exits(1).says(cause);
    }
    sandbox.add("check --set 'stop=absent-runner --watch'").says("is not installed").says("never ends");
}

#[test]
fn the_path_stays_text_however_it_is_quoted() {
    let sandbox = installed("--set edit=true");
    sandbox.write_script("show", "#!/bin/sh\nprintf '%s|' \"$@\" > shown\n");
    for command in ["./show {file}", "./show \"{file}\"", "./show '{file}'", "sh -c './show \"$HOOKCTL_FILE\"'"] {
        sandbox.add(&format!("check --set {}", shlex::try_quote(&format!("edit={command}")).unwrap()));
        for name in ["a  b.txt", "-rf", "it's \"x\" $(touch made) `touch made`;*", "日本語\n.txt"] {
            assert_eq!(edit(&sandbox, name), Value::Null);
            assert_eq!(sandbox.read("shown"), format!("{}|", sandbox.path(name).display()), "{command}");
        }
    }
    assert!(!sandbox.path("made").exists());
}

#[test]
fn patterns_choose_the_commands() {
    let sandbox = installed(
        "--set 'edit=*.py: echo py:1 >> ran' --set 'edit=web/**/*.{ts,tsx}, !*.d.ts: echo ts >> ran' \
         --set 'edit=ruff {file}' --set 'edit=echo all: >> ran'",
    );
    sandbox.write_script(".venv/bin/ruff", "#!/bin/sh\necho ruff >> ran\n");
    for (name, expected) in [
        ("src/a.py", "py:1\nruff\nall:\n"),
        ("web/[id]/a.tsx", "ts\nall:\n"),
        ("web/a.d.ts", "all:\n"),
        ("a.ts", "all:\n"),
        ("README.md", "all:\n"),
        ("~/outside.py", ""),
    ] {
        sandbox.write("ran", "");
        assert_eq!((edit(&sandbox, name), sandbox.read("ran")), (Value::Null, expected.into()), "{name}");
    }
}

#[test]
fn long_output_keeps_its_errors_and_its_end_and_is_masked() {
    let (sandbox, secret) = (installed("--set 'edit=cat ~/printed >&2; false'"), token(5));
    sandbox.add("word-guard --set words=bluebird");
    let noise = |word: &str| String::from_iter((0..3000).map(|number| format!("{word} {number}\r\n")));
    let error =
        format!("10%\r100%\n\u{1b}[31merror\u{1b}[0m: bluebird has {secret}\n  at a.py:7\n{}\n", "x".repeat(50_000));
    sandbox.write("~/printed", [noise("step"), error, noise("cleanup"), "1 of 9 went wrong\n".into()].concat());
    let text = told(&sandbox, "a.py");
    assert!(text.contains("\n100%\nerror: **** has ****\n  at a.py:7\n"), "{text}");
    assert!(text.ends_with("1 of 9 went wrong") && text.contains("lines left out") && text.len() < 4500, "{text}");
    sandbox.write("~/.claude/hookctl/word-guard.toml", "words = [");
    assert!(told(&sandbox, "a.py").ends_with("a guard's options cannot be read; tell the user."));
}

#[test]
fn a_missing_command_is_a_notice_and_hides_no_failure() {
    let sandbox = installed("--set 'edit=absent-linter {file}'");
    let answer = edit(&sandbox, "a.py");
    assert!(answer["systemMessage"].as_str().unwrap().contains("`absent-linter {file}` could not be run"), "{answer}");
    assert_eq!(answer.as_object().unwrap().len(), 1);
    sandbox.add("check --set 'edit+=echo wrong; false'");
    assert!(told(&sandbox, "a.py").ends_with("\nwrong"));
}

#[test]
fn a_script_that_lacks_a_program_has_failed_and_a_missing_module_is_a_notice() {
    let sandbox = installed("--set edit=./test");
    sandbox.write_script("test", "#!/bin/sh\nmisspelt\n");
    assert!(told(&sandbox, "a.py").contains("misspelt"));
    sandbox.add("check --set 'edit=python3 -m absent_linter'");
    assert!(edit(&sandbox, "a.py")["systemMessage"].as_str().unwrap().contains("No module named absent_linter"));
}

#[test]
fn a_slow_command_is_a_notice_and_its_children_end() {
    // With -m, bash gives the child a process group of its own.
    let sandbox = installed("--set 'edit=bash -m ./slow' --set timeout=3");
    sandbox.write("slow", "sleep 300 &\necho $! > child\nwait\n");
    let answer = edit(&sandbox, "a.py");
    assert!(answer["systemMessage"].as_str().unwrap().contains("did not finish in 3 seconds"), "{answer}");
    eventually("the child ends", || !is_running(&sandbox, "child"));
}

#[test]
fn a_command_ends_when_the_hook_is_killed() {
    let sandbox = installed("--set 'edit=sleep 300 & echo $! > id; mv id child; wait'");
    let mut event = about(write(&sandbox, "a.py", ""));
    event["hook_event_name"] = "PostToolUse".into();
    sandbox.write("a.py", "");
    let input = std::fs::File::open(sandbox.write_json("event", &event)).unwrap();
    let mut hook = sandbox.command(&sandbox.program);
    let mut hook = hook.args(["run", "check", "--scope", "local"]).stdin(input).stdout(Stdio::null()).spawn().unwrap();
    eventually("the child runs", || sandbox.path("child").exists() && is_running(&sandbox, "child"));
    hook.kill().and_then(|()| hook.wait()).unwrap();
    eventually("the child ends", || !is_running(&sandbox, "child"));
}

#[test]
fn the_client_hears_of_a_failure_in_the_file_as_it_was_formatted() {
    let sandbox = installed("--set 'edit=tr a-z A-Z < {file}; ! grep -q bad {file}'");
    let Some(client) = Client::start(&sandbox) else { return };
    client.with_tools(&[write(&sandbox, "good.txt", "fine")]).withholds("[check]");
    client.with_tools(&[write(&sandbox, "a.txt", "bad")]).sends("[check] The edit was made").sends("BAD");
    sandbox.write_script("tidy", "#!/bin/sh\nsleep 1\necho tidied bad > \"$1\"\necho \"$1\" >> formatted\n");
    sandbox.add("format-on-edit --set formatters.txt=./tidy");
    client.with_tools(&[write(&sandbox, "b.txt", "raw")]).sends("TIDIED BAD");
    assert_eq!(sandbox.read("formatted").lines().count(), 1);
    sandbox.hookctl("disable format-on-edit --yes").exits(0);
    client.with_tools(&[write(&sandbox, "c.txt", "raw")]).withholds("[check]");
}

#[test]
fn only_a_commit_of_this_project_is_checked() {
    let sandbox = installed("--set 'commit=pwd; false'");
    sandbox.git_init();
    sandbox.sh("mkdir src; git config alias.ci 'commit -v'; git init -q ~/other; git worktree add -q ~/tree").exits(0);
    let judge = |tool: &str, line: &str| {
        let answer = sandbox.fire("check", "PreToolUse", about((tool, json!({"command": line}))));
        answer["hookSpecificOutput"]["permissionDecisionReason"].as_str().map(|it| it.lines().nth(1).unwrap().into())
    };
    for line in [
        "git commit -m a",
        "git add -A && git -c a.b=c commit --amend --no-verify",
        "cd src; env A=1 git commit -m \"$(cat <<'E'\nit's\nE\n)\"",
        "sh -c 'git -C src commit'",
        "git ci",
        "cd \"$(pick)\" && git commit",
    ] {
        assert_eq!(judge("Bash", line), Some(sandbox.project.clone()), "{line}");
    }
    assert_eq!(judge("PowerShell", "git add .; git commit -m 'a'"), Some(sandbox.project.clone()));
    assert_eq!(judge("PowerShell", "Set-Location ~/tree; & git commit"), Some(sandbox.path("~/tree")));
    assert_eq!(judge("Bash", "git -C ~/tree commit"), Some(sandbox.path("~/tree")));
    for line in ["ls", "echo git commit", "git log --grep commit", "git commit --dry-run", "cd ~/other && git commit"] {
        assert_eq!(judge("Bash", line), None, "{line}");
    }
}

#[test]
fn the_client_commits_only_once_the_check_passes() {
    let sandbox = installed("--set 'commit=cat mended'");
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.git_init();
    let commit = |subject: &str| bash(&format!("git commit --allow-empty -m {subject}"));
    client.with_tools(&[commit("early"), bash("touch mended"), commit("late")]).sends("`cat mended` failed");
    sandbox.add("check --set commit=absent-linter");
    client.with_tools(&[commit("unchecked")]).shows("could not be run").withholds("absent-linter");
    assert_eq!(sandbox.sh("git log --format=%s").stdout, "unchecked\nlate\nstart\n");
}
