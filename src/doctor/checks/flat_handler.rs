use serde_json::{Value, json};

use crate::client::keys::HANDLER_FIELDS;
use crate::client::schema::Kind;
use crate::doctor::check::Check;
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, Fix};
use crate::store::edit;

pub const CHECK: Check = Check {
    name: "flat-handler",
    about: "A handler stands straight under its event, as many tutorials show it. The client needs a group around \
        it.",
    bad: r#""Stop": [{"type": "command", "command": "./done.sh"}]"#,
    good: r#""Stop": [{"hooks": [{"type": "command", "command": "./done.sh"}]}]"#,
    find,
};

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    let findings = exam.faults(Kind::FlatHandler).map(|(source, fault)| {
        let group = source.document.value.pointer(fault.pointer.as_str()).and_then(grouped);
        let fix = group.map(|group| Fix::Patch(edit::replace(fault.pointer.clone(), group)));
        Finding::of_fault(source, fault).advise("put it in a group").fixed_by(fix)
    });
    findings.collect()
}

/// `None` where an unknown key may have been meant to narrow the hook, which would then run on everything.
fn grouped(flat: &Value) -> Option<Value> {
    let mut handler = flat.as_object()?.clone();
    let matcher = handler.shift_remove("matcher");
    let is_understood =
        |key: &String| HANDLER_FIELDS.iter().any(|(name, ..)| name == key) || super::unknown_field::is_remark(key);
    handler.keys().all(is_understood).then(|| match matcher {
        Some(matcher) => json!({"matcher": matcher, "hooks": [handler]}),
        None => json!({"hooks": [handler]}),
    })
}
