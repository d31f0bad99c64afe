use crate::client::event;
use crate::doctor::check::Check;
use crate::doctor::exam::Exam;
use crate::doctor::finding::Finding;
use crate::doctor::script::{Code, has_any, has_word};

pub const CHECK: Check = Check {
    name: "exit-1",
    about: "A guard ends with exit code 1. Only 2 blocks; the client takes any other code for a broken hook and goes \
        on.",
    bad: "grep -q 'rm -rf' && { echo blocked >&2; exit 1; }",
    good: "grep -q 'rm -rf' && { echo blocked >&2; exit 2; }",
    find,
};

const MEANS_TO_BLOCK: &[&str] =
    &["block", "deny", "denied", "not allowed", "forbid", "refus", "reject", "禁止", "ブロック", "차단", "금지"];
const KNOWS_BETTER: &[&str] = &["non-block", "nonblock", "not block", "n't block", "without block"];
const HANDLES_ERROR: &[&str] = &["except", "catch", "usage", "not found", "required", "install", "json", "cd "];
const BLOCKS_PROPERLY: &[&str] = &["exit 2", "exit(2)", "permissiondecision", "\"decision\"", "'decision'"];

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    let guards =
        exam.code().filter(|(hook, _)| event::guards_input(hook.handler.event) && !hook.handler.blocks_on_failure());
    let findings = guards.filter_map(|(hook, code)| {
        let finding = Finding::warning(code.place(hook, mistaken_exit(&code)?), "exit code 1 does not block");
        Some(finding.so("what the hook means to stop goes ahead").advise("exit with 2, and give the reason on stderr"))
    });
    findings.collect()
}

fn mistaken_exit(code: &Code) -> Option<usize> {
    let mut exits = code.lines().filter(|(_, line)| has_word(line, "exit 1") || line.contains("exit(1)")).peekable();
    exits.peek()?;
    let text = code.text().to_lowercase();
    let (lines, blocks_elsewhere) = (text.lines().collect::<Vec<_>>(), has_any(&text, BLOCKS_PROPERLY));
    let is_mistaken = |number: &usize| {
        let near = lines[number.saturating_sub(3)..*number].join("\n");
        let is_only_verdict = !blocks_elsewhere && (matches!(code, Code::Inline(_)) || !has_any(&near, HANDLES_ERROR));
        !has_any(&near, KNOWS_BETTER)
            && !has_any(&near, BLOCKS_PROPERLY)
            && (has_any(&near, MEANS_TO_BLOCK) || is_only_verdict)
    };
    exits.map(|(number, _)| number).find(is_mistaken)
}
