//! The files that the output of a search or a diff shows lines of.

use std::cell::LazyCell;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use aho_corasick::AhoCorasick;
use ignore::WalkBuilder;

use super::git_views::{diffed_path, unescaped};
use super::{MOST_FILES, Sources, looks_like_file};
use crate::detect;
use crate::shell::is_listed;
use crate::sys::files::{self, MEGABYTE};
use crate::sys::git::Repository;

/// How many lines are tried on the disk, for a name that does not look like a path.
const MOST_TRIES: usize = 2000;

/// How the files of a search that names none are found again: by its first lines, for so long.
const TELLING_LINES: usize = 200;
const SEARCH_TIME: Duration = Duration::from_millis(300);

impl Sources {
    pub(super) fn add_output(&mut self, text: &str) {
        let cwd = self.cwd.clone();
        let root = LazyCell::new(|| Repository::around(&cwd).map_or(cwd.clone(), |it| it.root));
        let (mut diffed, mut last, mut has_headers) = (PathBuf::new(), "", false);
        let mut tries = if self.is_search || !self.searched.is_empty() { MOST_TRIES } else { 0 };
        for line in text.lines() {
            let ungraphed = line.trim_start_matches(['|', ' ']);
            if self.listed.len() + self.versions.len() > MOST_FILES {
                break;
            } else if let Some(name) = diffed_path(ungraphed) {
                diffed = root.join(name);
                self.listed.insert(diffed.clone());
            } else if let Some(ids) = ungraphed.strip_prefix("index ").and_then(|rest| rest.split(' ').next()) {
                let ids =
                    ids.split(['.', ',']).filter(|id| id.len() >= 7 && id.bytes().all(|it| it.is_ascii_hexdigit()));
                self.versions.extend(ids.map(|id| (id.to_owned(), diffed.clone())));
                has_headers = true;
            } else {
                let revision = line.split_once(':').filter(|(revision, _)| self.revisions.contains(*revision));
                let line = revision.map_or(line, |(_, rest)| rest);
                let start = line.split(':').next().unwrap_or(line);
                if std::mem::replace(&mut last, start) != start || start.len() == 1 {
                    let named = || searched_path(line).map(|name| cwd.join(name));
                    self.listed.extend(if tries > 0 { self.file_on_disk(line).or_else(named) } else { named() });
                    tries = tries.saturating_sub(1);
                }
            }
        }
        if !has_headers {
            self.add_compared_versions();
        }
        if !self.searched.is_empty() && !self.listed.iter().any(|path| path.is_file()) {
            self.add_files_with_lines_of(text);
        }
        self.add_named_revisions();
    }

    /// The file that stands at the start of `line`.
    pub(super) fn file_before(&self, line: &str) -> Option<PathBuf> {
        let named = || searched_path(line).filter(|name| looks_like_file(name)).map(|name| self.cwd.join(name));
        let is_search = self.is_search || !self.searched.is_empty();
        is_search.then(|| self.file_on_disk(line)).flatten().or_else(named)
    }

    fn file_on_disk(&self, line: &str) -> Option<PathBuf> {
        let drive = if line.get(1..3).is_some_and(|it| is_listed(r":\ :/", it)) { 2 } else { 0 };
        let name = &line[..line[drive..].find(':').map_or(line.len(), |colon| drive + colon)];
        let name = name.strip_prefix('"').map_or(name.into(), |quoted| unescaped(quoted.trim_end_matches('"')));
        self.folders.iter().rev().map(|folder| folder.join(&name)).find(|path| path.is_file())
    }

    fn add_files_with_lines_of(&mut self, text: &str) {
        // `uniq -c` and `grep -n` put a number in front.
        let bare =
            text.lines().map(|line| line.trim_start_matches(|it: char| it.is_ascii_digit() || " \t:-".contains(it)));
        let bare = Vec::from_iter(bare.filter(|line| line.len() >= 6).take(TELLING_LINES));
        self.listed.extend(Vec::from_iter(bare.iter().filter_map(|line| self.file_on_disk(line))));
        let starts = bare.iter().map(|line| &line[..line.floor_char_boundary(120)]);
        let Some(lines) =
            AhoCorasick::new(starts).ok().filter(|_| self.listed.iter().all(|it| !it.is_file()) && !bare.is_empty())
        else {
            return;
        };
        let deadline = Instant::now() + SEARCH_TIME;
        for folder in &self.searched {
            let mut walk = WalkBuilder::new(folder);
            walk.standard_filters(false).filter_entry(|entry| {
                !is_listed(".git node_modules target .venv venv", &entry.file_name().to_string_lossy())
            });
            let paths =
                walk.build().flatten().take_while(|_| Instant::now() < deadline).map(ignore::DirEntry::into_path);
            let has_line = |path: &PathBuf| files::read_lossy(path, MEGABYTE).is_some_and(|text| lines.is_match(&text));
            self.listed.extend(paths.filter(has_line).take(MOST_FILES));
        }
    }
}

fn searched_path(line: &str) -> Option<&str> {
    detect::searched_path(line.as_bytes()).map(|path| &line[..path.len()])
}
