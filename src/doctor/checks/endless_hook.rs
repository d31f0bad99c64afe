use std::cell::LazyCell;

use crate::client::names::starts_client;
use crate::client::{event, fields};
use crate::doctor::check::Check;
use crate::doctor::exam::Exam;
use crate::doctor::finding::Finding;
use crate::doctor::script::{Code, bare, has_any, has_word};
use crate::shell::{self, Context};

pub const CHECK: Check = Check {
    name: "endless-hook",
    about: "A Stop hook sends the model back without asking whether it has just done so, or a hook starts the client, \
        which runs that hook again.",
    bad: "make test || exit 2",
    good: r#"[ "$(jq .stop_hook_active)" = true ] || make test || exit 2"#,
    find,
};

/// Signs that a script counts its tries, or keeps itself from running twice.
const HAS_A_BOUND: &[&str] =
    &["attempt", "retries", "iteration", "max_", "lock", "recurs", "nested", "disableallhooks", "--bare"];

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    let is_bounded = |code: &Code| {
        let text = code.text().to_lowercase().replace("block", "");
        // A marker that it sets, in a file or in the environment.
        let leaves_early = has_any(&text, &["&& exit 0", "then exit 0", "then\n"]);
        let has_marker = leaves_early && has_any(&text, &["touch ", "=1 ", "export "]);
        has_marker || has_any(&text, HAS_A_BOUND) || text.contains(fields::IS_REPEATED_STOP) || code.has_helpers()
    };
    let findings = exam.code().filter(|(_, code)| !is_bounded(code)).filter_map(|(hook, code)| {
        let is_stop = hook.handler.event == event::STOP;
        let sends_back =
            |line: &str| has_word(line, "exit 2") || line.contains("exit(2)") || bare(line).contains("decision:block");
        let runs_each_time = is_stop || matches!(hook.handler.event, event::PROMPT_SUBMIT | event::SESSION_START);
        let commands = LazyCell::new(|| shell::analyze(code.text(), &Context::default()).unwrap_or_default());
        let is_text = |number: usize| {
            commands.iter().any(|it| it.line < number && it.input.is_some() && it.program() == "cat")
                && commands.iter().all(|it| it.line != number)
        };
        let start = code.lines().find(|(number, line)| runs_each_time && starts_client(line) && !is_text(*number));
        if let Some((line, _)) = start {
            let finding =
                Finding::warning(code.place(hook, line), "it starts the client").so("that runs this hook again");
            return Some(finding.advise(r#"start it with --settings '{"disableAllHooks": true}'"#));
        }
        let (line, _) = code.lines().find(|(_, line)| is_stop && !hook.handler.is_async() && sends_back(line))?;
        let finding = Finding::warning(code.place(hook, line), "it sends the model back every time that this fails");
        let advice = format!("exit with 0 when the event's `{}` is true", fields::IS_REPEATED_STOP);
        Some(finding.so("the turn goes round while the model cannot mend it").advise(advice))
    });
    findings.collect()
}
