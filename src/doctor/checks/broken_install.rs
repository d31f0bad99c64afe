use crate::catalog::Entry;
use crate::catalog::entry::{HOW_TO_INSTALL, way_out};
use crate::doctor::finding::Place;
use crate::doctor::{Check, Exam, Finding};
use crate::hooks::{Setup, Template};
use crate::protocol::event;
use crate::settings::{Hook, State};

pub const CHECK: Check = Check {
    name: "broken-install",
    about: "One of hookctl's own hooks cannot run: the program or the template is gone, or its options are bad. A \
        guard then blocks, on purpose.",
    bad: r#"secret-guard.toml: alow = ["sha256:..."]"#,
    good: r#"secret-guard.toml: allow = ["sha256:..."]"#,
    find,
};

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    exam.installations().filter_map(|(hook, entry)| problem(exam, hook, entry)).collect()
}

fn problem<'a>(exam: &Exam, hook: &Hook<'a>, entry: &Entry) -> Option<Finding<'a>> {
    let Entry { name, scope, program, .. } = entry;
    let folder = entry.config.as_ref().map_or(hook.source.folder(), |config| config.as_ref());
    let template = Template::of(entry, exam.places, folder);
    let path = exam.places.expand(program, &exam.places.project);
    let is_there = if program.contains('/') {
        crate::settings::store::mode_of(&path).is_some_and(|mode| mode & 0o111 != 0)
    } else {
        exam.program(program).is_some()
    };
    let (place, problem, advice) = match &template {
        _ if !is_there && program.contains('/') => (
            Place::of(hook),
            format!("{program} is missing or not executable"),
            format!("run `hookctl add {name} --scope {scope}`"),
        ),
        _ if !is_there => {
            (Place::of(hook), "`hookctl` is not on PATH".to_owned(), format!("install it: {HOW_TO_INSTALL}"))
        }
        _ if !folder.is_dir() => (
            Place::of(hook),
            format!("{} is gone", folder.display()),
            format!("run `hookctl add {name} --scope {scope}`"),
        ),
        Err(error) => (
            Place::of(hook),
            format!("{error:#}"),
            format!("upgrade hookctl, restore the template, or run `hookctl remove {name}`"),
        ),
        Ok(template) => {
            let error =
                Setup::read(template, *scope, exam.places, folder).and_then(|setup| template.check(&setup)).err()?;
            let (problem, options) = (format!("{name}: {error:#}"), scope.options_file(folder, name));
            let line = problem.split(": line ").nth(1).and_then(|rest| rest.split(':').next()?.parse().ok());
            let place = if options.exists() { Place::Line(options, line.unwrap_or(1)) } else { Place::of(hook) };
            (place, problem, format!("mend that; `hookctl show {name}` lists the options"))
        }
    };
    let finding = Finding::error(place, problem).advise(advice);
    let blocking = |event: &str| {
        exam.entries().any(|(it, other)| {
            other == entry && it.handler.event == event && it.handler.blocks_on_failure() && it.state == State::Active
        })
    };
    Some(match () {
        () if blocking(event::PROMPT_SUBMIT) => {
            finding.so(format!("{name} blocks every prompt. {}", way_out())).urgent()
        }
        () if blocking(event::PRE_TOOL_USE) => {
            finding.so(format!("{name} denies every tool call that it matches. {}", way_out())).urgent()
        }
        () => finding.so(format!("{name} does nothing")),
    })
}
