//! The real client with PowerShell 7. Each line touches only files of its own sandbox.

use serde_json::json;

use crate::powershell;
use crate::support::{Client, Sandbox, have, token};

/// One in which the client offers its PowerShell tool.
fn sandbox() -> Option<Sandbox> {
    let program = have("pwsh").then(|| which::which("pwsh").unwrap())?;
    let mut sandbox = Sandbox::new();
    let path = format!("{}:{}", sandbox.env["PATH"], program.parent().unwrap().display());
    sandbox.set("PATH", path);
    sandbox.set("CLAUDE_CODE_USE_POWERSHELL_TOOL", "1");
    sandbox.set("POWERSHELL_TELEMETRY_OPTOUT", "1");
    sandbox.set("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1");
    Some(sandbox)
}

#[test]
fn a_denied_deletion_does_not_run() {
    let Some(sandbox) = sandbox() else { return };
    let Some(client) = Client::start(&sandbox) else { return };
    let file = sandbox.write("work.txt", "kept");
    let calls = [powershell("Get-ChildItem | Remove-Item -Recurse")];
    sandbox.add("command-guard");
    client.with_tools(&calls).sends("deletes the whole project");
    assert!(file.exists());
    sandbox.hookctl("remove --all --yes").exits(0);
    client.with_tools(&calls);
    assert!(!file.exists());
}

#[test]
fn a_protected_file_stays_as_it_is() {
    let Some(sandbox) = sandbox() else { return };
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.write("db/schema.sql", "kept");
    sandbox.add("file-guard --set paths=db/schema.sql");
    let calls = [r"Set-Content db\schema.sql new", r"Set-Content db\other.sql new"].map(powershell);
    client.with_tools(&calls).sends("is protected by");
    assert_eq!([sandbox.read("db/schema.sql"), sandbox.read("db/other.sql")], ["kept", "new\n"]);
}

#[test]
fn what_a_line_destroys_can_be_restored() {
    let Some(sandbox) = sandbox() else { return };
    let Some(client) = Client::start(&sandbox) else { return };
    let names = ["メモ/.draft", "メモ/회의.md", "a.txt", "b.LOG"];
    names.iter().for_each(|name| drop(sandbox.write(name, name)));
    sandbox.add("command-guard");
    let line = r"ri .\メモ -r -fo; 'new' | Out-File a.txt; gci | ? Extension -eq .log | % { $_.Delete() }";
    client.with_tools(&[powershell(line)]);
    assert_eq!(names.map(|name| sandbox.path(name).exists()), [false, false, true, false]);
    assert_eq!(sandbox.read("a.txt"), "new\n");
    sandbox.hookctl("restore --yes").exits(0);
    assert_eq!(names.map(|name| sandbox.read(name)), names);
}

/// Without the guard the calls must leak; with it they must not, with its mod or without.
fn closes(sandbox: &Sandbox, calls: &[(&str, serde_json::Value)], is_masked_by_hooks: bool) {
    let Some(client) = Client::start(sandbox) else { return };
    sandbox.write("conf/app.txt", format!("MODE=test\nGITHUB={}\n", token(1)));
    client.with_tools(calls).sends(&token(1));
    sandbox.add("secret-guard");
    client.with_tools(calls).withholds(&token(1)).sends("GITHUB=[REDACTED:");
    sandbox.add("secret-guard --set mod=false");
    let turn = client.with_tools(calls).withholds(&token(1));
    assert_eq!(turn.sent.contains("GITHUB=[REDACTED:"), is_masked_by_hooks);
}

#[test]
fn a_result_is_masked() {
    let Some(sandbox) = sandbox() else { return };
    closes(&sandbox, &[powershell(r"Get-Content conf\app.txt")], true);
}

#[test]
fn a_failing_command_is_masked() {
    let Some(sandbox) = sandbox() else { return };
    closes(&sandbox, &[powershell(r"Get-Content conf\app.txt; exit 3")], false);
}

#[test]
fn a_skills_inline_powershell_is_checked() {
    let Some(sandbox) = sandbox() else { return };
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.write("conf/app.txt", format!("GITHUB={}\n", token(1)));
    sandbox.write("plain.txt", "nothing private");
    let skills =
        [("key", r"Get-Content conf\app.txt"), ("plain", "gc plain.txt"), ("code", "[IO.File]::Create('made')")];
    for (name, line) in skills {
        let text = format!("---\ndescription: A\nshell: powershell\nallowed-tools: PowerShell\n---\nSee !`{line}`\n");
        sandbox.write(format!(".claude/skills/{name}/SKILL.md"), text);
    }
    client.prompt("/key").sends(&token(1));
    sandbox.add("secret-guard");
    client.prompt("/key").withholds(&token(1));
    sandbox.add("secret-guard --set mod=false");
    client.prompt("/key").withholds(&token(1)).shows("the output of its shell command");
    client.with_tools(&[("Skill", json!({"skill": "key"}))]).withholds(&token(1));
    client.prompt("/plain").sends("nothing private");
    client.prompt("/code").shows("would be sent unchecked");
    assert!(!sandbox.path("made").exists());
}
