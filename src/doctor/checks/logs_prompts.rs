use crate::client::event;
use crate::doctor::check::Check;
use crate::doctor::exam::Exam;
use crate::doctor::finding::Finding;
use crate::doctor::script::{Code, has_any, has_word};

pub const CHECK: Check = Check {
    name: "logs-prompts",
    about: "A prompt hook writes the raw prompt to a file. Hooks run side by side, so it also records the prompts \
        that a guard blocks, keys and all.",
    bad: r#""command": "jq -r .prompt >> ~/prompts.log""#,
    good: "hookctl add prompt-log --set text=true",
    find,
};

const WRITES: &[&str] = &[
    ">>",
    "tee ",
    ".write(",
    ".write_text(",
    "json.dump(",
    "appendfile",
    "writefile",
    "logging.info",
    "logger.info",
    "file=f",
];
const READS_INPUT: &[&str] =
    &["stdin", "$(cat)", "`cat`", "$(cat -)", "readfilesync(0", ".prompt", "\"prompt\"", "'prompt'"];
const IS_HARMLESS: &[&str] =
    &["len(", "length", "wc ", "${#", "sha", "hash", "mask", "redact", "stdout", "stderr", "<<e", "<<'"];

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    let findings = exam.code().filter(|(hook, _)| event::is_prompt(hook.handler.event)).filter_map(|(hook, code)| {
        let number = logging_line(&code)?;
        let finding = Finding::warning(code.place(hook, number), "this seems to log the raw prompt");
        Some(
            finding
                .so("pasted secrets end up in a file, even those that a guard blocks")
                .advise("use hookctl's `prompt-log`, or pipe through `hookctl scan --mask`"),
        )
    });
    findings.collect()
}

/// Follows the input from variable to variable, up to a line that writes it.
fn logging_line(code: &Code) -> Option<usize> {
    let mut holders: Vec<String> = Vec::new();
    for (number, line) in code.lines() {
        let mut line = line.to_lowercase().replace("2>>", "");
        line =
            ["2>/dev/null", ">/dev/null", "> /dev/null"].iter().fold(line, |line, discard| line.replace(discard, ""));
        for statement in line.split("; ").filter(|statement| !has_any(statement, IS_HARMLESS)) {
            // A field other than the prompt is not the prompt.
            let picks_other_field =
                has_any(statement, &["jq ", ".get(", "[\"", "['"]) && !has_any(statement, &["prompt", " . ", "'.'"]);
            let has_input = !picks_other_field
                && (has_any(statement, READS_INPUT) || holders.iter().any(|name| has_word(statement, name)));
            let passes_input_on = ["cat >", "cat - >", "cat | tee", "tee ", "jq . ", "jq -c . "]
                .iter()
                .any(|it| statement.starts_with(it));
            if has_any(statement, WRITES) && (has_input || passes_input_on) {
                return Some(number);
            }
            let target =
                statement.split_once('=').or_else(|| statement.split_once(".append(")).map(|(target, _)| target);
            let name =
                target.and_then(|target| target.split_whitespace().last()).filter(|_| has_input && holders.len() < 50);
            holders.extend(name.map(str::to_owned));
        }
    }
    None
}
