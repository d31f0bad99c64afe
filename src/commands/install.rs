//! Planning the installation of templates, for `add` and `init`.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use json_patch::PatchOperation;
use json_patch::jsonptr::Pointer;
use serde_json::Value;

use super::select::name_of;
use super::set_options::{anchored, plan_options};
use super::target::Target;
use super::write;
use crate::catalog::Entry;
use crate::catalog::entry::{self, HOW_TO_INSTALL};
use crate::catalog::manifest::EntrySpec;
use crate::catalog::option_file::Assignment;
use crate::catalog::program::{Program, for_command};
use crate::doctor::{self, Exam, Severity};
use crate::hooks::runner::{TRIAL_ANSWER, TRIAL_EVENT};
use crate::hooks::{Code, Setup, Template};
use crate::protocol::handler::{self, Handler};
use crate::protocol::json::child;
use crate::settings::{Document, Places, Plan, Scope, Sources, edit, parked};
use crate::{files, process};

pub struct Request {
    pub template: Template,
    pub scope: Option<Scope>,
    pub set: Vec<Assignment>,
    pub unset: Vec<String>,
    /// `None` keeps the choice of an earlier installation.
    pub fail_open: Option<bool>,
}

impl Request {
    pub fn plain(template: Template, scope: Option<Scope>) -> Request {
        Request { template, scope, set: Vec::new(), unset: Vec::new(), fail_open: None }
    }
}

pub fn install(requests: &[Request], flags: write::Flags, force: bool, places: &Places) -> Result<()> {
    let program = Program::find()?;
    let mut results = Vec::new();
    let outcome = write::write(flags, || {
        let (mut plan, sources) = (Plan::default(), Sources::read(places));
        let mut targets = Vec::new();
        for request in requests {
            let target = choose_target(request, &sources, places)?;
            plan_one(request, &target, &program, force, places, &mut plan)?;
            targets.push(target);
        }
        let sources = Sources::after(&plan, places);
        if !force {
            refuse_broken_scripts(requests, &sources, places)?;
        }
        plan.notes.dedup();
        if plan.changes().next().is_none() {
            plan.notes.clear();
        } else if !flags.yes || flags.dry_run {
            let intent = |(request, target): (&Request, &Target)| {
                format!("{} goes to {}.", request.template.name, target.describe(places))
            };
            plan.notes.extend(requests.iter().zip(&targets).map(intent));
        }
        results = targets.into_iter().map(|target| (target.obstacle(&sources), target)).collect();
        Ok(plan)
    })?;
    for (request, (obstacle, target)) in requests.iter().zip(results) {
        target.report(&request.template.name, outcome, obstacle, places);
    }
    Ok(())
}

fn refuse_broken_scripts(requests: &[Request], sources: &Sources, places: &Places) -> Result<()> {
    for Request { template, .. } in requests.iter().filter(|it| matches!(it.template.code, Code::Own { .. })) {
        let mut exam = Exam::new(sources, places);
        exam.hooks.retain(|hook| name_of(hook).as_ref() == Some(&template.name));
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
    let installed = hooks.iter().filter(|hook| name_of(hook).as_ref() == Some(&request.template.name));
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

fn plan_one(
    request: &Request,
    target: &Target,
    program: &Program,
    force: bool,
    places: &Places,
    plan: &mut Plan,
) -> Result<()> {
    let Request { template, .. } = request;
    let (name, manifest, settings) = (&template.name, &template.manifest, target.settings());
    let setup = plan_options(request, target, places, plan)?;
    plan.notes.extend(template.check(&setup).with_context(|| format!("{name} would not work"))?);
    if !force {
        plan.require_loadable(&settings)?;
    }
    let is_own = |handler: &Handler| Entry::of(handler).is_some_and(|entry| entry.name == *name);
    parked::unpark(plan, &settings, is_own)?;

    let was_fail_open = handler::all(&plan.document(&settings)?.value)
        .iter()
        .filter_map(Entry::of)
        .any(|it| it.name == *name && it.fail_open);
    let entry = Entry {
        program: if target.scope == Scope::Project { "hookctl".to_owned() } else { for_command(&program.lasting)? },
        name: name.clone(),
        scope: target.scope,
        config: (target.scope == Scope::User).then(|| for_command(&target.folder)).transpose()?,
        template: own_template_path(template, &setup, plan)?,
        fail_open: manifest.guard && request.fail_open.unwrap_or(was_fail_open),
    };
    let copies = program.needs_copy && target.scope != Scope::Project;
    if copies {
        plan.program_copy = Some((program.running.clone(), program.lasting.clone()));
    }
    let tried = if copies { Entry { program: for_command(&program.running)?, ..entry.clone() } } else { entry.clone() };
    match try_entry(&tried, places) {
        Err(error) if force => plan.notes.push(format!("{error:#}")),
        result => result?,
    }

    let wanted: Vec<_> = manifest
        .entries_for(&setup.options)
        .map(|spec| Ok((spec, entry.handler(manifest, spec)?)))
        .collect::<Result<_>>()?;
    let mut missing = Vec::new();
    plan.patch(&settings, |document| Ok(update_in_place(document, is_own, &wanted, &mut missing)))?;
    for (spec, handler) in missing {
        let group = edit::group(&spec.matcher, handler.clone());
        plan.patch(&settings, |document| Ok(vec![edit::append_group(document, &spec.event, group)?]))?;
    }
    target.finish(plan, force)
}

/// Makes each installed entry what it should be, where it stands, and removes those that are no longer wanted.
fn update_in_place<'a>(
    document: &Document,
    is_own: impl Fn(&Handler) -> bool,
    wanted: &'a [(&'a EntrySpec, Value)],
    missing: &mut Vec<&'a (&'a EntrySpec, Value)>,
) -> Vec<PatchOperation> {
    let mut installed: Vec<_> = handler::all(&document.value).into_iter().filter(|handler| is_own(handler)).collect();
    let mut patch = Vec::new();
    for item @ (spec, value) in wanted {
        let Some(index) = installed.iter().position(|handler| spec.is_place_of(handler)) else {
            missing.push(item);
            continue;
        };
        let old = installed.remove(index);
        for field in entry::FIELDS {
            match (old.value.get(field), value.get(field)) {
                (old_value, Some(new)) if old_value != Some(new) => {
                    patch.push(edit::add(child(&old.pointer, field), new.clone()))
                }
                (Some(_), None) => patch.push(edit::remove(child(&old.pointer, field))),
                _ => {}
            }
        }
    }
    let unwanted: Vec<&Pointer> = installed.iter().map(|handler| &*handler.pointer).collect();
    patch.extend(edit::remove_handlers(document, &unwanted));
    patch
}

/// Also shows the script, so that nobody installs code unseen.
fn own_template_path(template: &Template, setup: &Setup, plan: &mut Plan) -> Result<Option<String>> {
    let Code::Own { folder, executable } = &template.code else { return Ok(None) };
    let script = files::read_text(executable).unwrap_or_else(|_| "(not text)".to_owned());
    plan.notes.push(format!("{} runs {}:\n\n{}\n", template.name, executable.display(), script.trim_end()));
    let path = anchored(&for_command(folder)?, setup)?;
    let is_shared = setup.scope != Scope::Project || Path::new(&path).is_relative();
    ensure!(
        is_shared,
        "{path} is outside the project, where teammates do not have it; move it in, or use --scope local"
    );
    Ok(Some(path))
}

/// Runs the entry as the client would. The event is one that no hook handles, so nothing else happens.
fn try_entry(entry: &Entry, places: &Places) -> Result<()> {
    let mut command = process::shell(&entry.invocation()?);
    command.env("CLAUDE_PROJECT_DIR", &places.project);
    let input = serde_json::json!({"hook_event_name": TRIAL_EVENT}).to_string();
    let output =
        process::run(&mut command, input.as_bytes(), Duration::from_secs(10)).context("cannot start a shell")?;
    let cause = match &output {
        Some(output) if output.stdout == TRIAL_ANSWER.as_bytes() => return Ok(()),
        Some(output) => String::from_utf8_lossy(&output.stderr),
        None => "it timed out".into(),
    };
    let way_out = match entry.scope {
        Scope::Project => {
            format!("A project entry finds hookctl on PATH: install it ({HOW_TO_INSTALL}), or use --scope local.")
        }
        _ => "Check that hookctl can be executed where it is.".to_owned(),
    };
    bail!("the entry of {} does not run: {}\n{way_out}", entry.name, cause.trim())
}
