//! The road that every write takes: plan, show, confirm, lock, check that nothing changed, replace.

use std::time::Duration;

use anyhow::{Result, bail, ensure};

use crate::client::installed;
use crate::ops::managed;
use crate::store::{Plan, commit, disk};
use crate::ui::{self, ask, diff};

const PATIENCE: Duration = Duration::from_secs(60);

#[derive(clap::Args, Clone, Copy)]
pub struct Flags {
    /// Show the diff and write nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Write without asking
    #[arg(long, short, overrides_with = "yes")]
    pub yes: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Written,
    Unchanged,
    DryRun,
}

pub fn show(plan: &Plan) {
    plan.summary.iter().for_each(|line| ui::say(&ui::masked(line)));
    ui::print(if plan.summary.is_empty() { "" } else { "\n" });
    ui::print(&diff::render(plan));
    plan.program.iter().for_each(|program| ui::say(&program.describe_link()));
    plan.discards.iter().for_each(|path| ui::say(&format!("This deletes {}.", path.display())));
    plan.notes.iter().for_each(|note| ui::say(&ui::masked(note)));
}

/// False for a dry run. A no is an error.
pub fn confirm(flags: Flags, question: &str) -> Result<bool> {
    if flags.dry_run {
        ui::say("Dry run: nothing was written.");
    } else if !flags.yes {
        ensure!(ask::is_possible(), "nothing was written: there is no terminal to confirm on; pass --yes");
        ensure!(ask::confirm(question, false)?, "nothing was written");
    }
    Ok(!flags.dry_run)
}

/// `make_plan` is called again whenever someone else has edited a file that the last plan read.
pub fn write(flags: Flags, mut make_plan: impl FnMut() -> Result<Plan>) -> Result<Outcome> {
    for _ in 0..10 {
        let early_lock = (flags.yes && !flags.dry_run).then(|| commit::lock(PATIENCE)).transpose()?;
        let mut plan = make_plan()?;
        managed::complete(&mut plan)?;
        if !flags.dry_run {
            managed::prepare(&plan)?;
        }
        show(&plan);
        if plan.is_empty() {
            return Ok(Outcome::Unchanged);
        }
        if !confirm(flags, "Write these changes?")? {
            return Ok(Outcome::DryRun);
        }
        if commit::commit(&plan, &early_lock.map_or_else(|| commit::lock(PATIENCE), Ok)?)? {
            installed::remember(&plan);
            plan.discards.iter().try_for_each(|path| disk::discard(path))?;
            return Ok(Outcome::Written);
        }
        ui::say("A file was edited in the meantime. This is the change on top of that edit:");
    }
    bail!("nothing was written: another program keeps editing the settings; try again")
}
