//! Planning the installation of templates, for `add`, `init` and `doctor --fix`.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use indexmap::IndexSet;

use super::options::{anchored, plan_options};
use super::request::Request;
use super::target::Target;
use super::{entries, mod_files};
use crate::client::names::PROJECT_VARIABLE;
use crate::client::{Entry, Origin, Places, Source, Sources, State, guest, guests, managed, parked};
use crate::doctor::{self, Exam, Severity};
use crate::engine::layout::{self, Wanted};
use crate::engine::run::{TRIAL_ANSWER, TRIAL_EVENT};
use crate::hooks::{Code, Setup, Template, privacy};
use crate::messages::message;
use crate::model::manifest::FILE_NAME;
use crate::model::{Client, Scope};
use crate::store::{Document, Plan, edit};
use crate::sys::program::Program;
use crate::sys::{files, paths, process};
use crate::ui::table;

/// Adds to `plan`. Also returns where each request goes.
pub fn plan(mut plan: Plan, requests: &[Request], force: bool, places: &Places) -> Result<(Plan, Vec<Target>)> {
    let (sources, program) = (Sources::after(&plan, places), Program::find()?);
    let (hooks, mut targets) = (sources.hooks(), Vec::new());
    for (index, request) in requests.iter().enumerate() {
        let (name, target) = (&request.template.name, choose_target(request, &plan, places)?);
        let places = &places.for_client(target.client);
        refuse_unserved(&request.template, target.client)?;
        let setup = plan_options(request, &target, places, &mut plan)?;
        target.prepare(&mut plan, force)?;
        let disabled = hooks.iter().filter(|it| it.state == State::Disabled && it.source.path == target.settings());
        let disabled = Vec::from_iter(disabled.filter(|hook| hook.name() == Some(name)).map(|hook| &hook.handler));
        if target.client == Client::Claude {
            parked::unpark(&mut plan, &target.settings(), &disabled)?;
        }
        let template = own_template_path(&request.template, &setup, &mut plan)?;
        let entry = Entry { template, ..Entry::new(vec![name.clone()], target.scope) };
        match (index == 0 || entry.template.is_some()).then(|| try_entry(&entry, &program, places)).transpose() {
            Err(error) if force => plan.notes.push(format!("{error:#}")),
            result => drop(result?),
        }
        // Options may call for other entries, and one set of them serves every client.
        for other in sharers(name, &target, &plan, places).iter().filter(|_| request.adjusts()) {
            other.prepare(&mut plan, force)?;
            write_entries(&mut plan, &request.template, entry.clone(), None, (other, &setup))?;
        }
        write_entries(&mut plan, &request.template, entry, request.fail_open, (&target, &setup))?;
        target.finish(&mut plan, force)?;
        targets.push(target);
    }
    let mut mods = Vec::new();
    for (_, target) in requests.iter().zip(&targets).filter(|(it, _)| privacy::is_guard(&it.template.name)) {
        match guests::settings(target.client) {
            None => mods.extend(mod_files::sync(&mut plan, target.scope, &target.settings())?.then_some(target.scope)),
            Some(guest) => plan.notes.push(guests::open_routes(target.client, guest)),
        }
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
    (target, setup): (&Target, &Setup),
) -> Result<()> {
    let (name, settings) = (&template.name, target.settings());
    let was_open = entries::present(plan, &settings)?.iter().any(|it| it.fails_open(name));
    let fail_open = Vec::from_iter((template.manifest.guard && fail_open.unwrap_or(was_open)).then(|| name.clone()));
    if layout::is_shared(template, target.client) {
        return entries::share(plan, target, |all| {
            *all = all.keeping(|other| other != name);
            all.names.push(name.clone());
            all.fail_open.extend(fail_open);
        });
    }
    let wanted = layout::alone(template, &Entry { fail_open, client: target.client, ..entry }, &setup.options)?;
    entries::arrange(plan, target, |entry| entry.names == [name.as_str()], &wanted)
}

/// `mods` are the scopes whose mod is written.
fn summary(requests: &[Request], targets: &[Target], mods: &[Scope], places: &Places) -> Vec<String> {
    let mut lines = Vec::new();
    for (client, scope) in BTreeSet::from_iter(targets.iter().map(|target| (target.client, target.scope))) {
        let here =
            || requests.iter().zip(targets).filter(|(_, target)| (target.client, target.scope) == (client, scope));
        let heading = |(_, target): (_, &Target)| message!("this-installs", scope = target.describe(places)).for_user();
        lines.extend(here().next().map(heading));
        let mut rows = Vec::from_iter(here().map(|(it, _)| (it.template.name.clone(), it.template.description())));
        if mods.contains(&scope) && client == Client::Claude {
            rows.push((message!("mod-name").for_user(), message!("mod-description").for_user()));
        }
        lines.extend(table::labelled(&rows).iter().map(|row| format!("  {row}")));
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

pub fn refuse_unserved(template: &Template, client: Client) -> Result<()> {
    let (name, title) = (&template.name, client.title());
    let mut events = template.manifest.entries.iter().map(|spec| spec.event.as_str());
    // The privacy guards do without the events of routes that a guest does not have.
    match events.find(|event| client != Client::Claude && !guest::EVENTS.contains(event) && !privacy::is_guard(name)) {
        Some(event) => {
            bail!("{name} cannot work in {title}: it needs the event {event}, which hookctl does not get there")
        }
        None => Ok(()),
    }
}

/// Where `client` has the hook `name`, after `plan`.
fn installations(name: &str, client: Client, plan: &Plan, places: &Places) -> Vec<Target> {
    let sources = Sources::after(plan, &places.for_client(client));
    sources.hooks().iter().filter(|hook| hook.name() == Some(name)).filter_map(|hook| Target::of(hook.source)).collect()
}

/// The other clients' installations of `name` that read the same options as `target`, and are not disabled.
fn sharers(name: &str, target: &Target, plan: &Plan, places: &Places) -> Vec<Target> {
    let others = Client::ALL.into_iter().filter(|client| *client != target.client);
    let sources = Sources(others.flat_map(|client| Sources::after(plan, &places.for_client(client)).0).collect());
    let mut hooks = sources.hooks();
    hooks.retain(|it| it.name() == Some(name) && it.state != State::Disabled && it.source.loads);
    hooks.dedup_by_key(|hook| &hook.source.path);
    let targets = hooks.iter().filter_map(|hook| Target::of(hook.source));
    targets.filter(|other| (other.scope, &other.folder) == (target.scope, &target.folder)).collect()
}

/// Where the hook already is, so that `add` brings it up to date; or else where it is asked for or belongs.
fn choose_target(request: &Request, plan: &Plan, places: &Places) -> Result<Target> {
    let (name, usual) = (&request.template.name, request.template.manifest.scope);
    // A user's own hook is wanted in every project, so a copy in this one does not stand in for it,
    // unless options are being changed. Project scope binds teammates, and is never taken unasked.
    let fits = |target: &Target| match request.scope {
        Some(scope) => target.scope == scope,
        None => {
            target.scope == usual || target.scope == Scope::User || request.adjusts() && target.scope == Scope::Local
        }
    };
    let client = request.client.unwrap_or_default();
    // A guest has no local scope.
    let is_users = usual == Scope::User || client != Client::Claude;
    let scope = request.scope.unwrap_or(if is_users { Scope::User } else { Scope::Local });
    let is_searched = |other: &Client| *other == client || request.client.is_none() && request.adjusts();
    let installed =
        Client::ALL.into_iter().filter(is_searched).flat_map(|client| installations(name, client, plan, places));
    let existing = installed.filter(fits).min_by_key(|target| (target.client, target.scope != scope));
    existing.map_or_else(|| Target::new(scope, &places.for_client(client)), Ok)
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
