use crate::doctor::script::has_any;
use crate::doctor::{Check, Exam, Finding};
use crate::protocol::event;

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
const NAMES_THE_PROMPT: &[&str] = &[
    "$prompt",
    "${prompt",
    ".prompt",
    "prompt)",
    "prompt}",
    "prompt +",
    "prompt,",
    "prompt\"]",
    "prompt']",
    "_prompt",
    "$input",
    "${input",
    "$(cat)",
    "payload",
    "data",
    "stdin",
];
const IS_HARMLESS: &[&str] =
    &["len(", "length", "wc ", "${#", "sha", "hash", "mask", "redact", "stdout", "stderr", "<<e", "<<'", "/dev/null"];

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    let findings = exam.code().filter(|(hook, _)| event::is_prompt(hook.handler.event)).filter_map(|(hook, code)| {
        let (number, _) =
            code.lines().find(|(_, line)| logs(&line.to_lowercase().replace("2>/dev/null", "").replace("2>>", "")))?;
        let finding = Finding::warning(code.place(hook, number), "this seems to log the raw prompt");
        Some(
            finding
                .so("pasted secrets end up in a file, even those that a guard blocks")
                .advise("use hookctl's `prompt-log`, or pipe through `hookctl scan --mask`"),
        )
    });
    findings.collect()
}

fn logs(line: &str) -> bool {
    let passes_input_on =
        ["cat >", "cat - >", "cat | tee", "tee ", "jq . ", "jq -c . "].iter().any(|start| line.starts_with(start));
    (passes_input_on || has_any(line, WRITES) && has_any(line, NAMES_THE_PROMPT)) && !has_any(line, IS_HARMLESS)
}
