//! format-on-edit: formats the one edited file, with the formatter that its project has chosen and installed.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use indexmap::IndexMap;
use serde::Deserialize;

use super::excerpt::excerpt;
use crate::hooks::hook::{Hook, Setup};
use crate::model::{Input, Verdict};
use crate::shell::{self, Dialect, is_listed};
use crate::sys::files::{self, from_toml};
use crate::sys::git::Repository;
use crate::sys::process;

const FORMATTERS: &str = include_str!("../../../templates/format-on-edit/formatters.toml");
/// Short of the hook's own deadline, so that a formatter is never left running.
const DEADLINE: Duration = Duration::from_secs(15);
/// Where projects install their own tools.
const TOOL_FOLDERS: &str = "node_modules/.bin .venv/bin venv/bin .venv/Scripts venv/Scripts vendor/bin";
/// Keeps version managers from fetching a toolchain that is not installed.
const OFFLINE: &str = "RUSTUP_AUTO_INSTALL=0 GOTOOLCHAIN=local COREPACK_ENABLE_NETWORK=0 MISE_NOT_FOUND_AUTO_INSTALL=0";

#[derive(Deserialize)]
struct Table {
    formatter: Vec<Formatter>,
}

/// `formatters.toml` explains the fields.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Formatter {
    command: String,
    extensions: String,
    chosen_by: Vec<String>,
    #[serde(default)]
    is_filter: bool,
    runs_beside: Option<String>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct FormatOnEdit {
    formatters: IndexMap<String, String>,
}

impl Hook for FormatOnEdit {
    const NAME: &str = "format-on-edit";

    fn run(&self, setup: &Setup, input: &Input) -> Result<Verdict> {
        let edited = input
            .event
            .tool()
            .and_then(|tool| dunce::canonicalize(input.session.cwd.join(tool.call.changed_path()?)).ok());
        let Some(file) = edited.filter(|file| file.is_file()) else { return Ok(Verdict::pass()) };
        let project = dunce::canonicalize(setup.project()).context("cannot find the project's folder")?;
        // Started in a subfolder, the client still works under the repository's configuration.
        let repository = Repository::around(&project).map(|repository| repository.root);
        let root = repository.filter(|root| !setup.places.home.starts_with(root)).unwrap_or_else(|| project.clone());
        if !file.starts_with(&root) {
            return Ok(Verdict::pass());
        }
        let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_for = |extension: &str| {
            format!(".{name}").ends_with(&format!(".{}", extension.trim_start_matches('.').to_lowercase()))
        };
        match self.formatters.iter().filter(|(extension, _)| is_for(extension)).max_by_key(|(it, _)| it.len()) {
            Some((_, line)) if line.trim().is_empty() => {}
            Some((_, line)) => {
                let mut command = process::shell(&format!(r#"{} "$HOOKCTL_FILE""#, line.trim_end()));
                finish(command.env("HOOKCTL_FILE", &file).current_dir(&project), &[], line)?;
            }
            None => {
                let folders: Vec<&Path> =
                    file.ancestors().skip(1).take_while(|folder| folder.starts_with(&root)).collect();
                let mut formatters = from_toml::<Table>(FORMATTERS)?.formatter;
                formatters.retain(|formatter| formatter.extensions.split(' ').any(is_for));
                let chosen_in = |folder| Some((formatters.iter().find(|it| it.is_chosen_in(folder))?, folder));
                if let Some((formatter, folder)) = folders.iter().copied().find_map(chosen_in) {
                    formatter.format(&file, folder, &folders)?;
                }
            }
        }
        Ok(Verdict::pass())
    }

    fn check(&self, _: &Setup) -> Result<Vec<String>> {
        for (extension, line) in &self.formatters {
            shell::check_syntax(line, Dialect::Posix)
                .with_context(|| format!("`formatters.{extension}` is not a command"))?;
        }
        Ok(Vec::new())
    }
}

impl Formatter {
    fn is_chosen_in(&self, folder: &Path) -> bool {
        self.chosen_by.iter().any(|sign| match sign.split_once(": ") {
            Some((name, text)) => files::read_text(&folder.join(name)).is_ok_and(|contents| contents.contains(text)),
            None => sign.split(' ').any(|name| folder.join(name).is_file()),
        })
    }

    /// `folder` is where it was chosen, and `folders` lead from the file up to the project's root.
    fn format(&self, file: &Path, folder: &Path, folders: &[&Path]) -> Result<()> {
        let mut words = self.command.split(' ');
        let name = words.next().unwrap_or_default();
        let Some(program) = installed(name, folders) else { return Ok(()) };
        let mut command = Command::new(program);
        command.args(words.map(|word| if word == "{edition}" { rust_edition(folders) } else { word.to_owned() }));
        command.envs(OFFLINE.split(' ').filter_map(|setting| setting.split_once('=')));
        if !self.is_filter {
            let beside = self.runs_beside.as_ref().and_then(|name| folders.iter().find(|it| it.join(name).is_file()));
            return finish(command.arg(file).current_dir(beside.unwrap_or(&folder)), &[], name).map(drop);
        }
        let before = files::read(file, files::SIZE_LIMIT)?;
        let after = finish(command.current_dir(folders[0]), &before, name)?;
        // Another edit may have landed meanwhile.
        if !after.is_empty() && after != before && fs::read(file)? == before {
            fs::write(file, after).with_context(|| format!("cannot write {}", file.display()))?;
        }
        Ok(())
    }
}

fn installed(name: &str, folders: &[&Path]) -> Option<PathBuf> {
    let mut places = folders.iter().flat_map(|folder| TOOL_FOLDERS.split(' ').map(|tools| folder.join(tools)));
    places.find_map(|place| which::which(place.join(name)).ok()).or_else(|| process::find_program(name))
}

/// rustfmt reads Cargo.toml only when cargo runs it, and that formats the whole package.
fn rust_edition(folders: &[&Path]) -> String {
    let edition = |folder: &&Path| {
        let manifest: toml::Table = from_toml(&files::read_text(&folder.join("Cargo.toml")).ok()?).ok()?;
        let packages = [manifest.get("package"), manifest.get("workspace").and_then(|it| it.get("package"))];
        let named = packages.into_iter().find_map(|package| package?.get("edition")?.as_str());
        named.filter(|year| is_listed("2015 2018 2021 2024", year)).map(str::to_owned)
    };
    folders.iter().find_map(edition).unwrap_or_else(|| "2021".to_owned())
}

/// What the formatter printed.
fn finish(command: &mut Command, input: &[u8], name: &str) -> Result<Vec<u8>> {
    match process::run(command, input, DEADLINE).with_context(|| format!("cannot start `{name}`"))? {
        Some(output) if output.status.success() => Ok(output.stdout),
        Some(output) => {
            // Further lines tend to quote the file.
            let complaint = String::from_utf8_lossy(&output.stderr);
            bail!(
                "`{name}` failed ({}): {}",
                output.status,
                excerpt(complaint.trim().lines().next().unwrap_or_default())
            )
        }
        None => bail!("`{name}` did not finish in {} seconds", DEADLINE.as_secs()),
    }
}
