use crate::doctor::finding::Place;
use crate::doctor::{Check, Exam, Finding};
use crate::hooks::privacy;
use crate::protocol::event;

pub const CHECK: Check = Check {
    name: "bypassed-guard",
    about: "A hook of type `prompt`, `agent` or `http` runs beside a guard. It sends its raw input while the guard \
        is still deciding.",
    bad: r#""UserPromptSubmit": [{"hooks": [{"type": "prompt", "prompt": "Is this safe? $ARGUMENTS"}]}]"#,
    good: r#""UserPromptSubmit": [{"hooks": [{"type": "command", "command": "./is-safe.sh"}]}]"#,
    find,
};

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    let Some((_, guard)) = exam.entries().find(|(_, entry)| privacy::is_guard(&entry.name)) else { return Vec::new() };
    let sees_raw_text =
        |event: &str| event::is_prompt(event) || matches!(event, event::POST_TOOL_USE | event::TOOL_FAILURE);
    let senders = exam.sound_hooks().filter(|hook| {
        sees_raw_text(hook.handler.event) && matches!(hook.handler.text("type"), "prompt" | "agent" | "http")
    });
    let findings = senders.map(|hook| {
        let problem =
            format!("this `{}` hook sends the raw input of {}", hook.handler.text("type"), hook.handler.event);
        let finding = Finding::warning(Place::field(hook, "type"), problem)
            .so(format!("what {} blocks or redacts goes out all the same", guard.name));
        finding.advise(format!("`hookctl disable {}`, or do its job in a local command", hook.id)).urgent()
    });
    findings.collect()
}
