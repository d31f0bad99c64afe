use crate::client::{Entry, Hook, entry, mod_files};
use crate::doctor::check::Check;
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, Fix, Place};
use crate::engine::layout::{self, Wanted};
use crate::hooks::{Template, privacy};
use crate::model::Scope;
use crate::sys::program::{self, Program};

pub const CHECK: Check = Check {
    name: "outdated-install",
    about: "The entries of one of hookctl's hooks, or a privacy guard's mod, are not what `add` would write today, or \
        they run an older copy of the program.",
    bad: "secret-guard has an entry on UserPromptSubmit only",
    good: "hookctl add secret-guard",
    find,
};

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    let mut findings = Vec::new();
    let outdated = |hook, problem: String, command: String| {
        let finding = Finding::warning(Place::of(hook), problem).so("it may not do all that it should");
        finding.advise(format!("run `{}`", program::command(&command)))
    };
    for (hook, name, entry) in exam.installations() {
        let Some((difference, weakens)) = difference(exam, hook, name, entry) else { continue };
        let command = format!("add {name} --scope {}", hook.source.origin.name());
        let fix = Fix::Update(name.to_owned(), entry.clone());
        let finding = outdated(hook, format!("{name} is out of date: {difference}"), command).fixed_by(Some(fix));
        findings.push(Finding { is_urgent: weakens, ..finding });
    }
    let is_stale = || Program::find().is_ok_and(|program| program.link.exists() && !program.is_linked());
    let uses_link = |entry: &Entry| entry.program.is_none() && entry.scope != Scope::Managed;
    if let Some((hook, ..)) = exam.installations().find(|(.., entry)| uses_link(entry)).filter(|_| is_stale()) {
        let problem = "the entries are out of date: they run another build of hookctl than this one".to_owned();
        findings.push(outdated(hook, problem, "doctor --fix".to_owned()).fixed_by(Some(Fix::Link)));
    }
    findings
}

/// Also whether that keeps the hook from some of its work.
fn difference(exam: &Exam, first: &Hook, name: &str, entry: &Entry) -> Option<(String, bool)> {
    // With another profile, the usual one's file counts as the project's in the home folder, and is not this one's to change.
    let scope =
        first.source.scope().filter(|scope| *scope != Scope::Project || exam.places.project != exam.places.home)?;
    let template = Template::of(name, entry, exam.places).ok()?;
    let setup = template.setup(scope, first.source.folder(), exam.places).ok()?;
    if scope != entry.scope {
        return Some((format!("it stands in {scope} scope, but reads the options of {} scope", entry.scope), true));
    }
    if entry.program.is_some() || entry.config.is_some() {
        return Some(("its entries have an older form, which may work only on this machine".to_owned(), false));
    }
    let in_file = || exam.own.iter().filter(|hook| hook.source.path == first.source.path);
    let wanted = match layout::is_shared(&template, entry.client) {
        true => layout::shared(&layout::joined(&Vec::from_iter(in_file().filter_map(Hook::entry).cloned()), scope)),
        false => layout::alone(&template, entry, &setup.options),
    };
    let handles = |event: &str| template.manifest.entries.iter().any(|spec| spec.event == event);
    let of_entries =
        wanted.ok()?.iter().filter(|wanted| handles(&wanted.spec.event)).find_map(|Wanted { spec, handler }| {
            let Some(hook) = in_file().find(|hook| hook.name() == Some(name) && hook.handler.is_at(spec)) else {
                return Some((format!("it has no entry on {}", spec.event), true));
            };
            let suit =
                [hook.handler.value, handler].map(|it| it["command"].as_str().is_some_and(entry::suits_powershell));
            let weakens = |field: &&str| !matches!(*field, "command" | "timeout");
            let field = entry::differences(hook.handler.value, handler).max_by_key(weakens)?;
            if field == "command" && suit == [false, true] {
                return Some(("its entries do not work on Windows without Git Bash".to_owned(), false));
            }
            Some((format!("`{field}` of its {} entry differs", spec.event), weakens(&field)))
        });
    let lacks_mod = || {
        let folder = mod_files::folder(scope, first.source.folder());
        let is_current =
            mod_files::is_current(&folder, false) || entry.fails_open(name) && mod_files::is_current(&folder, true);
        privacy::is_guard(name) && privacy::wants_mod(&setup.options) && !is_current
    };
    of_entries.or_else(|| lacks_mod().then(|| ("its mod is missing, or not this release's".to_owned(), true)))
}
