use json_patch::jsonptr::PointerBuf;

use crate::client::event;
use crate::client::schema::Kind;
use crate::doctor::check::Check;
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, Fix, Place};
use crate::store::edit;
use crate::sys::json::is_blank;
use crate::sys::suggest;

pub const CHECK: Check = Check {
    name: "misplaced-hooks",
    about: "Hooks stand outside `hooks`: under `Hooks`, at the top level, or parked under another key. They never \
        run, and parked PreToolUse or PermissionRequest hooks take the whole file down.",
    bad: r#"{"Stop": [{"hooks": [...]}]}"#,
    good: r#"{"hooks": {"Stop": [{"hooks": [...]}]}}"#,
    find,
};

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    let mut findings = Vec::new();
    let to_turn_off = "move them into `hooks`; to keep one without running it, use `hookctl disable`";
    for source in &exam.sources.0 {
        let settings = &source.document.value;
        for (key, value) in
            settings.as_object().into_iter().flatten().filter(|(key, value)| *key != "hooks" && !is_blank(value))
        {
            let (place, pointer) = (Place::setting(source, key), PointerBuf::from_tokens([key]));
            let holds_events = value.as_object().is_some_and(|it| {
                it.iter().any(|(key, groups)| groups.is_array() && suggest::respelled(key, event::names()).is_some())
            });
            let finding = if holds_events && suggest::near_miss(key, ["hooks"]).is_some() {
                let fix = settings.get("hooks").is_none().then(|| Fix::Patch(edit::rename(pointer.clone(), "hooks")));
                Finding::error(place, format!("`{key}` is not `hooks`")).advise("call it `hooks`").fixed_by(fix)
            } else if event::is_known(key) {
                Finding::error(place, format!("`{key}` stands outside `hooks`")).advise("move it into `hooks`")
            } else if holds_events {
                Finding::warning(place, format!("hooks are parked under `{key}`")).advise(to_turn_off)
            } else {
                continue;
            };
            // Where they take the file down, the fault below says so.
            let is_fatal =
                source.faults.iter().any(|fault| fault.kind == Kind::Stray && fault.pointer.starts_with(&pointer));
            findings.extend((!is_fatal || finding.fix.is_some()).then(|| finding.so("these hooks never run")));
        }
    }
    findings
        .extend(exam.faults(Kind::Stray).map(|(source, fault)| Finding::of_fault(source, fault).advise(to_turn_off)));
    findings
}
