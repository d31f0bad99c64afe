//! `doctor --probe`: what only running a prompt hook can show.

use std::time::Duration;

use super::check::Check;
use super::exam::Exam;
use super::finding::{Failure, Finding, Place, Severity};
use crate::client::CONTEXT_CAP;
use crate::client::rehearsal::Run;

pub const HARMLESS_PROMPT: &str = "Please list the files in this folder.";

const SLOW: Duration = Duration::from_millis(500);

pub const CHECK: Check = Check {
    name: "probe",
    about: "With `--probe`, each prompt hook is run once with a harmless prompt. This reports its time, a failure, \
        a block, output before its JSON (which cancels the answer), plain output (which reaches the model), and \
        context past the client's cap.",
    bad: "echo checking...\necho '{\"decision\": \"block\"}'",
    good: "echo checking... >&2\necho '{\"decision\": \"block\", \"reason\": \"say why\"}'",
    find: |_: &Exam| Vec::new(),
};

pub fn findings<'a>(run: &Run<'a, '_>) -> Vec<Finding<'a>> {
    let (hook, answer) = (run.hook, &run.answer);
    let place = || Place::of(hook);
    let timing = format!("the hook took {:.0} ms", run.took.as_secs_f64() * 1000.0);
    let mut findings = vec![match run.took > SLOW && !hook.handler.is_async() {
        true => Finding::warning(place(), timing)
            .so("every prompt waits that long")
            .advise("speed it up, or make it `async`"),
        false => Finding::new(Severity::Note, place(), timing)
            .so("every prompt waits that long at most")
            .advise("none needed"),
    }];
    if let Some(failure) = &answer.failure {
        findings.push(
            Finding::of_failure(hook, place(), format!("the hook {failure}"), Failure::Fails)
                .advise("run it with `hookctl test`"),
        );
    } else if let Some(reason) = &answer.block {
        let problem = format!(
            "the hook blocked a harmless prompt ({})",
            if reason.is_empty() { "with no reason" } else { reason }
        );
        findings.push(
            Finding::of_failure(hook, place(), problem, Failure::Blocks)
                .advise("block only what is meant, and give a `reason`"),
        );
    }
    let length = answer.context.as_deref().unwrap_or_default().encode_utf16().count();
    if answer.has_buried_json {
        let finding = Finding::error(place(), "stray output stands around the hook's JSON");
        findings.push(
            finding
                .so("its answer, even a block, is cancelled and reaches the model as text")
                .advise("print the rest to stderr"),
        );
    } else if answer.is_plain_text && length > 0 {
        let start: String = answer.context.as_deref().unwrap_or_default().lines().next().unwrap_or_default().into();
        let finding = Finding::warning(
            place(),
            format!(
                "the hook printed plain text, `{}`",
                crate::ui::masked(&start).chars().take(60).collect::<String>()
            ),
        );
        findings.push(
            finding
                .so("that reaches the model with every prompt")
                .advise("print logs to stderr, and context as `additionalContext`"),
        );
    }
    if let Some(field) = answer.misplaced_field {
        let finding = Finding::error(place(), format!("`{field}` stands at the top of the hook's JSON"));
        findings
            .push(finding.so("the client ignores it").advise("put it in `hookSpecificOutput`, beside `hookEventName`"));
    }
    if length > CONTEXT_CAP {
        let finding =
            Finding::warning(place(), format!("its context is {length} characters, over the client's cap of 10,000"));
        findings.push(finding.so("the model gets only a 2 KB preview and a file path").advise("shorten it"));
    }
    findings.iter_mut().for_each(|finding| finding.check = CHECK.name);
    findings
}
