use crate::catalog::program::Program;
use crate::catalog::{Entry, entry};
use crate::doctor::finding::Place;
use crate::doctor::{Check, Exam, Finding};
use crate::hooks::{Setup, Template};
use crate::settings::Hook;
use crate::settings::places::same_file;

pub const CHECK: Check = Check {
    name: "outdated-install",
    about: "The entries of one of hookctl's hooks are not what `add` would write today, or they run an older copy of \
        the program.",
    bad: "secret-guard has an entry on UserPromptSubmit only",
    good: "hookctl add secret-guard",
    find,
};

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    let findings = exam.installations().filter_map(|(hook, entry)| {
        let finding = Finding::warning(
            Place::of(hook),
            format!("{} is out of date: {}", entry.name, difference(exam, hook, entry)?),
        );
        let target = entry.template.as_ref().unwrap_or(&entry.name);
        Some(
            finding
                .so("it may not do all that it should")
                .advise(format!("run `hookctl add {target} --scope {}`", hook.source.origin.name())),
        )
    });
    findings.collect()
}

fn difference(exam: &Exam, first: &Hook, entry: &Entry) -> Option<String> {
    let scope = first.source.scope()?;
    let template = Template::of(entry, exam.places, first.source.folder()).ok()?;
    let setup = Setup::read(&template, scope, exam.places, first.source.folder()).ok()?;
    if scope != entry.scope {
        return Some(format!("it stands in {scope} scope, but reads the options of {} scope", entry.scope));
    }
    if let Some(config) = entry.config.as_ref().filter(|config| !same_file(config.as_ref(), first.source.folder())) {
        return Some(format!("it reads its options from {config}"));
    }
    let installed: Vec<_> = exam
        .entries()
        .filter(|(hook, other)| hook.source.path == first.source.path && other.name == entry.name)
        .collect();
    for spec in template.manifest.entries_for(&setup.options) {
        let Some((hook, _)) = installed.iter().find(|(hook, _)| spec.is_place_of(&hook.handler)) else {
            return Some(format!("it has no entry on {}", spec.event));
        };
        let wanted = entry.handler(&template.manifest, spec).ok()?;
        if let Some(field) = entry::FIELDS.iter().find(|field| hook.handler.value.get(field) != wanted.get(field)) {
            return Some(format!("`{field}` of its {} entry differs", spec.event));
        }
    }
    let program =
        Program::find().ok().filter(|program| program.lasting == *entry.program && program.lasting.exists())?;
    program.needs_copy.then(|| "it runs another build of hookctl than this one".to_owned())
}
