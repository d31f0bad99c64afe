//! `hookctl disable-all` and `hookctl enable-all`

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::write::{self, Flags, Outcome};
use crate::client::switch::KEY;
use crate::client::{Origin, Places, START_WITHOUT_HOOKS, Sources, State, thrown};
use crate::model::{Client, Scope};
use crate::ops::{select, switch};
use crate::store::{Plan, commit, disk};
use crate::ui;

#[derive(clap::Args)]
pub struct Args {
    /// Write this scope [default: user, and local where that is not enough]
    #[arg(long)]
    scope: Option<Scope>,
    /// Show the diff and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Accepted for scripts; this command never asks
    #[arg(long, short, overrides_with = "yes")]
    yes: bool,
}

const WHO_CAN: &str = "This switch cannot lift managed hooks. Only an administrator in your organisation can: \
    `hookctl remove --all --scope managed` takes out hookctl's own.";

pub fn disable(args: &Args, places: &Places) -> Result<()> {
    if throw_switch(args, |unwritable| switch::plan_off(places, args.scope, unwritable))? == Outcome::DryRun {
        return Ok(());
    }
    let sources = Sources::read(places);
    let hooks = sources.hooks();
    let managed = hooks.iter().filter(|it| it.source.origin == Origin::Managed && it.state == State::Active);
    let managed = BTreeSet::<String>::from_iter(managed.map(select::label)).len();
    let Some(off) = sources.off() else {
        let policy = sources.0.iter().find(|it| it.origin == Origin::Managed && it.setting(KEY).is_some());
        let cause = policy.map_or("no settings file that the client loads could be written".to_owned(), |source| {
            format!("{} keeps them on, which only `claude --safe-mode` overrides", source.path.display())
        });
        bail!("hooks are still on: {cause}\nFor one session without hooks, start with {START_WITHOUT_HOOKS}");
    };
    let which = if managed == 0 { "Hooks" } else { "All but managed hooks" };
    ui::say(&format!("{which} are off, by {}. Running sessions follow within seconds.", off.describe()));
    ui::say("Your own guards and the status line are off too. `hookctl enable-all` puts everything back.");
    let others = Sources::of_clients(None, places);
    let others = others.hooks().into_iter().filter(|hook| hook.own.is_some() && hook.source.client != Client::Claude);
    let others = BTreeSet::from_iter(others.map(|hook| hook.source.client.title()));
    if !others.is_empty() {
        let state = if thrown::is_thrown(places) {
            "are off too"
        } else {
            "still run, since hookctl could not note the switch"
        };
        ui::say(&format!("hookctl's own hooks in {} {state}.", ui::enumerate(others)));
    }
    ui::say(&match managed {
        0 => "Managed hooks would still run; there are none.".to_owned(),
        _ => format!("Still running: {}. {WHO_CAN}", ui::count(managed, "managed hook")),
    });
    ui::say(&format!("If you are still locked out, start with {START_WITHOUT_HOOKS}"));
    Ok(())
}

/// The usual road, except that nothing stops it: not a held lock, not a broken history, not one unwritable file.
fn throw_switch(args: &Args, make_plan: impl Fn(&[PathBuf]) -> Result<Plan>) -> Result<Outcome> {
    ensure!(args.scope != Some(Scope::Managed), WHO_CAN);
    if args.dry_run {
        return write::write(Flags { dry_run: true, yes: true }, || make_plan(&[])).map(|_| Outcome::DryRun);
    }
    let lock = commit::lock(Duration::from_secs(2));
    let mut unwritable: Vec<PathBuf> = Vec::new();
    for _ in 0..10 {
        let plan = make_plan(&unwritable)?;
        let written = match lock.as_ref().map(|lock| commit::commit(&plan, lock)) {
            Ok(Ok(written)) => written,
            _ => plan.changes().all(|change| {
                let result = disk::stage([change].into_iter()).and_then(disk::Staged::put_in_place);
                result
                    .inspect_err(|error| ui::warn(&format!("{error:#}")))
                    .map_err(|_| unwritable.push(change.path.clone()))
                    .is_ok()
            }),
        };
        if written {
            write::show(&plan);
            let changes_anything = plan.changes().next().is_some() || !unwritable.is_empty();
            return Ok(if changes_anything { Outcome::Written } else { Outcome::Unchanged });
        }
    }
    bail!("another program keeps editing the settings; try again")
}

pub fn enable(args: &Args, places: &Places) -> Result<()> {
    let outcome = throw_switch(args, |unwritable| switch::plan_on(places, args.scope, unwritable))?;
    match (outcome, Sources::read(places).off()) {
        (Outcome::DryRun, _) => {}
        (Outcome::Written, None) => ui::say("Hooks are on again."),
        (Outcome::Unchanged, None) => ui::say("No change: hooks are on."),
        (_, Some(off)) => {
            let again = if matches!(off.source.scope(), Some(Scope::User | Scope::Local)) { " once more" } else { "" };
            ui::warn(&format!("hooks are still off, by {}; to change that, {}{again}", off.describe(), off.way_out()))
        }
    }
    Ok(())
}
