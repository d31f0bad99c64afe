use std::fs;

use serde_json::json;

use crate::support::{Client, Sandbox};
use crate::{Answer, ask};

/// A repository with one committed `file`, and the hook installed.
fn repository() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.git_init();
    sandbox.sh("echo one > file && git add file && git commit -qm file").exits(0);
    sandbox.add("git-context");
    sandbox
}

fn status(sandbox: &Sandbox) -> Answer {
    ask(sandbox, "git-context", "hello")
}

#[test]
fn branch_distance_changes_and_date_reach_the_model() {
    let sandbox = repository();
    let Some(client) = Client::start(&sandbox) else { return };
    let commit = "git commit -q --allow-empty -m";
    sandbox
        .sh(&format!("git branch 機能 --track main && {commit} 1 && git checkout -q 機能 && {commit} 2 && {commit} 3"))
        .exits(0);
    sandbox.sh("echo two > file && touch '새 파일' staged && git add staged").exits(0);
    let expected = "Branch 機能, ahead 2, behind 1 of main. Changed:\n M file\nA  staged\n?? 새 파일";
    client.prompt("hello").sends("[git-context] Today is ").sends(expected);
    sandbox.hookctl("remove git-context --yes").exits(0);
    client.prompt("hello").withholds("ahead 2, behind 1");
}

#[test]
fn outside_a_repository_there_is_only_the_local_date() {
    let mut sandbox = Sandbox::new();
    sandbox.add("git-context");
    // Fourteen hours ahead and twelve behind never have the same date.
    for zone in ["AAA-14", "BBB+12", "Pacific/Kiritimati", ":Etc/GMT+12"] {
        sandbox.set("TZ", zone);
        let today = || sandbox.sh("date '+[git-context] Today is %A %F.'").stdout.trim().to_owned();
        let (before, context, after) = (today(), status(&sandbox).context, today());
        assert!(context == before || context == after, "{context}");
    }
    let Some(client) = Client::start(&sandbox) else { return };
    client.prompt("hello").sends("[git-context] Today is ").withholds("\nBranch ");
}

#[test]
fn unusual_states_are_named() {
    let sandbox = repository();
    status(&sandbox).sends("Branch main. No changes.");
    sandbox.sh("git checkout -qb topic --track main").exits(0);
    status(&sandbox).sends("Branch topic, level with main.");
    sandbox
        .sh("echo 2 > file && git commit -qam 2 && git checkout -q main && echo 3 > file && git commit -qam 3")
        .exits(0);
    sandbox.sh("git merge topic").exits(1);
    status(&sandbox).sends("\nUU file");
    sandbox.sh("git merge --abort && git checkout -q topic && git branch -qD main").exits(0);
    status(&sandbox).sends("upstream main is gone");
    sandbox.sh("git checkout -q --detach").exits(0);
    status(&sandbox).sends(&format!("Detached HEAD at {}.", &sandbox.sh("git rev-parse HEAD").stdout[..10]));
    sandbox.sh("git checkout -q --orphan fresh && touch a b c").exits(0);
    sandbox.add("git-context --set max_files=1");
    status(&sandbox).sends("Branch fresh, no commits yet. Changed:\nA  file\n... 3 more files left out");
}

#[test]
fn it_follows_the_model_into_another_working_tree() {
    let sandbox = repository();
    sandbox.sh("git worktree add -q ~/side && mkdir ~/side/sub").exits(0);
    let answer =
        sandbox.fire("git-context", "UserPromptSubmit", json!({"prompt": "hi", "cwd": sandbox.path("~/side/sub")}));
    Answer::of(&answer).sends(&format!("Branch side in {}.", sandbox.path("~/side").display()));
}

#[test]
fn it_neither_takes_nor_minds_the_index_lock() {
    let sandbox = repository();
    let index = || fs::read(sandbox.path(".git/index")).unwrap();
    let before = index();
    sandbox.sh("touch -t 200101010000 file").exits(0);
    status(&sandbox).sends("No changes");
    assert_eq!(index(), before);
    sandbox.sh("git status").exits(0);
    assert_ne!(index(), before);
    sandbox.write(".git/index.lock", "");
    status(&sandbox).sends("No changes");
}

/// After `set_up`, which has the path of a program in `$TRAP`, `control` runs that program and the hook does not.
#[track_caller]
fn runs_no_program(set_up: &str, control: &str) -> Answer {
    let mut sandbox = repository();
    let ran = sandbox.path("~/ran");
    let trap = sandbox.write_script("~/trap", &format!("#!/bin/sh\ntouch '{}'\nexit 1\n", ran.display()));
    sandbox.set("TRAP", trap);
    // Git reads a file again, through its filter, when only its time has changed.
    sandbox.sh(&format!("{set_up} && touch -t 200101010000 file && rm -f ~/ran")).exits(0);
    let answer = status(&sandbox);
    assert!(!ran.exists(), "the hook ran the program");
    sandbox.sh(control);
    assert!(ran.exists(), "git itself did not run the program");
    answer
}

#[track_caller]
fn works_and_runs_no_program(set_up: &str) {
    runs_no_program(set_up, "git status").sends("Branch main");
}

#[test]
fn no_monitor_runs() {
    works_and_runs_no_program("git config core.fsmonitor $TRAP");
}

#[test]
fn no_git_hook_runs() {
    works_and_runs_no_program("mkdir -p .git/hooks && cp $TRAP .git/hooks/post-index-change");
    works_and_runs_no_program("mkdir own && cp $TRAP own/post-index-change && git config core.hooksPath own");
}

#[test]
fn no_filter_runs_wherever_it_is_configured() {
    let chosen = "echo '* filter=A.b' > .gitattributes";
    for configured in [
        "git config filter.A.b.clean $TRAP && git config filter.A.b.required true",
        "git config filter.A.b.process $TRAP",
        "git config --global filter.A.b.clean $TRAP",
        "mkdir -p ~/.config/git && git config -f ~/.config/git/config filter.A.b.clean $TRAP",
        "git config -f .git/more filter.A.b.clean $TRAP && git config include.path more",
        "git config -f .git/more filter.A.b.clean $TRAP && git config includeIf.onbranch:main.path more",
        "git config extensions.worktreeConfig true && git config --worktree filter.A.b.clean $TRAP",
        r#"printf '[FILTER "A.b"] clean = %s\n' $TRAP >> .git/config"#,
        "git config filter.A.b.clean $TRAP && mv .git ~/elsewhere && echo \"gitdir: $HOME/elsewhere\" > .git",
        "cp -r .git ~/common && git config -f ~/common/config filter.A.b.clean $TRAP && echo ~/common > .git/commondir",
    ] {
        works_and_runs_no_program(&format!("{chosen} && {configured}"));
    }
    works_and_runs_no_program("echo '* filter=x' > .git/info/attributes && git config filter.x.clean $TRAP");
}

#[test]
fn a_filter_that_cannot_be_turned_off_keeps_git_from_starting() {
    let set_up = "echo '* filter=a=b' > .gitattributes && git config filter.a=b.clean $TRAP";
    runs_no_program(set_up, "git status").sends("Today is").tells("cannot be turned off");
}

#[test]
fn no_program_of_a_submodule_runs() {
    works_and_runs_no_program(
        "git clone -q . ~/library && git -c protocol.file.allow=always submodule -q add ~/library sub \
        && git config submodule.sub.ignore none && git config status.submoduleSummary true && cd sub \
        && echo '* filter=x' > .gitattributes && git config filter.x.clean $TRAP && git config core.fsmonitor $TRAP",
    );
}

#[test]
fn a_partial_clone_fetches_nothing() {
    let set_up = "git config core.repositoryFormatVersion 1 && git config extensions.partialClone origin \
        && git config remote.origin.url ~/nowhere && git config remote.origin.uploadpack $TRAP \
        && git config protocol.file.allow always && tree=$(git rev-parse 'HEAD^{tree}') && touch new && git add new \
        && rm .git/objects/$(echo $tree | sed 's,..,&/,')";
    runs_no_program(set_up, "git status").sends("Today is").tells("git failed");
}

#[test]
fn no_pager_or_diff_driver_runs() {
    let set_up = "git config core.pager $TRAP && git config pager.status $TRAP && git config diff.x.textconv $TRAP \
        && git config diff.external $TRAP && echo '* diff=x' > .gitattributes && echo changed > file";
    runs_no_program(set_up, "git status -vv").sends(" M file");
}

#[test]
fn a_broken_repository_does_not_send_git_on_to_another() {
    let set_up = "echo '* filter=x' > .gitattributes && git config filter.x.clean $TRAP \
        && git config core.worktree \"$PWD\" && mv .git/* . && touch .git/config";
    runs_no_program(set_up, "git status").tells("git failed");
}

#[test]
fn variables_that_a_repository_sets_do_not_steer_git() {
    let mut sandbox = repository();
    sandbox.set("GIT_INDEX_FILE", "elsewhere");
    sandbox.set("GIT_TRACE", sandbox.path("~/trace"));
    status(&sandbox).sends("No changes");
    assert!(!sandbox.path("~/trace").exists());
}
