//! What is timed.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::inputs::{self, PROMPT};
use crate::measure::{Bench, Job};
use crate::support::{Sandbox, token};

const USER: &str = "~/.claude/settings.json";
const SUBMIT: &str = "UserPromptSubmit";

pub fn run_all(bench: &Bench) {
    bench.heading("Hook, small input");
    one_tool_call(bench);
    hooks_on_small_input(bench);
    bench.heading("Guard, against a peer");
    against_the_peer(bench);
    bench.heading("Hook, large input");
    hooks_on_large_input(bench);
    saving(bench);
    bench.heading("scan --mask, 5 MB of one piece");
    awkward_shapes(bench);
    bench.heading("Command");
    leaks(bench);
    for hooks in [5, 5000] {
        commands(bench, hooks);
    }
}

/// A repository with every built-in installed, and `size` each of aliases, table rows and files.
fn furnished(size: usize) -> Sandbox {
    let sandbox = Sandbox::new();
    let names = inputs::names(size);
    sandbox.git_init();
    names.iter().for_each(|name| drop(sandbox.write(format!("drafts/{name}.md"), "")));
    sandbox.write(
        "table.csv",
        names.iter().fold("name,note\nretry,try again\n".to_owned(), |table, name| table + name + ",a note\n"),
    );
    let aliases: String = names.iter().take(1000).map(|name| format!("{name} = '~'\n")).collect();
    sandbox.write("~/.claude/hookctl/repo-switcher.toml", format!("[repos]\ncheckout = '~'\n{aliases}"));
    sandbox.write("CLAUDE.md", "# Shop\n\nRun the tests before each commit.\n");
    sandbox.sh("git add -A && git commit -qm more").exits(0);
    sandbox.add("secret-guard pii-guard command-guard file-guard git-context repo-switcher prompt-log format-on-edit");
    sandbox.add(
        "word-guard instructions lookup --set words=nightjar --set 'text=Answer in Japanese' --set table=table.csv",
    );
    sandbox.add("dir-listing notify --set path=drafts --set command=true");
    sandbox
}

fn event_file(sandbox: &Sandbox, event: &str, fields: &Value) -> PathBuf {
    let mut payload = json!({"session_id": "one", "cwd": sandbox.project, "hook_event_name": event});
    payload.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    sandbox.write(format!("../{event}.json"), payload.to_string())
}

/// The installed entry of `hook`, through the shell as the client runs it.
fn entry<'a>(sandbox: &'a Sandbox, hook: &str, event: &str, fields: &Value) -> Job<'a> {
    Job::new(sandbox, &["/bin/sh", "-c", &sandbox.entry(hook, event)]).reading(&event_file(sandbox, event, fields))
}

/// That hook alone, without the shell.
fn process<'a>(sandbox: &'a Sandbox, hook: &str, event: &str, fields: &Value) -> Job<'a> {
    let scope = if ["file-guard", "format-on-edit", "dir-listing"].contains(&hook) { "local" } else { "user" };
    let arguments = &format!("run {hook} --scope {scope}");
    Job::hookctl(sandbox, arguments).reading(&event_file(sandbox, event, fields))
}

/// Each hook with the event that it works on, made of `text`.
fn events(sandbox: &Sandbox, text: &str, line: &str) -> Vec<(String, &'static str, &'static str, Value)> {
    let prompt_hooks =
        "secret-guard pii-guard word-guard instructions dir-listing git-context repo-switcher lookup prompt-log";
    let mut events: Vec<_> =
        prompt_hooks.split(' ').map(|hook| (hook.to_owned(), hook, SUBMIT, json!({"prompt": text}))).collect();
    let bash = json!({"tool_name": "Bash", "tool_input": {"command": line}});
    let write = json!({"tool_name": "Write", "tool_input": {"file_path": sandbox.path("CLAUDE.md"), "content": text}});
    let result =
        json!({"tool_name": "Bash", "tool_response": {"stdout": inputs::log(text.len().max(10_000)), "stderr": ""}});
    let others = [
        ("secret-guard, tool call", "PreToolUse", &bash),
        ("secret-guard, tool result", "PostToolUse", &result),
        ("secret-guard, end of a batch", "PostToolBatch", &json!({"tool_calls": [result]})),
        ("command-guard", "PreToolUse", &bash),
        ("file-guard, command", "PreToolUse", &bash),
        ("file-guard, Write", "PreToolUse", &write),
        ("format-on-edit", "PostToolUse", &write),
        ("notify", "Notification", &json!({"message": text, "notification_type": "permission_prompt"})),
    ];
    events.extend(
        others.map(|(name, event, fields)| (name.to_owned(), name.split(',').next().unwrap(), event, fields.clone())),
    );
    events
}

/// The three entries that a command passes with all five guards, one after another.
fn one_tool_call(bench: &Bench) {
    let sandbox = Sandbox::new();
    sandbox.git_init();
    sandbox.add("secret-guard pii-guard word-guard command-guard file-guard --scope user --set words=nightjar --set paths=*.lock");
    let call = json!({"tool_name": "Bash", "tool_input": {"command": "cargo test --workspace 2>&1 | tail -n 20"}});
    let with_response =
        |response: Value| json!({"tool_name": "Bash", "tool_input": call["tool_input"], "tool_response": response});
    let output = inputs::log(2000);
    let steps = [
        ("PreToolUse", call.clone()),
        ("PostToolUse", with_response(json!({"stdout": output, "stderr": ""}))),
        ("PostToolBatch", json!({"tool_calls": [with_response(json!(output))]})),
    ];
    let guarded = steps.iter().map(|(event, fields)| entry(&sandbox, "secret-guard", event, fields));
    let idle = steps.iter().map(|_| Job::new(&sandbox, &["/bin/sh", "-c", "/bin/true || echo"]));
    let [guarded, idle] = [guarded.reduce(Job::then), idle.reduce(Job::then)].map(Option::unwrap);
    bench.compare("five guards, one command", &guarded, ("three entries that do nothing", &idle));
}

fn hooks_on_small_input(bench: &Bench) {
    let sandbox = furnished(10);
    let (nothing, nothing_in_sh) =
        (Job::new(&sandbox, &["/bin/true"]), Job::new(&sandbox, &["/bin/sh", "-c", "/bin/true || echo"]));
    for (name, hook, event, fields) in
        events(&sandbox, PROMPT, "cargo test --workspace 2>&1 | tail -n 20 > target/out.txt")
    {
        bench.compare(&name, &process(&sandbox, hook, event, &fields), ("true", &nothing));
        bench.compare(
            &format!("{name}, entry"),
            &entry(&sandbox, hook, event, &fields),
            ("true in sh", &nothing_in_sh),
        );
    }
    let blocked = entry(&sandbox, "secret-guard", SUBMIT, &json!({"prompt": format!("{PROMPT} {}", token(1))}));
    bench.compare("secret-guard, blocking, entry", &blocked, ("true in sh", &nothing_in_sh));
    bench.compare(
        "git status alone",
        &Job::new(&sandbox, &["/usr/bin/git", "status", "--porcelain", "--branch"]),
        ("true", &nothing),
    );
    let row =
        json!({"event": "session.append", "door": "tool-result", "session": "one", "texts": [inputs::log(10_000)]});
    let asked = Job::hookctl(&sandbox, "mod").reading(&sandbox.write("../row.json", row.to_string()));
    bench.compare("the mod's question, three guards", &asked, ("true", &nothing));
}

fn against_the_peer(bench: &Bench) {
    let Ok(peer) = which::which("redact-secret") else { return println!("| redact-secret is not on PATH | | | | |") };
    let sandbox = Sandbox::new();
    sandbox.add("secret-guard pii-guard");
    for (size, text) in
        [("200 B", PROMPT.to_owned()), ("100 KB", inputs::log(100_000)), ("10 MB", inputs::log(10_000_000))]
    {
        let plain = sandbox.write("../plain.txt", &text);
        let peer = Job::new(&sandbox, &[peer.to_str().unwrap()]).reading(&plain);
        for guard in ["secret-guard", "pii-guard"] {
            bench.compare(
                &format!("{guard}, {size}"),
                &process(&sandbox, guard, SUBMIT, &json!({"prompt": text})),
                ("redact-secret", &peer),
            );
        }
        bench.compare(
            &format!("scan, {size}"),
            &Job::hookctl(&sandbox, "scan").reading(&plain),
            ("redact-secret", &peer),
        );
    }
    if bench.wants("scan, 60 MB in 200 files") {
        let text = inputs::log(60_000_000);
        let lines = Vec::from_iter(text.split_inclusive('\n'));
        let files = lines.chunks(lines.len().div_ceil(200)).enumerate();
        let paths = Vec::from_iter(files.map(|(index, it)| sandbox.write(format!("logs/{index}.txt"), it.concat())));
        let peer = Job::new(&sandbox, &Vec::from_iter([&peer].into_iter().chain(&paths).flat_map(|it| it.to_str())));
        bench.compare("scan, 60 MB in 200 files", &Job::hookctl(&sandbox, "scan logs"), ("redact-secret", &peer));
    }
}

fn leaks(bench: &Bench) {
    let name = "leaks, 200 MB of transcripts";
    if !bench.wants(name) {
        return;
    }
    let log = inputs::log(4_000_000);
    let row = |lines: &[&str]| format!("{}\n", json!({"type": "user", "message": {"content": lines.concat()}}));
    let transcript = String::from_iter(Vec::from_iter(log.split_inclusive('\n')).chunks(50).map(row));
    let [large, tenth] = [50, 5].map(|count| {
        let sandbox = Sandbox::new();
        (0..count).for_each(|index| drop(sandbox.write(format!("~/.claude/projects/shop/{index}.jsonl"), &transcript)));
        sandbox
    });
    bench.compare(name, &Job::hookctl(&large, "leaks"), ("a tenth of it", &Job::hookctl(&tenth, "leaks")));
}

fn hooks_on_large_input(bench: &Bench) {
    let sandbox = furnished(10_000);
    let python = Job::new(&sandbox, &["/usr/bin/python3", "-c", "pass"]);
    for (hook, size) in [("repo-switcher", "1,000 aliases"), ("lookup", "10,000 rows"), ("dir-listing", "10,000 files")]
    {
        bench.compare(
            &format!("{hook}, {size}"),
            &entry(&sandbox, hook, SUBMIT, &json!({"prompt": PROMPT})),
            ("python3 -c pass", &python),
        );
    }
    let (large, tenth) = (furnished(10), furnished(10));
    let [large_events, tenth_events] = [(&large, 5_000_000), (&tenth, 500_000)].map(|(sandbox, bytes)| {
        let text = inputs::log(bytes);
        events(sandbox, &text, &format!("cat > out.log <<'END'\n{text}\nEND"))
    });
    for ((name, hook, event, fields), (.., fewer)) in large_events.into_iter().zip(tenth_events) {
        bench.compare(
            &format!("{name}, 5 MB"),
            &entry(&large, hook, event, &fields),
            ("a tenth of it", &entry(&tenth, hook, event, &fewer)),
        );
    }
}

fn saving(bench: &Bench) {
    let sandbox = Sandbox::new();
    sandbox.git_init();
    sandbox.add("command-guard");
    let fill = |folder: &str, files: usize| {
        (0..files).for_each(|file| drop(sandbox.write(format!("{folder}/{}/{file}.txt", file / 50), file.to_string())));
    };
    let guard = |line: &str| {
        entry(&sandbox, "command-guard", "PreToolUse", &json!({"tool_name": "Bash", "tool_input": {"command": line}}))
    };
    if bench.wants("before rm -rf node_modules, 50,000 files") {
        let deletion = Job::new(&sandbox, &["/bin/rm", "-rf", "node_modules"]);
        let job = guard("rm -rf node_modules").after(|| fill("node_modules", 50_000));
        bench.compare("before rm -rf node_modules, 50,000 files", &job, ("the deletion", &deletion));
    }
    if bench.wants("saving 10,000 small files") {
        fill("data", 10_000);
        let copy = Job::new(&sandbox, &["/bin/cp", "-a", "data", "copy"]).after(|| drop(sandbox.sh("rm -rf copy")));
        bench.compare("saving 10,000 small files", &guard("rm -rf data"), ("cp -a", &copy));
    }
}

/// A rule that reads a stretch again for each cue in it would show here, as a ratio near 100.
fn awkward_shapes(bench: &Bench) {
    let sandbox = Sandbox::new();
    let key = format!("{} ", token(1));
    let pieces = [
        "a",
        "1 ",
        "%41",
        "password=",
        "token,a\n",
        "eyJ-",
        "QUJD",
        "pw)A1",
        " net use  ",
        "private key\tx\n",
        "日本",
        &key,
    ];
    for piece in pieces {
        let [large, tenth] = [5_000_000, 500_000].map(|bytes| {
            let input = sandbox.write(format!("../{bytes}.txt"), piece.repeat(bytes / piece.len()));
            Job::hookctl(&sandbox, "scan --mask").reading(&input)
        });
        let name = if piece == key { "a key".to_owned() } else { format!("`{piece:?}`") };
        bench.compare(&name, &large, ("a tenth of it", &tenth));
    }
}

fn commands(bench: &Bench, hooks: usize) {
    let sandbox = Sandbox::new();
    let nothing = Job::new(&sandbox, &["/bin/true"]);
    let compare = |name: &str, job: Job| bench.compare(&format!("{name}, {hooks} hooks"), &job, ("true", &nothing));
    let bare = serde_json::to_string_pretty(&inputs::settings(hooks)).unwrap();
    sandbox.write(USER, &bare);
    sandbox.add("secret-guard");
    let guarded = sandbox.read(USER);
    for arguments in
        ["list", "list --json", "show secret-guard", "doctor", "test --prompt hello", "log", "add secret-guard --yes"]
    {
        compare(&arguments.replace("add secret-guard --yes", "add, no change"), Job::hookctl(&sandbox, arguments));
    }
    // Each write, with the settings that it starts from and the command that leads up to it.
    let writes = [
        ("add secret-guard", &bare, ""),
        ("init", &bare, ""),
        ("add --event Stop --command true", &guarded, ""),
        ("remove secret-guard", &guarded, ""),
        ("disable secret-guard", &guarded, ""),
        ("enable secret-guard", &guarded, "disable secret-guard --yes"),
        ("disable-all", &guarded, ""),
        ("enable-all", &guarded, "disable-all"),
        ("undo", &guarded, "remove secret-guard --yes"),
        ("doctor --fix", &guarded.replace("\"Edit|Write\"", "\"edit\""), ""),
        ("new mine", &guarded, ""),
    ];
    for (arguments, settings, before) in writes {
        let reset = || {
            for path in ["~/.claude/hookctl", ".claude", "mine"] {
                let _ = std::fs::remove_dir_all(sandbox.path(path));
            }
            sandbox.write(USER, settings);
            if !before.is_empty() {
                sandbox.hookctl(before).exits(0);
            }
        };
        compare(arguments, Job::hookctl(&sandbox, &format!("{arguments} --yes")).after(reset));
    }
}
