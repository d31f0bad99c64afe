//! What a project excludes from formatting, where its formatter would not heed that for a file that it is given.

use std::path::Path;

use anyhow::{Context, Result};
use fancy_regex::Regex;
use serde::Deserialize;
use serde_json::Value;

use super::editorconfig;
use crate::store::read_json;
use crate::sys::files::{self, from_toml};
use crate::sys::gitignore::{self, Pattern};
use crate::sys::paths;

/// The folders that black passes over unless the project sets `exclude`.
const BLACKS_DEFAULT: &str = r"/(\.(direnv|eggs|nox|tox|venv)|venv|_?build|buck-out|dist|__pypackages__)/";

/// Whose rules to follow.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Exclusions {
    Black,
    Deno,
    Go,
    Ruff,
    Rustfmt,
    Shfmt,
}

impl Exclusions {
    /// `folder` is where the formatter was chosen, and `folders` lead from the file up to the project's root.
    pub fn cover(&self, file: &Path, folder: &Path, folders: &[&Path]) -> Result<bool> {
        Ok(match self {
            Exclusions::Black => by_black(file, folder, folders)?,
            Exclusions::Deno => by_deno(file, folder),
            Exclusions::Ruff => by_ruff(file, folder, folders),
            Exclusions::Go => inside(file, folder)?.split('/').any(|name| name == "vendor" || name == "testdata"),
            Exclusions::Rustfmt => by_rustfmt(file, folders) || is_in_skipped_module(file, folders),
            Exclusions::Shfmt => editorconfig::value("ignore", file, folders).is_some_and(|value| value == "true"),
        })
    }
}

fn inside(file: &Path, folder: &Path) -> Result<String> {
    paths::as_text(file.strip_prefix(folder)?)
}

fn read_toml(path: &Path) -> Option<Value> {
    from_toml(&files::read_text(path).ok()?).ok()
}

fn regex(pattern: &str, source: &Path) -> Result<Regex> {
    Regex::new(pattern)
        .with_context(|| format!("the file is left as it is, because a pattern in {} cannot be read", source.display()))
}

/// black tries its patterns on each folder on the way, with a slash at both ends, and then on the file.
fn by_black(file: &Path, folder: &Path, folders: &[&Path]) -> Result<bool> {
    let source = folder.join("pyproject.toml");
    let settings = &read_toml(&source).unwrap_or_default()["tool"]["black"];
    let given = |key: &str| settings[key].as_str().or(settings[key.replace('-', "_")].as_str());
    let path = format!("/{}", inside(file, folder)?);
    let steps = || path.match_indices('/').skip(1).map(|(at, _)| &path[..=at]).chain([&*path]);
    let patterns = [given("exclude").or(Some(BLACKS_DEFAULT)), given("extend-exclude"), given("force-exclude")];
    for pattern in patterns.into_iter().flatten().filter(|pattern| !pattern.trim().is_empty()) {
        let regex =
            regex(&if pattern.contains('\n') { format!("(?x){pattern}") } else { pattern.to_owned() }, &source)?;
        if steps().any(|step| regex.is_match(step).unwrap_or(false)) {
            return Ok(true);
        }
    }
    // Setting `exclude` also makes it disregard .gitignore.
    Ok(given("exclude").is_none() && is_ignored(file, folders))
}

/// deno heeds `exclude` for a file that it is given, but not `include`.
fn by_deno(file: &Path, folder: &Path) -> bool {
    let included = |name: &&str| read_json(&folder.join(name))["fmt"]["include"].as_array().cloned();
    ["deno.json", "deno.jsonc"].iter().find_map(included).is_some_and(|paths| {
        let anchored = paths.iter().filter_map(Value::as_str).map(|it| format!("/{}", it.trim_start_matches("./")));
        let anchored = Vec::from_iter(anchored);
        !anchored.iter().any(|it| it == "/" || it == "/.")
            && !is_among(anchored.iter().map(String::as_str), file, folder)
    })
}

fn by_ruff(file: &Path, folder: &Path, folders: &[&Path]) -> bool {
    let settings = [".ruff.toml", "ruff.toml"].iter().find_map(|name| read_toml(&folder.join(name)));
    let settings = settings.or_else(|| read_toml(&folder.join("pyproject.toml"))?.pointer("/tool/ruff").cloned());
    settings.unwrap_or_default()["respect-gitignore"] != false && is_ignored(file, folders)
}

fn is_ignored(file: &Path, folders: &[&Path]) -> bool {
    let patterns = |folder: &&Path| {
        let text = files::read_text(&folder.join(".gitignore")).unwrap_or_default();
        Vec::from_iter(text.lines().filter_map(|line| Pattern::of_git(line, folder)))
    };
    gitignore::covers(&Vec::from_iter(folders.iter().rev().flat_map(patterns)), file)
}

/// Whether the file's module, or one above it, is declared as `#[rustfmt::skip] mod name;`.
fn is_in_skipped_module(file: &Path, folders: &[&Path]) -> bool {
    let is_skipped = |(module, folder): (&Path, &&Path)| {
        let name = module.file_stem().unwrap_or_default().to_string_lossy();
        let parents = ["lib.rs", "main.rs", "mod.rs"].map(|it| folder.join(it)).into_iter();
        parents.chain([folder.with_extension("rs")]).flat_map(|path| files::read_text(&path)).any(|text| {
            let mut declarations = text.split("#[rustfmt::skip]").skip(1).filter_map(|rest| rest.split(';').next());
            declarations.any(|it| !it.contains('{') && it.ends_with(&format!("mod {name}")))
        })
    };
    file.ancestors().zip(folders).any(is_skipped)
}

fn by_rustfmt(file: &Path, folders: &[&Path]) -> bool {
    let read = |folder: &Path| [".rustfmt.toml", "rustfmt.toml"].iter().find_map(|name| read_toml(&folder.join(name)));
    folders.iter().find_map(|folder| Some((read(folder)?, folder))).is_some_and(|(settings, folder)| {
        is_among(settings["ignore"].as_array().into_iter().flatten().filter_map(Value::as_str), file, folder)
    })
}

fn is_among<'a>(gitignore_lines: impl Iterator<Item = &'a str>, file: &Path, folder: &Path) -> bool {
    gitignore::covers(&Vec::from_iter(gitignore_lines.filter_map(|line| Pattern::of_git(line, folder))), file)
}

/// Whether the project runs the hook `id` through pre-commit, and never on this file.
pub fn by_pre_commit(id: &str, file: &Path, folders: &[&Path]) -> Result<bool> {
    let Some(root) = folders.last() else { return Ok(false) };
    let source = root.join(".pre-commit-config.yaml");
    let settings = files::read_text(&source).ok().and_then(|text| serde_saphyr::from_str::<Value>(&text).ok());
    let (settings, path) = (settings.unwrap_or_default(), inside(file, root)?);
    let takes_file = |section: &Value| -> Result<bool> {
        let matches = |key: &str, default: &str| -> Result<bool> {
            Ok(regex(section[key].as_str().unwrap_or(default), &source)?.is_match(&*path)?)
        };
        Ok(matches("files", "")? && !matches("exclude", "^$")?)
    };
    let repositories = settings["repos"].as_array().into_iter().flatten();
    let hooks = repositories.filter_map(|repository| repository["hooks"].as_array()).flatten();
    let hooks = hooks.filter(|hook| hook["id"].as_str().is_some_and(|own| own.starts_with(id)));
    let taken: Vec<bool> = hooks.map(takes_file).collect::<Result<_>>()?;
    Ok(!(taken.is_empty() || taken.contains(&true) && takes_file(&settings)?))
}
