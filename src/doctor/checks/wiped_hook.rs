use crate::client::installed;
use crate::doctor::check::Check;
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, Fix, Place};
use crate::hooks::Template;

pub const CHECK: Check = Check {
    name: "wiped-hook",
    about: "A hook that hookctl installed is gone from its settings file, and hookctl did not remove it. Installers and \
        sync tools that write the whole file do that.",
    bad: "another program writes settings.json anew",
    good: "hookctl doctor --fix",
    find,
};

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    let findings = installed::wiped(exam.sources, exam.places).into_iter().map(|(path, name, entry)| {
        let advice = format!("add it again; if it was meant to go, run `hookctl remove {name}`");
        let finding = Finding::warning(Place::Line(path.clone(), 1), format!("{name} was installed here, and is gone"));
        let fix = Template::of(&name, &entry, exam.places).is_ok().then_some(Fix::Reinstall(path, name, entry));
        finding.so("it no longer runs").advise(advice).fixed_by(fix).urgent()
    });
    findings.collect()
}
