//! CLAUDE.md and its kin: the client sends them with every request.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use ignore::gitignore::GitignoreBuilder;
use pulldown_cmark::{Event, Parser, Tag, TagEnd, TextMergeStream};

use super::Guard;
use super::file_scan::{self, Finder, Leak};
use crate::files::MEGABYTE;
use crate::settings::{Places, Sources};

/// The client follows imports this far, and skips a larger file.
const IMPORT_DEPTH: usize = 4;
const SIZE_LIMIT: u64 = 4 * MEGABYTE;

/// What `guard` finds in the files that the client loads at the start. `transcript` leads to its memory file.
pub fn leaks(guard: &Guard, transcript: &Path) -> Vec<Leak> {
    let places = &guard.setup.places;
    let mut files = vec![places.config.join("CLAUDE.md"), Places::managed().join("CLAUDE.md")];
    files.extend(transcript.parent().map(|folder| folder.join("memory/MEMORY.md")));
    files.extend(rules(&places.config));
    files.extend(in_folders(places.project.ancestors(), places));
    search(guard, files)
}

/// The same for those that it loads later, when it first touches one of `paths` in a subfolder of the project.
pub fn leaks_on_the_way_to<'a>(guard: &Guard, paths: impl Iterator<Item = &'a Path>) -> Vec<Leak> {
    let project = &guard.setup.places.project;
    let is_subfolder = |folder: &&Path| folder.starts_with(project) && folder != project;
    let folders: BTreeSet<&Path> = paths.flat_map(|path| path.ancestors().skip(1).take_while(is_subfolder)).collect();
    search(guard, in_folders(folders.into_iter(), &guard.setup.places))
}

fn in_folders<'a>(folders: impl Iterator<Item = &'a Path>, places: &Places) -> Vec<PathBuf> {
    let (mut files, mut others) = (Vec::new(), Vec::new());
    let mut has_claude_file = false;
    for folder in folders {
        let own = folder.join(".claude");
        let mut candidates = vec![folder.join("CLAUDE.md"), folder.join("CLAUDE.local.md")];
        if own != places.config && own.is_dir() {
            candidates.push(own.join("CLAUDE.md"));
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

fn search(guard: &Guard, mut files: Vec<PathBuf>) -> Vec<Leak> {
    let (mut leaks, mut seen) = (Vec::new(), HashSet::new());
    for _ in 0..=IMPORT_DEPTH {
        for path in std::mem::take(&mut files) {
            let Some(text) = file_scan::read(&path, SIZE_LIMIT) else { continue };
            if seen.insert(dunce::canonicalize(&path).unwrap_or_else(|_| path.clone())) {
                leaks.extend(guard.grave_leaks(&path, &text));
                let folder = path.parent().unwrap_or(&path);
                let mut finder = Finder::new(folder, &guard.setup.places);
                files.extend(imports(&text).iter().filter_map(|import| finder.find(import)));
            }
        }
    }
    if !leaks.is_empty() {
        drop_excluded(&mut leaks, &guard.setup.places);
    }
    leaks
}

/// `@path` outside code spans and fences.
fn imports(markdown: &str) -> BTreeSet<String> {
    let mut paths = BTreeSet::new();
    let mut in_code = false;
    for event in TextMergeStream::new(Parser::new(if markdown.contains('@') { markdown } else { "" })) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => in_code = true,
            Event::End(TagEnd::CodeBlock) => in_code = false,
            Event::Text(prose) | Event::Html(prose) if !in_code && !prose.starts_with("<!--") => {
                let prose = prose.replace("\\ ", "\0");
                for target in prose.split_whitespace().filter_map(|word| word.strip_prefix('@')) {
                    let path = target.split('#').next().unwrap_or_default().replace('\0', " ");
                    paths.insert(path.trim_end_matches(|letter: char| !letter.is_alphanumeric()).to_owned());
                    paths.insert(path);
                }
            }
            _ => {}
        }
    }
    paths
}

fn drop_excluded(leaks: &mut Vec<Leak>, places: &Places) {
    let sources = Sources::read(places);
    let mut builder = GitignoreBuilder::new("/");
    for pattern in sources.0.iter().filter_map(|source| source.setting("claudeMdExcludes")?.as_array()).flatten() {
        // The client matches whole absolute paths, so a bare name excludes nothing.
        pattern
            .as_str()
            .filter(|text| text.starts_with(['/', '*']) && text.contains('/'))
            .map(|text| builder.add_line(None, text));
    }
    if let Ok(excluded) = builder.build() {
        leaks.retain(|leak| !excluded.matched(&leak.path, false).is_ignore());
    }
}
