use json_patch::PatchOperation;
use json_patch::jsonptr::Pointer;
use serde_json::{Number, Value};

use crate::client::keys::HANDLER_TYPES;
use crate::client::schema::Kind;
use crate::doctor::check::Check;
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, Fix, Place};
use crate::store::edit;
use crate::sys::json::child;
use crate::sys::suggest;

pub const CHECK: Check = Check {
    name: "invalid-field",
    about: "A field of a handler, or a group's `matcher`, is missing or has a value that the client refuses. Under \
        PreToolUse or PermissionRequest that takes the whole file down.",
    bad: r#"{"command": "./check.sh", "timeout": "5"}"#,
    good: r#"{"type": "command", "command": "./check.sh", "timeout": 5}"#,
    find,
};

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    let findings = exam.faults(Kind::Field).map(|(source, fault)| {
        let value = source.document.value.pointer(fault.pointer.as_str()).unwrap_or_default();
        Finding::of_fault(source, fault)
            .advise("correct the field")
            .fixed_by(correction(&fault.pointer, value).map(Fix::Patch))
    });
    let is_empty =
        |hook: &&crate::client::Hook| hook.handler.command().is_some_and(|command| command.trim().is_empty());
    let empty = exam.sound_hooks().filter(is_empty).map(|hook| {
        Finding::error(Place::of(hook), "`command` is empty")
            .so("the hook does nothing")
            .advise("write the command, or remove the hook")
    });
    findings.chain(empty).collect()
}

/// What was meant, where only its spelling is wrong.
fn correction(pointer: &Pointer, value: &Value) -> Option<PatchOperation> {
    let meant: Value = match (&*pointer.last()?.decoded(), value) {
        ("type", Value::String(text)) => suggest::respelled(text, HANDLER_TYPES.iter().copied())?.into(),
        ("timeout", Value::String(text)) => {
            text.parse::<Number>().ok().filter(|number| number.as_f64() > Some(0.0))?.into()
        }
        ("async" | "once", Value::String(text)) => text.parse::<bool>().ok()?.into(),
        (_, handler)
            if handler["command"].is_string()
                && ["type", "prompt", "url"].iter().all(|key| handler.get(key).is_none()) =>
        {
            return Some(edit::add(child(pointer, "type"), "command"));
        }
        _ => return None,
    };
    Some(edit::replace(pointer.to_buf(), meant))
}
