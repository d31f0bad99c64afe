//! The road that every write takes: plan, show, confirm, lock, check that nothing changed, replace.

use std::time::Duration;

use anyhow::{Result, bail, ensure};

use crate::client::installed;
use crate::messages::{Message, message};
use crate::ops::managed;
use crate::store::{Plan, commit, disk};
use crate::sys::program::Program;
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
    plan.program.iter().for_each(|program| ui::tell(&about_link(program)));
    plan.discards.iter().for_each(|path| ui::tell(&message!("this-deletes", path = path.as_path())));
    plan.notes.iter().for_each(|note| ui::say(&ui::masked(note)));
}

fn about_link(program: &Program) -> Message {
    let link = program.link.as_path();
    match program.lasting.as_deref() {
        Some(target) => message!("program-linked", link, target),
        None => message!("program-copied", link),
    }
}

/// False for a dry run. A no is an error.
pub fn confirm(flags: Flags, question: impl Into<Message>) -> Result<bool> {
    if flags.dry_run {
        ui::tell(&message!("dry-run"));
    } else if !flags.yes {
        ensure!(ask::is_possible(), message!("no-terminal"));
        ensure!(ask::confirm(question, false)?, message!("declined"));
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
        if !confirm(flags, message!("ask-write"))? {
            return Ok(Outcome::DryRun);
        }
        if commit::commit(&plan, &early_lock.map_or_else(|| commit::lock(PATIENCE), Ok)?)? {
            installed::remember(&plan);
            plan.discards.iter().try_for_each(|path| disk::discard(path))?;
            return Ok(Outcome::Written);
        }
        ui::tell(&message!("edited-meanwhile"));
    }
    bail!("nothing was written: another program keeps editing the settings; try again")
}
