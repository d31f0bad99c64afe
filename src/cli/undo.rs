//! `hookctl undo`

use std::time::Duration;

use anyhow::{Result, ensure};

use super::write::{self, Outcome};
use crate::store::{commit, history};
use crate::ui;

#[derive(clap::Args)]
pub struct Args {
    /// Drop the record of the last write and change no file, so that the one before can be undone
    #[arg(long, conflicts_with = "dry_run")]
    forget: bool,
    #[command(flatten)]
    flags: write::Flags,
}

pub fn run(args: &Args) -> Result<()> {
    if args.forget {
        let _lock = commit::lock(Duration::from_secs(60))?;
        ensure!(history::forget_last()?, "there is no write on record");
        ui::say("Dropped the record of the last write.");
        return Ok(());
    }
    match write::write(args.flags, history::plan_undo)? {
        Outcome::Written => ui::say("Took back the last write."),
        Outcome::Unchanged => ui::say("No change: there is nothing to undo."),
        Outcome::DryRun => {}
    }
    Ok(())
}
