use std::path::PathBuf;

use crate::client::handler;
use crate::client::names::{CONFIG_VARIABLE, FOLDER, STATE_FILE};
use crate::doctor::check::Check;
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, Place};
use crate::store::Document;
use crate::sys::files;
use crate::sys::paths::same_file;

pub const CHECK: Check = Check {
    name: "unread-file",
    about: "Hooks stand in a file that the client does not read from here. It reads `<folder>/settings.json` only in \
        the folder where it starts, and `settings.local.json` there and at the git root.",
    bad: "cd repo/api && claude    # hooks in repo/<folder>/settings.json",
    good: "cd repo && claude",
    find,
};

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    let places = exam.places;
    let (usual_config, here) = (places.home.join(FOLDER), places.project.join(FOLDER));
    let mut candidates: Vec<(PathBuf, String)> = vec![
        (usual_config.join("settings.json"), format!("{CONFIG_VARIABLE} points elsewhere; move them there")),
        (
            places.config.join("settings.local.json"),
            "there is no local file for the user; move them to settings.json".into(),
        ),
    ];
    for folder in places.project.ancestors().skip(1).filter(|folder| *folder != places.home) {
        let advice = || format!("start Claude Code in {}, or move them to user or local scope", folder.display());
        candidates
            .extend(["settings.json", "settings.local.json"].map(|name| (folder.join(FOLDER).join(name), advice())));
    }
    candidates
        .extend([&places.home, &places.config].map(|it| (it.join(STATE_FILE), "move them to settings.json".into())));
    for name in ["hooks.json", "hooks/hooks.json", "setting.json", "settings.jsonc", "config.json"] {
        candidates
            .extend([&here, &places.config].map(|folder| (folder.join(name), "move them to settings.json".into())));
    }
    let mut seen: Vec<PathBuf> = exam.sources.0.iter().map(|source| source.path.clone()).collect();
    let findings = candidates.into_iter().filter_map(|(path, advice)| {
        let document = Document::parse(&files::read(&path, files::SIZE_LIMIT).ok()?);
        let first = handler::all(&document.value)
            .into_iter()
            .next()
            .filter(|_| !seen.iter().any(|read| same_file(read, &path)))?;
        let line = document.position(document.locate([&*first.pointer])[0].start).0;
        seen.push(path.clone());
        Some(
            Finding::warning(Place::Line(path, line), "a client that starts here does not read this file")
                .so("its hooks do not run")
                .advise(advice),
        )
    });
    findings.collect()
}
