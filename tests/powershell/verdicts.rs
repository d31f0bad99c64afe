//! What the guards answer. Nothing here needs PowerShell itself.

use serde_json::{Value, json};

use crate::support::{Sandbox, token};

/// `deny`, `ask` or `pass`, and the reason.
fn judge(sandbox: &Sandbox, entry: &str, line: &str) -> (String, String) {
    let (tool, input) = crate::powershell(line);
    let payload = json!({
        "hook_event_name": "PreToolUse", "session_id": "one", "cwd": sandbox.project, "tool_name": tool, "tool_input": input
    });
    let answer = &sandbox.run_hook(entry, payload.to_string()).exits(0).json()["hookSpecificOutput"];
    let field = |name: &str, otherwise: &str| answer[name].as_str().unwrap_or(otherwise).to_owned();
    (field("permissionDecision", "pass"), field("permissionDecisionReason", ""))
}

#[track_caller]
fn gives(sandbox: &Sandbox, guard: &str, expected: &str, lines: &[&str]) {
    let entry = sandbox.entry(guard, "PreToolUse");
    let judged = lines.iter().map(|line| (line, judge(sandbox, &entry, &line.replace('⏎', "\n"))));
    let wrong = Vec::from_iter(judged.filter(|(_, (verdict, _))| verdict != expected).map(|it| format!("{it:?}")));
    assert!(wrong.is_empty(), "not {expected}:\n{}", wrong.join("\n"));
}

fn labelled_lines_get(label: &str) {
    let sandbox = Sandbox::new();
    sandbox.git_init();
    sandbox.add("command-guard");
    let after_label = include_str!("commands.txt").lines().skip_while(|line| *line != format!("[{label}]")).skip(1);
    let lines = Vec::from_iter(after_label.take_while(|line| !line.is_empty()));
    assert!(lines.len() > 20);
    gives(&sandbox, "command-guard", label, &lines);
}

#[test]
fn the_catastrophic_is_denied() {
    labelled_lines_get("deny");
}

#[test]
fn the_risky_asks() {
    labelled_lines_get("ask");
}

#[test]
fn the_harmless_passes() {
    labelled_lines_get("pass");
}

#[test]
fn the_reason_names_the_cmdlet() {
    let sandbox = Sandbox::new();
    sandbox.add("command-guard");
    let (_, reason) = judge(&sandbox, &sandbox.entry("command-guard", "PreToolUse"), "ri -r .");
    assert!(reason.starts_with("command-guard: `Remove-Item -Recurse .` deletes the whole project"), "{reason}");
}

#[test]
fn the_users_rules_hold_in_either_spelling() {
    let sandbox = Sandbox::new();
    sandbox.git_init();
    sandbox.add(
        "command-guard --set 'allow=Remove-Item -Recurse ../cache/*' --set 'allow=rm -rf ../old' --set branches=main \
         --set 'deny=PowerShell(Invoke-WebRequest:*)' --set 'instead.npm=Use pnpm'",
    );
    gives(&sandbox, "command-guard", "pass", &[r"ri ..\cache\a -r", r"Remove-Item ..\old -Recurse -Force"]);
    gives(
        &sandbox,
        "command-guard",
        "deny",
        &[r"ri -r ..\cache\a, ~", "iwr example.com", "NPM.cmd ci", "cmd /c npm ci"],
    );
    gives(&sandbox, "command-guard", "ask", &["git add .; git commit -m x"]);
}

#[test]
fn file_guard_sees_each_way_to_change_a_file() {
    let sandbox = Sandbox::new();
    sandbox.write("db/schema.sql", "kept");
    sandbox.write(".env", "A=1");
    sandbox.add(r"file-guard --set 'paths=db\schema.sql'");
    let changes = [
        r"Set-Content db\schema.sql x",
        r"'x' >> .\db\schema.sql",
        r"Get-Date | Out-File -FilePath db/schema.sql -Append",
        r"(gc db\schema.sql) -replace 'a', 'b' | sc db\schema.sql",
        r"cd db; Clear-Content *.SQL",
        r"New-Item db -Name schema.sql -Force",
        r"Copy-Item other\schema.sql -Destination db",
        r"Rename-Item db\schema.sql old.sql",
        r"gci db | ri",
        r"gci db -Name | % { ri db/$_ }",
        r"gci db | ? Length -gt 0 | % { sc $_.FullName x }",
        r"gci db | sort Name | select -First 1 | ri",
        r"Remove-Item db -Recurse",
        r"iwr example.com -OutFile db\schema.sql",
        r"[IO.File]::AppendAllText('db\schema.sql', 'x')",
        r"cmd /c 'echo x > db\schema.sql'",
        r"cmd /c move db\schema.sql a",
        r"robocopy empty db /MIR",
    ];
    gives(&sandbox, "file-guard", "deny", &changes);
    gives(&sandbox, "file-guard", "ask", &["Add-Content .env B=2", "Remove-Item *env", "hookctl.exe disable-all"]);
    let harmless = [r"gc db\schema.sql > copy.sql", r"cpi db\schema.sql a", r"ri db\schema.sql -WhatIf"];
    gives(&sandbox, "file-guard", "pass", &harmless);
}

#[test]
fn what_is_saved_is_what_powershell_would_destroy() {
    for (line, lost) in [
        (r"Remove-Item notes\*", "notes/.draft"),
        (r"Remove-Item -LiteralPath 'app\[id]\page.tsx'", "app/[id]/page.tsx"),
        ("Remove-Item 'app/`[id`]/page.tsx'", "app/[id]/page.tsx"),
        ("foreach ($n in gci data -Name) { ri (Join-Path data $n) }", "data/a.zip"),
        ("gci data -Name -Recurse | % { ri data/$_ }", "data/deep/a.zip"),
        ("gci -r -Filter *.md | sls a -List | % { (gc $_.Path) -replace 'a', 'b' | sc $_.Path }", "deep/a.md"),
        ("$m = @{'Notes.txt' = 'x'}; foreach ($k in $m.Keys) { sc $k $m[$k] }", "Notes.txt"),
        ("@{'a.txt' = 'x'}.GetEnumerator() | % { sc $_.Key $_.Value }", "a.txt"),
        (r#"$x = [xml](gc a.csproj); $x.Save("$PWD/a.csproj")"#, "a.csproj"),
        ("Start-Transcript a.txt", "a.txt"),
        ("gci -Recurse -Filter *.log | ri", "deep/down/A.LOG"),
        ("gci | ? { $_.Length -gt 1 } | ri", "Makefile"),
        ("Rename-Item a.txt b.txt; Remove-Item b.txt", "a.txt"),
        (r"Copy-Item ~\a.txt .", "a.txt"),
        ("Set-Location deep; [IO.File]::WriteAllText('a.txt', '')", "a.txt"),
        ("cmd /c del /s *.txt", "deep/a.txt"),
        ("robocopy empty site /MIR", "site/uploads/a.png"),
    ] {
        let sandbox = Sandbox::new();
        let file = sandbox.write(lost, "work");
        sandbox.add("command-guard");
        gives(&sandbox, "command-guard", "pass", &[line]);
        std::fs::remove_file(file).unwrap();
        assert_eq!(sandbox.hookctl("restore --yes").code, Some(0), "{line}");
        assert_eq!(sandbox.read(lost), "work", "{line}");
    }
}

#[test]
fn a_key_is_kept_out_of_a_commit() {
    let sandbox = Sandbox::new();
    sandbox.git_init();
    sandbox.write("src/a.txt", token(1));
    sandbox.write("b.txt", "plain");
    sandbox.add("secret-guard");
    let lines = ["git add -A; if ($?) { git commit -m x }", r"Set-Location .\src; & GIT.exe add .; git commit -m x"];
    gives(&sandbox, "secret-guard", "deny", &lines);
    gives(&sandbox, "secret-guard", "pass", &["git add b.txt; git commit -m x"]);
    sandbox.hookctl("log --blocked --json").says("github");
}

#[test]
fn a_hidden_value_comes_to_no_harm() {
    let sandbox = Sandbox::new();
    let text = format!("MODE=test\nGITHUB={}\n", token(1));
    sandbox.write("conf/app.env", &text);
    sandbox.add("secret-guard");
    let answer = after(&sandbox, r"Get-Content conf\app.env", &text);
    let shown = answer["hookSpecificOutput"]["updatedToolOutput"]["stdout"].as_str().unwrap();
    gives(&sandbox, "secret-guard", "deny", &[&format!("Set-Content conf\\app.env @'\n{shown}'@")]);
    let risks = [r"Remove-Item conf\*", r"(gc conf\app.env) -replace '=.*', '=' | Set-Content conf\app.env"];
    gives(&sandbox, "secret-guard", "ask", &risks);
    let search = format!("gci -r | sls -SimpleMatch '{}' | select -First 3", shown.lines().nth(1).unwrap());
    gives(&sandbox, "secret-guard", "pass", &[r"Add-Content conf\app.env 'PORT=80'", &search]);
}

/// What the guard answers when `line` has printed `output`.
fn after(sandbox: &Sandbox, line: &str, output: &str) -> Value {
    let (tool, input) = crate::powershell(line);
    let response = json!({"stdout": output, "stderr": "", "interrupted": false});
    let call = json!({"tool_name": tool, "tool_input": input, "tool_response": response});
    sandbox.fire("secret-guard", "PostToolUse", call)
}

#[test]
fn a_value_is_known_by_the_file_that_it_came_from() {
    let password = ["Xk92", "mQ7vLp"].concat();
    for (line, is_hidden) in [
        (r"(gc conf\pod.yaml)[2].Split(' ')[-1]", true),
        (r"Set-Location conf; type pod.yaml | select -Last 1", true),
        (r"[IO.File]::ReadAllText('conf\pod.yaml').Substring(41)", true),
        ("Get-Random", false),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("conf/pod.yaml", format!("env:\n  - name: DB_PASSWORD\n    value: {password}\n"));
        sandbox.add("secret-guard");
        assert_eq!(after(&sandbox, line, &password).to_string().contains("[REDACTED:"), is_hidden, "{line}");
    }
}

#[test]
fn a_file_that_was_printed_is_followed() {
    let sandbox = Sandbox::new();
    let file = sandbox.write("conf/app.py", "PORT = 80\n");
    std::fs::File::open(file).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    sandbox.add("secret-guard");
    after(&sandbox, r"Get-Content conf\app.py", "PORT = 80\n");
    sandbox.write("conf/app.py", format!("PORT = 80\nKEY = '{}'\n", token(1)));
    assert_eq!(sandbox.fire_prompt("secret-guard", "go on")["decision"], "block");
}
