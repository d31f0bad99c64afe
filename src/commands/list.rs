//! `hookctl list`

use std::collections::HashMap;

use anyhow::Result;
use serde_json::json;

use super::log;
use super::select::name_of;
use crate::doctor::{self, Exam};
use crate::hooks::record::{Record, Run};
use crate::hooks::{self, Template};
use crate::settings::{Hook, Origin, Places, Scope, Sources, State, switch};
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

/// A hook, with its name if it is hookctl's.
type Named<'a> = (Hook<'a>, Option<String>);

pub fn run(args: &Args, places: &Places) -> Result<()> {
    if args.available {
        return list_available(args.json);
    }
    let sources = Sources::read(places);
    let in_scope = sources.hooks().into_iter().filter(|hook| args.scope.is_none() || hook.source.scope() == args.scope);
    let hooks: Vec<Named> = in_scope
        .map(|hook| {
            let name = name_of(&hook);
            (hook, name)
        })
        .collect();
    let last_runs = last_runs(&hooks);
    let last_run = |(hook, name): &Named| last_runs.get(&(name.clone()?, hook.source.origin.name()))?.as_ref();
    let warnings = warnings(&sources, places);
    if args.json {
        let row = |named @ (hook, name): &Named| {
            json!({
                "id": hook.id, "name": name, "scope": hook.source.origin.name(), "event": hook.handler.event,
                "matcher": hook.handler.matcher, "command": ui::masked(&hook.handler.action()),
                "enabled": hook.state == State::Active, "state": hook.state.name(),
                "file": hook.source.path.to_string_lossy(), "last_run": last_run(named).map(log::to_json),
            })
        };
        return ui::print_json(&json!({"hooks": hooks.iter().map(row).collect::<Vec<_>>(), "warnings": warnings}));
    }
    if hooks.is_empty() {
        ui::say(&format!("No hooks apply in {}. `hookctl init` sets some up.", places.project.display()));
    } else {
        let rows = one_row_each(&hooks).into_iter().map(|(named, others)| row(named, others, last_run(named)));
        table::print_table(["ID", "SCOPE", "STATE", "EVENT", "HOOK"], rows);
    }
    warnings.iter().for_each(|warning| ui::warn(warning));
    Ok(())
}

fn last_runs(hooks: &[Named]) -> HashMap<(String, &'static str), Option<Run>> {
    let record = std::cell::LazyCell::new(Record::read);
    let mut runs = HashMap::new();
    for (hook, name) in hooks.iter().filter_map(|(hook, name)| Some((hook, name.as_ref()?))) {
        let last = || record.runs(Some(name)).find(|run| Some(run.scope) == hook.source.scope());
        runs.entry((name.clone(), hook.source.origin.name())).or_insert_with(last);
    }
    runs
}

/// The entries of one of hookctl's hooks share a row: the first, and how many others there are.
fn one_row_each<'a, 's>(hooks: &'a [Named<'s>]) -> Vec<(&'a Named<'s>, usize)> {
    let mut rows: Vec<(&Named, usize)> = Vec::new();
    let mut row_of = HashMap::new();
    for named @ (hook, name) in hooks {
        let key = (name.as_ref().unwrap_or(&hook.id), &hook.source.path, hook.state.name());
        match *row_of.entry(key).or_insert(rows.len()) {
            index if index < rows.len() => rows[index].1 += 1,
            _ => rows.push((named, 0)),
        }
    }
    rows
}

fn row((hook, name): &Named, others: usize, last_run: Option<&Run>) -> [String; 5] {
    let event = match (hook.handler.matcher, others) {
        ("", 0) => hook.handler.event.to_owned(),
        (matcher, 0) => format!("{} [{matcher}]", hook.handler.event),
        _ => format!("{} +{others}", hook.handler.event),
    };
    let what = match (name, &hook.source.origin) {
        (Some(name), _) => format!(
            "{name} ({})",
            last_run.map_or("no run on record".into(), |run| format!("ran {}", log::summary(run)))
        ),
        (None, Origin::Plugin { name, .. }) => format!("{name}: {}", ui::masked(&hook.handler.action())),
        (None, _) => ui::masked(&hook.handler.action()),
    };
    [hook.id.clone(), hook.source.origin.name().into(), hook.state.name().into(), event, what]
}

fn warnings(sources: &Sources, places: &Places) -> Vec<String> {
    let rejected = sources.0.iter().filter(|source| !source.loads);
    let rejected =
        rejected.map(|source| format!("the client ignores all of {}; run `hookctl doctor`", source.path.display()));
    let off =
        switch::off(sources).map(|off| format!("hooks are switched off by {}; {}", off.describe(), off.way_out()));
    let exam = Exam::new(sources, places);
    let disarmed = doctor::disarmed_guards(&exam)
        .into_iter()
        .map(|it| format!("UNPROTECTED: {}; see `hookctl doctor`", it.problem));
    rejected.chain(off).chain(disarmed).collect()
}

fn list_available(as_json: bool) -> Result<()> {
    let templates: Vec<Template> =
        hooks::built_ins().map(|hook| Template::built_in(hook.name)).collect::<Result<_>>()?;
    if as_json {
        let row = |Template { name, manifest, .. }: &Template| {
            let options: Vec<_> = manifest.options.keys().collect();
            json!({"name": name, "scope": manifest.scope, "description": manifest.description, "options": options})
        };
        return ui::print_json(&json!({"hooks": templates.iter().map(row).collect::<Vec<_>>()}));
    }
    let row = |it: Template| [it.name, it.manifest.scope.to_string(), it.manifest.description];
    table::print_table(["NAME", "SCOPE", "DESCRIPTION"], templates.into_iter().map(row));
    Ok(())
}
