//! `hookctl remove`

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use json_patch::jsonptr::Pointer;

use super::select::{self, name_of};
use super::write::{self, Outcome};
use crate::protocol::handler;
use crate::settings::{Hook, Places, Plan, Scope, Sources, State, edit, history, parked};
use crate::ui;

#[derive(clap::Args)]
pub struct Args {
    /// Names or IDs, as `list` shows them
    #[arg(value_name = "NAME|ID", required_unless_present = "all")]
    targets: Vec<String>,
    /// Remove all of hookctl's own hooks, and nobody else's
    #[arg(long, conflicts_with = "targets")]
    all: bool,
    /// Only from this scope [default: wherever they are]
    #[arg(long)]
    scope: Option<Scope>,
    #[command(flatten)]
    flags: write::Flags,
}

pub fn run(args: &Args, places: &Places) -> Result<()> {
    let mut removed = String::new();
    let outcome = write::write(args.flags, || {
        let (mut plan, sources) = (Plan::default(), Sources::read(places));
        let hooks = sources.hooks();
        let in_scope = |scope: Option<Scope>| scope.is_some() && args.scope.is_none_or(|asked| scope == Some(asked));
        let chosen = match args.all {
            true => hooks.iter().filter(|hook| in_scope(hook.source.scope()) && name_of(hook).is_some()).collect(),
            false => select::select(&hooks, &args.targets, args.scope)?,
        };
        // What a broken file holds is unknown, so "not installed" would be a guess.
        for source in
            sources.0.iter().filter(|source| in_scope(source.scope()) && source.document.syntax_error.is_some())
        {
            if chosen.is_empty() {
                plan.document(&source.path)?;
            }
            plan.notes
                .push(format!("{} is malformed and was not searched; see `hookctl doctor`.", source.path.display()));
        }
        for (source, scope, hooks) in select::by_file(&chosen)? {
            remove_entries(&mut plan, &source.path, hooks)?;
            for name in hooks.iter().filter_map(|hook| name_of(hook)).collect::<BTreeSet<_>>() {
                remove_options(&mut plan, &scope.options_file(source.folder(), &name))?;
            }
        }
        removed = select::describe(&chosen);
        Ok(plan)
    })?;
    match outcome {
        Outcome::Written => ui::say(&format!("Removed {removed}. `hookctl undo` takes this back.")),
        Outcome::Unchanged => ui::say("No change: there is no such hook installed here."),
        Outcome::DryRun => {}
    }
    Ok(())
}

fn remove_entries(plan: &mut Plan, settings: &Path, hooks: &[&Hook]) -> Result<()> {
    let (disabled, present): (Vec<&Hook>, Vec<&Hook>) = hooks.iter().partition(|hook| hook.state == State::Disabled);
    let pointers: Vec<&Pointer> = present.iter().map(|hook| &*hook.handler.pointer).collect();
    plan.depend_on(hooks[0].source)?;
    plan.patch(settings, |document| Ok(edit::remove_handlers(document, &pointers)))?;
    // A disabled hook is put back first, so that the group which kept its place goes with it.
    for hook in disabled {
        parked::unpark(plan, settings, |handler| handler.is_like(&hook.handler))?;
        plan.patch(settings, |document| {
            let back = handler::all(&document.value).into_iter().rfind(|handler| handler.is_like(&hook.handler));
            Ok(back.map(|handler| edit::remove_handlers(document, &[&handler.pointer])).unwrap_or_default())
        })?;
    }
    plan.prefer_earlier_bytes(settings)
}

/// Options go with their hook, unless somebody wrote in the file by hand.
fn remove_options(plan: &mut Plan, path: &Path) -> Result<()> {
    let Ok(file) = plan.file(path) else { return Ok(()) };
    if history::earlier_versions(file).any(|earlier| earlier.is_none()) {
        file.after = None;
    } else if file.after.is_some() {
        plan.notes.push(format!("{} stays, since it may hold your own edits.", path.display()));
    }
    Ok(())
}
