use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use crate::client::attachments::{Attachment, instructions};
use crate::doctor::check::Check;
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, Place, Severity};
use crate::hooks::privacy::{self, leak};
use crate::sys::git::Repository;
use crate::sys::{files, process};

pub const CHECK: Check = Check {
    name: "exposed-text",
    about: "Something that an installed guard looks for stands where the guard cannot redact it: in an instruction \
        file, in a recent commit subject (which the client sends at the start), or in the latest transcript on \
        disk.",
    bad: r#"git commit -m "rotate key to ghp_...""#,
    good: r#"git commit -m "rotate the deploy key""#,
    find,
};

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    if !exam.installations().any(|(_, name, _)| privacy::is_guard(name)) {
        return Vec::new();
    }
    let transcript = latest_transcript(exam).unwrap_or_default();
    let standing = instructions::at_start(&transcript, exam.places);
    let text = files::read_lossy(&transcript, files::MEGABYTE).unwrap_or_default();
    let transcript = [Attachment::standing(transcript, text)];
    let commits = recent_subjects(exam);
    let mut findings = Vec::new();
    for guard in privacy::configured(exam.sources, exam.places, &[]).unwrap_or_default() {
        let name = guard.kind.name;
        for leak in leak::find(&[&guard], &standing) {
            let finding =
                Finding::error(Place::Line(leak.path, leak.line), format!("these instructions hold a {}", leak.kind));
            findings.push(finding.so(format!("{name} blocks every prompt")).advise("take it out of the file").urgent());
        }
        for (git_dir, line) in commits.iter().flat_map(|(git_dir, text)| text.lines().map(move |line| (git_dir, line)))
        {
            let Some((commit, found)) = line
                .split_once(' ')
                .and_then(|(id, subject)| Some((id, guard.detector_for_files().find(subject).pop()?)))
            else {
                continue;
            };
            let finding = Finding::warning(
                Place::Line(git_dir.join("HEAD"), 1),
                format!("the subject of commit {commit} holds a {}", found.kind),
            );
            findings.push(
                finding
                    .so("the client sends it with every conversation, and no hook can stop that")
                    .advise("reword the commit"),
            );
        }
        if let Some(leak) =
            (name == "secret-guard").then(|| leak::find(&[&guard], &transcript).into_iter().next()).flatten()
        {
            let finding = Finding::new(
                Severity::Note,
                Place::Line(leak.path, leak.line),
                format!("the latest transcript holds a {}", leak.kind),
            );
            findings.push(
                finding
                    .so("it lies on disk, whether or not it was sent")
                    .advise("delete the file; `hookctl scan` searches the others"),
            );
        }
    }
    findings.into_iter().map(|finding| Finding { is_private: true, ..finding }).collect()
}

/// The repository's folder, and a line for each commit that the client shows the model.
fn recent_subjects(exam: &Exam) -> Option<(PathBuf, String)> {
    let repository = Repository::around(&exam.places.project)?;
    // Plumbing, which runs no pager and no signature check.
    let mut git = Command::new(process::find_program("git")?);
    git.args(["rev-list", "-n5", "--no-commit-header", "--format=%h %s", "HEAD"])
        .current_dir(&repository.root)
        .env("GIT_NO_LAZY_FETCH", "1");
    let output = process::run(&mut git, b"", Duration::from_secs(2)).ok()??;
    Some((repository.common_dir, String::from_utf8_lossy(&output.stdout).into_owned()))
}

fn latest_transcript(exam: &Exam) -> Option<PathBuf> {
    let entries = fs::read_dir(exam.places.transcripts())
        .ok()?
        .flatten()
        .filter(|entry| entry.path().extension().is_some_and(|it| it == "jsonl"));
    entries.max_by_key(|entry| entry.metadata().and_then(|metadata| metadata.modified()).ok()).map(|entry| entry.path())
}
