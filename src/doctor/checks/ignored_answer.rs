use crate::client::fields::{EVENT_NAME, WRAPPED, WRAPPER};
use crate::doctor::check::Check;
use crate::doctor::exam::Exam;
use crate::doctor::finding::Finding;
use crate::doctor::script::{Code, bare, has_any, has_word};

pub const CHECK: Check = Check {
    name: "ignored-answer",
    about: "A hook answers in a shape that the client ignores, so its decision or its context has no effect.",
    bad: r#"{"permissionDecision": "deny"}"#,
    good: r#"{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny"}}"#,
    find,
};

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    let findings = exam.code().filter_map(|(hook, code)| {
        let (line, problem) = mistake(&code)?;
        let advice = format!(r#"answer with {{"{WRAPPER}": {{"{EVENT_NAME}": "{}", ...}}}}"#, hook.handler.event);
        Some(Finding::warning(code.place(hook, line), problem).so("the client ignores that answer").advise(advice))
    });
    findings.collect()
}

fn mistake(code: &Code) -> Option<(usize, String)> {
    let line_of = |word: &str| code.lines().find(|(_, line)| has_word(line, word)).map(|(number, _)| number);
    let line_with = |json: &[&str]| code.lines().find(|(_, line)| has_any(&bare(line), json)).map(|(number, _)| number);
    if let Some(line) = line_with(&["permissionDecision:block"]) {
        return Some((line, "`permissionDecision` says \"deny\" to block".to_owned()));
    }
    if code.has_helpers() {
        return None;
    }
    if let Some(line) = line_of(WRAPPER) {
        return line_of(EVENT_NAME).is_none().then(|| (line, format!("`{WRAPPER}` lacks `{EVENT_NAME}`")));
    }
    if let Some((line, field)) = WRAPPED.iter().find_map(|field| Some((line_of(field)?, field))) {
        return Some((line, format!("`{field}` stands outside `{WRAPPER}`")));
    }
    let line = line_with(&["{decision:deny", "{decision:ask"])?;
    Some((line, "`decision` can only be \"block\" or \"approve\"".to_owned()))
}
