use crate::client::event;
use crate::doctor::check::Check;
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, Place};
use crate::doctor::script::Code;
use crate::shell::{Command, is_listed};

pub const CHECK: Check = Check {
    name: "unseen-output",
    about: "A hook does nothing but print plain text, around a tool call, where the model does not get to see it.",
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
    let is_unseen = |name: &str| matches!(name, event::PRE_TOOL_USE | event::POST_TOOL_USE);
    let only_prints = |code: &Code| {
        let prints = |line: &str| {
            let text = ["echo ", "print(", "console.log("].iter().find_map(|start| line.strip_prefix(start));
            text.is_some_and(|text| {
                text.starts_with(['"', '\'']) && !text.contains(['{', '>', '|', '$', '\\', '=', '`', '&'])
            })
        };
        let mut lines = code.lines().filter(|(_, line)| !line.is_empty() && *line != "exit 0").peekable();
        matches!(code, Code::Script(_)) && lines.peek().is_some() && lines.all(|(_, line)| prints(line))
    };
    let scripts = exam.code().filter(|(hook, code)| is_unseen(hook.handler.event) && only_prints(code));
    let idle = exam.lines().filter(|(hook, line)| {
        is_unseen(hook.handler.event) && !line.commands.is_empty() && line.commands.iter().all(prints_words)
    });
    idle.map(|(hook, _)| hook)
        .chain(scripts.map(|(hook, _)| hook))
        .map(|hook| {
            Finding::warning(
                Place::of(hook),
                format!("plain output on {} does not reach the model", hook.handler.event),
            )
            .so("the hook has no effect")
            .advise("print JSON: `systemMessage` is for you, `hookSpecificOutput.additionalContext` for the model")
        })
        .collect()
}
