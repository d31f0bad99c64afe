use std::os::unix::fs::symlink;

use serde_json::json;

use crate::Guard;
use crate::support::{Client, Sandbox};

#[track_caller]
fn writing_gives(guard: &Guard, expected: &str, paths: &[&str]) {
    for path in paths {
        let (verdict, reason) = guard.judge("Write", json!({"file_path": guard.sandbox.path(path), "content": ""}));
        assert_eq!(verdict, expected, "{path}\n{reason}");
        assert!(!reason.contains("could not"), "{path}\n{reason}");
    }
}

#[test]
fn by_default_it_asks_about_secrets_git_and_the_hooks() {
    let sandbox = Sandbox::new();
    let guard = Guard::add(&sandbox, "file-guard", "");
    writing_gives(&guard, "ask", &[".env", "api/.env.local", "tls/site.key", ".git/config", "~/.ssh/config"]);
    let own = ["~/.claude/settings.json", ".claude/settings.local.json", ".claude/hookctl/file-guard.local.toml"];
    writing_gives(&guard, "ask", &own);
    writing_gives(
        &guard,
        "pass",
        &[".env.example", "src/env.rs", ".gitignore", ".github/ci.yml", ".claude/agents/a.md"],
    );
    guard.gives("ask", &["rm -rf .claude", "hookctl disable-all", "sudo ~/bin/hookctl -C . remove file-guard --yes"]);
    guard.gives("ask", &["hookctl add command-guard --set allow=rm", &format!("rm {}", sandbox.program.display())]);
    guard.gives("pass", &["hookctl list", "hookctl remove notify --dry-run", "echo hookctl disable-all", "git add ."]);
}

#[test]
fn paths_follow_gitignore() {
    let sandbox = Sandbox::new();
    let paths = ["/db/schema.sql", "*.lock", "vendor/", "!vendor/README", "~/notes/**", "../common", "!.env.test"];
    let guard = Guard::add(&sandbox, "file-guard", &paths.map(|path| format!("--set 'paths={path}'")).join(" "));
    writing_gives(&guard, "deny", &["db/schema.sql", "a/Cargo.lock", "a/vendor/b/c", "~/notes/a", "../common/a"]);
    writing_gives(&guard, "pass", &["a/db/schema.sql", "vendor/README", "~/other.lock", ".env.test"]);
    writing_gives(&guard, "ask", &[".env"]);
    assert_eq!(guard.judge("NotebookEdit", json!({"notebook_path": "vendor/a.ipynb"})).0, "deny");
}

fn quoted(value: &str) -> String {
    shlex::try_quote(value).unwrap().into_owned()
}

#[test]
fn a_value_is_read_as_meant() {
    let values = [
        "*.{lock,sum}",
        "*.{lock, sum}",
        "{*.lock,go.{sum,{work,mod}}}",
        "*.lock,*.sum",
        "*.lock, go.sum,",
        "*.lock;*.sum",
        "*.lock *.sum",
        "*.lock|*.sum",
        "*.lock、*.sum",
        "# generated\n- *.lock\n- *.sum",
        r#""*.lock" '*.sum'"#,
        "“*.{lock,sum}”",
        r#"["*.lock", "**/*.[s]um"]"#,
        "[*.lock, *.sum]",
        " *.{lock,sum}  # generated, *.rs is not",
        "Edit(*.lock), Write(./db/**/*.sum)",
        r#"["Edit(**/*.{lock,sum})"]"#,
        "*.@(lock|sum)",
        "*.+(lock|sum)",
        r".*\.(lock|sum)$",
        r"\.lock$|^db/.*\.sum$",
        r".*\.lock,db/.+\.sum",
        r"db\deep\go.sum,.\*.lock",
    ];
    for value in values {
        let sandbox = Sandbox::new();
        sandbox.add(&format!("file-guard --set paths={}", quoted(value))).says("is read as");
        let guard = Guard::add(&sandbox, "file-guard", "");
        println!("{value}");
        writing_gives(&guard, "deny", &["a.lock", "db/deep/go.sum"]);
        writing_gives(&guard, "pass", &["db/a.rs", "lock", "generated"]);
    }
}

#[test]
fn a_value_also_counts_as_written() {
    let sandbox = Sandbox::new();
    let names = ["a,b.txt", "{{name}}/a", "app/[id]/page.tsx", "app/(auth)/a", "My Notes/a #1.md", "Copy(2)", "$id/a"];
    let flags = names.map(|name| format!("--set paths={}", quoted(name))).join(" ");
    let guard = Guard::add(&sandbox, "file-guard", &format!("{flags} --set 'paths=$HOME/notes'"));
    writing_gives(&guard, "deny", &names);
    writing_gives(&guard, "deny", &["~/notes/a"]);
    writing_gives(&guard, "pass", &["My", "app/auth/x"]);
}

#[test]
fn a_value_that_cannot_work_is_refused_but_still_loads() {
    let sandbox = Sandbox::new();
    let cases = [
        ("*.{lock,sum", "a `{` is not closed"),
        ("*.[ch", "a `[` is not closed"),
        ("v{1..3}.sql", "write `[1-3]`"),
        (&"{a,b}".repeat(30), "over 256 patterns"),
        (r"^v\d+\.sql$", "regular expression"),
        ("src/!(*.md)", "each exception as `!PATTERN`"),
        ("$PROJECT_DIR/a", "variables are not expanded"),
        ("Shell(rm:*)", "command-guard"),
        ("# a note", "names nothing"),
        ("/", "names nothing"),
    ];
    for (value, cause) in cases {
        for option in ["file-guard --set paths", "secret-guard --set allow_paths"] {
            sandbox.hookctl(&format!("add {option}={} --yes", quoted(value))).exits(1).says(cause);
        }
    }
    sandbox.add("file-guard --set 'paths=Makefile Dockerfile'").says("one name with spaces");
    sandbox.add("file-guard --set 'paths=/usr/*'").says("write `//usr/*`");
    sandbox.add("file-guard --set 'paths=!a.lock'").says("makes it an exception");
    let guard = Guard::add(&sandbox, "file-guard", "");
    sandbox.write(".claude/hookctl/file-guard.local.toml", "paths = ['a{b', '*.lock']");
    writing_gives(&guard, "deny", &["a{b", "a.lock"]);
    sandbox.hookctl("doctor").says("a `{` is not closed");
}

#[test]
fn links_and_dots_are_resolved() {
    let sandbox = Sandbox::new();
    sandbox.write("locked/inner/a", "");
    sandbox.write("config/development", "");
    for (link, target) in [("door", "locked/inner"), ("dangling", "locked/new"), (".env", "config/development")] {
        symlink(target, sandbox.path(link)).unwrap();
    }
    let guard = Guard::add(&sandbox, "file-guard", "--set paths=/locked");
    writing_gives(&guard, "deny", &["src/../locked/a", "door/a", "door/../b", "dangling"]);
    writing_gives(&guard, "ask", &["config/development"]);
    guard.gives("pass", &["rm door"]);
}

#[test]
fn shell_writes_are_stopped_and_reads_are_not() {
    let sandbox = Sandbox::new();
    sandbox.write("db/schema.sql", "");
    let guard = Guard::add(&sandbox, "file-guard", "--set paths=db/schema.sql");
    let writes = ["echo a >> db/schema.sql", "cd db; sed -i s/a/b/ schema.sql", "a | tee db/schema.sql", "rm db/*.sql"];
    guard.gives("deny", &writes);
    guard.gives("deny", &["cp /tmp/schema.sql db", "mv db old", "rm -r db", "find . -name '*.sql' -delete"]);
    guard.gives(
        "pass",
        &["cat db/schema.sql > copy", "cp db/schema.sql copy", "sed s/a/b/ db/schema.sql", "touch db/a"],
    );
    guard.gives("pass", &["find . -name '*.pyc' -delete", "rm -rf db/cache build/*"]);
    guard.gives("deny", &["git checkout -- db/schema.sql", r#"python3 -c "open('db/schema.sql', 'a').write('')""#]);
    guard.gives("pass", &[r#"python3 -c "print(open('db/schema.sql').read())""#]);
    guard.gives("ask", &["echo 'unclosed"]);
}

#[test]
fn the_client_leaves_protected_files_alone() {
    let sandbox = Sandbox::new();
    let Some(client) = Client::start(&sandbox) else { return };
    let write = |name: &str| ("Write", json!({"file_path": sandbox.path(name), "content": "new"}));
    let calls = [write("a.lock"), ("Bash", json!({"command": "echo new > b.lock"})), write("site.key"), write("free")];
    let written =
        || ["a.lock", "b.lock", "site.key", "free"].map(|name| std::fs::remove_file(sandbox.path(name)).is_ok());
    client.with_tools(&calls);
    assert_eq!(written(), [true; 4]);
    sandbox.add("file-guard --set 'paths=*.lock'");
    client.with_tools(&calls).sends("`a.lock` is protected by `*.lock`");
    assert_eq!(written(), [false, false, false, true]);
}

#[test]
fn the_record_says_what_kind_of_path_it_was() {
    let sandbox = Sandbox::new();
    let guard = Guard::add(&sandbox, "file-guard", "--set paths=keep.txt");
    guard.gives("deny", &["rm keep.txt"]);
    guard.gives("ask", &["rm .env"]);
    sandbox.hookctl("log --blocked --json").says("protected-path").says("sensitive-path");
}
