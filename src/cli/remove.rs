//! `hookctl remove`

use anyhow::Result;

use super::arguments::Root;
use super::write::{self, Outcome};
use crate::client::{Places, Sources, installed};
use crate::model::{Client, Scope};
use crate::ops::{remove, select};
use crate::store::Plan;
use crate::ui;

#[derive(clap::Args)]
pub struct Args {
    /// Names or IDs, as `list` shows them, or the names of scripts that hooks run
    #[arg(value_name = "NAME|ID", required_unless_present = "all")]
    targets: Vec<String>,
    /// Remove all of hookctl's own hooks, and nobody else's
    #[arg(long, conflicts_with = "targets")]
    all: bool,
    /// Only from this scope [default: wherever they are]
    #[arg(long)]
    scope: Option<Scope>,
    #[command(flatten)]
    root: Root,
    #[command(flatten)]
    flags: write::Flags,
}

pub fn run(args: &Args, client: Option<Client>, places: &Places) -> Result<()> {
    let (asked, places) = &args.root.apply(args.scope, places)?;
    let mut removed = String::new();
    let outcome = write::write(args.flags, || {
        let (mut plan, sources) = (Plan::default(), Sources::of_clients(client, places));
        let hooks = sources.hooks();
        let in_scope =
            |scope: Option<Scope>| scope.is_some_and(|scope| asked.map_or(scope != Scope::Managed, |it| it == scope));
        let chosen = match args.all {
            true => hooks.iter().filter(|hook| in_scope(hook.source.scope()) && hook.own.is_some()).collect(),
            false => select::to_change(&hooks, &args.targets, *asked, places)?,
        };
        // What a broken file holds is unknown, so "not installed" would be a guess.
        for source in sources
            .0
            .iter()
            .filter(|source| in_scope(source.scope()) && source.document.syntax_error.is_some())
            .filter(|it| it.client == client.unwrap_or_default())
        {
            if chosen.is_empty() {
                plan.document(&source.path)?;
            }
            plan.notes
                .push(format!("{} is malformed and was not searched; see `hookctl doctor`.", source.path.display()));
        }
        select::by_file(&chosen)?
            .into_iter()
            .try_for_each(|(scope, hooks)| remove::remove(&mut plan, scope, hooks, places))?;
        removed = select::describe(&chosen);
        plan.notes.extend(select::in_other_clients(&hooks, &chosen));
        Ok(plan)
    })?;
    let mut wiped = if args.flags.dry_run { Vec::new() } else { installed::wiped(&Sources::read(places), places) };
    wiped.retain(|(_, name, entry)| {
        client.unwrap_or_default() == Client::Claude
            && (args.all || args.targets.contains(name))
            && asked.is_none_or(|it| it == entry.scope)
    });
    for (settings, name, _) in wiped {
        installed::forget(&settings, &name);
        ui::say(&format!("{name} was gone already, and doctor will no longer miss it."));
    }
    match outcome {
        Outcome::Written => ui::say(&format!("Removed {removed}. `hookctl undo` takes this back.")),
        Outcome::Unchanged => ui::say("No change: there is no such hook installed here."),
        Outcome::DryRun => {}
    }
    Ok(())
}
