//! `hookctl new`

use anyhow::{Result, ensure};
use toml_edit::DocumentMut;

use super::arguments::{known_event, usage};
use super::write::{self, Outcome};
use crate::client::{Places, entry, event};
use crate::hooks::catalog;
use crate::model::manifest::FILE_NAME;
use crate::store::Plan;
use crate::ui;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Language {
    Sh,
    Python,
}

#[derive(clap::Args)]
pub struct Args {
    /// The hook's name, and that of its new folder
    name: String,
    /// The language of its script
    #[arg(long, default_value = "sh")]
    lang: Language,
    /// The event that it runs on
    #[arg(long, default_value = event::PROMPT_SUBMIT)]
    event: String,
    #[command(flatten)]
    flags: write::Flags,
}

pub fn run(args: &Args, places: &Places) -> Result<()> {
    let (name, event) = (&args.name, known_event(&args.event)?);
    if !entry::is_name(name) || catalog::is_built_in(name) {
        return Err(usage(format!(
            "`{name}` cannot name a hook; use letters, digits, - and _, and no built-in's name"
        )));
    }
    let (options, [sh, python]) = skeleton(event);
    let (script_name, script) = match args.lang {
        Language::Sh => ("hook.sh", sh),
        Language::Python => ("hook.py", python),
    };
    let mut manifest: DocumentMut = include_str!("../../templates/_new/hook.toml")
        .replace("{script}", script_name)
        .replace("{event}", event)
        .parse()?;
    manifest["options"].as_table_mut().into_iter().for_each(|all| all.retain(|key, _| options.contains(&key)));
    let manifest = manifest.to_string();
    let folder = places.project.join(name);
    let outcome = write::write(args.flags, || {
        let is_free = !folder.exists() || folder.read_dir().is_ok_and(|mut entries| entries.next().is_none());
        ensure!(is_free, "{} exists already; choose another name", folder.display());
        let mut plan = Plan::default();
        plan.file(&folder.join(FILE_NAME))?.after = Some(manifest.replace("{name}", name).into());
        let file = plan.file(&folder.join(script_name))?;
        (file.after, file.mode) = (Some(script.into()), Some(0o755));
        Ok(plan)
    })?;
    if outcome == Outcome::Written {
        ui::say(&format!(
            "Edit {name}/{script_name}, try it with `hookctl test ./{name}`, and install it with `hookctl add ./{name}`."
        ));
    }
    Ok(())
}

/// The options that the script for `event` reads, and that script in each language.
fn skeleton(event: &str) -> (&'static [&'static str], [&'static str; 2]) {
    macro_rules! scripts {
        ($name:literal) => {
            [
                include_str!(concat!("../../templates/_new/", $name, ".sh")),
                include_str!(concat!("../../templates/_new/", $name, ".py")),
            ]
        };
    }
    match event {
        _ if event::is_prompt(event) || event::guards_input(event) => (&["block", "context"], scripts!("input")),
        event::PERMISSION_REQUEST => (&["block"], scripts!("permission")),
        "WorktreeCreate" => (&["folder"], scripts!("worktree")),
        event::STOP | "SubagentStop" => (&["block"], scripts!("stop")),
        _ if event::effect_of_block(event).is_some() => (&["block"], scripts!("objection")),
        _ if event::takes_context(event) => (&["context"], scripts!("start")),
        _ => (&["log"], scripts!("observer")),
    }
}
