//! The formatters that hookctl knows, and how each is run on one file.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde::Deserialize;

use super::exclusions::{self, Exclusions};
use super::line_endings;
use crate::hooks::context::user_command::plain_text;
use crate::hooks::tools::edited::tool_folders;
use crate::hooks::tools::excerpt::excerpt;
use crate::messages::message;
use crate::shell::is_listed;
use crate::store::read_json;
use crate::sys::files::{self, from_toml};
use crate::sys::{paths, process};

const FORMATTERS: &str = include_str!("../../../../templates/format-on-edit/formatters.toml");
/// Short of the hook's own deadline, so that a formatter is never left running.
const DEADLINE: Duration = Duration::from_secs(15);
/// Keeps version managers from fetching a toolchain that is not installed.
const OFFLINE: &str = "RUSTUP_AUTO_INSTALL=0 GOTOOLCHAIN=local COREPACK_ENABLE_NETWORK=0 MISE_NOT_FOUND_AUTO_INSTALL=0";

#[derive(Deserialize)]
struct Table {
    formatter: Vec<Formatter>,
}

/// `formatters.toml` explains the fields.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Formatter {
    command: String,
    extensions: String,
    chosen_by: Vec<String>,
    switched_by: Option<String>,
    #[serde(default)]
    takes: Takes,
    runs_beside: Option<String>,
    exclusions: Option<Exclusions>,
    pre_commit_id: Option<String>,
    says_if_excluded: Option<String>,
}

#[derive(Deserialize, Default, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Takes {
    #[default]
    Path,
    Glob,
    Text,
}

impl Formatter {
    /// The one chosen in the first of `folders` that chooses any for the file's extension, and that folder.
    pub fn chosen<'a>(is_for: impl Fn(&str) -> bool, folders: &[&'a Path]) -> Result<Option<(Formatter, &'a Path)>> {
        let mut formatters = from_toml::<Table>(FORMATTERS)?.formatter;
        formatters.retain(|formatter| formatter.extensions.split(' ').any(&is_for));
        let found = folders
            .iter()
            .find_map(|folder| Some((formatters.iter().position(|it| it.is_chosen_in(folder))?, *folder)));
        Ok(found.map(|(index, folder)| (formatters.swap_remove(index), folder)))
    }

    fn is_chosen_in(&self, folder: &Path) -> bool {
        let is_off = |path: &Path| {
            self.switched_by.as_ref().is_some_and(|key| read_json(path).pointer(key).is_some_and(|it| *it == false))
        };
        self.chosen_by.iter().any(|sign| match sign.split_once(": ") {
            Some((name, text)) => files::read_text(&folder.join(name)).is_ok_and(|contents| contents.contains(text)),
            None => sign.split(' ').map(|name| folder.join(name)).any(|path| path.is_file() && !is_off(&path)),
        })
    }

    /// `folder` is where it was chosen, and `folders` lead from the file up to the project's root.
    pub fn format(&self, file: &Path, folder: &Path, folders: &[&Path]) -> Result<()> {
        let mut words = self.command.split(' ');
        let name = words.next().unwrap_or_default();
        let in_project = folders.iter().flat_map(|it| tool_folders(it)).find_map(|it| which::which(it.join(name)).ok());
        let Some(program) = in_project.or_else(|| process::find_program(name)) else { return Ok(()) };
        if self.is_excluded(file, folder, folders)? {
            return Ok(());
        }
        let mut command = Command::new(program);
        let filled = |word: &str| match word.strip_suffix("{edition}") {
            Some(flag) => rust_edition(folders).map(|year| format!("{flag}{year}")),
            None => Some(word.to_owned()),
        };
        command.args(words.filter_map(filled)).envs(OFFLINE.split(' ').filter_map(|setting| setting.split_once('=')));
        let before = files::read(file, files::SIZE_LIMIT)?;
        let (on_disk, mut formatted) = if self.takes == Takes::Text {
            (before.clone(), finish(command.current_dir(folders[0]), &before, name)?)
        } else {
            let beside = self.runs_beside.as_ref().and_then(|name| folders.iter().find(|it| it.join(name).is_file()));
            let argument = if self.takes == Takes::Glob { as_glob(file)?.into() } else { file.to_owned() };
            match finish(command.arg(argument).current_dir(beside.unwrap_or(&folder)), &[], name) {
                Err(error) if self.says_if_excluded.as_ref().is_some_and(|it| error.to_string().contains(it)) => {
                    return Ok(());
                }
                result => result?,
            };
            let after = fs::read(file)?;
            (after.clone(), after)
        };
        let settings = self.chosen_by.iter().flat_map(|sign| sign.split(": ").next().unwrap_or_default().split(' '));
        if line_endings::is_crlf(&before)
            && !line_endings::is_crlf(&formatted)
            && !line_endings::wants_lf(file, settings, folders)
        {
            formatted = line_endings::with_crlf(&formatted);
        }
        // Another edit may have landed meanwhile.
        if !formatted.is_empty() && formatted != on_disk && fs::read(file)? == on_disk {
            fs::write(file, formatted).with_context(|| format!("cannot write {}", file.display()))?;
        }
        Ok(())
    }

    fn is_excluded(&self, file: &Path, folder: &Path, folders: &[&Path]) -> Result<bool> {
        let by_own = self.exclusions.as_ref().map_or(Ok(false), |it| it.cover(file, folder, folders))?;
        Ok(by_own
            || self.pre_commit_id.as_ref().map_or(Ok(false), |id| exclusions::by_pre_commit(id, file, folders))?)
    }
}

/// A pattern that matches `file` alone.
fn as_glob(file: &Path) -> Result<String> {
    let escaped = |letter: char| if "[]*?".contains(letter) { format!("[{letter}]") } else { letter.into() };
    Ok(paths::as_text(file)?.chars().map(escaped).collect())
}

/// rustfmt reads Cargo.toml only when cargo runs it, and that formats the whole package.
fn rust_edition(folders: &[&Path]) -> Option<String> {
    let read =
        |folder: &&Path| from_toml::<serde_json::Value>(&files::read_text(&folder.join("Cargo.toml")).ok()?).ok();
    let manifests = Vec::from_iter(folders.iter().filter_map(read));
    let of_workspace = || manifests.iter().find_map(|it| it["workspace"]["package"]["edition"].as_str());
    let year = match manifests.iter().find_map(|manifest| manifest.get("package")).map(|package| package.get("edition"))
    {
        // As for cargo, a package that names none is of the first edition.
        Some(None) => "2015",
        Some(Some(edition)) => edition.as_str().or_else(of_workspace)?,
        None => of_workspace()?,
    };
    is_listed("2015 2018 2021 2024", year).then(|| year.to_owned())
}

/// What the formatter printed.
pub fn finish(command: &mut Command, input: &[u8], name: &str) -> Result<Vec<u8>> {
    match process::run(command, input, DEADLINE).map_err(|cause| message!("cannot-start", command = name, cause))? {
        Some(output) if output.status.success() => Ok(output.stdout),
        Some(output) => {
            // Further lines tend to quote the file.
            let complaint = plain_text(&output.stderr);
            let complaint = excerpt(complaint.lines().next().unwrap_or_default());
            bail!(message!("formatter-failed", command = name, status = output.status.to_string(), complaint))
        }
        None => bail!(message!("formatter-too-slow", command = name, seconds = DEADLINE.as_secs().to_string())),
    }
}
