use json_patch::jsonptr::Pointer;
use serde_json::Value;

use crate::client::Source;
use crate::client::keys::HANDLER_FIELDS;
use crate::doctor::check::Check;
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, Place};
use crate::sys::json::child;
use crate::sys::suggest;

pub const CHECK: Check = Check {
    name: "unknown-field",
    about: "A group or a handler has a key that the client ignores, and strips when it next rewrites the file. A \
        near miss of a known key is an error; any other is a warning.",
    bad: r#"{"type": "command", "command": "./check.sh", "timout": 5, "enabled": false}"#,
    good: r#"{"type": "command", "command": "./check.sh", "timeout": 5}"#,
    find,
};

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    let mut findings = Vec::new();
    let mut last_group = None;
    for hook in exam.sound_hooks() {
        let (source, handler) = (hook.source, &hook.handler);
        if let Some(group) = handler.group.as_ref().filter(|group| last_group != Some((&source.path, *group))) {
            last_group = Some((&source.path, group));
            let value = source.document.value.pointer(group.as_str()).unwrap_or_default();
            findings.extend(unknown_keys(source, group, value, &["matcher", "hooks"]));
        }
        let of_type = HANDLER_FIELDS.iter().filter(|(_, _, types, _)| types.contains(&handler.text("type")));
        findings.extend(unknown_keys(
            source,
            &handler.pointer,
            handler.value,
            &of_type.map(|(name, ..)| *name).collect::<Vec<_>>(),
        ));
    }
    findings
}

/// A key that is only there for people to read.
pub fn is_remark(key: &str) -> bool {
    key.starts_with(['_', '$', '/', '#']) || matches!(key, "name" | "description" | "comment" | "id" | "note")
}

fn unknown_keys<'a>(source: &'a Source, holder: &Pointer, value: &Value, known: &[&str]) -> Vec<Finding<'a>> {
    let members =
        value.as_object().into_iter().flatten().filter(|(key, _)| !known.contains(&key.as_str()) && !is_remark(key));
    let findings = members.map(|(key, member)| {
        let (place, problem) = (Place::Value(source, child(holder, key)), format!("`{key}` is not a field here"));
        let absent = known.iter().copied().filter(|name| value.get(name).is_none());
        if let Some(meant) = suggest::near_miss(key, absent).filter(|_| key.len() > 3) {
            return Finding::error(place, problem)
                .so(format!("the hook runs without its `{meant}`"))
                .advise(format!("write `{meant}`"));
        }
        let (consequence, advice) = match key.as_str() {
            "enabled" if *member == false => ("the hook runs all the same", "use `hookctl disable`"),
            "disabled" if *member == true => ("the hook runs all the same", "use `hookctl disable`"),
            "matcher" => ("the hook runs for everything", "move it up into the group"),
            _ if known.contains(&"hooks") && HANDLER_FIELDS.iter().any(|(name, ..)| name == key) => {
                ("the client ignores it", "move it into the handler")
            }
            _ => ("the client ignores it, unless it is newer than hookctl", "take it out"),
        };
        Finding::warning(place, problem).so(consequence).advise(advice)
    });
    findings.collect()
}
