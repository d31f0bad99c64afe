use crate::doctor::check::Check;
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Failure, Finding, Place};
use crate::shell::Dialect;

pub const CHECK: Check = Check {
    name: "shell-syntax",
    about: "The shell cannot parse a command or a script. It then exits with 2, which the client takes for a block.",
    bad: r#""command": "echo 'done""#,
    good: r#""command": "echo 'done'""#,
    find,
};

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    let inline = exam.lines().filter(|(_, line)| line.commands.is_empty()).filter_map(|(hook, line)| {
        let problem = format!("the command has a shell syntax error ({})", line.syntax_error.as_ref()?);
        Some(Finding::of_failure(hook, Place::of(hook), problem, Failure::Blocks))
    });
    // What only CRLF line ends, or only a plain sh, make of a script is for other checks.
    let scripts = exam.files().filter(|(_, _, file)| !file.text.contains('\r')).filter_map(|(hook, used, file)| {
        let (message, line) =
            file.syntax_error(used.dialect(&file, exam.dialect)?).and_then(|_| file.syntax_error(Dialect::Bash))?;
        let problem = format!("the script has a shell syntax error ({message})");
        Some(Finding::of_failure(hook, Place::Line(file.path.clone(), *line), problem, used.failure(true)))
    });
    inline.chain(scripts).map(|finding| finding.advise("correct it; `sh -n` checks without running")).collect()
}
