use crate::client::version::{self, FIELDS_IGNORED_UP_TO};
use crate::doctor::check::Check;
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, Place, Severity};

pub const CHECK: Check = Check {
    name: "old-client",
    about: "The installed client is too old for a field. Up to 2.1.138 it ignores `args` and runs the bare command; \
        up to 2.1.240 at least it ignores `onFailure`.",
    bad: r#"Claude Code 2.1.138: {"command": "node", "args": ["check.js"]}"#,
    good: r#"{"command": "node check.js"}"#,
    find,
};

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    let installed = std::cell::LazyCell::new(version::installed);
    let mut findings = Vec::new();
    for (field, last_to_ignore) in FIELDS_IGNORED_UP_TO {
        let mut has_told_of_own = false;
        for hook in exam.sound_hooks().filter(|hook| hook.handler.value.get(field).is_some()) {
            let Some([major, minor, patch]) = installed.filter(|version| *version <= last_to_ignore) else { break };
            let (severity, consequence) = match field {
                "args" => (Severity::Error, "it runs the command without its arguments"),
                _ if hook.own.is_none() => (Severity::Warning, "a failure of this hook blocks nothing"),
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
