//! `hookctl uninstall`

use anyhow::Result;

use super::write::{self, Outcome};
use crate::client::Places;
use crate::ops::uninstall;
use crate::store::disk;
use crate::sys::folders;
use crate::ui;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    flags: write::Flags,
}

pub fn run(args: &Args, places: &Places) -> Result<()> {
    match write::write(args.flags, || uninstall::plan(places))? {
        Outcome::Written => {
            ui::say("Uninstalled. Restart open conversations, and remove the program as you installed it.")
        }
        Outcome::Unchanged => ui::say("No change: hookctl has nothing here to take out."),
        Outcome::DryRun => return Ok(()),
    }
    // The write itself has left its lock there.
    disk::discard(&folders::state()?)
}
