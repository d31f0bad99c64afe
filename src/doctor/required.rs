//! `doctor --require`: whether one hook is active and sound here.

use std::path::{Path, PathBuf};

use super::checks::{self, broken_install, disarmed_guard, open_guard, outdated_install};
use super::exam::Exam;
use super::finding::{Finding, Place, Severity};
use super::guests;
use crate::client::{Hook, Places, Sources, State};
use crate::model::{Client, Scope};
use crate::sys::paths;

pub const CHECK: &str = "required-hook";

/// `hooks` are all the entries that `name` stands for. One sound installation among them is enough.
pub fn finding<'a>(name: &str, hooks: &[&Hook], exam: &Exam) -> Option<Finding<'a>> {
    let installations = hooks.chunk_by(|one, other| one.source.path == other.source.path);
    let flaws: Vec<String> = installations.map(|hooks| flaw(hooks, exam)).collect::<Option<_>>()?;
    let users = || Places::settings_file(Scope::User, &exam.places.config);
    let place = Place::Line(hooks.first().map_or_else(users, |hook| hook.source.path.clone()), 1);
    let (flaw, advice) = match flaws.into_iter().next() {
        Some(flaw) => (flaw, "mend that; the other findings say how".to_owned()),
        None => ("it is not installed".to_owned(), format!("run `hookctl add {name}`")),
    };
    let finding = Finding::error(place, format!("{name} is required, but {flaw}")).so("it cannot be relied on here");
    Some(Finding { check: CHECK, is_private: true, ..finding.advise(advice) })
}

fn flaw(hooks: &[&Hook], whole: &Exam) -> Option<String> {
    if let Some(hook) = hooks.iter().find(|hook| hook.state != State::Active) {
        return Some(format!("it is {}", hook.state.name()));
    }
    let (name, source) = (hooks[0].name(), hooks[0].source);
    if source.client != Client::Claude {
        let own = Sources::of_clients(Some(source.client), whole.places);
        let mut problems = guests::findings(&own, whole.places).into_iter().map(|finding| finding.problem);
        return problems.find(|problem| name.is_some_and(|name| problem.contains(name)));
    }
    if let Some(path) = (source.scope() == Some(Scope::Managed)).then(|| closed_to_users(source.folder())).flatten() {
        return Some(format!("not every user can read {}", path.display()));
    }
    let mut exam = Exam::new(whole.sources, whole.places);
    let weakens = |finding: &Finding| finding.severity == Severity::Error || finding.is_urgent;
    let disarmed = disarmed_guard::CHECK.run(&exam).into_iter().find(|finding| {
        finding
            .source()
            .is_some_and(|it| it.path == source.path || it.is_projects() && source.scope() == Some(Scope::User))
    });
    let disarmed = disarmed.map(|finding| finding.problem);
    exam.hooks.retain(|it| {
        it.source.path == source.path && hooks.iter().any(|hook| hook.handler.pointer == it.handler.pointer)
    });
    exam.own.retain(|hook| hook.source.path == source.path);
    exam.only = name.map(str::to_owned);
    let of_installations = [broken_install::CHECK, open_guard::CHECK, outdated_install::CHECK];
    let of_installations = of_installations.iter().filter(|_| name.is_some());
    let checks = checks::OF_HOOKS.iter().chain(checks::OF_ANSWERS).chain(of_installations);
    disarmed.or_else(|| Some(checks.flat_map(|check| check.run(&exam)).find(weakens)?.problem))
}

/// A check of a fleet runs as an administrator, who can read everything.
fn closed_to_users(drop_ins: &Path) -> Option<PathBuf> {
    let own = ignore::WalkBuilder::new(drop_ins.join("hookctl")).standard_filters(false).build().flatten();
    let mut all =
        own.map(ignore::DirEntry::into_path).chain([drop_ins.into(), Places::settings_file(Scope::Managed, drop_ins)]);
    all.find(|path| {
        let needed = if path.is_dir() { 0o001 } else { 0o004 };
        paths::mode_of(path).is_some_and(|mode| mode & needed == 0)
    })
}
