//! Managed settings that are not in the managed folder: those of a server, the registry and macOS's profiles.
//!
//! The client takes the strongest store that holds any, and ignores the others unless that one asks for a merge.
//! Reading them may start a program, so a running hook does not.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::managed;
use super::places::Places;
use super::source::{Origin, Source};
use crate::store::Document;
use crate::sys::system::System;
use crate::sys::{files, folders, process, registry};

pub const MERGE_KEY: &str = "managedSourcesBehavior";

/// These only say how to read other keys, so they do not make a store count.
const STEERING_KEYS: [&str; 3] = [MERGE_KEY, "wslInheritsWindowsSettings", "$schema"];

/// The client's copy of what the organisation's server last sent, in the user's folder.
const FROM_SERVER: &str = "remote-settings.json";
const REGISTRY_KEY: &str = r"SOFTWARE\Policies\ClaudeCode";
const PROFILES: &str = "/Library/Managed Preferences";
const PROFILE: &str = "com.anthropic.claudecode.plist";

/// From the weakest to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// Any user can write it, so it is never merged.
    UsersRegistry,
    Folder,
    Machine,
    UsersProfile,
    Server,
}

#[derive(Clone)]
struct Store {
    rank: Rank,
    path: PathBuf,
    /// Its JSON, or why that cannot be had.
    contents: Result<Vec<u8>, String>,
}

/// Adds the stores to `settings`, which end with the managed folder's, and marks those that the client passes over.
pub fn apply(settings: &mut Vec<Source>, places: &Places) {
    let source = |store: Store| {
        Some((store.rank, Source::of(Origin::Managed, store.path, Document::parse(&store.contents.ok()?))))
    };
    let in_folder = settings.extract_if(.., |source| source.origin == Origin::Managed).map(|it| (Rank::Folder, it));
    let mut ranked = Vec::from_iter(in_folder);
    ranked.extend(stores(places).into_iter().filter_map(source).filter(|(_, it)| !it.loads || holds_policy(it)));
    ranked.sort_by_key(|(rank, _)| *rank);
    let winner = ranked.iter().rfind(|(_, source)| holds_policy(source)).map(|(rank, _)| *rank);
    let merges = ranked
        .iter()
        .any(|(rank, it)| Some(*rank) == winner && it.setting(MERGE_KEY).is_some_and(|behavior| behavior == "merge"));
    for (rank, mut source) in ranked {
        source.loads &= Some(rank) >= winner || merges && rank != Rank::UsersRegistry;
        settings.push(source);
    }
}

fn holds_policy(source: &Source) -> bool {
    let mut keys = source.document.value.as_object().into_iter().flatten().map(|(key, _)| key.as_str());
    source.loads && keys.any(|key| !STEERING_KEYS.contains(&key))
}

/// The store that the client takes in place of `source`, if that is why it ignores `source`.
pub fn overruling<'a>(source: &Source, sources: &'a [Source]) -> Option<&'a Source> {
    let is_sound = source.document.syntax_error.is_none() && !source.faults.iter().any(|fault| fault.drops_file);
    let is_passed_over = source.origin == Origin::Managed && is_sound && !source.loads;
    sources.iter().rfind(|other| is_passed_over && other.origin == Origin::Managed && holds_policy(other))
}

/// The stores that exist but cannot be read, each with the cause.
pub fn unreadable(places: &Places) -> Vec<(PathBuf, String)> {
    stores(places).into_iter().filter_map(|store| Some((store.path, store.contents.err()?))).collect()
}

fn stores(places: &Places) -> Vec<Store> {
    static OF_MACHINE: OnceLock<Vec<Store>> = OnceLock::new();
    let copy = places.config.join(FROM_SERVER);
    let mut stores = Vec::from_iter(store(Rank::Server, files::read_if_present(&copy), copy));
    // Whoever names another managed folder does not mean this machine's settings.
    if places.managed == managed::folder() {
        stores.extend_from_slice(OF_MACHINE.get_or_init(of_machine));
    }
    stores
}

fn store(rank: Rank, contents: Result<Option<Vec<u8>>>, path: PathBuf) -> Option<Store> {
    Some(Store { rank, path, contents: contents.map_err(|error| error.root_cause().to_string()).transpose()? })
}

fn of_machine() -> Vec<Store> {
    let in_registry = |(rank, hive): (Rank, &str)| {
        let text = registry::text(hive, REGISTRY_KEY, "Settings");
        store(rank, text.map(|text| text.map(String::into_bytes)), format!(r"{hive}\{REGISTRY_KEY}").into())
    };
    let in_profile = |(rank, folder): (Rank, Option<PathBuf>)| {
        let path = Path::new(PROFILES).join(folder?).join(PROFILE);
        store(rank, path.exists().then(|| as_json(&path)).transpose(), path)
    };
    let hives = [(Rank::UsersRegistry, registry::USER), (Rank::Machine, registry::MACHINE)];
    let profiles = [(Rank::Machine, Some(PathBuf::new())), (Rank::UsersProfile, folders::from_variable("USER"))];
    match System::HERE {
        System::Linux => Vec::new(),
        System::MacOs => profiles.into_iter().filter_map(in_profile).collect(),
        System::Windows => hives.into_iter().filter_map(in_registry).collect(),
    }
}

fn as_json(profile: &Path) -> Result<Vec<u8>> {
    let mut convert = Command::new("/usr/bin/plutil");
    convert.args(["-convert", "json", "-o", "-"]).arg(profile);
    let output = process::run(&mut convert, b"", Duration::from_secs(5))?.context("plutil took too long")?;
    ensure!(output.status.success(), "plutil cannot turn it into JSON");
    Ok(output.stdout)
}
