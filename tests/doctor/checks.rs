//! One row a mistake, and rows of look-alikes that are none.

use serde_json::{Value, json};

use crate::support::Sandbox;
use crate::{PROJECT, PROMPT, command, diagnosis, findings, on, with};

#[track_caller]
fn assert_all(sandbox: &Sandbox, cases: impl IntoIterator<Item = (Value, &'static str)>) {
    for (settings, expected) in cases {
        sandbox.write(PROJECT, settings.as_str().map_or_else(|| settings.to_string(), str::to_owned));
        assert_eq!(diagnosis(sandbox), expected, "{settings}");
    }
}

fn has_plain_sh() -> bool {
    std::fs::canonicalize("/bin/sh").unwrap().ends_with("dash")
}

#[test]
fn what_the_client_drops_or_ignores() {
    let (ok, group) = (command("true"), json!([{"hooks": [command("true")]}]));
    let field = |fields: Value| on("Stop", with(ok.clone(), fields));
    assert_all(
        &Sandbox::new(),
        [
            (on("Stop", ok.clone()), ""),
            (json!(""), ""),
            (json!("{\"hooks\": {},}"), "error:invalid-json"),
            (json!({"model": 5}), "error:invalid-setting"),
            (json!(format!(r#"{{"hooks": {{"Stop": {group}, "Stop": []}}}}"#)), "error:duplicate-key"),
            (json!(r#"{"model": "a", "model": "b"}"#), "warning:duplicate-key"),
            (json!({"Hooks": {"Stop": group}}), "error:misplaced-hooks"),
            (json!({"Stop": group}), "error:misplaced-hooks"),
            (json!({"_off": {"Stop": group}}), "warning:misplaced-hooks"),
            (json!({"_off": {"PreToolUse": group}}), "error:misplaced-hooks"),
            (on("SesionStart", ok.clone()), "error:unknown-event"),
            (on("BrandNewEvent", ok.clone()), "warning:unknown-event"),
            (json!({"hooks": {"Stop": group[0]}}), "error:wrong-structure"),
            (json!({"hooks": {"Stop": [ok]}}), "error:flat-handler"),
            (field(json!({"timeout": "5"})), "error:invalid-field"),
            (field(json!({"command": " "})), "error:invalid-field"),
            (field(json!({"timout": 5})), "error:unknown-field"),
            (field(json!({"brandNew": 5})), "warning:unknown-field"),
            (field(json!({"id": "a", "description": "b"})), ""),
            (field(json!({"if": "Bash(git *)"})), "error:ineffective-field"),
            (field(json!({"once": true})), "warning:ineffective-field"),
            (field(json!({"timeout": 5000})), "warning:long-timeout"),
            (field(json!({"timeout": 1800})), ""),
            (on(PROMPT, with(ok.clone(), json!({"timeout": 120}))), "warning:long-timeout"),
            (json!({"hooks": {"Stop": [group[0], group[0]]}}), "warning:duplicate-hook"),
        ],
    );
}

#[test]
fn matchers() {
    let case = |event: &str, matcher: &str, expected| {
        (json!({"hooks": {event: [{"matcher": matcher, "hooks": [command("true")]}]}}), expected)
    };
    let dead = ["bash", "Bash(git *)", "*.py", "^bash$", "mcp__github", "Wirte"]
        .map(|it| case("PreToolUse", it, "error:dead-matcher"));
    let doubtful = ["Edit|write", "Teleport", r"\.py$"].map(|it| case("PreToolUse", it, "warning:dead-matcher"));
    let sound = ["*", "Edit, Write", "Bash|Shell", "(Read|Grep)", "^(?!Bash$).*", "mcp__github__.*", "Task"]
        .map(|it| case("PreToolUse", it, ""));
    let others = [
        case("SessionStart", "boot", "error:dead-matcher"),
        case("SessionStart", "resume", ""),
        case(PROMPT, "(", "warning:dead-matcher"),
    ];
    assert_all(&Sandbox::new(), dead.into_iter().chain(doubtful).chain(sound).chain(others));
}

#[test]
fn commands() {
    let sandbox = Sandbox::new();
    sandbox.write_script("ok.sh", "#!/bin/sh\ntrue\n");
    sandbox.write_script("../tool/1.2.3/run", "#!/bin/sh\n");
    sandbox.write_script("../bin/npx", "#!/bin/sh\n");
    let case = |text: &str, expected| (on("PreToolUse", command(text)), expected);
    let exec = |program: &str, argument: &str, expected| {
        (on("Stop", with(command(program), json!({"args": [argument]}))), expected)
    };
    assert_all(
        &sandbox,
        [
            case(r#""$CLAUDE_PROJECT_DIR"/ok.sh"#, ""),
            case("no-such-program", "error:missing-program"),
            case("sh -c 'env A=1 no-such-program'", "error:missing-program"),
            case("no-such-program || true", "warning:missing-program"),
            case("command -v no-such-program && no-such-program", ""),
            case("mine() { true; }; mine", ""),
            case("PATH=/opt/x:$PATH no-such-program", ""),
            case("sh ~/gone.sh", "error:missing-file"),
            case("[ -f ~/gone.sh ] && sh ~/gone.sh", ""),
            case("sh -c 'echo ~/gone.sh'", ""),
            case("echo 'open", "error:shell-syntax"),
            case("$CLAUDE_PROJECT_DIR/ok.sh", "warning:unquoted-path"),
            case("sh ./ok.sh", "warning:relative-path"),
            case(r#"cd "$CLAUDE_PROJECT_DIR" && ./ok.sh"#, ""),
            case("cat /home/somebody/notes", "warning:fragile-path"),
            case(&sandbox.root.join("tool/1.2.3/run").to_string_lossy(), "warning:fragile-path"),
            case(r#"echo "$CLAUDE_TOOL_INPUT""#, "warning:unset-variable"),
            case(r#"TOOL_NAME=$(cat); echo "$TOOL_NAME""#, ""),
            case("grep -q rm && exit 1", "warning:exit-1"),
            case("npx guard", "warning:slow-launcher"),
            case("bash -c '[[ -d x ]]'", ""),
            case("[[ -d x ]]", if has_plain_sh() { "error:bashism" } else { "warning:bashism" }),
            exec("sh", "~/ok.sh", "error:missing-file"),
            exec("sh", "${CLAUDE_PROJECT_DIR}/ok.sh", ""),
            exec("echo one", "two", "error:missing-program"),
            (on(PROMPT, command("cat >> ~/prompts.log")), "warning:logs-prompts"),
            (on(PROMPT, command("date >> ~/prompts.log")), ""),
        ],
    );
}

#[test]
fn scripts() {
    let sandbox = Sandbox::new();
    let in_sh = if has_plain_sh() { "error:bashism" } else { "warning:bashism" };
    let cases = [
        (
            "a.sh",
            "#!/bin/bash\n# exit 1 would not block; $CLAUDE_TOOL_INPUT is a myth\n[[ -n $1 ]] && exit 2\nexit 0\n",
            "",
        ),
        ("a.sh", "#!/bin/sh\r\ntrue\r\n", "error:crlf-script"),
        ("a.sh", "#!/usr/bin/env no-such-interpreter\n", "error:missing-interpreter"),
        ("a.py", "import sys\n", "error:missing-interpreter"),
        ("a.sh", "#!/bin/bash\nif true; then\n", "error:shell-syntax"),
        ("a.sh", "#!/bin/sh\nnames=(a b)\n", in_sh),
        ("a.sh", "#!/bin/sh\necho no >&2\nexit 2\n", "error:always-blocks"),
        ("a.sh", "#!/bin/sh\nif grep -q key; then\n  echo 'Blocked' >&2\n  exit 1\nfi\n", "warning:exit-1"),
        ("a.py", "#!/usr/bin/env python3\ntry:\n    main()\nexcept OSError:\n    sys.exit(1)\n", ""),
        ("a.py", "#!/usr/bin/env python3\ntext = os.environ.get('CLAUDE_USER_PROMPT')\n", "warning:unset-variable"),
        ("a.py", "#!/usr/bin/env python3\nimport sys\nsys.exit(2)\n", "error:always-blocks"),
        ("a.py", "#!/usr/bin/env python3\nd = json.load(sys.stdin)\nf.write(json.dumps(d))\n", "warning:logs-prompts"),
        ("a.py", "#!/usr/bin/env python3\nd = json.load(sys.stdin)\nf.write(d['cwd'])\n", ""),
        ("a.sh", "#!/bin/sh\np=$(jq -r .prompt); echo \"$p\" >> log\n", "warning:logs-prompts"),
        ("a.py", "#!/usr/bin/env python3\nlog.write(event['prompt'])\n", "warning:logs-prompts"),
        ("a.py", "#!/usr/bin/env python3\nlog.write(str(len(event['prompt'])))\n", ""),
    ];
    for (name, text, expected) in cases {
        sandbox.write_script(name, text);
        sandbox.write_json(PROJECT, &on(PROMPT, command(&format!("\"$CLAUDE_PROJECT_DIR\"/{name}"))));
        assert_eq!(diagnosis(&sandbox), expected, "{text}");
    }
    sandbox.sh("chmod -x a.py").exits(0);
    assert_eq!(diagnosis(&sandbox), "error:not-executable");
}

#[test]
fn a_script_that_needs_a_missing_jq_is_reported_at_its_line() {
    let mut sandbox = Sandbox::new();
    let script = sandbox.write_script("a.sh", "#!/bin/sh\n\ntool=$(jq -r .tool_name)\n");
    sandbox.write_json(PROJECT, &on("PreToolUse", command(r#""$CLAUDE_PROJECT_DIR/a.sh""#)));
    sandbox.set("PATH", "/nowhere");
    let found = &findings(&sandbox)[0];
    assert_eq!(json!([found["check"], found["file"], found["line"]]), json!(["missing-program", script, 3]));
}

#[test]
fn every_check_explains_itself() {
    let sandbox = Sandbox::new();
    for check in hookctl::doctor::all_checks() {
        sandbox.hookctl(&format!("doctor --explain {}", check.name)).exits(0).says("Bad:").says("Good:");
    }
    sandbox.hookctl("doctor --explain flat-handlr").exits(2).says("did you mean `flat-handler`");
}

#[test]
fn hooks_that_run_and_achieve_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("package.json", r#"{"type": "module"}"#);
    sandbox.write_script("../bin/node", "#!/bin/sh\n");
    sandbox.write_script("../bin/claude", "#!/bin/sh\n");
    let (before, wrapped) =
        ("PreToolUse", r#"echo '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "updatedInput": {}}}'"#);
    let cases = [
        (before, "a.sh", r#"echo '{"permissionDecision": "deny"}'"#, "warning:ignored-answer"),
        (before, "a.sh", r#"echo '{"decision": "deny"}'"#, "warning:ignored-answer"),
        (before, "a.sh", wrapped, ""),
        (before, "a.sh", "jq -r '.command // empty' | grep -q a && exit 2", "warning:absent-field"),
        (before, "a.sh", "jq -r '.tool_input.command // .command' | grep -q a && exit 2", ""),
        (PROMPT, "a.sh", "jq -r .user_prompt | grep -q a && exit 2", "warning:absent-field"),
        (PROMPT, "a.sh", "prompt=$1", "warning:absent-field"),
        ("Stop", "a.sh", "test -f ok || exit 2", "warning:endless-hook"),
        ("Stop", "a.sh", "jq -e .stop_hook_active || test -f ok || exit 2", ""),
        ("Stop", "a.sh", "claude -p 'sum up' > notes", "warning:endless-hook"),
        ("Stop", "a.js", "const os = require('os');", "error:module-clash"),
        ("Stop", "a.sh", "[ -f once ] && exit 0\ntouch once\ntest -f ok || exit 2", ""),
        ("Stop", "a.sh", "cat <<END\nclaude -p go\nEND", ""),
        (before, "a.sh", "echo 'Mind the changelog'", "warning:unseen-output"),
        (
            before,
            "a.cjs",
            "const e = JSON.parse(fs.readFileSync(0));\nif (e.command) process.exit(2);",
            "warning:absent-field",
        ),
        ("Stop", "a.cjs", "const os = require('os');", ""),
    ];
    for (event, name, text, expected) in cases {
        sandbox.write_script(name, &format!("#!/usr/bin/env {}\n{text}\n", if name == "a.sh" { "sh" } else { "node" }));
        sandbox.write_json(PROJECT, &on(event, command(&format!("\"$CLAUDE_PROJECT_DIR\"/{name}"))));
        assert_eq!(diagnosis(&sandbox), expected, "{text}");
    }
    let inline = [
        (on("PostToolUse", command("echo 'Update the changelog'")), "warning:unseen-output"),
        (on("SessionStart", command("echo 'Update the changelog'")), ""),
        (on("Stop", command("ls \"$CLAUDE_PLUGIN_DIR\"")), "warning:unset-variable"),
    ];
    assert_all(&sandbox, inline);
    sandbox.write(PROJECT, "{}");
    sandbox.write_json("~/.claude.json", &on("Stop", command("true")));
    sandbox.write_script(".claude/hooks/check.sh", "#!/bin/sh\n");
    assert_eq!(diagnosis(&sandbox).matches("warning:un").count(), 2, "{}", diagnosis(&sandbox));
}

#[test]
fn a_sourced_file_that_is_missing() {
    let sandbox = Sandbox::new();
    sandbox.write("lib/common.sh", "");
    sandbox.write_json(PROJECT, &on("Stop", command("\"$CLAUDE_PROJECT_DIR\"/a.sh")));
    let cases = [
        (r#"source "$(dirname "$0")/lib/common.sh""#, ""),
        (r#"source "$(dirname "$0")/lib/gone.sh""#, "error:missing-source"),
        ("here=\"$(cd \"$(dirname \"${BASH_SOURCE[0]}\")\" && pwd)\"\n. \"$here/gone.sh\"", "error:missing-source"),
        (r#". "$CLAUDE_PROJECT_DIR/lib/gone.sh""#, "error:missing-source"),
        ("source ~/.gone", "error:missing-source"),
        ("[ -f ~/.gone ] && source ~/.gone", ""),
        ("source ~/.gone || true", ""),
        (r#"source "$ELSEWHERE/gone.sh""#, ""),
    ];
    for (text, expected) in cases {
        sandbox.write_script("a.sh", &format!("#!/usr/bin/env bash\n{text}\n"));
        assert_eq!(diagnosis(&sandbox), expected, "{text}");
    }
}

#[test]
fn commands_that_powershell_runs() {
    let sandbox = Sandbox::new();
    sandbox.write_script("../bin/pwsh", "#!/bin/sh\n");
    let case = |line: &str, expected| (on("Stop", with(command(line), json!({"shell": "powershell"}))), expected);
    assert_all(
        &sandbox,
        [
            case("A=1 lint", "error:wrong-shell"),
            case("'/opt/my tools/lint' --all", "error:wrong-shell"),
            case(r#"& "$CLAUDE_PROJECT_DIR/a.ps1""#, "error:wrong-shell"),
            case(r#"& "${CLAUDE_PROJECT_DIR}/a.ps1"; & "$env:CLAUDE_PROJECT_DIR/b.ps1""#, ""),
            case("'done' | Out-File log; if ($?) { Get-Date }", ""),
            case(r#"bash -c 'A=1 "$CLAUDE_PROJECT_DIR"/a >/dev/null'"#, ""),
        ],
    );
}
