use crate::client::names::FOLDER;
use crate::doctor::check::Check;
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, Place, Severity};

pub const CHECK: Check = Check {
    name: "unregistered-script",
    about: "A script lies in the `hooks` folder, and no settings name it. The client runs nothing for being there.",
    bad: "<folder>/hooks/check.sh, and nothing else",
    good: r#"hookctl add --event Stop --command '"$<project variable>"/<folder>/hooks/check.sh'"#,
    find,
};

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    let mut folders = vec![exam.places.project.join(FOLDER).join("hooks"), exam.places.config.join("hooks")];
    folders.dedup();
    let mut findings = Vec::new();
    for folder in folders {
        let mut paths = Vec::from_iter(folder.read_dir().into_iter().flatten().flatten().take(200).map(|it| it.path()));
        paths.sort();
        let files = Vec::from_iter(paths.iter().filter_map(|path| exam.file(path)).filter(|it| it.shebang().is_some()));
        if files.is_empty() {
            continue;
        }
        let settings = exam.sources.0.iter().filter_map(|source| exam.file(&source.path));
        let mut texts = Vec::from_iter(settings.map(|file| file.text.clone()));
        texts.extend(exam.sources.hooks().iter().map(|hook| hook.handler.action()));
        let (named, others): (Vec<_>, Vec<_>) = files.iter().partition(|file| {
            texts.iter().any(|text| text.contains(&*file.path.file_stem().unwrap_or_default().to_string_lossy()))
        });
        // Beside a script that runs, it may be a helper or a spare.
        let severity = if named.is_empty() { Severity::Warning } else { Severity::Note };
        for file in others {
            let stem = file.path.file_stem().unwrap_or_default().to_string_lossy();
            if !named
                .iter()
                .any(|other| other.text.contains(&*stem) || other.text.contains("*.") || other.text.contains("/*;"))
            {
                let finding = Finding::new(severity, Place::Line(file.path.clone(), 1), "no hook names this script");
                findings.push(
                    finding.so("it never runs").advise("register it with `hookctl add --event EVENT --command ...`"),
                );
            }
        }
    }
    findings
}
