use crate::client::names::PROJECT_VARIABLE;
use crate::doctor::check::Check;
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, Place};
use crate::model::Scope;
use crate::sys::program::is_versioned;

pub const CHECK: Check = Check {
    name: "fragile-path",
    about: "A path that works only for now, or only for one person: a package's versioned folder, or somebody's home \
        in the shared project file.",
    bad: r#""command": "/opt/homebrew/Cellar/node/22.1.0/bin/node check.js""#,
    good: r#""command": "node \"$<project variable>\"/check.js""#,
    find,
};

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    let mut findings = Vec::new();
    for hook in exam
        .sound_hooks()
        .filter(|hook| hook.source.scope() == Some(Scope::Project) && hook.handler.command().is_some())
    {
        let action = hook.handler.action();
        let starts_path =
            |at: usize| !action[..at].ends_with(|letter: char| letter.is_alphanumeric() || "./}".contains(letter));
        let names_home =
            |start: &&str| action.match_indices(*start).any(|(at, _)| start.starts_with(':') || starts_path(at));
        if ["/Users/", "/home/", ":\\Users\\", ":/Users/", "/mnt/c/Users/"].iter().any(names_home)
            && !action.contains("/home/linuxbrew/")
        {
            let finding = Finding::warning(Place::of(hook), "the shared settings name one person's home folder");
            findings.push(
                finding.so("the hook breaks for everybody else").advise(format!(
                    "start from ${PROJECT_VARIABLE} or $HOME, or move the hook to settings.local.json"
                )),
            );
        }
    }
    for (hook, used, _) in
        exam.files().filter(|(_, used, _)| used.word.raw.contains('/') && is_versioned(used.word.raw.as_ref().as_ref()))
    {
        let is_in_project = used.path.as_ref().is_some_and(|path| path.starts_with(&exam.places.project));
        let finding = Finding::warning(Place::of(hook), format!("`{}` has a version in its path", used.word.text));
        findings.extend((!is_in_project).then(|| {
            finding
                .so("the hook breaks at the next upgrade")
                .advise("use a path without a version, or the program's name")
        }));
    }
    findings
}
