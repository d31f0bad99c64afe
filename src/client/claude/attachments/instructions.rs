//! CLAUDE.md and its kin: the client sends them with every request.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

use super::attachment::Attachment;
use super::finder::Finder;
use crate::client::claude::places::Places;
use crate::client::claude::sources::Sources;
use crate::sys::files::{self, MEGABYTE};
use crate::sys::git::Repository;
use crate::sys::gitignore::Pattern;
use crate::sys::system::{System, split_drive};
use crate::sys::{paths, wildcard};

/// The client follows imports this far, and skips a larger file.
pub const IMPORT_DEPTH: usize = 4;
const SIZE_LIMIT: u64 = 4 * MEGABYTE;

/// The files that the client loads at the start, apart from its memory.
pub fn at_start(places: &Places) -> Vec<Attachment> {
    let mut files = vec![places.config.join("CLAUDE.md"), places.managed.join("CLAUDE.md")];
    files.extend(rules(&places.config));
    files.extend(in_folders(places.project.ancestors(), places));
    with_imports(files, IMPORT_DEPTH, places)
}

/// The model's own notes, in each place where they may be kept.
pub fn memory(transcript: &Path, places: &Places) -> Vec<Attachment> {
    let (sources, repository) = (Sources::read(places), Repository::around(&places.project));
    let chosen = sources.0.iter().filter_map(|source| source.setting("autoMemoryDirectory")?.as_str());
    let usual = transcript
        .parent()
        .map(Path::to_owned)
        .into_iter()
        .chain(repository.map(|it| places.kept_for(it.main_checkout())));
    let folders = usual.map(|folder| folder.join("memory")).chain(chosen.map(|it| places.expand(it, &places.project)));
    with_imports(folders.map(|folder| folder.join("MEMORY.md")).collect(), IMPORT_DEPTH, places)
}

/// Those that it loads later, when it first touches one of `paths` in a subfolder of the project.
pub fn on_the_way_to<'a>(paths: impl Iterator<Item = &'a Path>, places: &Places) -> Vec<Attachment> {
    let project = &places.project;
    let is_subfolder =
        |folder: &&Path| System::HERE.below(folder, project).is_some_and(|rest| rest.iter().next().is_some());
    let folders: BTreeSet<&Path> = paths.flat_map(|path| path.ancestors().skip(1).take_while(is_subfolder)).collect();
    with_imports(in_folders(folders.into_iter(), places), IMPORT_DEPTH, places)
}

fn in_folders<'a>(folders: impl Iterator<Item = &'a Path>, places: &Places) -> Vec<PathBuf> {
    let (mut files, mut others) = (Vec::new(), Vec::new());
    let mut has_claude_file = false;
    for folder in folders {
        let own = folder.join(".claude");
        let mut candidates = vec![folder.join("CLAUDE.md"), folder.join("CLAUDE.local.md")];
        if own != places.config && own.is_dir() {
            candidates.push(own.join("CLAUDE.md"));
            others.push(own.join("AGENTS.md"));
            files.extend(rules(&own));
        }
        candidates.retain(|path| path.exists());
        has_claude_file |= !candidates.is_empty();
        files.extend(candidates);
        others.push(folder.join("AGENTS.md"));
    }
    // The client falls back on AGENTS.md only where a project has no file of its own.
    files.extend(others.into_iter().filter(|_| !has_claude_file));
    files
}

/// Also the rules that load only for certain paths, since the model may open one at any time.
fn rules(claude_folder: &Path) -> Vec<PathBuf> {
    markdown_files(&claude_folder.join("rules"))
}

pub fn markdown_files(folder: &Path) -> Vec<PathBuf> {
    if !folder.is_dir() {
        return Vec::new();
    }
    let entries = WalkBuilder::new(folder).standard_filters(false).follow_links(true).max_depth(Some(8)).build();
    entries
        .flatten()
        .map(ignore::DirEntry::into_path)
        .filter(|path| path.extension().is_some_and(|it| it == "md"))
        .collect()
}

pub fn with_imports(mut pending: Vec<PathBuf>, depth: usize, places: &Places) -> Vec<Attachment> {
    let (mut loaded, mut seen) = (Vec::new(), HashSet::new());
    for _ in 0..=depth {
        for path in std::mem::take(&mut pending) {
            let Some(text) = files::read_lossy(&path, SIZE_LIMIT) else { continue };
            if seen.insert(paths::real(&path)) {
                let mut finder = Finder::new(path.parent().unwrap_or(&path), places);
                pending.extend(imports(&text).iter().filter_map(|import| finder.find(import)));
                loaded.push(Attachment::standing(path, text));
            }
        }
    }
    loaded
}

/// `@path` outside code spans and fences. One in doubt counts.
fn imports(markdown: &str) -> BTreeSet<String> {
    let (mut paths, mut fence) = (BTreeSet::new(), None::<&str>);
    for line in markdown.lines().map(str::trim) {
        let rest = line.trim_start_matches(['`', '~']);
        let mark = Some(&line[..line.len() - rest.len()]).filter(|mark| mark.len() >= 3 && !rest.contains('`'));
        fence = match fence {
            Some(open) if rest.is_empty() && line.starts_with(open) => None,
            _ => fence.or(mark),
        };
        if fence.is_some() || !line.contains('@') || line.starts_with("<!--") && line.ends_with("-->") {
            continue;
        }
        let has_spans = line.matches('`').count() % 2 == 0 && !line.contains("``");
        for prose in line.split('`').step_by(if has_spans { 2 } else { 1 }).map(|prose| prose.replace("\\ ", "\0")) {
            let words = prose.split_whitespace().filter_map(|word| word.split_once('@'));
            for (_, target) in words.filter(|(before, _)| !before.ends_with(char::is_alphanumeric)) {
                let path = target.split(['#', ']']).next().unwrap_or_default().replace('\0', " ");
                paths.insert(path.trim_end_matches(|letter: char| !letter.is_alphanumeric()).to_owned());
                paths.insert(path);
            }
        }
    }
    paths
}

/// Whether settings keep the client from loading this file. It reads them all, so ask only where it matters.
pub fn is_excluded(path: &Path, places: &Places) -> bool {
    let sources = Sources::read(places);
    let listed = sources.0.iter().filter_map(|source| source.setting("claudeMdExcludes")?.as_array()).flatten();
    listed.filter_map(|it| it.as_str()).any(|text| excludes(System::HERE, text, path))
}

/// The client matches whole absolute paths, so a bare name excludes nothing.
fn excludes(system: System, text: &str, path: &Path) -> bool {
    // A drive becomes a first folder, so that the path has a root as on any other system.
    let rooted = |text: &str| match split_drive(text).filter(|_| system == System::Windows) {
        Some((drive, rest)) => format!("/{drive}:{}", system.with_slashes(rest)),
        None => system.with_slashes(text).into_owned(),
    };
    let (text, path) = (rooted(text), rooted(&path.to_string_lossy()));
    let globs = wildcard::expand_braces(&text).filter(|_| text.starts_with(['/', '*']) && text.contains('/'));
    let mut patterns = globs.iter().flatten().filter_map(|glob| Pattern::of_git(glob, Path::new("/")));
    patterns.any(|pattern| pattern.matches_whole(path.as_ref()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn on_windows_an_exclusion_starts_with_a_drive_or_a_star() {
        let is_excluded = |text| excludes(System::Windows, text, r"C:\work\app\CLAUDE.md".as_ref());
        assert!(["C:/work/app/CLAUDE.md", "C:/work/**", "**/app/CLAUDE.md"].into_iter().all(is_excluded));
        assert!(!["D:/work/**", "/work/**", "CLAUDE.md", "C:/work"].into_iter().any(is_excluded));
    }
}
