use crate::client::Origin;
use crate::client::event::{self, Subject};
use crate::client::matcher::split_rule;
use crate::doctor::check::Check;
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, Place};
use crate::doctor::script::has_any;

pub const CHECK: Check = Check {
    name: "ineffective-field",
    about: "A valid field that does not do what it seems to: `if` outside tool events (the hook never runs), `once` \
        in a settings file, `async` on a hook that means to block.",
    bad: r#""UserPromptSubmit": [{"hooks": [{"type": "command", "command": "./a.sh", "if": "<shell tool>(git *)"}]}]"#,
    good: r#""PreToolUse": [{"hooks": [{"type": "command", "command": "./a.sh", "if": "<shell tool>(git *)"}]}]"#,
    find,
};

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    let mut findings = Vec::new();
    for hook in exam.sound_hooks() {
        let (event, condition) = (hook.handler.event, hook.handler.text("if"));
        if !condition.is_empty() && !matches!(event::subject(event), Some(Subject::Tool | Subject::Unknown)) {
            let finding = Finding::error(
                Place::field(hook, "if"),
                format!("`if` is tested against a tool call, and {event} has none"),
            );
            findings.push(finding.so("the hook never runs").advise("take `if` out, and test in the command"));
        } else if !condition.is_empty() && split_rule(condition).is_none() {
            let finding = Finding::warning(Place::field(hook, "if"), "`if` is not a permission rule");
            findings.push(finding.so("no tool call matches it").advise("write it as `Tool` or `Tool(pattern)`"));
        }
        if hook.handler.value["once"] == true && !matches!(hook.source.origin, Origin::Definition(_)) {
            let finding = Finding::warning(Place::field(hook, "once"), "`once` does nothing in a settings file");
            findings.push(finding.so("the hook runs every time").advise("take it out, and have the command remember"));
        }
    }
    for (hook, code) in
        exam.code().filter(|(hook, _)| hook.handler.value["async"] == true && hook.handler.value["asyncRewake"] != true)
    {
        if event::guards_input(hook.handler.event)
            && has_any(code.text(), &["exit 2", "exit(2)", "\"block\"", "\"deny\""])
        {
            let finding = Finding::warning(Place::field(hook, "async"), "the hook means to block, but is `async`");
            findings
                .push(finding.so("the client does not wait for it, and nothing is blocked").advise("take `async` out"));
        }
    }
    findings
}
