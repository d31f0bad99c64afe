//! Where a text came from: the files that it shows a part of, and whether those are tests or manuals.

mod commands;
mod excuses;
mod git_views;
mod output;

use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use crate::detect::{self, Finding};
use crate::hooks::site::Site;
use crate::model::ToolCall;
use crate::sys::files::{self, MEGABYTE};

pub use excuses::is_for_samples;

const MOST_FILES: usize = 400;
/// Of a larger file, only the start is read, for its column names.
const WHOLE_FILE: u64 = 8 * MEGABYTE;
const START_OF_FILE: u64 = 64 * 1024;
const ALL_FILES: usize = 48 * MEGABYTE as usize;

#[derive(Default)]
pub struct Sources {
    /// The files and folders that the call names. They need not exist.
    named: Vec<PathBuf>,
    /// The files that a search or a diff shows in its output.
    listed: IndexSet<PathBuf>,
    /// What git calls earlier versions of files, each with the file's path.
    versions: IndexSet<(String, PathBuf)>,
    /// The words of git commands that may name a commit.
    revisions: IndexSet<String>,
    /// Git commands that list the versions which the call compares.
    comparisons: Vec<(PathBuf, Vec<String>)>,
    /// The folders whose files it searches.
    searched: IndexSet<PathBuf>,
    /// Where its commands run.
    folders: IndexSet<PathBuf>,
    cwd: PathBuf,
    project: PathBuf,
    are_attached: bool,
    is_search: bool,
    /// What the commands that are not fed by a pipe print.
    origins: Vec<Origin>,
}

#[derive(PartialEq, Clone, Copy)]
enum Origin {
    Files,
    Tests,
    /// A server on this machine.
    LocalServer,
    /// Git, with the addresses of authors before any other.
    Authors,
    /// The same, with messages on lines of their own.
    AuthorsAndMessages,
    History,
    /// A forge gives authors as JSON.
    Forge,
    Other,
}

impl Sources {
    pub fn of_files(paths: &[PathBuf], project: &Path) -> Sources {
        Sources { named: paths.to_vec(), project: project.to_owned(), are_attached: true, ..Sources::default() }
    }

    /// Whether the texts are the files themselves, and no command's output.
    pub fn are_attached(&self) -> bool {
        self.are_attached
    }

    /// The file that a search names before the line of `finding`.
    pub fn searched_file(&self, text: &str, finding: &Finding) -> Option<PathBuf> {
        self.is_search.then(|| self.file_before(line_before(text, finding))).flatten()
    }

    pub fn of_call<'a>(
        call: &ToolCall,
        path: Option<PathBuf>,
        texts: impl Iterator<Item = &'a str>,
        site: &Site,
    ) -> Sources {
        let mut sources = Sources {
            cwd: site.cwd.clone(),
            folders: IndexSet::from([site.cwd.clone()]),
            project: site.project().to_owned(),
            named: Vec::from_iter(path),
            ..Sources::default()
        };
        match call {
            ToolCall::Shell { line, dialect } => {
                sources.add_commands(&site.commands(*dialect, line, &site.cwd).unwrap_or_default(), site)
            }
            // Its report quotes what it has read, and that has been judged.
            ToolCall::Agent { .. } => sources.origins.push(Origin::Tests),
            ToolCall::Search { .. } => sources.is_search = true,
            _ => {}
        }
        if matches!(call, ToolCall::Shell { .. } | ToolCall::Search { .. }) {
            for text in texts.filter(|text| !text.is_empty()) {
                let plain = text.contains('\x1b').then(|| anstream::adapter::strip_str(text).to_string());
                sources.add_output(plain.as_deref().unwrap_or(text));
            }
        }
        sources
    }

    /// Those on disk.
    pub fn files(&self) -> Vec<PathBuf> {
        let paths: IndexSet<&PathBuf> = self.named.iter().chain(&self.listed).collect();
        paths.into_iter().filter(|path| path.is_file()).take(MOST_FILES).cloned().collect()
    }

    /// The text of each file and version. `shown` stands in for the rest of a file that is too large.
    pub fn texts(&self, shown: &str) -> impl Iterator<Item = (PathBuf, String)> {
        let on_disk = self.files().into_iter().filter_map(move |path| {
            let in_part = || {
                let start = files::read_start(&path, START_OF_FILE)?;
                Some(format!("{}\n{}", start.rsplit_once('\n')?.0, detect::without_gutters(shown)))
            };
            let text = files::read_lossy(&path, WHOLE_FILE).or_else(in_part)?;
            Some((path, text))
        });
        let mut size = 0;
        let texts = on_disk.chain(git_views::read(&self.versions, &self.cwd));
        texts.filter(|(_, text)| !text[..text.floor_char_boundary(1024)].contains('\0')).take_while(move |(_, text)| {
            size += text.len();
            size < ALL_FILES
        })
    }
}

fn lead_of<'t>(text: &'t str, finding: &Finding, reach: usize) -> &'t str {
    &text[text.floor_char_boundary(finding.range.start.saturating_sub(reach))..finding.range.start]
}

fn line_before<'t>(text: &'t str, finding: &Finding) -> &'t str {
    lead_of(text, finding, 4096).rsplit('\n').next().unwrap_or_default()
}

fn looks_like_file(text: &str) -> bool {
    let ending = text.rsplit_once('.').map_or("", |(_, ending)| ending);
    (1..=8).contains(&ending.len())
        && ending.bytes().all(|it| it.is_ascii_lowercase())
        && !text.contains([' ', '|', '@', ':'])
}
