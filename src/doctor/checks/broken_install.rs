use std::path::Path;

use crate::client::entry::way_out;
use crate::client::{Entry, Hook, Places, State, event, hook_shell, managed};
use crate::doctor::check::Check;
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Failure, Finding, Fix, Place};
use crate::hooks::{Ineffective, Template};
use crate::model::Client;
use crate::model::Scope;
use crate::sys::paths::mode_of;
use crate::sys::program;

pub const CHECK: Check = Check {
    name: "broken-install",
    about: "One of hookctl's own hooks cannot run: the program or the template is gone, or its options are bad. A \
        guard then blocks, on purpose.",
    bad: r#"secret-guard.toml: alow = ["sha256:..."]"#,
    good: r#"secret-guard.toml: allow = ["sha256:..."]"#,
    find,
};

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    exam.installations().filter_map(|(hook, name, entry)| problem(exam, hook, name, entry)).collect()
}

fn problem<'a>(exam: &Exam, hook: &Hook<'a>, name: &str, entry: &Entry) -> Option<Finding<'a>> {
    let scope = entry.scope;
    let folder = entry.config.as_ref().map_or(hook.source.folder(), |config| config.as_ref());
    let is_executable = |path: &Path| mode_of(path).is_some_and(|mode| mode & 0o111 != 0);
    let missing = match entry.program.as_deref() {
        _ if !folder.is_dir() => Some(format!("{} is gone", folder.display())),
        None if scope == Scope::Managed => Some(managed::program(hook.source.folder()))
            .filter(|program| !is_executable(program))
            .map(|program| format!("{} is missing or not executable", program.display())),
        None if !hook_shell::usual().shares_home() && exam.program("hookctl").is_none() => {
            let problem = "`hookctl` is not on PATH, and Git Bash has another home than the one that holds its copy";
            return Some(
                Finding::of_failure(hook, Place::of(hook), problem, Failure::Fails).advise("put hookctl on PATH"),
            );
        }
        None if program::link().is_ok_and(|link| is_executable(&link)) => None,
        Some(path) if path.contains('/') => (!is_executable(&exam.places.expand(path, &exam.places.project)))
            .then(|| format!("{path} is missing or not executable")),
        _ => exam.program("hookctl").is_none().then(|| "`hookctl` is not on PATH".to_owned()),
    };
    let (template, mut fix) = (Template::of(name, entry, exam.places), None);
    let (place, problem, advice) = match &template {
        _ if let Some(missing) = missing => {
            let can_update =
                template.as_ref().is_ok_and(|it| it.setup(scope, hook.source.folder(), exam.places).is_ok());
            fix = if entry.program.is_none() {
                Some(Fix::Link)
            } else {
                can_update.then(|| Fix::Update(name.into(), entry.clone()))
            };
            (Place::of(hook), missing, format!("run `{}`", program::command(&format!("add {name} --scope {scope}"))))
        }
        Err(error) => (
            Place::of(hook),
            format!("{error:#}"),
            format!("upgrade hookctl, restore the template, or run `{}`", program::command(&format!("remove {name}"))),
        ),
        Ok(template) => {
            let error = template.setup(scope, folder, exam.places).and_then(|setup| template.check(&setup)).err()?;
            let (problem, options) = (format!("{name}: {error:#}"), Places::options_file(scope, folder, name));
            let line = problem.split(": line ").nth(1).and_then(|rest| rest.split(':').next()?.parse().ok());
            let place = if options.exists() { Place::Line(options, line.unwrap_or(1)) } else { Place::of(hook) };
            if error.is::<Ineffective>() {
                return Some(Finding::error(place, problem).so("that part guards nothing").advise("mend that"));
            }
            (place, problem, format!("mend that; `hookctl show {name}` lists the options"))
        }
    };
    let finding = Finding::error(place, problem).advise(advice).fixed_by(fix);
    let blocking = |event: &str| {
        exam.own.iter().filter(|it| it.name() == Some(name) && it.source.path == hook.source.path).any(|it| {
            it.handler.event == event
                && it.handler.blocks_on_failure()
                && it.state == State::Active
                && !entry.fails_open(name)
        })
    };
    Some(match () {
        () if blocking(event::PROMPT_SUBMIT) => finding
            .so(format!("{name} blocks every prompt. {}", way_out(Client::Claude, scope == Scope::Managed)))
            .urgent(),
        () if blocking(event::PRE_TOOL_USE) => finding
            .so(format!(
                "{name} denies every tool call that it matches. {}",
                way_out(Client::Claude, scope == Scope::Managed)
            ))
            .urgent(),
        () => finding.so(format!("{name} does nothing")),
    })
}
