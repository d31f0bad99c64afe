use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;

use crate::client::attachments::{Attachment, git_status, instructions};
use crate::doctor::check::Check;
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, Place, Severity};
use crate::doctor::routes::Routes;
use crate::hooks::privacy::{self, leak};
use crate::model::relay::Coverage;
use crate::sys::files;
use crate::sys::git::Repository;
use crate::sys::notes::Notes;

pub const CHECK: Check = Check {
    name: "exposed-text",
    about: "Something that an installed guard looks for stands in an instruction file or a recent commit subject, which \
        the client sends at the start, or in the latest transcript on disk. Without the mod, the first two block every \
        prompt.",
    bad: r#"git commit -m "rotate key to ghp_...""#,
    good: r#"git commit -m "rotate the deploy key""#,
    find,
};

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    if !exam.installations().any(|(_, name, _)| privacy::is_guard(name)) {
        return Vec::new();
    }
    let transcript = latest_transcript(exam).unwrap_or_default();
    let mut standing = instructions::at_start(exam.places);
    standing.extend(instructions::memory(&transcript, exam.places));
    standing.extend(
        (!git_status::is_left_out(exam.places)).then(|| git_status::at_start(exam.places)).into_iter().flatten(),
    );
    let text = files::read_lossy(&transcript, files::MEGABYTE).unwrap_or_default();
    let (transcript, ledger) = ([Attachment::standing(transcript, text)], leak::Ledger::new(Notes::NONE));
    let is_masked = || Routes::here(exam.sources, exam.places).is_some_and(|routes| routes.coverage == Coverage::All);
    let mut findings = Vec::new();
    for guard in privacy::configured(exam.sources, exam.places, &[]).unwrap_or_default() {
        let name = guard.kind.name;
        for leak in leak::find(&[&guard], &standing, &ledger) {
            let (place, problem, advice) =
                match Repository::around(&exam.places.project).filter(|_| leak.path.is_relative()) {
                    Some(repository) => (
                        Place::Line(repository.common_dir.join("HEAD"), 1),
                        format!(
                            "a commit subject or a name holds a {} (entry {} of `{}`)",
                            leak.kind,
                            leak.line,
                            leak.path.display()
                        ),
                        "reword the commit, or rename the branch or the file",
                    ),
                    None => (
                        Place::Line(leak.path, leak.line),
                        format!("these instructions hold a {}", leak.kind),
                        "take it out of the file",
                    ),
                };
            let finding = match is_masked() {
                true => Finding::warning(place, problem)
                    .so(format!("{name} blocks every prompt whenever the mod, which masks it, is off")),
                false => Finding::error(place, problem).so(format!("{name} blocks every prompt")).urgent(),
            };
            findings.push(finding.advise(advice));
        }
        if let Some(leak) =
            (name == "secret-guard").then(|| leak::find(&[&guard], &transcript, &ledger).into_iter().next()).flatten()
        {
            let problem = format!("the latest transcript holds a {}", leak.kind);
            let finding = Finding::new(Severity::Note, Place::Line(leak.path, leak.line), problem);
            findings.push(
                finding
                    .so("it lies on disk, whether or not it was sent")
                    .advise("`hookctl leaks` lists all such values, and --scrub replaces them"),
            );
        }
    }
    // A guard of two scopes finds the same twice.
    let mut seen = HashSet::new();
    findings.retain(|it| {
        if let Place::Line(path, line) = &it.place { seen.insert((path.clone(), *line, it.message())) } else { true }
    });
    findings.into_iter().map(|finding| Finding { is_private: true, ..finding }).collect()
}

fn latest_transcript(exam: &Exam) -> Option<PathBuf> {
    let entries = fs::read_dir(exam.places.transcripts())
        .ok()?
        .flatten()
        .filter(|entry| entry.path().extension().is_some_and(|it| it == "jsonl"));
    entries.max_by_key(|entry| entry.metadata().and_then(|metadata| metadata.modified()).ok()).map(|entry| entry.path())
}
