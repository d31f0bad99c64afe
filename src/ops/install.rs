//! Planning the installation of templates, for `add`, `init` and `doctor --fix`.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use indexmap::IndexSet;

use super::options::{anchored, plan_options};
use super::request::Request;
use super::target::Target;
use super::{entries, mod_files};
use crate::client::names::PROJECT_VARIABLE;
use crate::client::{Entry, Origin, Places, Source, Sources, State, managed, parked};
use crate::doctor::{self, Exam, Severity};
use crate::engine::layout::{self, Wanted};
use crate::engine::run::{TRIAL_ANSWER, TRIAL_EVENT};
use crate::hooks::{Code, Setup, Template, privacy};
use crate::model::Scope;
use crate::model::manifest::FILE_NAME;
use crate::store::{Document, Plan, edit};
use crate::sys::program::Program;
use crate::sys::{files, paths, process};

const ABOUT_MOD: &str = "Masks text inside Claude Code, where hooks cannot; open conversations get it on restart";

/// Adds to `plan`. Also returns where each request goes.
pub fn plan(mut plan: Plan, requests: &[Request], force: bool, places: &Places) -> Result<(Plan, Vec<Target>)> {
    let (sources, program) = (Sources::after(&plan, places), Program::find()?);
    let (hooks, mut targets) = (sources.hooks(), Vec::new());
    for (index, request) in requests.iter().enumerate() {
        let (name, target) = (&request.template.name, choose_target(request, &sources, places)?);
        let setup = plan_options(request, &target, places, &mut plan)?;
        target.prepare(&mut plan, force)?;
        let disabled = hooks.iter().filter(|it| it.state == State::Disabled && it.source.path == target.settings());
        let disabled = Vec::from_iter(disabled.filter(|hook| hook.name() == Some(name)).map(|hook| &hook.handler));
        parked::unpark(&mut plan, &target.settings(), &disabled)?;
        let template = own_template_path(&request.template, &setup, &mut plan)?;
        let entry = Entry { template, ..Entry::new(vec![name.clone()], target.scope) };
        match (index == 0 || entry.template.is_some()).then(|| try_entry(&entry, &program, places)).transpose() {
            Err(error) if force => plan.notes.push(format!("{error:#}")),
            result => drop(result?),
        }
        write_entries(&mut plan, &request.template, entry, request.fail_open, &setup)?;
        target.finish(&mut plan, force)?;
        targets.push(target);
    }
    let mut mods = Vec::new();
    for (_, target) in requests.iter().zip(&targets).filter(|(it, _)| privacy::is_guard(&it.template.name)) {
        mods.extend(mod_files::sync(&mut plan, target.scope, &target.settings())?.then_some(target.scope));
    }
    if !force {
        refuse_broken_scripts(requests, &Sources::after(&plan, places), places)?;
    }
    plan.notes = Vec::from_iter(IndexSet::<String>::from_iter(plan.notes));
    if plan.changes().next().is_none() {
        plan.notes.clear();
    } else {
        plan.summary = summary(requests, &targets, &mods, places);
    }
    let managed = targets.iter().find(|target| target.scope == Scope::Managed);
    let program = managed.map_or(Ok(program), |target| Program::copied_to(managed::program(&target.folder)))?;
    plan.program = Some(program).filter(|program| !program.is_linked());
    Ok((plan, targets))
}

/// Settings that are in no file, in which the running program runs the template in `folder`.
pub fn on_trial(folder: &Path, places: &Places) -> Result<Source> {
    let template = Template::own(folder)?;
    let entry = Entry {
        program: Some(paths::as_text(&Program::find()?.running)?),
        template: Some(paths::as_text(folder)?),
        ..Entry::new(vec![template.name.clone()], Scope::Local)
    };
    let setup = template.setup(Scope::Local, &places.folder_of(Scope::Local, &template.name), places)?;
    let mut document = Document::parse(b"");
    for Wanted { spec, handler } in layout::alone(&template, &entry, &setup.options)? {
        document =
            document.patched(&[edit::append_group(&document, &spec.event, edit::group(&spec.matcher, handler))?])?;
    }
    Ok(Source::of(Origin::Own(Scope::Local), folder.join(FILE_NAME), document))
}

/// `entry` names the one hook. With no `fail_open`, it keeps the choice that its present entries have.
pub fn write_entries(
    plan: &mut Plan,
    template: &Template,
    entry: Entry,
    fail_open: Option<bool>,
    setup: &Setup,
) -> Result<()> {
    let (name, settings) = (&template.name, Places::settings_file(setup.scope, &setup.folder));
    let was_open = entries::present(plan, &settings)?.iter().any(|it| it.fails_open(name));
    let fail_open = Vec::from_iter((template.manifest.guard && fail_open.unwrap_or(was_open)).then(|| name.clone()));
    if layout::is_shared(template) {
        return entries::share(plan, &settings, setup.scope, |all| {
            *all = all.keeping(|other| other != name);
            all.names.push(name.clone());
            all.fail_open.extend(fail_open);
        });
    }
    let wanted = layout::alone(template, &Entry { fail_open, ..entry }, &setup.options)?;
    entries::arrange(plan, &settings, |entry| entry.names == [name.as_str()], &wanted)
}

/// `mods` are the scopes whose mod is written.
fn summary(requests: &[Request], targets: &[Target], mods: &[Scope], places: &Places) -> Vec<String> {
    let mut lines = Vec::new();
    for scope in Scope::ALL.into_iter().chain([Scope::Managed]) {
        let here = || requests.iter().zip(targets).filter(|(_, target)| target.scope == scope);
        lines.extend(
            here().next().map(|(_, target)| format!("This installs or updates, in {}", target.describe(places))),
        );
        lines.extend(
            here().map(|(Request { template, .. }, _)| {
                format!("  {:15} {}", template.name, template.manifest.description)
            }),
        );
        lines.extend(mods.contains(&scope).then(|| format!("  {:15} {ABOUT_MOD}", "hookctl's mod")));
    }
    lines
}

fn refuse_broken_scripts(requests: &[Request], sources: &Sources, places: &Places) -> Result<()> {
    for Request { template, .. } in requests.iter().filter(|it| it.template.is_own()) {
        let mut exam = Exam::new(sources, places);
        exam.hooks.retain(|hook| hook.name() == Some(&template.name));
        if let Some(finding) = doctor::examine_hooks(&exam).iter().find(|finding| finding.severity == Severity::Error) {
            bail!("{} would not work: {}; {}", template.name, finding.problem, finding.advice);
        }
    }
    Ok(())
}

/// Where the hook already is, so that `add` brings it up to date; or else where it is asked for or belongs.
fn choose_target(request: &Request, sources: &Sources, places: &Places) -> Result<Target> {
    let usual = request.template.manifest.scope;
    let hooks = sources.hooks();
    let installed = hooks.iter().filter(|hook| hook.name() == Some(&request.template.name));
    let installed = installed
        .filter_map(|hook| Some(Target { scope: hook.source.scope()?, folder: hook.source.folder().to_owned() }));
    // A user's own hook is wanted in every project, so a copy in this one does not stand in for it,
    // unless options are being changed. Project scope binds teammates, and is never taken unasked.
    let adjusts = !request.set.is_empty() || !request.unset.is_empty();
    let fits = |target: &Target| match request.scope {
        Some(scope) => target.scope == scope,
        None => target.scope == usual || target.scope == Scope::User || adjusts && target.scope == Scope::Local,
    };
    let scope = request.scope.unwrap_or(if usual == Scope::User { usual } else { Scope::Local });
    let existing = installed.filter(fits).min_by_key(|target| target.scope != scope);
    existing.map_or_else(|| Ok(Target { scope, folder: places.target(scope)? }), Ok)
}

/// Also shows the script, so that nobody installs code unseen.
fn own_template_path(template: &Template, setup: &Setup, plan: &mut Plan) -> Result<Option<String>> {
    let Code::Own { folder, executable } = &template.code else { return Ok(None) };
    let script = files::read_text(executable).unwrap_or_else(|_| "(not text)".to_owned());
    plan.notes.push(format!("{} runs {}:\n\n{}\n", template.name, executable.display(), script.trim_end()));
    let path = anchored(&paths::as_text(folder)?, setup)?;
    let is_for_all = Path::new(&path).is_absolute() && !folder.starts_with(setup.project());
    ensure!(
        setup.scope != Scope::Managed || is_for_all,
        "{path} is not there for every user; move the template to a folder such as /opt that only administrators write"
    );
    let is_shared = setup.scope != Scope::Project || Path::new(&path).is_relative() && !path.starts_with('~');
    ensure!(
        is_shared,
        "{path} is outside the project, where teammates do not have it; move it in, or use --scope local"
    );
    Ok(Some(path))
}

/// Runs the entry as the client would. The event is one that no hook handles, so nothing else happens.
fn try_entry(entry: &Entry, program: &Program, places: &Places) -> Result<()> {
    let mut command = entry.trial(program)?;
    command.env(PROJECT_VARIABLE, &places.project);
    let input = serde_json::json!({"hook_event_name": TRIAL_EVENT}).to_string();
    let output =
        process::run(&mut command, input.as_bytes(), Duration::from_secs(10)).context("cannot try the entry")?;
    let cause = match &output {
        Some(output) if output.stdout == TRIAL_ANSWER.as_bytes() => return Ok(()),
        Some(output) => String::from_utf8_lossy(&output.stderr),
        None => "it timed out".into(),
    };
    bail!(
        "the entry of {} does not run: {}\nCheck that hookctl can be executed where it is.",
        entry.names[0],
        cause.trim()
    )
}
