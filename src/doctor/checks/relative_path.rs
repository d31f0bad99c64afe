use json_patch::PatchOperation;

use crate::client::Hook;
use crate::client::names::PROJECT_VARIABLE;
use crate::doctor::check::Check;
use crate::doctor::command_line::{CommandLine, Use};
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, Fix, Place};
use crate::model::Scope;
use crate::store::edit;
use crate::sys::json::child;

pub const CHECK: Check = Check {
    name: "relative-path",
    about: "A script is named by a relative path. A hook's working folder follows the model's `cd`, so the path \
        stops leading to it.",
    bad: r#""command": "python3 <folder>/hooks/check.py""#,
    good: r#""command": "python3 \"$<project variable>\"/<folder>/hooks/check.py""#,
    find,
};

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    let mut findings = Vec::new();
    for (hook, line) in exam.lines() {
        for used in line.uses.iter().filter(|used| used.follows_cwd && !used.word.raw.contains(['$', '\\'])) {
            // Only where the script is there to show that the project's folder was meant.
            let is_projects = hook.source.scope() != Some(Scope::User)
                && used.path.as_ref().is_some_and(|path| exam.file(path).is_some());
            let finding = Finding::warning(Place::of(hook), format!("`{}` is a relative path", used.word.text));
            let finding = finding
                .so("the hook cannot find it once the model has changed folder")
                .advise(format!(r#"start it with "${PROJECT_VARIABLE}"/"#));
            findings.push(finding.fixed_by(is_projects.then(|| anchored(hook, line, used).map(Fix::Patch)).flatten()));
        }
    }
    findings
}

fn anchored(hook: &Hook, line: &CommandLine, used: &Use) -> Option<PatchOperation> {
    let (handler, raw) = (&hook.handler, &*used.word.raw);
    let (command, rest) = (handler.text("command"), raw.strip_prefix("./").unwrap_or(raw));
    let Some(args) = handler.args() else {
        let text = line.with_word_replaced(command, raw, &format!("\"${PROJECT_VARIABLE}\"/{rest}"))?;
        return Some(edit::replace(child(&handler.pointer, "command"), text));
    };
    let argument =
        args.iter().position(|argument| *argument == raw).map(|index| child(&child(&handler.pointer, "args"), index));
    Some(edit::replace(
        argument.unwrap_or_else(|| child(&handler.pointer, "command")),
        format!("${{{PROJECT_VARIABLE}}}/{rest}"),
    ))
}
