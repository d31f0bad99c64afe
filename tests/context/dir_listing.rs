use serde_json::json;

use crate::support::{Client, Sandbox};
use crate::{ask, refused};

fn names(sandbox: &Sandbox) -> Vec<String> {
    ask(sandbox, "dir-listing", "go on").context.lines().skip(1).map(str::to_owned).collect()
}

#[test]
fn the_projects_drafts_arrive_also_after_the_model_changed_folder() {
    let sandbox = Sandbox::new();
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.write("drafts/napolitan-v2.md", "ketchup");
    sandbox.write("sub/drafts/decoy.md", "");
    client.prompt("continue napolitan").withholds("napolitan-v2.md");
    sandbox.add("dir-listing --set path=drafts").says("local scope");
    client.prompt("continue napolitan").sends("napolitan-v2.md").withholds("ketchup");

    // Two prompts in one process, since a new one starts in the project again. The first adds a file and moves.
    client.script(&[("Bash", json!({"command": "touch drafts/later-$((1+1)).md && cd sub"}))]);
    sandbox.add(r#"--event UserPromptSubmit --command 'echo "standing in $(basename "$PWD")"'"#);
    let message = |text| json!({"type": "user", "message": {"role": "user", "content": text}}).to_string();
    let mut command = client.command();
    command.args(["--print", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json"]);
    command.args(["--allowedTools", "Bash"]).stdin(std::process::Stdio::piped()).stdout(std::process::Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut lines = std::io::BufRead::lines(std::io::BufReader::new(child.stdout.take().unwrap()));
    for prompt in ["move", "continue napolitan"] {
        std::io::Write::write_all(child.stdin.as_mut().unwrap(), (message(prompt) + "\n").as_bytes()).unwrap();
        assert!(lines.any(|line| line.unwrap().contains(r#""type":"result""#)));
    }
    child.wait().unwrap();
    client.turn(sandbox.sh("true")).sends("standing in sub").sends("later-2.md\nnapolitan-v2.md").withholds("decoy.md");
}

#[test]
fn names_are_sorted_and_stay_on_their_lines() {
    let sandbox = Sandbox::new();
    for name in ["b.md", "ナポリタン.md", "a.md", "old/inner.md", ".DS_Store", "two\nlines"] {
        sandbox.write(format!("drafts/{name}"), "");
    }
    sandbox.add("dir-listing --set path=drafts");
    assert_eq!(names(&sandbox), ["a.md", "b.md", "old/", r"two\nlines", "ナポリタン.md"]);
}

#[test]
fn it_leaves_out_just_what_git_ignores() {
    let sandbox = Sandbox::new();
    sandbox.git_init();
    sandbox.sh("git config --global core.excludesFile '~/my ignores'").exits(0);
    sandbox.write("~/my ignores", "*.bak\n");
    sandbox.write(".git/info/exclude", "mine\n");
    let rules = [
        "*.log",
        "!keep.log",
        "*.py[cod]",
        "/top",
        "build/",
        "docs/drafts/a?c",
        "**/deep",
        "docs/**/x*z",
        r"\#hash",
        "[Tt]emp",
        r"space\ ",
        "trailing  ",
        "下書き*",
        "docs/*/one",
        "*",
        "!*/",
        "!*e*",
        "[a/b]c",
        "*~",
        ".*",
        "!*.bak",
        "*.[lb][oa]?",
        "?",
        "**",
        "t*p",
        "**/drafts/p*",
        "other/*",
        "/docs/drafts/one",
        "*.{log,py}",
        "{a,b}",
        "下書き??",
        "下書き???",
        "[[:upper:]]*",
        "*[![:alpha:].]",
        "[]a]c",
        r"a[\]b]c",
        "[!]]c",
        "[z-a]*",
        "a[",
        "top\\",
        "top\t",
        " top",
        "./top",
        "docs//drafts/top",
        r"docs\/drafts/top",
        "docs/***/top",
        "docs/drafts/**/",
        "/",
        "!",
    ];
    let files = [
        "a.log",
        "ac",
        "keep.log",
        "m.pyc",
        "m.py",
        "top",
        "build/f",
        "abc",
        "deep",
        "xyz",
        "#hash",
        "Temp",
        "space ",
        "trailing",
        "下書き1",
        "one",
        "note~",
        "mine",
        "old.bak",
        "plain",
        "{a,b}",
        "a[",
        "下書き一",
    ];
    files.iter().for_each(|name| drop(sandbox.write(format!("docs/drafts/{name}"), "")));
    sandbox.add("dir-listing --set path=docs/drafts");
    let mut random = fastrand::Rng::with_seed(7);
    let mut some =
        |count| (0..count).map(|_| format!("{}\r\n", rules[random.usize(..rules.len())])).collect::<String>();
    let alone = rules.map(|rule| (format!("{rule}\n"), String::new()));
    for (outer, inner) in alone.into_iter().chain((0..40).map(|_| (some(6), some(2)))) {
        // Last, since hookctl lists a folder that is itself ignored.
        let outer = outer + "!/docs/\n!/docs/drafts/\n";
        sandbox.write(".gitignore", &outer);
        sandbox.write("docs/drafts/.gitignore", &inner);
        let ignored = sandbox.sh("cd docs/drafts && printf '%s\\0' * | git check-ignore -z --stdin").stdout;
        let mut expected = files.map(|name| name.trim_end_matches('f')).to_vec();
        expected.retain(|name| !ignored.split('\0').any(|it| it == name.trim_end_matches('/')));
        expected.sort_unstable();
        assert_eq!(names(&sandbox), expected, "{outer}\n{inner}");
    }
}

#[test]
fn an_ignored_folder_is_listed_when_asked_for_by_name() {
    let sandbox = Sandbox::new();
    sandbox.write("drafts/a.md", "");
    sandbox.write(".gitignore", "drafts/\n");
    sandbox.add("dir-listing --set path=drafts");
    assert_eq!(names(&sandbox), ["a.md"]);
    sandbox.write(".gitignore", "drafts/*\n");
    sandbox.add("dir-listing --set all=false").says("all=true");
    ask(&sandbox, "dir-listing", "go on").sends("no files to list");
    sandbox.add("dir-listing --set all=true");
    assert_eq!(names(&sandbox), ["a.md"]);
}

#[test]
fn a_large_folder_does_not_crowd_out_the_next() {
    let sandbox = Sandbox::new();
    (0..1500).for_each(|number| drop(sandbox.write(format!("many/file-{number:04}.md"), "")));
    sandbox.write("few/only.md", "");
    sandbox.add("dir-listing --set path=many --set path=few");
    let answer = ask(&sandbox, "dir-listing", "go on").sends("few/:\nonly.md");
    let sent = answer.context.matches("\nfile-").count();
    assert!(sent > 700);
    answer.sends(&format!("file-{:04}.md\n... {} more lines left out", sent - 1, 1500 - sent));
}

#[test]
fn add_refuses_what_is_not_a_folder() {
    let sandbox = Sandbox::new();
    refused(&sandbox, "dir-listing --set path=drafts").says("cannot list").says("drafts");
    sandbox.write("drafts", "");
    refused(&sandbox, "dir-listing --set path=drafts").says("Not a directory");
}
