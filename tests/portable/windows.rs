//! Windows with Git Bash, of which doctor needs only the files, and Windows with PowerShell alone.

use serde_json::json;

use crate::support::Sandbox;
use crate::{PROMPT, USER, command, diagnosis, sandbox, stop_hook};

#[track_caller]
fn assert_diagnoses(sandbox: &Sandbox, cases: &[(&str, &str)]) {
    for (line, expected) in cases {
        sandbox.write_json(USER, &stop_hook(command(line)));
        assert_eq!(diagnosis(sandbox), *expected, "{line}");
    }
}

fn with_files_of_git() -> Sandbox {
    let sandbox = sandbox();
    for program in ["bin/bash", "usr/bin/bash", "usr/bin/env", "usr/bin/cat", "mingw64/bin/git", "mingw64/bin/curl"] {
        sandbox.write(format!("../Git/{program}.exe"), "");
    }
    sandbox
}

#[test]
fn doctor_reads_commands_as_git_bash_does() {
    let mut sandbox = with_files_of_git();
    sandbox.set("CLAUDE_CODE_GIT_BASH_PATH", sandbox.root.join(r"Git\bin\bash.exe"));
    sandbox.write("tools/lint.exe", "");
    sandbox.write("../bin/shim", "#!/bin/sh\n");
    sandbox.write("~/a.sh", "#!/usr/bin/env bash\r\necho a\r\n");
    sandbox.write("~/b.rb", "#!/usr/bin/env ruby\nputs 1\n");
    assert_diagnoses(
        &sandbox,
        &[
            ("cat >/dev/null 2>&1", ""),
            ("cd /tmp && cat >> /tmp/log", ""),
            ("/usr/bin/env bash ~/a.sh", ""),
            ("/bin/bash ~/a.sh; ~/a.sh; shim; curl --version", ""),
            (r#""$CLAUDE_PROJECT_DIR"/tools/lint"#, ""),
            (r#""$CLAUDE_PROJECT_DIR"/tools/gone"#, "missing-file"),
            ("/usr/bin/gone", "missing-file"),
            ("cat > /tmp/gone/log", "missing-file"),
            ("gone", "missing-program"),
            ("~/b.rb", "missing-interpreter"),
        ],
    );
}

#[test]
fn git_bash_with_another_home_needs_hookctl_on_path() {
    let mut sandbox = with_files_of_git();
    sandbox.add("prompt-log");
    sandbox.set("PATH", sandbox.root.join(r"Git\mingw64\bin"));
    sandbox.set("HOME", sandbox.home.clone());
    assert_eq!(diagnosis(&sandbox), "");
    sandbox.set("HOME", sandbox.project.clone());
    sandbox.hookctl("doctor").exits(1).says("Git Bash has another home");
}

#[test]
fn what_needs_a_shell_that_it_does_not_get() {
    let sandbox = sandbox();
    sandbox.write("../bin/npx.cmd", "");
    for (handler, expected) in [
        (json!({"type": "command", "command": "npx", "args": ["a"]}), "is a batch file"),
        (json!({"type": "command", "command": "echo a", "shell": "bash"}), "Git Bash is missing"),
    ] {
        sandbox.write_json(USER, &stop_hook(handler));
        sandbox.hookctl("doctor").exits(1).says(expected);
    }
}

#[test]
fn git_bash_is_found_from_its_own_path_and_from_settings() {
    let mut sandbox = with_files_of_git();
    let mut settings = stop_hook(command("cat >/dev/null"));
    sandbox.write_json(USER, &settings);
    assert_eq!(diagnosis(&sandbox), "wrong-shell");
    let named = json!({"CLAUDE_CODE_GIT_BASH_PATH": sandbox.root.join("Git/bin/bash.exe")});
    sandbox.write_json(".claude/settings.json", &json!({"env": named}));
    assert_eq!(diagnosis(&sandbox), "wrong-shell");
    settings["env"] = named;
    sandbox.write_json(USER, &settings);
    assert_eq!(diagnosis(&sandbox), "");
    sandbox.set("PATH", sandbox.root.join(r"Git\mingw64\bin"));
    assert_diagnoses(&sandbox, &[("cat >/dev/null", "")]);
}

#[test]
fn without_git_bash_no_command_is_read_as_sh() {
    let sandbox = sandbox();
    assert_diagnoses(
        &sandbox,
        &[
            ("if (Test-Path a) { Get-Content a | Out-Null }", ""),
            (r#"& "$env:CLAUDE_PROJECT_DIR\a b.ps1""#, ""),
            ("~/a.sh", "wrong-shell"),
        ],
    );
    let short = command("PATH=~/.local/lib/hookctl:$PATH hookctl run prompt-log --scope user");
    sandbox.write_json(USER, &json!({"hooks": {PROMPT: [{"hooks": [short]}]}}));
    sandbox.hookctl("doctor").exits(1).says("for `sh` alone");
    sandbox.hookctl("doctor --fix --yes").exits(0);
    assert_eq!(diagnosis(&sandbox), "");
}

#[test]
fn without_git_bash_what_needs_it_says_so() {
    let sandbox = sandbox();
    sandbox.hookctl("add check --set 'stop=npm test' --yes").exits(1).says("needs Git Bash");
    sandbox.hookctl("new mine --yes").exits(0);
    sandbox.hookctl("add ./mine --yes").exits(1).says("needs Git Bash");
}

#[test]
fn without_git_bash_templates_and_instructions_run_in_powershell() {
    let mut sandbox = sandbox();
    let Some(_) = sandbox.install_powershell() else { return };
    sandbox.write("../bin/reader.cmd", "@echo %1 %~nx2");
    for (name, script, text) in [
        ("one", "hook.ps1", "$event = [Console]::In.ReadToEnd() | ConvertFrom-Json; \"from ps1: $($event.prompt)\""),
        ("two", "hook.cmd", "@echo from cmd"),
        ("three", "hook.x", "#!/usr/bin/env reader from\n"),
    ] {
        let manifest = format!("description = 'a'\nrun = '{script}'\ntimeout = 30\n[[entries]]\nevent = '{PROMPT}'\n");
        sandbox.write(format!("{name}/hook.toml"), manifest);
        sandbox.write(format!("{name}/{script}"), text);
        sandbox.add(&format!("./{name}"));
    }
    sandbox.hookctl("test --prompt 質問 --yes").exits(0).says("from ps1: 質問").says("from cmd").says("from hook.x");
    sandbox.add(r#"instructions --set "command=Write-Output ('今日' + 1)" --set timeout=7"#);
    sandbox.hookctl("test instructions --prompt hello").exits(0).says("今日1");
    assert_eq!(diagnosis(&sandbox), "");
}

#[test]
fn an_excluded_guide_is_named_with_its_drive() {
    let sandbox = sandbox();
    let guide = sandbox.write("CLAUDE.md", format!("Use {}", crate::support::token(1)));
    sandbox.add("secret-guard --set mod=false");
    let payload = json!({"hook_event_name": PROMPT, "prompt": "hello", "cwd": sandbox.project}).to_string();
    sandbox.hookctl_with("run secret-guard --scope user", &payload).says("\"block\"");
    let excludes = json!({"claudeMdExcludes": [hookctl::sys::paths::as_text(&guide).unwrap()]});
    sandbox.write_json(".claude/settings.local.json", &excludes);
    sandbox.hookctl_with("run secret-guard --scope user", &payload).exits(0).lacks("\"block\"");
}
