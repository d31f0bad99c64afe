use crate::client::event;
use crate::doctor::check::Check;
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, Place};
use crate::shell::{Command, is_listed};

pub const CHECK: Check = Check {
    name: "unseen-output",
    about: "A hook does nothing but print plain text, on an event whose plain text neither the model nor you get to see.",
    bad: "PostToolUse: echo 'Update the changelog'",
    good: r#"PostToolUse: echo '{"systemMessage": "Update the changelog"}'"#,
    find,
};

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    let prints_words = |command: &Command| {
        let is_plain =
            |text: &str| !text.trim_start().starts_with('{') && !text.contains(['\\', '\x07', crate::shell::UNKNOWN]);
        is_listed("echo printf", command.program())
            && command.redirects.is_empty()
            && command.arguments().iter().all(|word| is_plain(&word.text))
    };
    let is_unseen = |name: &str| matches!(name, event::PRE_TOOL_USE | event::POST_TOOL_USE | event::STOP);
    let idle = exam.lines().filter(|(hook, line)| {
        is_unseen(hook.handler.event) && !line.commands.is_empty() && line.commands.iter().all(prints_words)
    });
    idle.map(|(hook, _)| {
        Finding::warning(Place::of(hook), format!("plain output on {} does not reach the model", hook.handler.event))
            .so("the hook has no effect")
            .advise("print JSON: `systemMessage` is for you, `hookSpecificOutput.additionalContext` for the model")
    })
    .collect()
}
