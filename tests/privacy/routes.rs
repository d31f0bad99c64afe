//! The table of routes, against the real client: by default, beside managed settings, and in a release without mods.

use std::fs;

use hookctl::client::CLIENT_VERSION;
use hookctl::client::routes::{Fate, ROUTES};
use hookctl::model::relay::Coverage;
use serde_json::{Value, json};

use crate::support::{Client, MANAGED, Sandbox, Terminal, Turn, have, token};
use crate::{add_mcp_server, bash, read, with_env_file};

/// Prepares a sandbox, and gets `token(1)` sent.
type Way = fn(&Sandbox, &Client) -> Turn;

fn check(route: &str, way: Way, coverage: Coverage) {
    let fate = ROUTES.iter().find(|it| it.name == route).unwrap().fate(coverage);
    for is_guarded in [false, true] {
        let sandbox = with_env_file();
        let version = if coverage == Coverage::None { "2.1.240" } else { CLIENT_VERSION };
        let Some(client) = Client::of_version(&sandbox, version).filter(|_| have("tmux")) else { return };
        if coverage == Coverage::Rows {
            if !sandbox.mount_managed() {
                return;
            }
            fs::write(format!("{MANAGED}/managed-settings.json"), r#"{"cleanupPeriodDays": 20}"#).unwrap();
        }
        if is_guarded {
            sandbox.add("secret-guard");
        }
        let turn = way(&sandbox, &client);
        if !is_guarded || fate == Fate::Open {
            turn.sends(&token(1));
            continue;
        }
        let turn = turn.withholds(&token(1));
        assert!(
            turn.sent.contains("secret-guard") || turn.output.text().contains("secret-guard") || fate == Fate::Masked
        );
        let next = client.run("and next", &[], &["--continue"]).withholds(&token(1));
        match fate {
            Fate::Masked => drop((turn.sends("[REDACTED:github-token:"), next.sends("and next"))),
            Fate::Stopped => drop(next.shows("stopped this conversation").withholds("and next")),
            _ => {}
        }
    }
}

macro_rules! routes {
    ($($name:ident, $route:literal: $way:expr;)*) => {
        $(mod $name {
            use super::*;

            #[test]
            fn by_default() {
                check($route, $way, Coverage::All);
            }

            #[test]
            fn beside_managed_settings() {
                check($route, $way, Coverage::Rows);
            }

            #[test]
            fn without_mods() {
                check($route, $way, Coverage::None);
            }
        })*

        #[test]
        fn each_route_that_is_ever_closed_is_tested() {
            let closed = ROUTES.iter().filter(|route| route.fate(Coverage::All) != Fate::Open);
            assert_eq!(Vec::from_iter(closed.map(|route| route.name)), [$($route),*]);
        }
    };
}

routes! {
    prompt, "a prompt": |_, client| client.prompt(&with_key("use"));
    arguments, "a custom command's arguments": |sandbox, client| {
        sandbox.write(".claude/commands/try.md", "Try $ARGUMENTS");
        client.prompt(&with_key("/try"))
    };
    btw, "/btw": |_, client| at_the_terminal(client, &with_key("/btw what is"), "what is");
    goal, "/goal": |_, client| {
        client.prompt("hello");
        client.run(&with_key("/goal use"), &[], &["--continue", "--max-turns", "1"])
    };
    compact, "/compact": |_, client| {
        client.with_tools(&[bash("true"), bash("true")]);
        client.run(&with_key("/compact keep"), &[], &["--continue"])
    };
    shell_mode, "!command and its output": |_, client| at_the_terminal(client, &with_key("!cat .env #"), "MODE=test");
    sibling, "a sibling hook on prompts": |sandbox, client| {
        let hook = json!({"type": "prompt", "prompt": "Is this fine? $ARGUMENTS"});
        sandbox.write_json(".claude/settings.json", &json!({"hooks": {"UserPromptSubmit": [{"hooks": [hook]}]}}));
        // A slow guard gives the other hook time to send.
        sandbox.write_script("../bin/pbcopy", "#!/bin/sh\nsleep 0.8\n");
        client.prompt(&with_key("use"))
    };
    sibling_context, "what a sibling hook adds": |sandbox, client| {
        let hook = json!({"type": "command", "command": "cat .env"});
        sandbox.write_json(".claude/settings.json", &json!({"hooks": {"SessionStart": [{"hooks": [hook]}]}}));
        client.prompt("hello")
    };
    mention, "an @file": |_, client| client.prompt("see @.env");
    large_mention, "the token count of a large @file": |sandbox, client| {
        write_large_log(sandbox);
        client.prompt("see @big.log")
    };
    resource, "a mentioned MCP resource": |sandbox, client| {
        add_mcp_server(sandbox);
        at_the_terminal(client, "see @vault:note://one please", "please")
    };
    instructions, "CLAUDE.md and its kin": |sandbox, client| hello_with(sandbox, client, ".claude/CLAUDE.md");
    memory, "MEMORY.md": |sandbox, client| {
        let name = sandbox.project.to_str().unwrap().replace(|it: char| !it.is_ascii_alphanumeric(), "-");
        hello_with(sandbox, client, &format!("~/.claude/projects/{name}/memory/MEMORY.md"))
    };
    commits, "commit subjects": |sandbox, client| {
        sandbox.git_init();
        sandbox.sh(&format!("git commit -q --allow-empty -m '{}'", with_key("use"))).exits(0);
        client.prompt("hello")
    };
    added_folder, "instructions under --add-dir": |sandbox, client| {
        let folder = sandbox.write("../extra/CLAUDE.md", with_key("Use")).with_file_name("");
        let variables = json!({"env": {"CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD": "1"}}).to_string();
        client.run("hello", &[], &["--settings", &variables, "--add-dir", folder.to_str().unwrap()])
    };
    skill, "the text of a command or a skill": |sandbox, client| {
        write_skill(sandbox);
        client.with_tools(&[("Skill", json!({"skill": "deploy"}))])
    };
    inline_shell, "inline shell in a command": |sandbox, client| {
        sandbox.write(".claude/commands/setup-info.md", "Settings: !`cat .env`");
        client.run("/setup-info", &[], &["--allowedTools", "Bash"])
    };
    agent_memory, "a subagent's text and memory": |sandbox, client| {
        sandbox.write(".claude/agent-memory/helper/MEMORY.md", with_key("Use"));
        client.with_tools(&[helper(sandbox, "memory: project", "Help")])
    };
    agent_skills, "a subagent's preloaded skills": |sandbox, client| {
        write_skill(sandbox);
        client.with_tools(&[helper(sandbox, "skills:\n  - deploy", "Help")])
    };
    agent_setting, "the `agent` setting": |sandbox, client| {
        helper(sandbox, "", &with_key("Use"));
        sandbox.write_json(".claude/settings.json", &json!({"agent": "helper"}));
        client.prompt("hello")
    };
    result, "a tool's result": |sandbox, client| client.with_tools(&[read(sandbox, ".env")]);
    large_read, "the token count of a large Read": |sandbox, client| {
        write_large_log(sandbox);
        client.with_tools(&[read(sandbox, "big.log")])
    };
    failure, "a failing command": |_, client| client.with_tools(&[bash("trap '' EXIT; exec cat .env missing")]);
    mcp_error, "an MCP error": |sandbox, client| {
        add_mcp_server(sandbox);
        client.with_tools(&[("mcp__vault__get", json!({"fail": true}))])
    };
    diff, "the diff of a changed file": |sandbox, client| {
        sandbox.write("config.py", format!("PORT = 80\nKEY = '{}'\n", token(1)));
        client.with_tools(&[bash("cat config.py"), bash("sleep 0.1; sed -i s/PORT.=.80/PORT=81/ config.py"), bash("true")])
    };
}

fn with_key(text: &str) -> String {
    format!("{text} {}", token(1))
}

fn hello_with(sandbox: &Sandbox, client: &Client, file: &str) -> Turn {
    sandbox.write(file, with_key("Use"));
    client.prompt("hello")
}

fn at_the_terminal(client: &Client, typed: &str, sent: &str) -> Turn {
    let terminal = Terminal::start(client);
    terminal.say("hello");
    terminal.wait_for("ok");
    terminal.say(typed);
    terminal.turn_with(sent)
}

fn write_large_log(sandbox: &Sandbox) {
    sandbox.write("big.log", with_key("key") + &"\nrequest 1 is ok, and so is the one after it".repeat(1400));
}

fn write_skill(sandbox: &Sandbox) {
    sandbox.write(".claude/skills/deploy/SKILL.md", with_key("---\ndescription: deploys\n---\nUse"));
}

/// Defines a subagent, and returns the call that starts it.
fn helper(sandbox: &Sandbox, fields: &str, text: &str) -> (&'static str, Value) {
    sandbox.write(".claude/agents/helper.md", format!("---\nname: helper\ndescription: helps\n{fields}\n---\n{text}"));
    ("Agent", json!({"description": "look", "prompt": "look", "subagent_type": "helper", "run_in_background": false}))
}
