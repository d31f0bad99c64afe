use crate::client::State;
use crate::client::names::NO_HOOKS_VARIABLES;
use crate::doctor::check::Check;
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, Place, Severity};
use crate::ui;

pub const CHECK: Check = Check {
    name: "hooks-off",
    about: "`disableAllHooks`, or a policy in managed settings, keeps hooks from running. The client does not say so \
        at start-up.",
    bad: r#"{"disableAllHooks": true}"#,
    good: "hookctl enable-all",
    find,
};

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    let mut findings = Vec::new();
    if let Some(off) = exam.sources.off() {
        let count = exam.hooks.iter().filter(|hook| hook.state == State::SwitchedOff).count();
        let finding = Finding::new(
            Severity::error_if(count > 0),
            Place::setting(off.source, off.key),
            format!("hooks are switched off by {}", off.describe()),
        );
        findings.push(
            finding
                .so(format!("the client skips {} here, and any that you add", ui::count(count, "hook")))
                .advise(off.way_out()),
        );
    }
    let is_set = |name: &&str| std::env::var(name).is_ok_and(|value| matches!(value.as_str(), "1" | "true"));
    if let (Some(name), Some(hook)) = (NO_HOOKS_VARIABLES.into_iter().find(is_set), exam.hooks.first()) {
        let finding = Finding::warning(Place::setting(hook.source, "hooks"), format!("{name} is set in this shell"));
        findings.push(finding.so("a client started from it skips these hooks").advise("unset it"));
    }
    findings
}
