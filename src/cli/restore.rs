//! `hookctl restore`

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::write;
use crate::client::Places;
use crate::store::restore::{Restoration, Step};
use crate::store::saved::{self, Contents, KEPT_FOR_DAYS, Name, Occasion, Save};
use crate::sys::git::Repository;
use crate::sys::paths;
use crate::ui::{self, table};

/// Of a longer plan, only the files that it replaces are all named.
const MOST_SHOWN: usize = 20;

#[derive(clap::Args)]
pub struct Args {
    /// As `--list` shows it [default: the latest in this project]
    #[arg(conflicts_with = "list")]
    id: Option<u64>,
    /// List what is saved of this project
    #[arg(long)]
    list: bool,
    /// With --list: of every project
    #[arg(long, requires = "list")]
    all: bool,
    /// With --list: print JSON
    #[arg(long, requires = "list")]
    json: bool,
    #[command(flatten)]
    flags: write::Flags,
}

pub fn run(args: &Args, places: &Places) -> Result<()> {
    saved::prune();
    let mut saves = saved::all();
    saves.retain(|save| args.id.map_or(args.all || is_of(save, places), |id| save.id == id));
    if args.list {
        return list(&saves, args.json);
    }
    let missing = || args.id.map_or("of this project".to_owned(), |id| format!("under the ID {id}"));
    let nothing = || {
        format!(
            "nothing is saved {}; copies are kept {KEPT_FOR_DAYS} days. See `hookctl restore --list --all`",
            missing()
        )
    };
    let (mut chosen, mut candidates) =
        (None, saves.iter().filter(|it| args.id.is_some() || !it.summary.occasion.is_displaced));
    // A command that was refused, or failed, has left nothing to give back.
    while chosen
        .as_ref()
        .is_none_or(|(save, plan): &(&Save, Restoration)| plan.steps.is_empty() && !save.was_restored())
        && let Some(save) = candidates.next()
    {
        chosen = Some((save, Restoration::plan(save)?));
    }
    let (save, plan) = chosen.with_context(nothing)?;
    if plan.steps.is_empty() {
        ui::say("No change: all that was saved is in its place.");
        return Ok(());
    }
    show(save, &plan, &paths::real(&places.project));
    if !write::confirm(args.flags, "Restore these?")? {
        return Ok(());
    }
    let displaced = Restoration::plan(save)?.carry_out()?;
    ui::say("Restored.");
    displaced.inspect(|id| ui::say(&format!("What this replaced is saved too: `hookctl restore {id}` gives it back.")));
    Ok(())
}

fn is_of(save: &Save, places: &Places) -> bool {
    let here = paths::real(&Repository::around(&places.project).map_or(places.project.clone(), |it| it.root));
    let project = save.summary.occasion.project.path();
    let is_inside = here.starts_with(project) && !paths::real(&places.home).starts_with(project);
    project.starts_with(&here) || save.summary.root.path().starts_with(&here) || is_inside
}

fn time(save: &Save) -> jiff::Timestamp {
    jiff::Timestamp::from_millisecond(save.summary.time).unwrap_or_default()
}

fn list(saves: &[Save], as_json: bool) -> Result<()> {
    if as_json {
        let row = |save @ Save { id, summary, .. }: &Save| {
            json!({"id": id, "time": time(save).to_string(), "command": summary.occasion.command, "files": summary.files,
                "bytes": summary.bytes, "project": summary.occasion.project.path().to_string_lossy()})
        };
        return ui::print_json(&json!({"saves": saves.iter().map(row).collect::<Vec<_>>()}));
    }
    let row = |save @ Save { id, summary, .. }: &Save| {
        [
            id.to_string(),
            ui::time(time(save)),
            summary.files.to_string(),
            ui::size(summary.bytes),
            summary.occasion.command.clone(),
        ]
    };
    match saves {
        [] => ui::say("Nothing is saved. command-guard saves what a command is about to delete or overwrite."),
        _ => table::print_table(["ID", "WHEN", "FILES", "SIZE", "BEFORE"], saves.iter().map(row)),
    }
    Ok(())
}

fn show(save: &Save, plan: &Restoration, here: &Path) {
    ui::say(&format!("Saved as {} at {}, before: {}\n", save.id, ui::time(time(save)), save.summary.occasion.command));
    let mut left_out = 0;
    let steps = plan
        .steps
        .iter()
        .filter(|(step, _, item)| *step == Step::Replace || !matches!(item.contents, Contents::Folder));
    for (index, (step, _, item)) in steps.enumerate() {
        let path = item.path.path().strip_prefix(here).unwrap_or(item.path.path()).display();
        match step {
            Step::Replace => ui::say(&format!("  replace     {path} (what is there now is saved first)")),
            _ if index >= MOST_SHOWN => left_out += 1,
            Step::Create => ui::say(&format!("  give back   {path}")),
            Step::SetMode => ui::say(&format!("  reset mode  {path}")),
        }
    }
    ui::say(&if left_out > 0 { format!("  and {left_out} more\n") } else { String::new() });
}

/// `hookctl save`: what command-guard starts to make a copy, so that it outlives whatever happens to the copier.
pub fn save() -> Result<()> {
    let (occasion, names): (Occasion, Vec<Name>) = serde_json::from_str(&io::read_to_string(io::stdin())?)?;
    let paths: Vec<PathBuf> = names.iter().map(|name| name.path().to_owned()).collect();
    ensure!(paths.iter().all(|path| path.is_absolute()), "a path is not absolute");
    ui::print_bytes(saved::save(occasion, &paths)?.to_string().as_bytes())
}
