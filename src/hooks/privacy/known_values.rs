//! The secrets that this machine holds under a credential's name. They are read for each run, and never stored.

use std::collections::HashSet;
use std::env;
use std::path::{Path, PathBuf};
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use ignore::WalkBuilder;

use crate::client::Places;
use crate::detect::{stored_secrets, variable_secrets};
use crate::sys::files::{self, MEGABYTE};
use crate::sys::git::Repository;
use crate::sys::notes::{self, Notes};

const STORES: &str = include_str!("../../../templates/secret-guard/stores.txt");

/// Variables that name a store in another place than its usual one, each with the store's syntax.
const STORE_VARIABLES: [(&str, &str); 6] = [
    ("PGPASSFILE", "pgpass"),
    ("NETRC", ""),
    ("AWS_SHARED_CREDENTIALS_FILE", ""),
    ("GOOGLE_APPLICATION_CREDENTIALS", ""),
    ("NPM_CONFIG_USERCONFIG", ""),
    ("KUBECONFIG", ""),
];

/// How a project's subfolders are searched for `.env` files, and how long the result serves.
const SEARCH_DEPTH: usize = 5;
const SEARCH_ENTRIES: usize = 20_000;
const SEARCH_LIFE: Duration = Duration::from_secs(600);

const LISTS: &str = "env-files";

/// `is_allowed` tells of a file whether `allow_paths` lets its values through.
pub fn collect(places: &Places, is_allowed: impl Fn(&Path) -> bool) -> Vec<String> {
    let of_process =
        env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
    let mut variables = Vec::from_iter(of_process);
    let named = STORE_VARIABLES.iter().filter_map(|(name, syntax)| Some((PathBuf::from(env::var_os(name)?), *syntax)));
    let mut values = Vec::new();
    for (path, syntax) in in_home(&places.home).chain(named).chain(in_project(places)) {
        let Some(text) = files::read_lossy(&path, MEGABYTE).filter(|_| !is_allowed(&path)) else { continue };
        match syntax {
            "dotenv" => variables.extend(dotenv(&text)),
            "pgpass" => {
                variables.extend(text.lines().filter_map(pgpass_password).map(|it| ("password".to_owned(), it)))
            }
            "whole" => variables.push(("token".to_owned(), text.trim().to_owned())),
            _ => values.extend(stored_secrets(&text)),
        }
    }
    let mut others = HashSet::new();
    for (name, value) in &variables {
        let secrets = variable_secrets(name, value);
        others.extend(secrets.is_empty().then_some(value));
        values.extend(secrets);
    }
    // A word that also names the user, the database or the project is in every other line of output.
    let project = places.project.to_string_lossy();
    let is_word = |value: &str| value.chars().all(|it| it.is_ascii_lowercase() || "-_".contains(it));
    values.retain(|value| !is_word(value) || !project.contains(value) && !others.contains(value));
    // The rules look into base64 only where it is longer. `echo` adds a line break.
    let short = values.iter().filter(|value| value.len() < 15).flat_map(|value| [value.clone(), format!("{value}\n")]);
    values.extend(Vec::from_iter(short.map(|value| STANDARD_NO_PAD.encode(value))));
    values
}

/// One look at the folder spares a look for each store.
fn in_home(home: &Path) -> impl Iterator<Item = (PathBuf, &'static str)> {
    let names: HashSet<_> = home.read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name()).collect();
    let stores = STORES.lines().filter(|line| !line.starts_with('#'));
    let stores = stores.map(|line| line.rsplit_once(' ').filter(|(_, last)| !last.contains('/')).unwrap_or((line, "")));
    let is_there = move |path: &str| Path::new(path).iter().next().is_some_and(|first| names.contains(first));
    stores.filter(move |(path, _)| is_there(path)).map(move |(path, syntax)| (home.join(path), syntax))
}

/// `None` for a file that is no store, or only the sample of one.
fn syntax_of(name: &str) -> Option<&'static str> {
    let is_sample = ["example", "sample", "template", "dist", "tpl", "defaults"].iter().any(|word| name.contains(word));
    match name {
        ".npmrc" | ".netrc" | ".pypirc" | ".yarnrc.yml" => Some(""),
        ".pgpass" => Some("pgpass"),
        ".envrc" | ".dev.vars" | ".flaskenv" => Some("dotenv"),
        _ => (!is_sample && (name.starts_with(".env.") || name.ends_with(".env"))).then_some("dotenv"),
    }
}

fn stores_in(folder: &Path) -> impl Iterator<Item = (PathBuf, &'static str)> + use<> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries.filter_map(|entry| {
        Some((syntax_of(entry.file_name().to_str()?)?, entry)).map(|(syntax, it)| (it.path(), syntax))
    })
}

fn in_project(places: &Places) -> impl Iterator<Item = (PathBuf, &'static str)> {
    let (notes, name) = (Notes::under(LISTS), notes::name_for(places.project.as_os_str().as_encoded_bytes()));
    let noted = notes.age(&name).filter(|age| *age < SEARCH_LIFE).and_then(|_| notes.get(&name));
    let others = noted.unwrap_or_else(|| {
        let found = other_folders(places).iter().filter_map(|folder| folder.to_str()).collect::<Vec<_>>().join("\n");
        notes.make_room(200);
        let _ = notes.put(&name, &found);
        found
    });
    let folders = Vec::from_iter(others.lines().map(PathBuf::from).chain([places.project.clone()]));
    folders.into_iter().flat_map(|folder| stores_in(&folder))
}

/// Has the next run search anew.
pub fn forget_folders(places: &Places) {
    Notes::under(LISTS).forget(&notes::name_for(places.project.as_os_str().as_encoded_bytes()));
}

/// The other folders of the project and its repository that have a store. Those of tests have made-up values.
fn other_folders(places: &Places) -> Vec<PathBuf> {
    let repository = Repository::around(&places.project).filter(|it| it.root != places.home);
    let root = repository.as_ref().map_or(&places.project, |repository| &repository.root);
    let mut walk = WalkBuilder::new(root);
    // The home folder is no project, and on a Mac a look into it asks the user for leave.
    let depth = if places.home.starts_with(root) { 0 } else { SEARCH_DEPTH };
    walk.max_depth(Some(depth)).standard_filters(false).filter_entry(|entry| {
        let name = entry.file_name().to_string_lossy();
        let is_skipped = crate::shell::is_listed("node_modules vendor target venv dist build", &name)
            || super::sources::is_for_samples(&name);
        if entry.file_type().is_some_and(|it| it.is_dir()) {
            !name.starts_with('.') && !is_skipped || name == ".devcontainer"
        } else {
            true
        }
    });
    let stores = walk
        .build()
        .flatten()
        .take(SEARCH_ENTRIES)
        .filter(|entry| entry.file_name().to_str().and_then(syntax_of).is_some());
    let mut folders = Vec::from_iter(stores.filter_map(|entry| Some(entry.path().parent()?.to_owned())));
    folders.extend(repository.iter().flat_map(|it| [it.root.clone(), it.main_checkout().to_owned()]));
    folders.sort();
    folders.dedup();
    folders.retain(|folder| *folder != places.project);
    folders.truncate(100);
    folders
}

/// Lines that are commented out count too: an old key is often still a valid one.
fn dotenv(text: &str) -> Vec<(String, String)> {
    let mut variables = Vec::new();
    for mut rest in text.lines() {
        let is_shell = rest.starts_with("export ");
        while let Some((name, value)) = rest.split_once('=').or_else(|| rest.split_once(": ")) {
            let (value, name) = (value.trim(), name.split_whitespace().last().unwrap_or_default());
            let (value, after) = match value.chars().next().filter(|first| "\"'`".contains(*first)) {
                Some(quote) => {
                    let is_end = |at: &usize| value[at + 1..].chars().next().is_none_or(|next| " \t;#".contains(next));
                    let quotes = value.match_indices(quote).skip(1).map(|(at, _)| at);
                    let end = quotes.filter(|at| !value[..*at].ends_with('\\')).find(is_end).unwrap_or(value.len());
                    (&value[1..end], &value[end..])
                }
                None if is_shell => value.split_once([' ', '\t', ';']).unwrap_or((value, "")),
                None => (value[..value.find(" #").or(value.find("\t#")).unwrap_or(value.len())].trim_end(), ""),
            };
            variables.push((name.trim_start_matches('#').to_owned(), value.replace("\\\"", "\"")));
            rest = after;
        }
    }
    variables
}

fn pgpass_password(line: &str) -> Option<String> {
    let escaped = line.trim_end().replace(r"\\", "\0").replace(r"\:", "\u{1}");
    Some(escaped.splitn(5, ':').nth(4)?.replace('\0', r"\").replace('\u{1}', ":"))
}
