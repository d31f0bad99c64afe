//! Of the files that a line deletes or overwrites, those that cannot be had again.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::lists;
use crate::hooks::git::{changed_files, names};
use crate::messages::message;
use crate::shell::UNKNOWN;
use crate::sys::files::MEGABYTE;
use crate::sys::git::{self, Repository};
use crate::sys::wildcard::Globbing;
use crate::ui;

/// What can be saved in a few seconds.
const MOST_BYTES: u64 = 2048 * MEGABYTE;
const MOST_ENTRIES: usize = 200_000;
const SEARCH_TIME: Duration = Duration::from_secs(3);

/// Up to this size, committed files are saved along with the others, so that a folder comes back whole.
const MOST_CLEAN_BYTES: u64 = 32 * MEGABYTE;

/// How far a build's folder is searched for what no build makes.
const BUILD_DEPTH: usize = 3;
const BUILD_ENTRIES: usize = 2000;

/// Files that a command may destroy.
#[derive(Clone)]
pub struct Doom {
    pub base: PathBuf,
    /// Components below `base`, with wildcards.
    pub globs: Vec<String>,
    pub globbing: Globbing,
    /// A folder goes with all that is in it.
    pub is_tree: bool,
    /// Of a folder, only the files go that this one has too.
    pub source: Option<PathBuf>,
}

impl Doom {
    pub fn tree(base: PathBuf) -> Doom {
        Doom { base, globs: Vec::new(), globbing: Globbing::default(), is_tree: true, source: None }
    }
}

#[derive(Default)]
pub struct Stakes {
    /// Each folder before what is in it.
    pub paths: Vec<PathBuf>,
    /// Of those that cannot be had again.
    pub files: usize,
    pub bytes: u64,
    /// One of them has uncommitted changes, or is a database or the like.
    pub holds_work: bool,
}

pub fn find(dooms: &[Doom]) -> Result<Stakes> {
    let mut search = Search { found: BTreeMap::new(), seen: 0, deadline: Instant::now() + SEARCH_TIME };
    for doom in dooms {
        search.expand(&doom.base, &doom.globs, doom)?;
    }
    let (mut clean, mut changed) = (HashSet::new(), HashSet::new());
    for (root, pathspecs) in repositories(dooms, &search.found) {
        // Without git's word, all counts as work.
        if let Some((committed, uncommitted)) = ask_git(&root, &pathspecs) {
            clean.extend(committed.difference(&uncommitted).map(|name| root.join(name)));
            changed.extend(uncommitted.iter().map(|name| root.join(name)));
        }
    }
    let size = |(_, metadata): (&PathBuf, &Metadata)| if metadata.is_file() { metadata.len() } else { 0 };
    let at_stake = || search.found.iter().filter(|(path, metadata)| !metadata.is_dir() && !clean.contains(*path));
    let (files, bytes) = (at_stake().count(), at_stake().map(size).sum());
    ensure!(bytes <= MOST_BYTES, message!("save-too-large", files, size = ui::size(bytes)));
    let holds_work = at_stake().any(|(path, _)| changed.contains(path) || is_named("precious files", path));
    let takes_clean = search.found.iter().map(size).sum::<u64>() - bytes <= MOST_CLEAN_BYTES;
    let paths =
        search.found.keys().filter(|path| files > 0 && (takes_clean || !clean.contains(*path))).cloned().collect();
    Ok(Stakes { paths, files, bytes, holds_work })
}

/// Those that outlive the command, each with the paths that it is asked about.
fn repositories(dooms: &[Doom], found: &BTreeMap<PathBuf, Metadata>) -> BTreeMap<PathBuf, BTreeSet<PathBuf>> {
    let mut asked: BTreeMap<PathBuf, BTreeSet<PathBuf>> = BTreeMap::new();
    let has_files = |doom: &&Doom| {
        found.range(doom.base.clone()..).take_while(|(it, _)| it.starts_with(&doom.base)).any(|(_, it)| !it.is_dir())
    };
    for doom in dooms.iter().filter(has_files) {
        if let Some(root) =
            Repository::around(&doom.base).map(|it| it.root).filter(|root| !found.contains_key(&root.join(".git")))
        {
            asked.entry(root).or_default().insert(doom.base.clone());
        }
    }
    asked
}

/// The files that git tracks and watches, and those of them that have changed.
fn ask_git(root: &Path, paths: &BTreeSet<PathBuf>) -> Option<(HashSet<PathBuf>, HashSet<PathBuf>)> {
    let literal =
        |path: &PathBuf| Some(format!(":(literal){}", path.strip_prefix(root).ok()?.to_str()?.replace('\\', "/")));
    let named =
        paths.iter().map(literal).collect::<Option<Vec<_>>>().filter(|_| paths.len() <= 100 && !paths.contains(root));
    let pathspecs = named.unwrap_or_default();
    // Another letter than H marks a file whose changes git was told to overlook.
    let listed = names(git::command(root)?.args(["ls-files", "-z", "-v", "--"]).args(&pathspecs))?;
    let tracked: HashSet<PathBuf> =
        listed.iter().filter_map(|line| Some(line.to_str()?.strip_prefix("H ")?.into())).collect();
    let changed = if tracked.is_empty() { Vec::new() } else { changed_files(root, &pathspecs)? };
    Some((tracked, changed.into_iter().collect()))
}

struct Search {
    found: BTreeMap<PathBuf, Metadata>,
    seen: usize,
    deadline: Instant,
}

impl Search {
    fn entries(&mut self, folder: &Path) -> Result<Vec<PathBuf>> {
        let entries = Vec::from_iter(
            folder.read_dir().into_iter().flatten().flatten().take(MOST_ENTRIES + 1).map(|it| it.path()),
        );
        self.seen += entries.len();
        ensure!(
            self.seen <= MOST_ENTRIES && Instant::now() < self.deadline,
            message!("save-too-many", files = self.seen - 1)
        );
        Ok(entries)
    }

    fn expand(&mut self, path: &Path, globs: &[String], doom: &Doom) -> Result<()> {
        let Some((glob, rest)) = globs.split_first() else {
            // With a glob, the source ends in one too.
            let source = doom.source.as_ref().map(|it| {
                if doom.globs.is_empty() { it.clone() } else { it.with_file_name(path.file_name().unwrap_or_default()) }
            });
            let source = source.filter(|source| !source.to_string_lossy().contains(['*', UNKNOWN]));
            return self.add(
                path,
                doom.is_tree,
                source.as_deref().filter(|source| {
                    path.is_dir() || !doom.globs.is_empty() && source.parent().is_some_and(Path::exists)
                }),
            );
        };
        // `find` also matches hidden files, and may ignore case.
        let is_search = doom.globs.iter().any(|glob| glob == "**") || glob.contains(UNKNOWN);
        let globbing = Globbing { is_loose: is_search || doom.globbing.is_loose, ..doom.globbing };
        let pattern = glob.replace(UNKNOWN, "*");
        if glob == "**" {
            self.expand(path, rest, doom)?;
        }
        for entry in self.entries(path)? {
            let name = entry.file_name().unwrap_or_default().to_string_lossy();
            if glob == "**" {
                if !entry.is_symlink() && entry.is_dir() && name != ".git" && !lists::has("fetched folders", &name) {
                    self.expand(&entry, globs, doom)?;
                }
            } else if globbing.system.same_name(&name, glob) || globbing.matches(&pattern, &name) {
                self.expand(&entry, rest, doom)?;
            }
        }
        Ok(())
    }

    fn add(&mut self, path: &Path, is_tree: bool, source: Option<&Path>) -> Result<()> {
        let Ok(metadata) = path.symlink_metadata() else { return Ok(()) };
        let is_spared =
            source.is_some_and(|source| source.symlink_metadata().is_err()) || metadata.is_dir() && !is_tree;
        let is_made_again = || !metadata.is_dir() && is_named("files that are made again", path);
        if is_spared
            || is_named("fetched folders", path)
            || is_made_again()
            || self.found.contains_key(path) && !metadata.is_dir()
        {
            return Ok(());
        }
        if metadata.is_dir() && is_build_output(path) {
            return self.add_precious(path, BUILD_DEPTH, self.seen + BUILD_ENTRIES);
        }
        if metadata.is_dir() {
            path.read_dir().with_context(|| format!("cannot read {}", path.display()))?;
            for entry in self.entries(path)? {
                self.add(
                    &entry,
                    true,
                    source.map(|source| source.join(entry.file_name().unwrap_or_default())).as_deref(),
                )?;
            }
        }
        self.found.insert(path.to_owned(), metadata);
        Ok(())
    }

    fn add_precious(&mut self, folder: &Path, depth: usize, until: usize) -> Result<()> {
        let entries =
            Vec::from_iter(folder.read_dir().into_iter().flatten().flatten().take(until.saturating_sub(self.seen)));
        self.seen += entries.len();
        for entry in entries {
            if is_named("precious files", &entry.path()) {
                self.add(&entry.path(), true, None)?;
            } else if depth > 1 && entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                self.add_precious(&entry.path(), depth - 1, until)?;
            }
        }
        Ok(())
    }
}

fn is_named(list: &str, path: &Path) -> bool {
    lists::has(list, &path.file_name().unwrap_or_default().to_string_lossy())
}

/// The name is not enough: a project may keep its scripts in `build`, or its results in `out`.
fn is_build_output(folder: &Path) -> bool {
    if !is_named("folders of a build", folder) {
        return false;
    }
    if ["CACHEDIR.TAG", "pyvenv.cfg", "CMakeCache.txt"].iter().any(|mark| folder.join(mark).exists()) {
        return true;
    }
    let has_manifest = || {
        folder.with_file_name("").read_dir().into_iter().flatten().flatten().any(|it| is_named("manifests", &it.path()))
    };
    let git_says = |arguments: &[&str]| {
        let mut git = Repository::around(folder).and_then(|_| git::command(folder.parent()?))?;
        git::output(git.args(arguments).arg(folder.file_name()?), Duration::from_secs(2))
    };
    let is_ignored = || git_says(&["check-ignore", "--"]).is_some();
    let has_tracked_files = || git_says(&["ls-files", "--"]).is_some_and(|names| !names.is_empty());
    let is_at_top = || folder.with_file_name(".git").exists();
    match folder.file_name().and_then(|name| name.to_str()) {
        Some("dist" | "target" | "coverage") => (has_manifest() || is_at_top() && is_ignored()) && !has_tracked_files(),
        Some("build") if is_at_top() => is_ignored() && !has_tracked_files(),
        _ => has_manifest() && is_ignored() && !has_tracked_files(),
    }
}
