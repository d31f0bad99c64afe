use crate::doctor::check::Check;
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, Fix, Place};

pub const CHECK: Check = Check {
    name: "not-executable",
    about: "A script that is run by its path lacks the exec bit.",
    bad: "-rw-r--r-- <folder>/hooks/check.sh",
    good: "-rwxr-xr-x <folder>/hooks/check.sh",
    find,
};

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    let unrunnable =
        exam.files().filter(|(_, used, file)| used.interpreter.is_none() && !file.is_executable && !file.is_folder);
    let findings = unrunnable.map(|(hook, used, file)| {
        let finding = Finding::of_failure(
            hook,
            Place::of(hook),
            format!("{} is not executable", file.path.display()),
            used.failure(false),
        );
        // Only what is plainly a script: anything else may have been named by mistake.
        let is_script = file.shebang().is_some() || file.path.extension().is_some_and(|ending| ending == "sh");
        finding.advise("run chmod +x on it").fixed_by(is_script.then(|| Fix::MakeExecutable(file.path.clone())))
    });
    findings.collect()
}
