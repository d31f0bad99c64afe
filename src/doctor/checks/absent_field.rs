use crate::client::{Hook, event, fields};
use crate::doctor::check::Check;
use crate::doctor::exam::Exam;
use crate::doctor::finding::Finding;
use crate::doctor::script::{Code, has_any, has_word};

pub const CHECK: Check = Check {
    name: "absent-field",
    about: "A hook reads a field that its event lacks, or expects the prompt as an argument. It gets nothing, and so \
        lets everything pass.",
    bad: "jq -r .command",
    good: "jq -r .tool_input.command",
    find,
};

const READS_INPUT: &[&str] = &["stdin", "STDIN", "$(cat", "jq ", "read ", "readFileSync(0", "hookctl field"];

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    exam.code().filter_map(|(hook, code)| wrong_name(hook, &code).or_else(|| from_argument(hook, &code))).collect()
}

fn wrong_name<'a>(hook: &Hook<'a>, code: &Code) -> Option<Finding<'a>> {
    // In JavaScript, what holds the parsed event.
    let parsed = code
        .lines()
        .find_map(|(_, line)| line.split_once("JSON.parse(")?.0.trim_end_matches([' ', '=']).rsplit(' ').next());
    let reads = |line: &str, name: &str| {
        let unpacks = |event: &str| {
            line.contains(&format!("}} = {event}")) && has_word(line.split('}').next().unwrap_or(line), name)
        };
        parsed.is_some_and(|event| has_path(line, &format!("{event}.{name}")) || unpacks(event))
            || line.contains("jq ") && ["'", "\"", " "].iter().any(|before| has_path(line, &format!("{before}.{name}")))
            || has_any(
                line,
                &[
                    &format!(".get('{name}'"),
                    &format!(".get(\"{name}\""),
                    &format!("['{name}']"),
                    &format!("[\"{name}\"]"),
                ],
            )
    };
    let reads_meant = |meant: &str| match meant {
        "prompt" => code.lines().any(|(_, line)| line.contains(".prompt") || reads(line, meant)),
        _ => has_word(code.text(), meant),
    };
    fields::mistaken(hook.handler.event).into_iter().find_map(|(names, meant)| {
        (has_any(code.text(), READS_INPUT) && !code.has_helpers() && !reads_meant(meant)).then_some(())?;
        let (number, name) =
            code.lines().find_map(|(number, line)| Some((number, names.split(' ').find(|it| reads(line, it))?)))?;
        let problem = format!("{} has no field `{name}`", hook.handler.event);
        Some(
            Finding::warning(code.place(hook, number), problem)
                .so("it is always empty")
                .advise(format!("look in `{meant}`")),
        )
    })
}

fn has_path(line: &str, path: &str) -> bool {
    line.match_indices(path)
        .any(|(at, _)| !line[at + path.len()..].starts_with(|it: char| it.is_alphanumeric() || it == '_'))
}

fn from_argument<'a>(hook: &Hook<'a>, code: &Code) -> Option<Finding<'a>> {
    let Code::Script(file) = code else { return None };
    let has_no_argument =
        hook.handler.action().trim_end_matches(['"', '\'']).ends_with(file.path.file_name()?.to_str()?);
    (hook.handler.event == event::PROMPT_SUBMIT && has_no_argument && !has_any(code.text(), READS_INPUT))
        .then_some(())?;
    let takes_prompt = |line: &str| {
        has_any(&line.to_lowercase(), &["prompt", "input", "message"])
            && has_any(line, &["$1", "${1", "argv[1]", "argv[2]"])
    };
    let (number, _) = code.lines().find(|(_, line)| takes_prompt(line) && !line.starts_with("local "))?;
    let finding = Finding::warning(code.place(hook, number), "the client passes no argument");
    Some(finding.so("the prompt is always empty").advise("read `prompt` from the JSON on standard input"))
}
