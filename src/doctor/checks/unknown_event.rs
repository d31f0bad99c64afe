use json_patch::jsonptr::PointerBuf;
use serde_json::Value;

use crate::client::schema::{Fault, Kind};
use crate::client::{CLIENT_VERSION, Source, event};
use crate::doctor::check::Check;
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, Fix, Severity};
use crate::store::edit;
use crate::sys::suggest;

pub const CHECK: Check = Check {
    name: "unknown-event",
    about: "A key under `hooks` is not an event. A near miss of a known one is an error; a name that a newer client \
        might know is a warning.",
    bad: r#"{"hooks": {"userPromptSubmit": [...]}}"#,
    good: r#"{"hooks": {"UserPromptSubmit": [...]}}"#,
    find,
};

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    exam.faults(Kind::UnknownEvent).map(|(source, fault)| judge(source, fault)).collect()
}

fn judge<'a>(source: &'a Source, fault: &Fault) -> Finding<'a> {
    let name = fault.pointer.last().map(|token| token.decoded().into_owned()).unwrap_or_default();
    let (events, mut finding) = (&source.document.value["hooks"], Finding::of_fault(source, fault));
    if let Some(meant) = suggest::near_miss(&name, event::names()) {
        let fix = match (&events[&name], events.get(meant)) {
            _ if suggest::respelled(&name, event::names()).is_none() => None,
            (_, None) => Some(Fix::Patch(edit::rename(fault.pointer.clone(), meant))),
            (Value::Array(groups), Some(Value::Array(_))) => {
                let end = PointerBuf::from_tokens(["hooks", meant, "-"]);
                let added = groups.iter().map(|group| edit::add(end.clone(), group.clone()));
                Some(Fix::Patches(added.chain([edit::remove(fault.pointer.clone())]).collect()))
            }
            _ => None,
        };
        return finding.so("its hooks never run").advise(format!("write `{meant}`")).fixed_by(fix);
    }
    let could_be_new = name.starts_with(char::is_uppercase) && name.chars().all(char::is_alphanumeric);
    let holds_hooks = events[&name].is_array() || events[&name].is_object();
    finding.severity = Severity::error_if(holds_hooks && !could_be_new);
    if !holds_hooks {
        return finding.so("the client ignores it, with a warning").advise("move it out of `hooks`");
    }
    let advice = format!("pick an event: {}", suggest::hint(&name, event::names()));
    finding.so(format!("its hooks do not run in Claude Code {CLIENT_VERSION}")).advise(advice)
}
