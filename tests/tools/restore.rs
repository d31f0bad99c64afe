//! Saving before a command destroys, and `hookctl restore`.

use serde_json::json;

use crate::Guard;
use crate::support::{Client, Sandbox, token};

/// A repository with committed files, uncommitted work, ignored data and a build's output.
fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.git_init();
    let script = r#"mkdir -p src clean data/dist bin/Debug/backups 'Sorted papers/empty' site node_modules/a dist/backups '[id]' ex
        printf 'data/\nbin/\nnode_modules/\ndist/\n' > .gitignore; echo 1 > src/a.js; echo 2 > src/b.js; echo 3 > clean/c.js
        git add -A; git commit -qm start; echo work >> src/a.js; echo new > src/new.js; echo other > ex/a.js; echo x > '[id]/p'
        head -c 2000000 /dev/urandom > data/app.db; echo old > bin/Debug/backups/1; echo m > node_modules/a/i.js; echo d > dist/o.js
        echo kept > dist/backups/1; cd 'Sorted papers'; echo pdf > 論文.pdf; echo 2 > "$(printf 'a\377')"; chmod 751 論文.pdf empty
        ln -s nowhere link; cd ../site; git init -q; echo draft > draft.ts"#;
    sandbox.sh(script).exits(0);
    sandbox
}

/// Names, modes, links and contents, but for what a build makes.
fn state(sandbox: &Sandbox) -> String {
    let skipped = r"\( -path ./.git -o -name node_modules -o -path ./dist/o.js \) -prune -o";
    let list =
        format!(r"find . {skipped} -printf '%p %m %y %l\n' | sort; find . {skipped} -type f -exec cksum {{}} + | sort");
    sandbox.sh(&list).exits(0).stdout
}

fn saves(sandbox: &Sandbox) -> usize {
    sandbox.hookctl("restore --list --json").json()["saves"].as_array().unwrap().len()
}

#[test]
fn in_the_real_client_each_command_runs_and_every_byte_comes_back() {
    let sandbox = project();
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.add("command-guard");
    let before = state(&sandbox);
    let lines = [
        "rm -rf 'Sorted papers'",
        "rm -rf site data bin dist src",
        "cp -f ex/a.js src/a.js",
        "cp -r ex/. src",
        "cd nope || true; rm -r data",
        "sed -i d src/new.js",
        "mv src/new.js src/a.js",
        "echo gone > data/app.db; truncate -s 0 src/new.js",
        "find . -iname '*.PDF' -delete",
        "rm '[id]/p' src/*.js",
        "mkdir ../bin/t && mv ex/* ../bin/t && mv ../bin/t data/t && rm -rf data/t",
        "python3 -c \"import shutil; shutil.rmtree('site')\"",
    ];
    for line in lines {
        let turn = client.run("go", &[("Bash", json!({"command": line}))], &["--allowedTools", "Bash"]);
        assert_ne!(state(&sandbox), before, "{line}: {:?}", turn.tool_results());
        sandbox.hookctl("restore").exits(1).says("--yes");
        sandbox.hookctl("restore --yes").exits(0);
        assert_eq!(state(&sandbox), before, "{line}");
        sandbox.hookctl("restore --yes").says("No change");
    }
}

#[test]
fn what_git_discards_is_asked_about_and_saved_and_git_is_left_alone() {
    let sandbox = project();
    let guard = Guard::add(&sandbox, "command-guard", "");
    let before = state(&sandbox);
    for line in [
        "git reset --hard",
        "git checkout -- src",
        "git -C src restore a.js",
        "git clean -ffdx",
        "git stash -uq && git stash drop",
    ] {
        let of_git = sandbox.sh("cksum .git/index; git for-each-ref; git count-objects").stdout;
        guard.gives("ask", &[line]);
        assert_eq!(sandbox.sh("cksum .git/index; git for-each-ref; git count-objects").stdout, of_git);
        sandbox.sh(line).exits(0);
        assert_ne!(state(&sandbox), before, "{line}");
        sandbox.hookctl("restore --yes").exits(0);
        assert_eq!(state(&sandbox), before, "{line}");
    }
}

#[test]
fn what_can_be_had_again_is_not_saved() {
    let sandbox = project();
    let guard = Guard::add(&sandbox, "command-guard", "");
    guard.gives(
        "pass",
        &[
            "rm -rf clean node_modules",
            "rm src/b.js missing",
            "date > new.txt",
            "cp ex/a.js clean/",
            "mv src lib",
            "cp -r clean/. src",
        ],
    );
    sandbox.sh("rm -r dist/backups").exits(0);
    guard.gives("pass", &["rm -rf dist"]);
    sandbox.hookctl(r#"test --tool Bash --input '{"command": "rm -r data"}'"#).says("would first save 1 file");
    assert_eq!(saves(&sandbox), 0);
    sandbox.sh("git update-index --assume-unchanged src/b.js").exits(0);
    guard.gives("pass", &["rm src/b.js"]);
    assert_eq!(saves(&sandbox), 1);
}

#[test]
fn newer_work_is_saved_before_it_is_replaced_and_a_refused_command_is_passed_over() {
    let sandbox = project();
    let guard = Guard::add(&sandbox, "command-guard", "");
    guard.gives("pass", &["rm src/new.js", "rm -r data"]);
    sandbox.write("src/new.js", "newer");
    sandbox.hookctl("restore --dry-run").says("replace     src/new.js");
    sandbox.hookctl("restore --yes").says("restore 3");
    assert_eq!(sandbox.read("src/new.js"), "new\n");
    sandbox.hookctl("restore 3 --yes").exits(0);
    assert_eq!(sandbox.read("src/new.js"), "newer");
    sandbox.hookctl("restore 9 --yes").exits(1).says("nothing is saved under the ID 9");
}

#[test]
fn copies_are_private_listed_by_project_and_expire() {
    let sandbox = project();
    sandbox.add("command-guard");
    let call = json!({"tool_name": "Bash", "tool_input": {"command": format!("KEY={} rm -r data", token(1))}});
    let notice = sandbox.fire("command-guard", "PreToolUse", call)["systemMessage"].clone();
    assert!(
        notice.as_str().unwrap().starts_with("command-guard saved 1 file (1.9 MB) first: `hookctl restore 1"),
        "{notice}"
    );
    sandbox.hookctl("-C src restore --list").says("1.9 MB").says("rm -r data").lacks(&token(1));
    sandbox.hookctl("-C ../bin restore --list").says("Nothing is saved");
    assert_eq!(sandbox.sh("find ~/.local/state/hookctl/saved -perm /077").exits(0).stdout, "");
    sandbox.sh(r#"sed -i 's/"time":[0-9]*/"time":1/' ~/.local/state/hookctl/saved/1/summary.json"#).exits(0);
    assert_eq!(saves(&sandbox), 0);
}

#[test]
fn it_asks_where_it_cannot_save() {
    let sandbox = project();
    let guard = Guard::add(&sandbox, "command-guard", "");
    let says = |guard: &Guard, line: &str, cause: &str| {
        let (verdict, reason) = guard.judge("Bash", json!({"command": line}));
        assert!(verdict == "ask" && reason.contains(cause), "{verdict}: {reason}");
    };
    says(&guard, "rm $(cat list)", "not known until it runs");
    says(
        &Guard { entry: format!("ulimit -f 500; {}", guard.entry), ..guard },
        "rm -r data",
        "1 file (1.9 MB) of `data`: the copy was cut",
    );
    assert_eq!(saves(&sandbox), 0);
    if sandbox.mount(&[
        "-t",
        "tmpfs",
        "-o",
        "size=64k",
        "none",
        sandbox.path("~/.local/state/hookctl/saved").to_str().unwrap(),
    ]) {
        says(&guard, "rm -r data", "No space left");
    }
    sandbox.sh("truncate -s 9G data/huge").exits(0);
    says(&guard, "rm -r data", "9.0 GB are too much");
}

#[test]
fn scratch_clones_packed_branches_and_repositories_under_home() {
    let mut sandbox = project();
    let scratch = tempfile::tempdir_in("/tmp").unwrap();
    let scratch = scratch.path().display();
    sandbox
        .sh(&format!(
            "git branch clean; git pack-refs --all; git clone -q . {scratch}/clone; git worktree add -q {scratch}/tree"
        ))
        .exits(0);
    let guard = Guard::add(&sandbox, "command-guard", "");
    guard.gives(
        "pass",
        &["git checkout clean", &format!("cd {scratch}/clone && git reset --hard"), "cd $(mktemp -d) && git clean -fd"],
    );
    guard
        .gives("ask", &[&format!("git -C {scratch}/clone push -f"), &format!("git -C {scratch}/tree branch -D clean")]);
    let entry = guard.entry;
    sandbox.sh("cp -a . ~/shop").exits(0);
    sandbox.project = sandbox.home.clone();
    let guard = Guard { sandbox: &sandbox, entry };
    guard.gives("pass", &["cd shop && rm -rf dist", "rm -rf shop/data"]);
    guard.gives("ask", &["rm -rf shop"]);
    sandbox.hookctl("-C shop restore --list").says("rm -rf shop/data");
}

#[test]
fn a_syntax_error_gets_one_question() {
    let sandbox = Sandbox::new();
    let file_guard = Guard::add(&sandbox, "file-guard", "");
    file_guard.gives("ask", &["echo 'a"]);
    file_guard.gives("pass", &["cp a .env.tpl", "echo a >> .git/info/exclude"]);
    file_guard.gives("ask", &["echo a >! .env", "sed -I '' s/a/b/ .env"]);
    Guard::add(&sandbox, "command-guard", "").gives("ask", &["echo 'a"]);
    file_guard.gives("pass", &["echo 'a"]);
}
