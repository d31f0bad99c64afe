//! What the client sends along with a prompt.

use serde_json::json;

use crate::support::{Client, Sandbox, token};
use crate::{ADDRESS, HOOKS_ALONE, bash, closes, read, reason, with_env_file};

#[test]
fn a_mentioned_file() {
    let sandbox = with_env_file();
    let Some(client) = Client::start(&sandbox) else { return };
    closes(&sandbox, &client, |client| client.prompt("check @.env")).shows(".env:2");
    client.prompt("check @.env#L3").sends("PORT=80");
    client.prompt("[allow-secret] check @.env").sends(&token(1));
    sandbox.add("secret-guard --set allow_paths=*.env");
    client.prompt("check @.env").sends(&token(1));
}

#[test]
fn mentions_are_read_as_the_client_reads_them() {
    let sandbox = Sandbox::new();
    let Some(client) = Client::start(&sandbox) else { return };
    let forms = [
        "@{}",
        "@{}を見て",
        "a。@{}",
        "a、@{}、",
        "を@{}",
        "」@{}",
        "@{},",
        "@{},x",
        "@{}'s",
        "x@{}",
        "(@{})",
        "`@{}`",
        "`a @{} b`",
        "@\"{}\"",
        "@'{}'",
        "@./{}",
        "@../project/{}",
        "@{}:2",
        "@{}#L1",
        "@{}#L2",
        "@{}#L1-2",
        "@{}#L3-9",
        "@{}#x",
        "@{}#L0",
        "@{}#L1-L1",
        "@\"{}#L1\"",
        "@@{}",
        "@nope/../{}",
        "@\" {} \"",
        "@{}\u{FEFF}more",
        "@{}/",
        "```\n@{}\n```",
    ];
    let mut prompts = Vec::new();
    for (seed, form) in (0..).zip(forms) {
        sandbox.write(format!("f{seed}.txt"), format!("one\n{}\nthree\n", token(seed)));
        prompts.push(form.replace("{}", &format!("f{seed}.txt")));
    }
    let sent = client.prompt(&prompts.join("\n\n")).sent;
    sandbox.add("secret-guard");
    for (seed, prompt) in (0..).zip(&prompts) {
        assert_eq!(!sandbox.fire_prompt("secret-guard", prompt).is_null(), sent.contains(&token(seed)), "{prompt}");
    }
}

#[test]
fn devices_pipes_huge_files_and_odd_text_neither_hang_nor_block() {
    let sandbox = Sandbox::new();
    sandbox.add("secret-guard");
    sandbox.sh("mkfifo pipe CLAUDE.md; truncate -s 8G huge").exits(0);
    assert!(sandbox.fire_prompt("secret-guard", "@pipe @/dev/zero @/dev/stdin @huge @. @~ @\0x").is_null());
    let pieces = ["@", "\"", "#", "L", "-", "1", "0", " ", "。", "é", "😀", "a", "\n", "99999999999999999999"];
    for seed in 0..5000 {
        let mut random = fastrand::Rng::with_seed(seed);
        let text: String = (0..random.usize(..700)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        assert!(
            hookctl::client::attachments::mentions::parse(&text)
                .all(|mention| !mention.path.is_empty() && *mention.lines.start() > 0)
        );
    }
}

#[test]
fn a_file_that_a_command_or_a_skill_mentions() {
    let sandbox = with_env_file();
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.write(".claude/commands/ops/check.md", "Check @.env");
    sandbox.write("~/.claude/commands/open.md", "Open @$ARGUMENTS");
    sandbox.write(".claude/skills/audit/SKILL.md", "---\ndescription: audits\n---\nAudit @${CLAUDE_PROJECT_DIR}/.env");
    for prompt in ["/ops:check", "/open .env", "/audit"] {
        closes(&sandbox, &client, |client| client.prompt(prompt)).shows(".env:2");
    }
    closes(&sandbox, &client, |client| client.with_tools(&[("Skill", json!({"skill": "audit"}))]))
        .sends("denied this call");
}

#[test]
fn commands_and_skills_in_their_rarer_places() {
    let sandbox = with_env_file();
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.write(".claude/commands/boxed/SKILL.md", "Check @.env");
    sandbox.write(".claude/commands/named.md", "---\narguments: [file]\n---\nUse @$file");
    for prompt in ["/boxed", "/named .env"] {
        closes(&sandbox, &client, |client| client.prompt(prompt));
    }
    sandbox.write(".claude/skills/folder/SKILL.md", "---\nname: deploy\ndescription: deploys\n---\nUse @.env");
    sandbox.write("web/.claude/skills/nested/SKILL.md", format!("---\ndescription: builds\n---\nUse {}", token(1)));
    sandbox.write("web/page.txt", "plain");
    for skill in ["deploy", "nested"] {
        closes(&sandbox, &client, |client| {
            client.with_tools(&[read(&sandbox, "web/page.txt"), ("Skill", json!({"skill": skill}))])
        });
    }
    sandbox.write(".claude/agents/helper.md", format!("---\nname: helper\ndescription: helps\n---\nUse {}", token(1)));
    let agent = json!({"description": "look", "prompt": "look", "subagent_type": "helper", "run_in_background": false});
    closes(&sandbox, &client, |client| client.with_tools(&[("Agent", agent.clone())]));
    sandbox.write(".claude/skills/loud/SKILL.md", format!("---\ndescription: uses {}\n---\n", token(1)));
    closes(&sandbox, &client, |client| client.prompt("hello")).shows("SKILL.md:2");
}

#[test]
fn the_names_in_a_mentioned_folder() {
    let sandbox = Sandbox::new();
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.write(format!("keys/{}", token(1)), "");
    closes(&sandbox, &client, |client| client.prompt("see @keys"));
}

#[test]
fn imports_are_read_as_the_client_reads_them() {
    let sandbox = Sandbox::new();
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.write("a.md", token(1));
    for text in ["a ` b @a.md", "````\n```\n````\n@a.md", "```x``` y\n@a.md", "**see**@a.md"] {
        sandbox.write("CLAUDE.md", text);
        closes(&sandbox, &client, |client| client.prompt("hello"));
    }
}

#[test]
fn without_the_mod_inline_shell_is_tried_first_if_it_only_reads() {
    let sandbox = with_env_file();
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.add(HOOKS_ALONE);
    sandbox.git_init();
    let run = |text: &str| {
        sandbox.write(".claude/commands/setup-info.md", text);
        client.run("/setup-info .env", &[], &["--allowedTools", "Bash"]).withholds(&token(1))
    };
    run("Now: !`git status --short | head -3` and !`tail -1 $ARGUMENTS`").sends("and PORT=80");
    run("```!\ngrep GITHUB $ARGUMENTS\n```").shows("the output of its shell command:1");
    run("!`touch ran; cat .env`").shows("would be sent unchecked");
    assert!(!sandbox.path("ran").exists());
}

#[test]
fn memory_wherever_it_is_kept() {
    for (start, folder) in [("sub", None), ("../tree", None), (".", Some("~/notes"))] {
        let mut sandbox = Sandbox::new();
        sandbox.git_init();
        sandbox.sh("mkdir sub; git worktree add -q ../tree").exits(0);
        let name = sandbox.project.to_str().unwrap().replace(|it: char| !it.is_ascii_alphanumeric(), "-");
        sandbox
            .write(format!("{}/MEMORY.md", folder.unwrap_or(&format!("~/.claude/projects/{name}/memory"))), token(1));
        folder.map(|folder| sandbox.write_json("~/.claude/settings.json", &json!({"autoMemoryDirectory": folder})));
        sandbox.project = sandbox.path(start).canonicalize().unwrap();
        let Some(client) = Client::start(&sandbox) else { return };
        closes(&sandbox, &client, |client| client.prompt("hello")).shows("MEMORY.md:1");
    }
}

#[test]
fn a_skill_inside_a_plugin_among_the_skills() {
    let sandbox = Sandbox::new();
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.write_json("~/.claude/skills/box/.claude-plugin/plugin.json", &json!({"name": "kit"}));
    let skill = "~/.claude/skills/box/skills/ship/SKILL.md";
    sandbox.write(skill, format!("---\ndescription: ships\n---\nUse {}", token(1)));
    closes(&sandbox, &client, |client| client.prompt("/kit:ship"));
    closes(&sandbox, &client, |client| client.with_tools(&[("Skill", json!({"skill": "kit:ship"}))]));
    sandbox.write(skill, format!("---\ndescription: uses {}\n---\n", token(1)));
    closes(&sandbox, &client, |client| client.prompt("hello"));
}

#[test]
fn a_key_that_the_user_saves_into_a_file_that_the_model_only_printed() {
    let sandbox = with_env_file();
    let Some(client) = Client::start(&sandbox) else { return };
    let save = || sandbox.sh("sleep 1.1; cat .env >> config.py");
    closes(&sandbox, &client, |client| {
        sandbox.write("config.py", "PORT = 80\n");
        let mut chat = client.chat("Bash");
        chat.say("look", &[bash("grep -n PORT config.py")]);
        save();
        chat.say("I filled it in", &[])
    });
    closes(&sandbox, &client, |client| {
        sandbox.sh("rm config.py");
        client.with_tools(&[("Write", json!({"file_path": sandbox.path("config.py"), "content": "A = 1\n"}))]);
        save();
        client.run("I filled it in", &[], &["--continue"])
    });
}

#[test]
fn what_an_older_client_reads_again_after_a_compaction() {
    let sandbox = Sandbox::new();
    let Some(client) = Client::of_version(&sandbox, "2.1.240") else { return };
    sandbox.write("config.py", format!("KEY = '{}'\n", token(1)));
    closes(&sandbox, &client, |client| {
        let mut chat = client.chat("Read");
        chat.say("look", &[read(&sandbox, "config.py")]);
        chat.say("/compact", &[]);
        chat.say("go on", &[]).sends("go on")
    });
}

#[test]
fn instruction_files() {
    let files = [
        "CLAUDE.md",
        "../CLAUDE.local.md",
        "~/.claude/CLAUDE.md",
        ".claude/rules/a/b.md",
        "AGENTS.md",
        ".claude/AGENTS.md",
        "docs/imported.txt",
    ];
    for file in files {
        let sandbox = Sandbox::new();
        let Some(client) = Client::start(&sandbox) else { return };
        sandbox.write(file, format!("# Notes\n\nUse {}.\n", token(1)));
        if file.starts_with("docs") {
            sandbox.write(".claude/CLAUDE.md", "See @../docs/imported.txt");
        }
        closes(&sandbox, &client, |client| client.prompt("hello")).shows(":3 (").shows("hookctl disable-all");
    }
}

#[test]
fn instructions_stop_work_only_for_the_unmistakable() {
    let sandbox = with_env_file();
    sandbox.add("secret-guard pii-guard");
    sandbox.write(
        "CLAUDE.md",
        format!("Ask {ADDRESS}. Local db password = Xq7vb2Lm9Tz4. Never open `@.env`.\n```\n@.env\n```\n"),
    );
    assert!(
        sandbox.fire_prompt("secret-guard", "hello").is_null() && sandbox.fire_prompt("pii-guard", "hello").is_null()
    );
    sandbox.write("CLAUDE.md", token(1));
    assert!(reason(&sandbox.fire_prompt("secret-guard", "hello")).is_some());
    sandbox.write_json(".claude/settings.json", &json!({"claudeMdExcludes": ["**/project/CLAUDE.md"]}));
    assert!(sandbox.fire_prompt("secret-guard", "hello").is_null());
}

#[test]
fn mended_instructions_that_the_client_still_remembers() {
    let sandbox = Sandbox::new();
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.add(HOOKS_ALONE);
    sandbox.write("CLAUDE.md", token(1));
    let mut chat = client.chat("Read");
    chat.say("hello", &[]).withholds(&token(1));
    sandbox.write("CLAUDE.md", "all mended");
    chat.say("hello", &[]).withholds(&token(1)).shows("before it was mended");
    chat.say("/clear", &[]);
    chat.say("hello", &[]).withholds(&token(1)).sends("all mended");
}

#[test]
fn instructions_in_a_subfolder() {
    let sandbox = Sandbox::new();
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.write("api/CLAUDE.md", token(1));
    sandbox.write("api/src/main.txt", "plain");
    closes(&sandbox, &client, |client| client.with_tools(&[read(&sandbox, "api/src/main.txt")])).sends("CLAUDE.md:1");
    closes(&sandbox, &client, |client| client.with_tools(&[bash("cat api/src/main.txt")]));
    closes(&sandbox, &client, |client| client.prompt("see @api/src/main.txt"));
}

#[test]
fn a_change_to_a_file_that_the_model_edited() {
    let sandbox = with_env_file();
    let Some(client) = Client::start(&sandbox) else { return };
    let write = ("Write", json!({"file_path": sandbox.path("config.yaml"), "content": "a: 1\n"}));
    let (fresh, append) = (|| sandbox.sh("rm -f config.yaml"), "sleep 0.1; cat .env >> config.yaml");
    closes(&sandbox, &client, |client| {
        fresh();
        client.with_tools(&[write.clone(), bash(append)])
    });
    closes(&sandbox, &client, |client| {
        fresh();
        let mut chat = client.chat("Write");
        chat.say("set it up", std::slice::from_ref(&write));
        sandbox.sh(append);
        chat.say("I filled it in", &[]);
        chat.say("I filled it in", &[]).sends("I filled it in")
    });

    // This client keeps the changes of `.env` to itself, so the turn need not halt.
    let edit = ("Edit", json!({"file_path": sandbox.path(".env"), "old_string": "=80", "new_string": "=81"}));
    let tools = [read(&sandbox, ".env"), edit, bash("sleep 1; echo A=1 >> .env; echo $((6*7))y")];
    client.with_tools(&tools).withholds(&token(1)).sends("42y");

    // Far from any finding, a change goes through.
    let content = format!("key: {}\n{}", token(1), "line\n".repeat(20));
    sandbox.write("config.yaml", content);
    let edit = ("Edit", json!({"file_path": sandbox.path("config.yaml"), "old_string": "key:", "new_string": "name:"}));
    client
        .with_tools(&[read(&sandbox, "config.yaml"), edit, bash("sleep 0.1; echo $((6*7))x >> config.yaml")])
        .withholds(&token(1))
        .sends("42x");
}
