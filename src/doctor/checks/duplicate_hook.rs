use std::collections::HashMap;

use crate::client::Hook;
use crate::doctor::check::Check;
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, Fix, Place, Severity};

pub const CHECK: Check = Check {
    name: "duplicate-hook",
    about: "The same hook stands twice. The client runs it once, so removing one copy changes nothing, which \
        confuses whoever tries.",
    bad: r#""Stop": [{"hooks": [A]}, {"hooks": [A]}]"#,
    good: r#""Stop": [{"hooks": [A]}]"#,
    find,
};

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    let mut first: HashMap<_, &Hook> = HashMap::new();
    let mut findings = Vec::new();
    for hook in exam.sound_hooks().filter(|hook| hook.source.is_settings()) {
        let handler = &hook.handler;
        let matcher = if handler.matcher == "*" { "" } else { handler.matcher };
        let Some(other) = first.insert((handler.event, matcher, handler.text("if"), handler.action()), hook) else {
            continue;
        };
        let finding = if other.source.path == hook.source.path {
            // A group's remarks would go with its last handler.
            let group = handler
                .group
                .as_ref()
                .and_then(|group| hook.source.document.value.pointer(group.as_str())?.as_object());
            let is_exact = other.handler.value == handler.value
                && group.is_some_and(|it| it.keys().all(|key| key == "hooks" || key == "matcher"));
            Finding::warning(Place::of(hook), "this hook is a duplicate of one above")
                .fixed_by(is_exact.then(|| Fix::RemoveHandler(handler.pointer.clone())))
        } else {
            Finding::new(
                Severity::Note,
                Place::of(hook),
                format!("this hook is a duplicate of one in {}", other.source.path.display()),
            )
        };
        findings.push(finding.so("the client runs only one of them").advise("remove one"));
    }
    findings
}
