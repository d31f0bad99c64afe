//! `hookctl list`

use std::collections::HashMap;

use anyhow::Result;
use serde_json::json;

use super::log;
use crate::client::{Hook, Origin, Places, Sources, State};
use crate::doctor::{self, Exam, Routes};
use crate::engine::record::{Record, Run};
use crate::hooks::{Template, catalog};
use crate::model::{Client, Scope};
use crate::ui::{self, table};

#[derive(clap::Args)]
pub struct Args {
    /// List the built-in hooks instead
    #[arg(long)]
    available: bool,
    /// Only this scope
    #[arg(long)]
    scope: Option<Scope>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, client: Option<Client>, places: &Places) -> Result<()> {
    if args.available {
        return list_available(args.json);
    }
    let sources = Sources::of_clients(client, places);
    let mut hooks = sources.hooks_in(places);
    hooks.retain(|hook| args.scope.is_none() || hook.source.scope() == args.scope);
    let last_runs = last_runs(&hooks);
    let last_run = |hook: &Hook| last_runs.get(&(hook.name()?.to_owned(), hook.source.place()))?.as_ref();
    let (warnings, routes) = (warnings(&sources, places), Routes::here(&sources, places));
    if args.json {
        let row = |hook: &Hook| {
            json!({
                "id": hook.id, "client": hook.source.client, "name": hook.name(), "scope": hook.source.origin.name(),
                "event": hook.handler.event,
                "matcher": hook.handler.matcher, "command": ui::masked(&hook.handler.action()),
                "enabled": hook.state == State::Active, "state": hook.state.name(),
                "file": hook.source.path.to_string_lossy(), "last_run": last_run(hook).map(log::to_json),
            })
        };
        let (hooks, routes) = (Vec::from_iter(hooks.iter().map(row)), routes.as_ref().map(Routes::to_json));
        return ui::print_json(&json!({"hooks": hooks, "warnings": warnings, "routes": routes}));
    }
    if hooks.is_empty() {
        ui::say(&format!("No hooks apply in {}. `hookctl init` sets some up.", places.project.display()));
    } else {
        let rows = one_row_each(&hooks).into_iter().map(|(hook, others)| row(hook, others, last_run(hook)));
        table::print_table(["ID", "SCOPE", "STATE", "EVENT", "HOOK"], rows);
    }
    routes.inspect(|routes| ui::say(&format!("\n{}", routes.summary())));
    warnings.iter().for_each(|warning| ui::warn(warning));
    Ok(())
}

fn last_runs(hooks: &[Hook]) -> HashMap<(String, String), Option<Run>> {
    let record = std::cell::LazyCell::new(Record::read);
    let mut runs = HashMap::new();
    for (hook, name) in hooks.iter().filter_map(|hook| Some((hook, hook.name()?))) {
        let last = || {
            record
                .runs(Some(name))
                .find(|run| Some(run.scope) == hook.source.scope() && run.client == hook.source.client)
        };
        runs.entry((name.to_owned(), hook.source.place())).or_insert_with(last);
    }
    runs
}

/// The entries of one of hookctl's hooks share a row: the first, and how many others there are.
fn one_row_each<'a, 's>(hooks: &'a [Hook<'s>]) -> Vec<(&'a Hook<'s>, usize)> {
    let mut rows: Vec<(&Hook, usize)> = Vec::new();
    let mut row_of = HashMap::new();
    for hook in hooks {
        let key = (hook.name().unwrap_or(&hook.id), &hook.source.path, hook.state.name());
        match *row_of.entry(key).or_insert(rows.len()) {
            index if index < rows.len() => rows[index].1 += 1,
            _ => rows.push((hook, 0)),
        }
    }
    rows
}

fn row(hook: &Hook, others: usize, last_run: Option<&Run>) -> [String; 5] {
    let event = match (hook.handler.matcher, others) {
        ("", 0) => hook.handler.event.to_owned(),
        (matcher, 0) => format!("{} [{matcher}]", hook.handler.event),
        _ => format!("{} +{others}", hook.handler.event),
    };
    let what = match (hook.name(), &hook.source.origin) {
        (Some(name), _) => format!(
            "{name} ({})",
            last_run.map_or("no run on record".into(), |run| format!("ran {}", log::summary(run)))
        ),
        (None, Origin::Plugin { name, .. }) => format!("{name}: {}", ui::masked(&hook.handler.action())),
        (None, Origin::Definition(_)) => format!("{}: {}", hook.source.title(), ui::masked(&hook.handler.action())),
        (None, _) => ui::masked(&hook.handler.action()),
    };
    [hook.id.clone(), hook.source.place(), hook.state.name().into(), event, what]
}

fn warnings(sources: &Sources, places: &Places) -> Vec<String> {
    let rejected = sources.0.iter().filter(|source| !source.loads && source.client == Client::Claude);
    let rejected =
        rejected.map(|source| format!("the client ignores all of {}; run `hookctl doctor`", source.path.display()));
    let off = sources.off().map(|off| format!("hooks are switched off by {}; {}", off.describe(), off.way_out()));
    let exam = Exam::new(sources, places);
    let of_guests =
        doctor::guests::findings(sources, places).into_iter().map(|it| format!("{}; {}", it.problem, it.advice));
    let disarmed = doctor::disarmed_guards(&exam)
        .into_iter()
        .map(|it| format!("UNPROTECTED: {}; see `hookctl doctor`", it.problem));
    rejected.chain(off).chain(disarmed).chain(of_guests).collect()
}

fn list_available(as_json: bool) -> Result<()> {
    let templates = catalog::all()?;
    if as_json {
        let row = |Template { name, manifest, .. }: &Template| {
            let options: Vec<_> = manifest.options.keys().collect();
            json!({"name": name, "scope": manifest.scope, "description": manifest.description, "options": options})
        };
        return ui::print_json(&json!({"hooks": templates.iter().map(row).collect::<Vec<_>>()}));
    }
    let row = |it: Template| [it.name.clone(), it.manifest.scope.to_string(), it.description()];
    table::print_table(["NAME", "SCOPE", "DESCRIPTION"], templates.into_iter().map(row));
    Ok(())
}
