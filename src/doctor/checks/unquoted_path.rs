use crate::doctor::finding::{Failure, Fix, Place};
use crate::doctor::{Check, Exam, Finding};
use crate::protocol::json::child;
use crate::settings::edit;

pub const CHECK: Check = Check {
    name: "unquoted-path",
    about: "`$CLAUDE_PROJECT_DIR` without double quotes falls apart in a folder whose path has a space.",
    bad: r#""command": "$CLAUDE_PROJECT_DIR/.claude/hooks/check.sh""#,
    good: r#""command": "\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/check.sh""#,
    find,
};

const SPELLINGS: [&str; 2] = ["${CLAUDE_PROJECT_DIR}", "$CLAUDE_PROJECT_DIR"];

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    let findings = exam.lines().filter(|(_, line)| !line.is_exec_form).filter_map(|(hook, line)| {
        let arguments = line
            .commands
            .iter()
            .filter(|it| !matches!(it.program(), "echo" | "[[" | "export"))
            .flat_map(|command| &command.words);
        let raw = &arguments.map(|word| &word.raw).find(|raw| is_unquoted(raw))?;
        let spelling =
            SPELLINGS.iter().find(|spelling| raw.contains(**spelling)).filter(|_| !raw.contains(['"', '\'']));
        let quoted = spelling.map(|spelling| raw.replace(spelling, &format!("\"{spelling}\"")));
        let mended = quoted.and_then(|quoted| line.with_word_replaced(hook.handler.text("command"), raw, &quoted));
        let fix = mended.map(|text| Fix::Patch(edit::replace(child(&hook.handler.pointer, "command"), text)));
        let finding = match exam.places.project.to_string_lossy().contains(' ') && !line.has_branches {
            true => Finding::of_failure(
                hook,
                Place::of(hook),
                "`$CLAUDE_PROJECT_DIR` is not quoted, and this project's path has a space",
                Failure::Fails,
            ),
            false => Finding::warning(Place::of(hook), "`$CLAUDE_PROJECT_DIR` is not quoted")
                .so("the hook breaks in a folder whose path has a space"),
        };
        Some(finding.advise("put double quotes around it").fixed_by(fix))
    });
    findings.collect()
}

/// Whether a word, as written, has the variable before any quote or substitution opens.
pub fn is_unquoted(raw: &str) -> bool {
    let bare = raw.split(['"', '\'', '`', '(', '\\']).next().unwrap_or_default();
    bare.contains("$CLAUDE_PROJECT_DIR") || bare.contains("${CLAUDE_PROJECT_DIR")
}
