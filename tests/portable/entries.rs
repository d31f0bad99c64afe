//! A committed entry, in each shell that a teammate's client may have.

use std::fs;

use hookctl::client::handler::{self, Handler};
use hookctl::client::{Entry, START_WITHOUT_HOOKS};
use hookctl::model::Scope;
use hookctl::sys::system::System;
use serde_json::json;

use crate::support::token;
use crate::{HookShell, PROMPT, command, prompt, sandbox};

fn recognised(line: &str) -> Option<Entry> {
    Entry::of(&Handler::apart(PROMPT, "", &command(line)))
}

#[test]
fn it_guards_through_the_link_or_path_and_blocks_with_neither() {
    let mut sandbox = sandbox();
    let shells = HookShell::all(&mut sandbox);
    sandbox.add("word-guard --scope project --set words=桜餅");
    sandbox.add("secret-guard --scope project --fail-open");
    let (entry, after_tools) = (sandbox.entry("word-guard", PROMPT), sandbox.entry("word-guard", "PostToolBatch"));
    let assert_guards = || {
        for shell in &shells {
            assert_eq!(shell.run(&sandbox, &entry, prompt("桜")).exits(0).text(), "", "{shell:?}");
            shell.run(&sandbox, &entry, prompt("桜餅の件")).exits(0).says("word-guard blocked").lacks("could not");
        }
    };
    let linked = sandbox.path("~/.local/lib/hookctl").join(sandbox.program.file_name().unwrap());
    fs::remove_file(&linked).unwrap();
    assert_guards();
    fs::rename(&sandbox.program, &linked).unwrap();
    assert_guards();
    fs::remove_file(&linked).unwrap();
    for shell in &shells {
        let answer = shell.run(&sandbox, &entry, prompt(&token(1))).exits(0).json();
        assert_eq!(answer["hookSpecificOutput"]["suppressOriginalPrompt"], true, "{shell:?}");
        let reason = answer["reason"].as_str().unwrap();
        assert!(["Install it", "disable-all", START_WITHOUT_HOOKS].iter().all(|it| reason.contains(it)), "{reason}");
        shell.run(&sandbox, &after_tools, json!({})).exits(2);
    }
}

#[test]
fn paths_in_it_stay_text() {
    let mut sandbox = sandbox();
    let shells = HookShell::all(&mut sandbox);
    let folder = "$(echo a); it's ‘私の’ & (hook)";
    let program = sandbox.root.join(folder).join(sandbox.program.file_name().unwrap());
    sandbox.place_program(&program);
    let entry = Entry {
        program: Some(hookctl::sys::paths::as_text(&program).unwrap()),
        template: Some(format!("{folder}/mine")),
        ..Entry::new(vec!["mine".into()], Scope::Local)
    };
    let line = entry.command_on(System::Windows, "exit 2").unwrap();
    assert_eq!(recognised(&line), Some(entry.clone()));
    sandbox.write(format!("{folder}/mine/hook.toml"), "description = 'a'\nrun = 'a'\n[[entries]]\nevent = 'Stop'\n");
    for shell in &shells {
        let answer = shell.run(&sandbox, &line, json!({"hook_event_name": "HookctlTrial"}));
        assert_eq!(answer.exits(0).text(), "ready", "{shell:?}");
    }
    for folder in ["a`b", "a#>b", "a\nb", "a\"b"] {
        let refusal = Entry { template: Some(folder.into()), ..entry.clone() }.command_on(System::Windows, "");
        assert!(refusal.unwrap_err().to_string().contains("rename it"));
    }
}

#[test]
fn it_is_recognised_to_the_letter() {
    // As released. A later form must go on being recognised beside it.
    let line = "${sh+'} <#'}; PATH=~/.local/lib/hookctl:$PATH hookctl run secret-guard --scope user || `#>; \
        $env:PATH = $HOME + '/.local/lib/hookctl' + [IO.Path]::PathSeparator + $env:PATH; \
        hookctl run secret-guard --scope user; if ($LASTEXITCODE -eq 0) { exit };` echo '{}'";
    let entry = Entry::new(vec!["secret-guard".into()], Scope::User);
    assert_eq!(recognised(line), Some(entry.clone()));
    assert_eq!(entry.command_on(System::Windows, "echo '{}'").unwrap(), line);
    assert!(entry.command_on(System::MacOs, "").unwrap().starts_with("PATH="));
    for (part, changed) in [
        ("`#>; ", "`#>; mine; "),
        ("user; if", "local; if"),
        ("'{}'", "'{}'; mine"),
        ("'{}'", "'a'; mine; 'b'"),
        ("'{}'", "'a’; mine; ‘b'"),
        ("'{}'", "$(mine)"),
        (" || ", " || mine || "),
    ] {
        assert_eq!(recognised(&line.replace(part, changed)), None, "{changed}");
    }
    let managed = Entry { scope: Scope::Managed, ..entry };
    assert_eq!(recognised(&managed.command_on(System::Windows, "").unwrap()), Some(managed));
}

#[test]
fn powershell_finds_no_syntax_in_it_that_version_5_lacks() {
    let mut sandbox = sandbox();
    let Some(powershell) = sandbox.install_powershell() else { return };
    sandbox.add("secret-guard --scope project");
    let settings = sandbox.read_json(".claude/settings.json");
    let lines = handler::all(&settings).into_iter().filter_map(|handler| handler.command());
    sandbox.write_json("lines.json", &lines.collect());
    let list_tokens = "$found = foreach ($line in Get-Content -Raw lines.json | ConvertFrom-Json) {
            $tokens = $errors = $null
            $null = [Management.Automation.Language.Parser]::ParseInput($line, [ref]$tokens, [ref]$errors)
            $errors
            $tokens.Kind
        }
        ($found | ForEach-Object { [string]$_ } | Sort-Object -Unique) -join ' '";
    let kinds = HookShell::PowerShell(powershell).run(&sandbox, list_tokens, json!({})).exits(0).stdout;
    assert_eq!(
        kinds.trim(),
        "ColonColon Comment EndOfInput Equals Exit Generic Identifier Ieq If LBracket LCurly LParen Number Plus \
         RBracket RCurly RParen Semi StringLiteral Variable"
    );
}
