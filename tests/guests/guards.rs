//! Each test first shows that the client leaks, or does the harm, without hookctl.

use hookctl::client::guests;
use hookctl::model::Client;
use serde_json::json;

use crate::agent::{Agent, in_each, patch};
use crate::key;

fn verdicts(agent: &Agent) -> String {
    let runs = agent.sandbox.hookctl("log --json -n 1000").json();
    let runs = runs["runs"].as_array().unwrap().iter().filter(|run| run["client"] == agent.client.name());
    runs.map(|run| format!("{} {};", run["event"].as_str().unwrap(), run["verdict"].as_str().unwrap())).collect()
}

#[test]
fn prompts_results_and_failing_commands_stay_off_the_wire() {
    in_each(|agent| {
        let sandbox = &agent.sandbox;
        sandbox.write("notes", format!("Error: one {}\n", key(1)));
        sandbox.write("other", "two Bluebird\n");
        let (prompt, calls) = (format!("use {}", key(2)), [agent.shell("cat notes"), agent.shell("cat other; exit 3")]);
        agent.prompt(&prompt).sends(&key(2));
        agent.with_tools(&calls).sends(&key(1)).sends("Bluebird");

        agent.add("secret-guard pii-guard word-guard --set words=Bluebird");
        sandbox.hookctl("doctor").exits(0).says("sends these past every hook");
        agent.prompt(&prompt).withholds(&key(2));
        assert!(verdicts(agent).contains("UserPromptSubmit block"));
        agent.prompt(&format!("[allow-secret] {prompt}")).sends(&key(2));
        agent.with_tools(&calls).sends("one [REDACTED").sends("two [REDACTED").withholds(&key(1)).withholds("Bluebird");
        sandbox.write("both", format!("three Bluebird {}\n", key(1)));
        agent.add("word-guard --scope project --set words=Bluebird");
        let turn = agent.with_tools(&[agent.shell("cat both")]).withholds(&key(1)).withholds("Bluebird");
        assert_eq!(turn.sent.matches("three [REDACTED").count(), 1);
        assert_eq!(turn.sent.contains("will be put back"), agent.client == Client::Gemini);

        sandbox.hookctl("disable-all").exits(0).says("are off too");
        agent.prompt(&prompt).sends(&key(2));
        sandbox.hookctl("enable-all").exits(0);
        let guide = if agent.client == Client::Gemini { "GEMINI.md" } else { "AGENTS.md" };
        sandbox.write(guide, format!("Use {}", key(3)));
        let blocks = || verdicts(agent).matches("UserPromptSubmit block").count();
        let before = blocks();
        agent.prompt("hello").withholds(&key(3));
        assert!(blocks() > before);
    });
}

#[test]
fn the_model_gets_english_whatever_the_users_language() {
    in_each(|agent| {
        agent.sandbox.write("~/.claude/settings.json", r#"{"language": "korean"}"#);
        agent.add("command-guard --set 'deny=touch *'");
        agent.sandbox.hookctl("show command-guard").says("명령");
        let turn = agent.with_tools(&[agent.shell("touch denied"), agent.shell("git stash drop")]);
        turn.sends("is on the `deny` list").withholds("명령");
    });
}

#[test]
fn commands_and_edits_are_guarded_and_no_placeholder_reaches_the_disk() {
    in_each(|agent| {
        let (sandbox, secrets) = (&agent.sandbox, format!("a=1\ntoken={}\n", key(1)));
        ["keep", "free", "draft"].into_iter().for_each(|name| drop(sandbox.write(name, "old\n")));
        sandbox.write("app.conf", &secrets);
        agent.with_tools(&[agent.edit("keep", "old", "changed")]);
        assert_eq!(sandbox.read("keep"), "changed\n");

        agent.add("secret-guard command-guard file-guard --scope project --set paths=keep --set 'deny=touch *'");
        let calls = [
            agent.edit("keep", "changed", "again"),
            agent.edit("free", "old", "new"),
            agent.write("made", "text\n"),
            agent.shell("touch denied"),
            agent.shell("git stash drop; mkdir asked"),
            agent.shell("cat app.conf"),
            agent.shell("rm draft"),
        ];
        let turn = agent.with_tools(&calls).withholds(&key(1));
        assert_eq!(
            [sandbox.read("keep"), sandbox.read("free"), sandbox.read("made")],
            ["changed\n", "new\n", "text\n"]
        );
        assert!(["denied", "asked", "draft"].iter().all(|name| !sandbox.path(name).exists()));
        sandbox.hookctl("restore --yes").exits(0).says("draft");

        let hidden = turn.sent.lines().find(|line| line.starts_with("token=[REDACTED")).unwrap();
        let calls = [
            agent.write("copy.conf", &format!("{hidden}\n")),
            agent.edit("free", "new", hidden),
            agent.write("app.conf", &format!("a=2\n{hidden}\n")),
        ];
        agent.with_tools(&calls).withholds(&key(1));
        sandbox.sh("grep -r REDACTED --exclude-dir=.git .").exits(1);
        assert!(sandbox.read("app.conf").contains(&key(1)));
        assert_eq!(sandbox.read("app.conf").starts_with("a=2"), agent.client == Client::Gemini);
    });
}

#[test]
fn context_hooks_the_formatter_and_check_work() {
    in_each(|agent| {
        let sandbox = &agent.sandbox;
        agent.add("instructions git-context --set text=MARK-ONE");
        agent.add("check --set 'edit=echo LINT-{file}; false' --set 'stop=echo MARK-STOP; false'");
        agent.add("format-on-edit --set 'formatters.txt=sed -i s/raw/tidy/'");
        let turn = agent
            .with_tools(&[agent.write("a.txt", "raw\n")])
            .sends("MARK-ONE")
            .sends("Branch main")
            .sends("LINT-")
            .sends("MARK-STOP");
        assert_eq!((sandbox.read("a.txt").as_str(), turn.requests.len()), ("tidy\n", 3));
        sandbox.hookctl(&format!("add notify --client {} --yes", agent.client.name())).exits(1).says("cannot work in");
    });
}

#[test]
fn a_missing_program_blocks_the_prompt() {
    in_each(|agent| {
        agent.add("secret-guard");
        agent.prompt("hello").sends("hello");
        agent.sandbox.sh("rm -r ~/.local/lib/hookctl ../bin/hookctl").exits(0);
        assert!(agent.prompt("hello").requests.is_empty());
    });
}

#[test]
fn copilot_gets_the_same_from_a_projects_entries_for_claude_code() {
    let Some(agent) = Agent::start(Client::Copilot) else { return };
    let sandbox = &agent.sandbox;
    sandbox.write("notes", format!("one {}\n", key(1)));
    sandbox.write("free", "old\n");
    let calls = [agent.shell("cat notes"), agent.edit("free", "old", "new"), agent.write("keep", "x")];
    agent.with_tools(&calls[..1]).sends(&key(1));
    sandbox.add("secret-guard file-guard instructions git-context --scope project --set paths=keep --set text=MARK");
    agent.add("secret-guard");
    agent.with_tools(&calls).sends("one [REDACTED").withholds(&key(1)).sends("MARK").sends("Branch main");
    assert!(sandbox.read("free") == "new\n" && !sandbox.path("keep").exists());
    assert!(verdicts(&agent).contains("PostToolUse redact"));
    sandbox.hookctl("disable-all").exits(0);
    agent.with_tools(&calls[..1]).sends(&key(1));
}

#[test]
fn every_file_of_a_patch_is_judged() {
    let Some(agent) = Agent::start(Client::Codex) else { return };
    let sandbox = &agent.sandbox;
    ["keep", "free"].into_iter().for_each(|name| drop(sandbox.write(name, "old\n")));
    agent.add("file-guard --set paths=keep");
    let harmless = "*** Add File: made\n+x\n";
    let harms = ["*** Delete File: keep\n", "*** Update File: free\n*** Move to: keep\n@@\n-old\n+new\n"];
    agent.with_tools(&harms.map(|harm| patch(&format!("{harmless}{harm}")))).sends("file-guard");
    assert!(sandbox.read("keep") == "old\n" && !sandbox.path("made").exists());
    agent.with_tools(&[patch(&format!("{harmless}*** Delete File: free\n"))]);
    assert!(sandbox.path("made").exists() && !sandbox.path("free").exists());
}

#[test]
fn codex_runs_a_hook_exactly_when_doctor_says_that_it_is_reviewed() {
    let Some(agent) = Agent::start(Client::Codex) else { return };
    let sandbox = &agent.sandbox;
    let holds = |expected: bool| {
        assert_eq!(!agent.prompt(&key(1)).sent.contains(&key(1)), expected);
        let findings = sandbox.hookctl("doctor --client codex --require secret-guard").text();
        assert_eq!(!findings.contains("secret-guard"), expected, "{findings}");
    };
    sandbox.add("git-context --client codex");
    sandbox.add("secret-guard --client codex").says("until you have reviewed it").says("over 10 seconds");
    holds(false);
    agent.review();
    holds(true);
    sandbox.hookctl("remove git-context --yes").exits(0);
    holds(true);
    sandbox.add("pii-guard --client codex").says("until you have reviewed it");
    holds(true);
    sandbox.hookctl("remove pii-guard --yes").exits(0);
    holds(true);
    sandbox.hookctl("remove --all --yes").exits(0);
    assert!(!sandbox.path("~/.codex/hooks.json").exists());
}

#[test]
fn each_file_that_goes_out_with_a_prompt_is_searched() {
    in_each(|agent| {
        let (sandbox, client) = (&agent.sandbox, agent.client.name());
        let names = match agent.client {
            Client::Codex => {
                let config = sandbox.read("~/.codex/config.toml");
                sandbox
                    .write("~/.codex/config.toml", format!("project_doc_fallback_filenames = ['TEAM.md']\n{config}"));
                "TEAM.md ~/.codex/AGENTS.md .agents/skills/a/SKILL.md"
            }
            Client::Gemini => {
                sandbox.write("GEMINI.md", "@./notes.md\n");
                sandbox.write("~/.gemini/extensions/e/gemini-extension.json", r#"{"name": "e", "version": "1.0.0"}"#);
                "notes.md ~/.gemini/tmp/project/memory/MEMORY.md ~/.gemini/extensions/e/GEMINI.md .gemini/skills/a/SKILL.md"
            }
            _ => {
                sandbox.write("AGENTS.md", "@notes.md\n");
                "notes.md ~/.copilot/instructions/a.instructions.md .claude/rules/a.md .github/skills/a/SKILL.md \
                 .github/agents/a.agent.md .github/instructions/deep/b.instructions.md"
            }
        };
        let files = Vec::from_iter(names.split(' ').zip((1..).map(key)));
        let write = |(name, key): &(&str, String)| {
            sandbox.write(name, format!("---\nname: a\napplyTo: '**'\ndescription: Use {key}\n---\nUse {key}\n"))
        };
        let paths = Vec::from_iter(files.iter().map(write));
        let control = agent.prompt("use $a");
        files.iter().for_each(|(name, key)| assert!(control.sent.contains(key), "{name}"));
        paths.iter().for_each(|path| std::fs::remove_file(path).unwrap());

        agent.add("secret-guard");
        let event = guests::settings(agent.client).unwrap().event("UserPromptSubmit");
        for file in &files {
            let payload =
                json!({"hook_event_name": event, "session_id": file.0, "cwd": sandbox.project, "prompt": "use $a"});
            let (path, run) = (write(file), format!("run secret-guard --scope user --client {client}"));
            assert_eq!(sandbox.hookctl_with(&run, payload.to_string()).json()["decision"], "block", "{}", file.0);
            std::fs::remove_file(path).unwrap();
        }
    });
}

#[test]
fn a_path_that_gemini_mends_is_judged_as_mended() {
    let Some(agent) = Agent::start(Client::Gemini) else { return };
    let calls = [agent.edit("keep", "old", "new"), agent.write("@sub/made", "text")];
    let state = || (agent.sandbox.read("sub/keep"), agent.sandbox.path("sub/made").exists());
    agent.sandbox.write("sub/keep", "old\n");
    agent.add("file-guard --set paths=/sub/");
    agent.with_tools(&calls);
    assert_eq!(state(), ("old\n".into(), false));
    agent.sandbox.hookctl("remove file-guard --yes").exits(0);
    agent.with_tools(&calls);
    assert_eq!(state(), ("new\n".into(), true));
}
