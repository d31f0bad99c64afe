use crate::client::schema::Kind;
use crate::doctor::check::Check;
use crate::doctor::exam::Exam;
use crate::doctor::finding::Finding;

pub const CHECK: Check = Check {
    name: "invalid-setting",
    about: "A setting that has nothing to do with hooks has a value that the client refuses, and takes the file's \
        hooks down with it.",
    bad: r#"{"disableAllHooks": "false", "hooks": {...}}"#,
    good: r#"{"disableAllHooks": false, "hooks": {...}}"#,
    find,
};

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    exam.faults(Kind::Setting)
        .map(|(source, fault)| Finding::of_fault(source, fault).advise("correct it, or take it out"))
        .collect()
}
