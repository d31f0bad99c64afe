//! `hookctl apply`

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::arguments::{Root, usage};
use super::write::{self, Outcome};
use crate::client::Places;
use crate::client::handler::Handler;
use crate::model::{Client, Scope};
use crate::ops::set_up::{Named, SetUp};
use crate::ops::target::Target;
use crate::ops::{apply, approval};
use crate::store::Plan;
use crate::sys::files;
use crate::ui;

#[derive(clap::Args)]
pub struct Args {
    /// What `export` wrote, or - for standard input
    file: PathBuf,
    /// Also remove the scope's hooks and options that the file lacks
    #[arg(long)]
    prune: bool,
    /// Where to install [default: the scope that the file names]
    #[arg(long)]
    scope: Option<Scope>,
    #[command(flatten)]
    root: Root,
    #[command(flatten)]
    flags: write::Flags,
}

pub fn run(args: &Args, client: Option<Client>, places: &Places) -> Result<()> {
    let (scope, places) = &args.root.apply(args.scope, places)?;
    let cannot = || format!("cannot apply {}; nothing was written", args.file.display());
    let mut set_up = read(&args.file).and_then(|text| SetUp::parse(&text)).with_context(cannot)?;
    let scope = scope.unwrap_or(set_up.scope);
    if let Some(client) = client {
        ensure!(!args.prune, usage("--prune would remove the hooks of the other clients; leave out --client"));
        set_up.hooks.values_mut().for_each(|named| named.clients = vec![client]);
        set_up.commands.retain(|_| client == Client::Claude);
    }
    let target = Target::new(scope, places)?;
    let outcome = write::write(args.flags, || apply::plan(&set_up, &target, args.prune, places).with_context(cannot))?;
    match outcome {
        Outcome::Written => ui::say(&format!("Applied ({}). `hookctl undo` takes this back.", target.describe(places))),
        Outcome::Unchanged => ui::say(&format!("No change: all of it is installed ({}).", target.describe(places))),
        Outcome::DryRun => return Ok(()),
    }
    let actions = set_up.commands.iter().map(|it| Handler::apart(&it.event, &it.matcher, &it.handler).action());
    for what in set_up.hooks.keys().cloned().chain(actions).filter(|_| scope.is_of_project()) {
        approval::approve(&target.settings(), &what);
    }
    let of_commands = set_up.commands.first().map(|_| &Client::Claude);
    for client in BTreeSet::from_iter(set_up.hooks.values().flat_map(Named::clients).chain(of_commands)) {
        let obstacle = Target::new(scope, &places.for_client(*client))?.obstacle(&Plan::default(), places);
        obstacle.inspect(|obstacle| ui::warn(&format!("they are inactive in {}: {obstacle}", client.title())));
    }
    Ok(())
}

fn read(path: &Path) -> Result<String> {
    if path != "-" {
        return files::read_text(path);
    }
    let mut bytes = Vec::new();
    io::stdin().lock().take(files::SIZE_LIMIT).read_to_end(&mut bytes)?;
    files::decode(&bytes, path)
}
