//! `hookctl export`

use anyhow::Result;
use indexmap::IndexSet;

use crate::client::Places;
use crate::model::{Client, Scope};
use crate::ops::export::Exporter;
use crate::ui;

#[derive(clap::Args)]
pub struct Args {
    /// The scope to export
    #[arg(long, default_value = "user")]
    scope: Scope,
}

pub fn run(args: &Args, client: Option<Client>, places: &Places) -> Result<()> {
    let mut exporter = Exporter::new(places)?;
    let set_up = exporter.export(args.scope, client)?;
    let mut remarks = Vec::from_iter(IndexSet::<String>::from_iter(exporter.remarks));
    if set_up.hooks.is_empty() && set_up.commands.is_empty() {
        remarks.push(format!("There is no hook to export in {} scope here; --scope names another.", args.scope));
    }
    remarks.iter().for_each(|remark| ui::aside(remark));
    ui::print_bytes(set_up.render(&remarks)?.as_bytes())
}
