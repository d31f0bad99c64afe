use regex::Regex;

use crate::client::names::PROJECT_VARIABLE;
use crate::client::{Hook, entry, hook_shell};
use crate::doctor::check::Check;
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Failure, Finding, Fix, Place};
use crate::sys::shells::{self, Shell};
use crate::sys::system::System;

pub const CHECK: Check = Check {
    name: "wrong-shell",
    about: "A command is written for `sh`, and PowerShell runs it: because it has `\"shell\": \"powershell\"`, or on \
        Windows because Git Bash is missing. No other check reads a command that PowerShell runs. On Windows, a \
        batch file such as `npx` cannot be started with `args`.",
    bad: r#""command": "\"$<project variable>\"/check.ps1", "shell": "powershell""#,
    good: r#""command": "& \"$env:<project variable>/check.ps1\"", "shell": "powershell""#,
    find,
};

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    let in_powershell = |hook: &Hook| hook_shell::of(&hook.handler) == Some(&Shell::PowerShell);
    let finding = |hook: &Hook<'a>, what: &str| {
        Finding::of_failure(hook, Place::of(hook), format!("PowerShell runs this command, and {what}"), Failure::Fails)
    };
    let mut findings = Vec::new();
    for (hook, name, entry) in exam.installations().filter(|(hook, ..)| in_powershell(hook)) {
        if !entry::suits_powershell(hook.handler.text("command")) {
            let finding = finding(hook, "this form of hookctl's entry is for `sh` alone");
            let advice = format!("run `hookctl add {name} --scope {}`", entry.scope);
            findings.push(finding.advise(advice).fixed_by(Some(Fix::Update(name.to_owned(), entry.clone()))));
        }
    }
    for hook in exam
        .sound_hooks()
        .filter(|hook| hook.own.is_none() && in_powershell(hook) && hook.handler.text("shell") != "bash")
    {
        let advice = match hook.handler.text("shell") {
            "powershell" => "write it for PowerShell, or take `shell` out",
            _ => "install Git for Windows, or write it for PowerShell",
        };
        findings.extend(hook.handler.command().and_then(only_for_sh).map(|what| finding(hook, &what).advise(advice)));
    }
    findings.extend(exam.sound_hooks().filter_map(|hook| without_its_shell(exam, hook)));
    findings
}

fn without_its_shell<'a>(exam: &Exam, hook: &Hook<'a>) -> Option<Finding<'a>> {
    let command = hook.handler.command()?;
    let (problem, advice) = match hook_shell::of(&hook.handler) {
        Some(Shell::PowerShell) if hook.handler.text("shell") == "bash" => {
            ("it asks for bash, and Git Bash is missing".to_owned(), "install Git for Windows")
        }
        None if exam
            .program(&hook.source.expand(command, exam.places))
            .is_some_and(|it| shells::is_batch_file(&it)) =>
        {
            (format!("`{command}` is a batch file, and with `args` no shell starts it"), "drop `args`, or name an .exe")
        }
        _ => return None,
    };
    Some(Finding::of_failure(hook, Place::of(hook), problem, Failure::Fails).advise(advice))
}

/// What PowerShell makes of a part of `command` that only `sh` understands.
fn only_for_sh(command: &str) -> Option<String> {
    let has = |text: &str, pattern: &str| Regex::new(pattern).is_ok_and(|pattern| pattern.is_match(text));
    // What stands in quotes may be meant for another shell.
    let unquoted = Regex::new(r#"'[^']*'|"[^"]*""#).ok()?.replace_all(command, "''");
    let is_version_5 = || shells::find_powershell().is_some_and(|path| path.ends_with("powershell.exe"));
    let variable = format!(r"\${PROJECT_VARIABLE}\b");
    Some(match () {
        () if has(command, r"^\s*\w+=") => "takes the assignment at its start for a program".to_owned(),
        () if has(&unquoted, r"^\s*''(/|\s+([\w']|--))") => "needs `&` before a program in quotes".to_owned(),
        () if has(command, &variable) && !has(command, &format!(r"{variable}\s*=|\b(ba)?sh -c")) => {
            format!("knows `${PROJECT_VARIABLE}` only as `$env:{PROJECT_VARIABLE}`")
        }
        () if has(&unquoted, r"\|\||&&") && is_version_5() => "its version 5.1 has no `||` or `&&`".to_owned(),
        () if System::HERE == System::Windows && has(&unquoted, r">\s*/dev/null") => "has no /dev/null".to_owned(),
        () if System::HERE == System::Windows && has(command, r"^\s*\S+\.sh(\s|$)") => {
            "cannot run a shell script".to_owned()
        }
        () => return None,
    })
}
