//! Planning what makes a scope hold the hooks of a document.

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::export::Exporter;
use super::options::plan_options;
use super::request::Request;
use super::set_up::{Command, Named, SetUp};
use super::target::Target;
use super::{carried, commands, install, remove, select};
use crate::client::handler::Handler;
use crate::client::keys::HANDLER_FIELDS;
use crate::client::{Hook, Places, Sources, State, event, schema};
use crate::doctor::{self, Exam};
use crate::hooks::Template;
use crate::model::{Client, Options, Scope, options};
use crate::store::Plan;
use crate::store::option_file::Assignment;
use crate::sys::{json, suggest};

/// With `prune`, the hooks and the options that `set_up` lacks go.
pub fn plan(set_up: &SetUp, target: &Target, prune: bool, places: &Places) -> Result<Plan> {
    let (mut plan, sources, exporter) = (Plan::default(), Sources::read(places), Exporter::new(places)?);
    let present = Vec::from_iter(sources.hooks().into_iter().filter(|hook| hook.source.scope() == Some(target.scope)));
    // A command is compared in the form in which it would be exported.
    let stands_for = |hook: &Hook, command: &Command| {
        let is_it = |handler: &Handler| commands::is_same(handler, &handler_of(command));
        hook.own.is_none() && (is_it(&hook.handler) || exporter.command(hook).is_ok_and(|it| is_it(&handler_of(&it))))
    };
    let in_document = |hook: &Hook| match hook.name() {
        Some(name) => {
            let named = set_up.hooks.get(name).filter(|named| named.clients().contains(&hook.source.client));
            named.map(|named| named.disabled && hook.source.client == Client::Claude)
        }
        None => set_up.commands.iter().find(|command| stands_for(hook, command)).map(|command| command.disabled),
    };
    // What `export` leaves out is in no document, and that is no reason to remove it.
    let is_pruned = |hook: &Hook| {
        prune
            && in_document(hook).is_none()
            && (hook.own.is_some() || hook.source.client == Client::Claude && exporter.command(hook).is_ok())
    };
    let pruned = change(&mut plan, target.scope, places, is_pruned, |plan, scope, hooks| {
        remove::remove(plan, scope, hooks, places)
    })?;

    let (mut requests, mut programs) = (Vec::new(), Vec::new());
    let each_client =
        set_up.hooks.iter().flat_map(|(name, named)| named.clients().iter().map(move |it| (name, named, *it)));
    for (name, named, client) in each_client {
        let request = request(name, named, target, prune.then_some(&exporter), places)
            .with_context(|| format!("[hooks.{name}]"))?;
        let request = Request { client: Some(client), ..request };
        let runs = request.set.iter().filter(|it| request.template.manifest.may_be_command(&it.key));
        programs.extend(
            runs.map(|it| format!("  {name}: {} = {}", it.target(), it.value)).filter(|_| client == named.clients()[0]),
        );
        let is_disabled = present.iter().any(|hook| hook.name() == Some(name) && hook.state == State::Disabled);
        if named.disabled && is_disabled && client == Client::Claude {
            plan_options(&request, target, places, &mut plan)?;
        } else {
            requests.push(request);
        }
    }
    if !requests.is_empty() {
        plan = install::plan(plan, &requests, false, places)?.0;
    }
    for (number, command) in (1..).zip(&set_up.commands) {
        check(command).with_context(|| format!("[[commands]] number {number}"))?;
        let mut value = command.handler.clone();
        match present.iter().find(|hook| stands_for(hook, command)) {
            Some(hook) if command.disabled && hook.state == State::Disabled => continue,
            Some(hook) => ["command", "args"]
                .iter()
                .for_each(|key| hook.handler.value.get(key).into_iter().for_each(|it| value[key] = it.clone())),
            None => programs.push(format!("  on {}: {}", command.event, handler_of(command).action())),
        }
        commands::add(&mut plan, target, &Handler::apart(&command.event, &command.matcher, &value), false, places)?;
    }
    note_flaws(&mut plan, target, places, |hook| hook.own.is_none() && in_document(hook).is_some())?;
    let is_to_disable = |hook: &Hook| hook.state != State::Disabled && in_document(hook) == Some(true);
    change(&mut plan, target.scope, places, is_to_disable, remove::disable)?;

    if plan.changes().next().is_none() {
        plan.notes.clear();
        return Ok(plan);
    }
    plan.summary.extend((!programs.is_empty()).then(|| "The client will run these commands:".to_owned()));
    plan.summary.extend(programs);
    plan.summary.extend((!pruned.is_empty()).then(|| format!("This removes {pruned}.")));
    Ok(plan)
}

fn handler_of(command: &Command) -> Handler<'_> {
    Handler::apart(&command.event, &command.matcher, &command.handler)
}

fn check(command: &Command) -> Result<()> {
    let (name, fields) = (&command.event, || HANDLER_FIELDS.iter().map(|(name, ..)| *name));
    ensure!(event::is_known(name), "there is no event `{name}`; {}", suggest::hint(name, event::names()));
    for key in command.handler.as_object().into_iter().flat_map(|fields| fields.keys()) {
        ensure!(fields().any(|field| field == key), "there is no field `{key}`; {}", suggest::hint(key, fields()));
    }
    schema::handler_problem(&command.handler).map_or(Ok(()), |problem| bail!(problem.message))
}

/// Has `in_file` plan its change to the chosen hooks of `scope`, as they are after `plan`. Returns their names.
fn change(
    plan: &mut Plan,
    scope: Scope,
    places: &Places,
    is_chosen: impl Fn(&Hook) -> bool,
    in_file: impl Fn(&mut Plan, Scope, &[&Hook]) -> Result<()>,
) -> Result<String> {
    let sources = Sources(Client::ALL.iter().flat_map(|it| Sources::after(plan, &places.for_client(*it)).0).collect());
    let hooks = sources.hooks();
    let chosen = Vec::from_iter(hooks.iter().filter(|hook| hook.source.scope() == Some(scope) && is_chosen(hook)));
    select::by_file(&chosen)?.into_iter().try_for_each(|(scope, hooks)| in_file(plan, scope, hooks))?;
    Ok(select::describe(&chosen))
}

/// Refuses a chosen hook that can never fire or would block everything, and notes what else doctor has to say.
fn note_flaws(plan: &mut Plan, target: &Target, places: &Places, is_chosen: impl Fn(&Hook) -> bool) -> Result<()> {
    let sources = Sources::after(plan, places);
    let mut exam = Exam::new(&sources, places);
    exam.hooks.retain(|hook| hook.source.path == target.settings() && is_chosen(hook));
    for finding in doctor::examine_hooks(&exam) {
        let text = format!("{}; {}", finding.message(), finding.advice);
        ensure!(!doctor::is_dead_on_arrival(&finding) && !finding.locks_out, text);
        plan.notes.push(format!("{}: {text}", finding.severity.name()));
    }
    Ok(())
}

/// With `pruner`, it also unsets the options that `named` lacks, but for those that would not be exported.
fn request(name: &str, named: &Named, target: &Target, pruner: Option<&Exporter>, places: &Places) -> Result<Request> {
    let template = match &named.template {
        Some(path) => Template::own(&places.expand(path, &places.base(&target.folder)))?,
        None => Template::built_in(name)?,
    };
    ensure!(template.name == name, "its template's folder is called `{}`", template.name);
    let (manifest, mut set) = (&template.manifest, Vec::new());
    for key in named.files.keys() {
        ensure!(carried::is_input(&template, key), "`{key}` is no option that names a file");
    }
    for (key, value) in &named.options {
        let value =
            options::conform(options::spec(manifest, key)?, value.clone()).with_context(|| format!("`{key}`"))?;
        set.extend(Assignment::all_for(key, &value));
    }
    let current =
        Options::read(manifest, &Places::options_file(target.scope, &target.folder, name)).unwrap_or_default();
    let mut unset = Vec::new();
    let is_exported =
        |value: &Value| pruner.is_some_and(|it| json::strings(value).all(|text| it.secret_in(text).is_none()));
    for (key, value) in
        current.all().iter().filter(|(key, value)| is_exported(value) && !named.files.contains_key(*key))
    {
        match named.options.get(key) {
            None if manifest.options.get(key).is_some_and(|spec| spec.default.as_ref() == Some(value)) => {}
            None => unset.push(key.clone()),
            Some(wanted) => {
                let names = value.as_object().into_iter().flat_map(|members| members.keys());
                unset.extend(
                    names.filter(|it| wanted.get(it).is_none_or(Value::is_null)).map(|it| format!("{key}.{it}")),
                );
            }
        }
    }
    let (files, fail_open) = (named.files.clone(), Some(named.fail_open));
    Ok(Request { template, scope: Some(target.scope), client: None, set, unset, is_typed: false, files, fail_open })
}
