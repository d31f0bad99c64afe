use crate::client::hook_shell;
use crate::doctor::check::Check;
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, Place};

pub const CHECK: Check = Check {
    name: "missing-interpreter",
    about: "A script's `#!` line names a program that this machine lacks, or a script in another language than the \
        shell's has no such line.",
    bad: "#!/usr/bin/python",
    good: "#!/usr/bin/env python3",
    find,
};

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    let direct = exam.files().filter(|(_, used, file)| used.interpreter.is_none() && !file.text.is_empty());
    let findings = direct.filter_map(|(hook, used, file)| {
        // Without a shell that knows `#!`, hookctl itself starts the script of a template.
        if hook_shell::usual().sh().is_none() {
            let cause = hook_shell::usual().start(&file.path).err().filter(|_| hook.own.is_some())?.to_string();
            let (problem, advice) = cause.rsplit_once("; ").unwrap_or((&cause, "mend that"));
            return Some(Finding::of_failure(hook, Place::of(hook), problem, used.failure(false)).advise(advice));
        }
        let exists = |name: &str| {
            if name.contains('/') { exam.file(name.as_ref()).is_some() } else { exam.program(name).is_some() }
        };
        let is_other_language = file
            .path
            .extension()
            .is_some_and(|it| ["py", "js", "mjs", "cjs", "ts", "rb", "pl"].iter().any(|ending| it == *ending));
        let problem = match file.interpreter() {
            Some(name) if !exists(name) => format!("the script's interpreter, `{name}`, is not installed"),
            None if is_other_language => "the script has no #! line, so the shell tries to read it".to_owned(),
            _ => return None,
        };
        let finding = Finding::of_failure(hook, Place::Line(file.path.clone(), 1), problem, used.failure(false));
        Some(finding.advise("start it with #!/usr/bin/env and an installed interpreter"))
    });
    findings.collect()
}
