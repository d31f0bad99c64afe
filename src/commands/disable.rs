//! `hookctl disable` and `hookctl enable`

use anyhow::{Result, ensure};

use super::select;
use super::write::{self, Outcome};
use crate::settings::{Hook, Places, Plan, Scope, Sources, State, parked, switch};
use crate::ui;

#[derive(clap::Args)]
pub struct Args {
    /// Names or IDs, as `list` shows them
    #[arg(value_name = "NAME|ID", required = true)]
    targets: Vec<String>,
    /// Only in this scope [default: wherever they are]
    #[arg(long)]
    scope: Option<Scope>,
    #[command(flatten)]
    flags: write::Flags,
}

pub fn disable(args: &Args, places: &Places) -> Result<()> {
    change(args, places, "disabled", |plan, hooks| {
        let source = hooks[0].source;
        let running: Vec<_> = hooks.iter().filter(|hook| hook.state != State::Disabled).collect();
        // Before the settings in the plan, so that a write cut short never leaves a hook in neither file.
        plan.file(&parked::file(&source.path))?;
        plan.depend_on(source)?;
        parked::park(plan, &source.path, |handler| running.iter().any(|hook| hook.handler.pointer == handler.pointer))?;
        if source.scope() != Some(Scope::User) {
            plan.keep_local_files_out_of_git(source.folder())?;
        }
        Ok(())
    })
}

pub fn enable(args: &Args, places: &Places) -> Result<()> {
    change(args, places, "enabled", |plan, hooks| {
        let path = &hooks[0].source.path;
        parked::unpark(plan, path, |handler| hooks.iter().any(|hook| hook.handler.is_like(handler)))?;
        plan.prefer_earlier_bytes(path)
    })?;
    if let Some(off) = switch::off(&Sources::read(places)) {
        ui::warn(&format!("all hooks are switched off by {}; {}", off.describe(), off.way_out()));
    }
    Ok(())
}

fn change(
    args: &Args,
    places: &Places,
    state: &str,
    in_file: impl Fn(&mut Plan, &[&Hook]) -> Result<()>,
) -> Result<()> {
    let mut changed = String::new();
    let outcome = write::write(args.flags, || {
        let (mut plan, sources) = (Plan::default(), Sources::read(places));
        let hooks = sources.hooks();
        let chosen = select::select(&hooks, &args.targets, args.scope)?;
        ensure!(!chosen.is_empty(), "{} is not installed here; see `hookctl list`", args.targets.join(", "));
        select::by_file(&chosen)?.into_iter().try_for_each(|(_, _, hooks)| in_file(&mut plan, hooks))?;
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
