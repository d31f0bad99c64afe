use crate::client::event;
use crate::doctor::check::Check;
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, Place};

pub const CHECK: Check = Check {
    name: "long-timeout",
    about: "A timeout is in seconds, not milliseconds. A hook that hangs holds the client for that long; on every \
        prompt, more than the default of 30 is too much.",
    bad: r#""timeout": 5000"#,
    good: r#""timeout": 5"#,
    find,
};

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    let findings = exam.sound_hooks().filter_map(|hook| {
        let (seconds, place) = (hook.handler.value["timeout"].as_f64()?, Place::field(hook, "timeout"));
        if seconds >= 1000.0 && seconds % 500.0 == 0.0 {
            let finding =
                Finding::warning(place, format!("a `timeout` of {seconds} looks like milliseconds, but is in seconds"));
            return Some(
                finding
                    .so(format!("a hook that hangs is waited for {:.0} minutes", seconds / 60.0))
                    .advise(format!("write {}", seconds / 1000.0)),
            );
        }
        let finding =
            Finding::warning(place, format!("a `timeout` of {seconds} seconds is long for a hook on every prompt"));
        let holds_prompts = hook.handler.event == event::PROMPT_SUBMIT && !hook.handler.is_async() && seconds > 30.0;
        holds_prompts.then(|| finding.so("a hook that hangs holds each prompt that long").advise("write 10 or less"))
    });
    findings.collect()
}
