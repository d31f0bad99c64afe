use std::process::Command;
use std::time::Duration;

use crate::catalog::Entry;
use crate::doctor::finding::Place;
use crate::doctor::{Check, Exam, Finding, Severity};
use crate::protocol::version::{self, FIELDS_IGNORED_UP_TO, Version};
use crate::settings::Document;
use crate::{files, process};

pub const CHECK: Check = Check {
    name: "old-client",
    about: "The installed client is too old for a field. Up to 2.1.138 it ignores `args` and runs the bare command; \
        up to 2.1.240 at least it ignores `onFailure`.",
    bad: r#"Claude Code 2.1.138: {"command": "node", "args": ["check.js"]}"#,
    good: r#"{"command": "node check.js"}"#,
    find,
};

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    let installed = std::cell::LazyCell::new(installed_version);
    let mut findings = Vec::new();
    for (field, last_to_ignore) in FIELDS_IGNORED_UP_TO {
        let mut has_told_of_own = false;
        for hook in exam.sound_hooks().filter(|hook| hook.handler.value.get(field).is_some()) {
            let Some([major, minor, patch]) = installed.filter(|version| *version <= last_to_ignore) else { break };
            let (severity, consequence) = match field {
                "args" => (Severity::Error, "it runs the command without its arguments"),
                _ if Entry::of(&hook.handler).is_none() => (Severity::Warning, "a failure of this hook blocks nothing"),
                _ if std::mem::replace(&mut has_told_of_own, true) => continue,
                _ => (Severity::Note, "hookctl's guards rely on their own fallback and deadline"),
            };
            let finding = Finding::new(
                severity,
                Place::field(hook, field),
                format!("Claude Code {major}.{minor}.{patch} is too old for `{field}`"),
            );
            findings.push(finding.so(consequence).advise("update Claude Code"));
        }
    }
    findings
}

/// From the installation's files where they tell, since starting the client is slow.
fn installed_version() -> Option<Version> {
    let program = dunce::canonicalize(process::find_program("claude")?).ok()?;
    let of_package = || {
        let manifests = program
            .ancestors()
            .skip(1)
            .take(2)
            .filter_map(|folder| files::read(&folder.join("package.json"), files::SIZE_LIMIT).ok());
        let package = manifests
            .map(|bytes| Document::parse(&bytes).value)
            .find(|it| it["name"].as_str().is_some_and(|name| name.contains("claude-code")))?;
        version::parse(package["version"].as_str()?)
    };
    let by_asking = || {
        version::parse(
            str::from_utf8(
                &process::run(Command::new(&program).arg("--version"), b"", Duration::from_secs(3)).ok()??.stdout,
            )
            .ok()?,
        )
    };
    version::parse(program.file_name()?.to_str()?).or_else(of_package).or_else(by_asking)
}
