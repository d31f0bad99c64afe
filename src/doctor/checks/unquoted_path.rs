use crate::client::names::PROJECT_VARIABLE;
use crate::doctor::check::Check;
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Failure, Finding, Fix, Place};
use crate::store::edit;
use crate::sys::json::child;

pub const CHECK: Check = Check {
    name: "unquoted-path",
    about: "`$<project variable>` without double quotes falls apart in a folder whose path has a space.",
    bad: r#""command": "$<project variable>/<folder>/hooks/check.sh""#,
    good: r#""command": "\"$<project variable>\"/<folder>/hooks/check.sh""#,
    find,
};

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    let findings = exam.lines().filter(|(_, line)| !line.is_exec_form).filter_map(|(hook, line)| {
        let arguments = line
            .commands
            .iter()
            .filter(|it| !matches!(it.program(), "echo" | "[[" | "export"))
            .flat_map(|command| &command.words);
        let raw = &arguments.map(|word| &word.raw).find(|raw| is_unquoted(raw))?;
        let spellings = [format!("${{{PROJECT_VARIABLE}}}"), format!("${PROJECT_VARIABLE}")];
        let spelling = spellings.iter().find(|spelling| raw.contains(*spelling)).filter(|_| !raw.contains(['"', '\'']));
        let quoted = spelling.map(|spelling| raw.replace(spelling, &format!("\"{spelling}\"")));
        let mended = quoted.and_then(|quoted| line.with_word_replaced(hook.handler.text("command"), raw, &quoted));
        let fix = mended.map(|text| Fix::Patch(edit::replace(child(&hook.handler.pointer, "command"), text)));
        let finding = match exam.places.project.to_string_lossy().contains(' ') && !line.has_branches {
            true => Finding::of_failure(
                hook,
                Place::of(hook),
                format!("`${PROJECT_VARIABLE}` is not quoted, and this project's path has a space"),
                Failure::Fails,
            ),
            false => Finding::warning(Place::of(hook), format!("`${PROJECT_VARIABLE}` is not quoted"))
                .so("the hook breaks in a folder whose path has a space"),
        };
        Some(finding.advise("put double quotes around it").fixed_by(fix))
    });
    findings.collect()
}

/// Whether a word, as written, has the variable before any quote or substitution opens.
pub fn is_unquoted(raw: &str) -> bool {
    let bare = raw.split(['"', '\'', '`', '(', '\\']).next().unwrap_or_default();
    bare.split('$').skip(1).any(|rest| rest.trim_start_matches('{').starts_with(PROJECT_VARIABLE))
}
