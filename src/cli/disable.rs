//! `hookctl disable` and `hookctl enable`

use anyhow::{Result, ensure};

use super::write::{self, Outcome};
use crate::client::{Hook, Places, Sources};
use crate::model::{Client, Scope};
use crate::ops::{remove, select};
use crate::store::Plan;
use crate::ui;

#[derive(clap::Args)]
pub struct Args {
    /// Names or IDs, as `list` shows them, or the names of scripts that hooks run
    #[arg(value_name = "NAME|ID", required = true)]
    targets: Vec<String>,
    /// Only in this scope [default: wherever they are]
    #[arg(long)]
    scope: Option<Scope>,
    #[command(flatten)]
    flags: write::Flags,
}

pub fn disable(args: &Args, client: Option<Client>, places: &Places) -> Result<()> {
    change(args, client, places, "disabled", remove::disable)
}

pub fn enable(args: &Args, client: Option<Client>, places: &Places) -> Result<()> {
    change(args, client, places, "enabled", remove::enable)?;
    if let Some(off) = Sources::read(places).off() {
        ui::warn(&format!("all hooks are switched off by {}; {}", off.describe(), off.way_out()));
    }
    Ok(())
}

fn change(
    args: &Args,
    client: Option<Client>,
    places: &Places,
    state: &str,
    in_file: fn(&mut Plan, Scope, &[&Hook]) -> Result<()>,
) -> Result<()> {
    let mut changed = String::new();
    let outcome = write::write(args.flags, || {
        let (mut plan, sources) = (Plan::default(), Sources::of_clients(client, places));
        let hooks = sources.hooks();
        let chosen = select::to_change(&hooks, &args.targets, args.scope, places)?;
        ensure!(!chosen.is_empty(), "{} is not installed here; see `hookctl list`", args.targets.join(", "));
        select::by_file(&chosen)?.into_iter().try_for_each(|(scope, hooks)| in_file(&mut plan, scope, hooks))?;
        plan.notes.extend(select::in_other_clients(&hooks, &chosen));
        changed = select::describe(&chosen);
        Ok(plan)
    })?;
    match outcome {
        Outcome::Written => ui::say(&format!("Now {state}: {changed}.")),
        Outcome::Unchanged => ui::say(&format!("No change: already {state}.")),
        Outcome::DryRun => {}
    }
    Ok(())
}
