use crate::client::{Hook, event};
use crate::doctor::check::Check;
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Failure, Finding, Place};
use crate::doctor::script::has_word;
use crate::shell::{self, Command, Context};

pub const CHECK: Check = Check {
    name: "always-blocks",
    about: "A hook that blocks whatever it is given, because it ends in `exit 2` or prints a block with no condition \
        before it.",
    bad: r#""command": "echo 'Remember the tests' >&2; exit 2""#,
    good: r#""command": "echo 'Remember the tests'""#,
    find,
};

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    let mut findings = Vec::new();
    for (hook, code) in exam.code().filter(|(hook, _)| {
        matches!(hook.handler.event, event::PROMPT_SUBMIT | event::STOP) && !hook.handler.is_async()
    }) {
        // In Python, a line that is not indented is under no condition.
        let first_exit = (1..).zip(code.text().lines()).find(|(_, line)| line.contains("exit("));
        if let Some((number, _)) = first_exit.filter(|(_, line)| matches!(line.trim_end(), "sys.exit(2)" | "exit(2)")) {
            findings.push(finding(hook, code.place(hook, number)));
        }
        let has_branch = |line: &str| {
            line.contains(['|', '&', '[']) && !line.ends_with(">&2") && !line.contains(">&2;")
                || ["if", "case", "while", "for", "trap", "set"].iter().any(|it| has_word(line, it))
        };
        let may_block = ["exit", "block", "false"].iter().any(|word| code.text().contains(word));
        if !may_block || code.lines().any(|(_, line)| has_branch(line)) {
            continue;
        }
        let commands = shell::analyze(code.text(), &Context::default()).unwrap_or_default();
        let mut until_exit =
            commands.split_inclusive(|command| command.program() == "exit").next().unwrap_or_default().iter();
        if let Some(command) =
            until_exit.find(|command| blocks(command, hook.handler.blocks_on_failure(), commands.len() == 1))
        {
            findings.push(finding(hook, code.place(hook, command.line)));
        }
    }
    findings
}

fn finding<'a>(hook: &Hook, place: Place<'a>) -> Finding<'a> {
    let finding = Finding::of_failure(hook, place, "nothing decides whether this blocks", Failure::Blocks);
    finding.advise("put it under a condition, or `hookctl disable` the hook")
}

fn blocks(command: &Command, on_any_failure: bool, is_alone: bool) -> bool {
    let last = command.arguments().last().map_or("0", |word| &word.text);
    match command.program() {
        "exit" => last == "2" || on_any_failure && last.parse::<u8>().is_ok_and(|code| code != 0),
        "false" => on_any_failure && is_alone,
        "echo" | "printf" => {
            command.redirects.is_empty()
                && serde_json::from_str(last).is_ok_and(|answer: serde_json::Value| answer["decision"] == "block")
        }
        _ => false,
    }
}
