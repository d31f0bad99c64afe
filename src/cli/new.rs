//! `hookctl new`

use anyhow::{Result, ensure};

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
    let (script_name, script) = match args.lang {
        Language::Sh => ("hook.sh", include_str!("../../templates/_new/hook.sh")),
        Language::Python => ("hook.py", include_str!("../../templates/_new/hook.py")),
    };
    let manifest =
        include_str!("../../templates/_new/hook.toml").replace("{script}", script_name).replace("{event}", event);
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
            "Edit {name}/{script_name}, install it with `hookctl add ./{name}`, and try it with `hookctl test {name}`."
        ));
    }
    Ok(())
}
