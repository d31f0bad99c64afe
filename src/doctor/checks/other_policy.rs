use crate::client::policies::{self, MERGE_KEY};
use crate::doctor::check::Check;
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, Place};
use crate::ui;

pub const CHECK: Check = Check {
    name: "other-policy",
    about: "Managed settings also come from your organisation's server, from a profile on macOS, and from the registry \
        on Windows. The client takes the strongest of these stores, and ignores the managed hooks of the others. A \
        store that doctor cannot read is reported too.",
    bad: r#"remote-settings.json: {"model": "sonnet"}    # beside managed-settings.d/hookctl.json"#,
    good: r#"remote-settings.json: {"model": "sonnet", "managedSourcesBehavior": "merge"}"#,
    find,
};

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    let passed_over = exam.sources.0.iter().filter(|source| source.hook_count() > 0).filter_map(|source| {
        let problem =
            format!("{} outranks these settings", policies::overruling(source, &exam.sources.0)?.path.display());
        let finding = Finding::error(Place::setting(source, "hooks"), problem)
            .so(format!("the client ignores their {}", ui::count(source.hook_count(), "hook")));
        Some(finding.advise(format!("have an administrator set `{MERGE_KEY}` to \"merge\" there, or move the hooks")))
    });
    let unread = policies::unreadable(exam.places).into_iter().map(|(path, cause)| {
        Finding::warning(Place::Line(path, 1), format!("doctor could not read these managed settings ({cause})"))
            .so("they may add hooks, or switch yours off")
            .advise("see what the client has loaded, with /status and /hooks")
    });
    passed_over.chain(unread).collect()
}
