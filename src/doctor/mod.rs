//! Why hooks do not work. Nothing here runs a hook.

mod audit;
mod check;
mod checks;
mod command_line;
mod exam;
mod finding;
pub mod guests;
pub mod probe;
pub mod report;
pub mod required;
mod routes;
mod script;

use std::path::PathBuf;

pub use audit::audit;
pub use check::Check;
pub use exam::Exam;
pub use finding::{Finding, Fix, Severity};
pub use routes::Routes;

use crate::client::{Hook, Places};
use crate::shell::Dialect;
use command_line::CommandLine;

/// In the order in which `--fix` mends: from the file's syntax inwards.
pub fn all_checks() -> impl Iterator<Item = &'static Check> {
    [checks::OF_FILES, checks::OF_HOOKS, checks::OF_ANSWERS, checks::OF_THE_WHOLE, &[guests::CHECK]]
        .into_iter()
        .flatten()
}

/// Every finding, the gravest first.
pub fn examine<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    let mut findings: Vec<Finding> = all_checks().flat_map(|check| check.run(exam)).collect();
    findings.sort_by_key(|finding| (!finding.is_urgent, finding.severity));
    findings
}

/// Only what is wrong with the matchers and commands of the exam's hooks.
pub fn examine_hooks<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    checks::OF_HOOKS.iter().chain(checks::OF_ANSWERS).flat_map(|check| check.run(exam)).collect()
}

/// Only what makes a hook that runs miss its input, or lose its answer.
pub fn examine_answers<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    checks::OF_ANSWERS.iter().flat_map(|check| check.run(exam)).collect()
}

/// The files that a hook's command runs, as far as its text tells.
pub fn scripts(hook: &Hook, places: &Places) -> Vec<PathBuf> {
    let line = CommandLine::of(hook, places, Dialect::Bash, &[]);
    line.into_iter().flat_map(|line| line.uses).filter_map(|used| used.path).collect()
}

/// The ways in which the project keeps the user's guards from working.
pub fn disarmed_guards<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    checks::disarmed_guard::CHECK.run(exam)
}

/// Whether `finding` says that a hook can never fire, whatever the machine has installed.
pub fn is_dead_on_arrival(finding: &Finding) -> bool {
    finding.severity == Severity::Error && finding.check == checks::dead_matcher::CHECK.name
}
