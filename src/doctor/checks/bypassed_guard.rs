use crate::client::event;
use crate::doctor::check::Check;
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, Place};
use crate::hooks::privacy;
use crate::sys::program;

pub const CHECK: Check = Check {
    name: "bypassed-guard",
    about: "A hook of type `prompt`, `agent` or `http` runs beside a guard. It sends its raw input while the guard \
        is still deciding.",
    bad: r#""UserPromptSubmit": [{"hooks": [{"type": "prompt", "prompt": "Is this safe? $ARGUMENTS"}]}]"#,
    good: r#""UserPromptSubmit": [{"hooks": [{"type": "command", "command": "./is-safe.sh"}]}]"#,
    find,
};

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    let Some((_, guard, _)) = exam.installations().find(|(_, name, _)| privacy::is_guard(name)) else {
        return Vec::new();
    };
    let sees_raw_text =
        |event: &str| event::is_prompt(event) || matches!(event, event::POST_TOOL_USE | event::TOOL_FAILURE);
    let senders = exam.sound_hooks().filter(|hook| {
        sees_raw_text(hook.handler.event) && matches!(hook.handler.text("type"), "prompt" | "agent" | "http")
    });
    let findings = senders.map(|hook| {
        let problem =
            format!("this `{}` hook sends the raw input of {}", hook.handler.text("type"), hook.handler.event);
        let finding = Finding::warning(Place::field(hook, "type"), problem)
            .so(format!("what {guard} blocks or redacts goes out all the same"));
        finding
            .advise(format!(
                "`{}`, or do its job in a local command",
                program::command(&format!("disable {}", hook.id))
            ))
            .urgent()
    });
    findings.collect()
}
