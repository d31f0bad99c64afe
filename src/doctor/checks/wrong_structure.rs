use serde_json::json;

use crate::client::schema::Kind;
use crate::doctor::check::Check;
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, Fix, Severity};
use crate::store::edit;
use crate::sys::json::is_blank;

pub const CHECK: Check = Check {
    name: "wrong-structure",
    about: "Something between `hooks` and a handler has the wrong type. The levels are: an object of events, an \
        array of groups, a group with an array `hooks`, and handlers that are objects.",
    bad: r#"{"hooks": {"Stop": {"hooks": ["./done.sh"]}}}"#,
    good: r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "./done.sh"}]}]}}"#,
    find,
};

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    let findings = exam.faults(Kind::Structure).map(|(source, fault)| {
        let value = source.document.value.pointer(fault.pointer.as_str()).unwrap_or_default();
        let mut finding = Finding::of_fault(source, fault);
        finding.severity = Severity::error_if(fault.drops_file || !is_blank(value));
        // One group under its event, or one handler under its group, that lacks only the brackets.
        let lacks_brackets =
            matches!(fault.pointer.count(), 2 | 4) && ["hooks", "command"].iter().any(|key| value.get(key).is_some());
        let fix = lacks_brackets.then(|| Fix::Patch(edit::replace(fault.pointer.clone(), json!([value]))));
        finding.advise(r#"write "Event": [{"hooks": [{"type": "command", "command": "..."}]}]"#).fixed_by(fix)
    });
    findings.collect()
}
