//! `hookctl show`

use std::path::{Path, PathBuf};

use anyhow::Result;
use indexmap::IndexSet;

use super::arguments::find_template;
use crate::client::{Hook, Places, Sources, guests};
use crate::doctor::{self, Routes};
use crate::hooks::{Code, Template, privacy};
use crate::model::{Client, Options, Scope};
use crate::ops::select;
use crate::store::edit;
use crate::sys::files;
use crate::ui::{self, table};

#[derive(clap::Args)]
pub struct Args {
    /// A built-in hook, an installed hook's name, ID or script, or a template folder
    name: String,
    /// Only the values of this scope
    #[arg(long)]
    scope: Option<Scope>,
}

pub fn run(args: &Args, client: Option<Client>, places: &Places) -> Result<()> {
    let sources = Sources::of_clients(client, places);
    let mut hooks = sources.hooks_in(places);
    let named = select::select(&hooks, &args.name, places);
    let name = match named.as_deref() {
        Ok(named @ [first, ..]) if first.own.is_none() => return show_foreign(named, places),
        Ok([first, ..]) if first.id == args.name => select::label(first),
        Err(error) if error.is::<select::Ambiguous>() => return named.map(drop),
        _ => args.name.clone(),
    };
    let template = find_template(&name, places)?;
    describe(&template);
    hooks.retain(|hook| {
        hook.name() == Some(&template.name) && (args.scope.is_none() || hook.source.scope() == args.scope)
    });
    hooks.dedup_by_key(|hook| &hook.source.path);
    if hooks.is_empty() {
        ui::say(&format!(
            "\nNot installed here. `hookctl add {name}` installs it in {} scope.",
            template.manifest.scope
        ));
    }
    if let Some(routes) = Routes::here(&sources, places).filter(|_| privacy::is_guard(&name) && !hooks.is_empty()) {
        ui::say(&format!("\n{}\n", routes.state_of_mod()));
        table::print_table(["ROUTE TO THE MODEL", "HERE"], routes.rows());
    }
    for hook in hooks {
        ui::say(&format!(
            "\nInstalled in {} scope, {}: {}",
            hook.source.place(),
            hook.state.name(),
            hook.source.path.display()
        ));
        if let Some(guest) = guests::settings(hook.source.client).filter(|_| privacy::is_guard(&name)) {
            ui::say(&guests::open_routes(hook.source.client, guest));
        }
        let Some(scope) = hook.source.scope() else { continue };
        let path = Places::options_file(scope, hook.source.folder(), &template.name);
        ui::say(&format!("Options ({}):", path.display()));
        match Options::read(&template.manifest, &path) {
            Ok(options) if options.all().is_empty() => ui::say("  none set"),
            Ok(options) => {
                options.all().iter().for_each(|(key, value)| ui::say(&ui::masked(&format!("  {key} = {value}"))))
            }
            Err(error) => ui::warn(&format!("{error:#}")),
        }
    }
    Ok(())
}

fn describe(template @ Template { name, manifest, code }: &Template) {
    ui::say(&format!("{name}: {}", template.description()));
    if !manifest.details.is_empty() {
        ui::say(&format!("\n{}", manifest.details.trim()));
    }
    let events: Vec<&str> = manifest.entries.iter().map(|entry| entry.event.as_str()).collect();
    ui::say(&format!("\nEvents: {}", events.join(", ")));
    if let Code::Own { executable, .. } = code {
        ui::say(&format!("Runs: {}", executable.display()));
        show_script(executable);
    }
    if !manifest.options.is_empty() {
        ui::say("");
        let rows = manifest
            .options
            .iter()
            .map(|(key, spec)| [key.clone(), spec.kind.name().into(), spec.default_text(), spec.help_text()]);
        table::print_table(["OPTION", "TYPE", "DEFAULT", "MEANING"], rows);
    }
}

fn show_foreign(hooks: &[&Hook], places: &Places) -> Result<()> {
    for Hook { id, source, handler, state, .. } in hooks {
        ui::say(&format!("{id}: a {} hook, {}, in {}", handler.event, state.name(), source.path.display()));
        ui::say(&ui::masked(&serde_json::to_string_pretty(&edit::group(handler.matcher, handler.value.clone()))?));
    }
    IndexSet::<PathBuf>::from_iter(hooks.iter().flat_map(|hook| doctor::scripts(hook, places)))
        .iter()
        .for_each(|it| show_script(it));
    Ok(())
}

/// Nothing is printed of a program that is not text.
fn show_script(path: &Path) {
    if let Some(text) = files::read_lossy(path, files::MEGABYTE).filter(|text| !text.contains('\0')) {
        ui::say(&format!("\n{}:\n\n{}", path.display(), ui::masked(text.replace("\r\n", "\n").trim_end())));
    }
}
