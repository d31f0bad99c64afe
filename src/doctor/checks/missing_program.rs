use crate::doctor::check::Check;
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Failure, Finding, Place};
use crate::doctor::script::{Code, has_word};
use crate::sys::shells;

pub const CHECK: Check = Check {
    name: "missing-program",
    about: "A command names a program that is not on PATH. Hooks get the client's PATH and read no shell profile, so \
        aliases and functions do not exist for them.",
    bad: r#""command": "prettier --write .""#,
    good: r#""command": "\"$<project variable>\"/node_modules/.bin/prettier --write .""#,
    find,
};

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    let mut findings = Vec::new();
    for (hook, used) in exam.uses().filter(|(_, used)| used.path.is_none() && !used.is_tested) {
        let name = &used.word.text;
        if exam.program(name).is_none() {
            let is_exec_form = hook.handler.args().is_some();
            let advice = if is_exec_form && name.contains(' ') {
                "with `args`, `command` is the program alone"
            } else {
                "install it, or give its full path"
            };
            findings.push(
                Finding::of_failure(hook, Place::of(hook), format!("`{name}` is not on PATH"), used.failure(false))
                    .advise(advice),
            );
        }
    }
    let has_powershell = || exam.program("pwsh").or_else(shells::find_powershell).is_some();
    for hook in exam.sound_hooks().filter(|hook| hook.handler.text("shell") == "powershell" && !has_powershell()) {
        let finding =
            Finding::of_failure(hook, Place::field(hook, "shell"), "PowerShell is not installed", Failure::Fails);
        findings.push(finding.advise("install `pwsh`, or write the command for /bin/sh"));
    }
    for (hook, code) in exam.code().filter(|(_, code)| matches!(code, Code::Script(_)) && code.text().contains("jq")) {
        let uses_jq = |line: &str| {
            has_word(line, "jq") && ["| jq ", "|jq ", "(jq ", "`jq "].iter().any(|it| line.contains(it))
                || line.starts_with("jq ")
        };
        if let Some((number, _)) = code.lines().find(|(_, line)| uses_jq(line)).filter(|_| exam.program("jq").is_none())
        {
            let is_tested = ["-v jq", "which jq", "type jq", "hash jq"].iter().any(|test| code.text().contains(test));
            let finding = Finding::new(
                crate::doctor::Severity::error_if(!is_tested),
                code.place(hook, number),
                "the script needs `jq`, which is not on PATH",
            );
            findings
                .push(finding.so("it cannot read its input, and a guard lets everything pass").advise("install jq"));
        }
    }
    findings
}
