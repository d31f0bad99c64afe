//! Where a text came from: the files that it shows a part of, and whether those are tests or manuals.

use std::path::{Path, PathBuf};
use std::time::Duration;

use indexmap::IndexSet;

use crate::detect::{self, Class, Finding};
use crate::hooks::site::Site;
use crate::model::ToolCall;
use crate::shell::{self, is_listed};
use crate::sys::files::{self, MEGABYTE};
use crate::sys::git::{self, Repository};
use crate::sys::process;

const MOST_FILES: usize = 400;
/// Of a larger file, only the start is read, for its column names.
const WHOLE_FILE: u64 = 8 * MEGABYTE;
const START_OF_FILE: u64 = 64 * 1024;
const ALL_FILES: usize = 48 * MEGABYTE as usize;

const SAMPLE_FOLDERS: &str = "test tests __tests__ spec specs testdata test_data fixture fixtures __fixtures__ mock mocks \
    __mocks__ e2e cypress example examples sample samples doc docs documentation demo";
const TEST_RUNNERS: &str = "pytest jest vitest mocha rspec phpunit tox playwright";
const CREDIT_FILES: &str = "authors contributors maintainers codeowners .mailmap license copying notice copyright security \
    code_of_conduct contributing changelog citation pyproject setup package composer cargo chart pom mix pkg-info";

pub fn is_for_samples(folder: &str) -> bool {
    is_listed(SAMPLE_FOLDERS, &folder.to_lowercase())
}

#[derive(Default)]
pub struct Sources {
    /// The files and folders that the call names. They need not exist.
    named: Vec<PathBuf>,
    /// Those that a search or a diff names in its output.
    listed: IndexSet<PathBuf>,
    /// What git calls earlier versions of files, each with the file's path.
    versions: IndexSet<(String, PathBuf)>,
    cwd: PathBuf,
    project: PathBuf,
    are_attached: bool,
    is_search: bool,
    runs_tests: bool,
    /// Every address that the call names is on this machine.
    is_local: bool,
    /// The call has git print the addresses of authors before any other.
    prints_authors: bool,
    /// It asks a forge, which gives them as JSON.
    asks_forge: bool,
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
        let line = lead_of(text, finding, 4096).rsplit('\n').next()?;
        self.is_search.then(|| searched_path(line)).flatten().map(|name| self.cwd.join(name))
    }

    pub fn of_call<'a>(
        call: &ToolCall,
        path: Option<PathBuf>,
        texts: impl Iterator<Item = &'a str>,
        site: &Site,
    ) -> Sources {
        let mut sources = Sources {
            cwd: site.cwd.clone(),
            project: site.project().to_owned(),
            named: Vec::from_iter(path),
            ..Sources::default()
        };
        match call {
            ToolCall::Shell { line } => {
                site.commands(line, &site.cwd).unwrap_or_default().iter().for_each(|it| sources.add_command(it, site));
                sources.is_local = is_local(line);
            }
            // Its report quotes what it has read, and that has been judged.
            ToolCall::Agent { .. } => sources.runs_tests = true,
            ToolCall::Search { .. } => sources.is_search = true,
            _ => {}
        }
        if matches!(call, ToolCall::Shell { .. } | ToolCall::Search { .. }) {
            for text in texts {
                let plain = text.contains('\x1b').then(|| anstream::adapter::strip_str(text).to_string());
                sources.add_output(plain.as_deref().unwrap_or(text));
            }
        }
        sources
    }

    fn add_command(&mut self, command: &shell::Command, site: &Site) {
        let texts = Vec::from_iter(command.arguments().iter().map(|word| word.text.as_str()));
        let is_git = command.program() == "git";
        self.cwd = match texts[..] {
            ["-C", folder, ..] if is_git => command.path(folder),
            _ => command.cwd.clone(),
        };
        self.runs_tests |= is_listed(TEST_RUNNERS, command.program())
            || command.program() != "["
                && texts.iter().take(2).any(|it| *it == "test" || is_listed(TEST_RUNNERS, it))
                && !is_git;
        self.asks_forge |= is_listed("gh glab", command.program());
        self.prints_authors |= is_git && prints_authors(&texts);
        let inputs = command
            .redirects
            .iter()
            .filter(|it| it.kind == shell::RedirectKind::Read)
            .map(|it| it.target.text.as_str());
        // Code that is given inline names its files in quotes.
        let inputs = inputs.chain(
            texts
                .iter()
                .copied()
                .chain(command.input.as_deref())
                .flat_map(|it| it.split(['"', '\'']).skip(1).step_by(2)),
        );
        for text in texts.iter().copied().chain(inputs).filter(|it| !it.starts_with('-') && it.len() < 512).take(64) {
            if let Some((_, file)) = text.split_once(':').filter(|(_, file)| is_git && looks_like_file(file)) {
                self.versions.insert((text.to_owned(), self.cwd.join(file)));
                self.named.push(self.cwd.join(file));
                continue;
            }
            let path = shell::normalize(&self.cwd.join(text));
            let mut paths = site.with_glob_matches(&path).unwrap_or_default();
            paths.retain(|it| it.exists());
            let is_named = looks_like_file(text) || text.split('/').any(is_for_samples) && text.contains('/');
            self.named.extend(if paths.is_empty() && is_named { vec![path] } else { paths });
        }
    }

    fn add_output(&mut self, text: &str) {
        let root = std::cell::LazyCell::new(|| Repository::around(&self.cwd).map_or(self.cwd.clone(), |it| it.root));
        let (mut diffed, mut last) = (PathBuf::new(), "");
        for line in text.lines() {
            if self.listed.len() + self.versions.len() > MOST_FILES {
                break;
            } else if let Some(name) = diffed_path(line) {
                diffed = root.join(name);
                self.listed.insert(diffed.clone());
            } else if let Some(ids) = line.strip_prefix("index ").and_then(|rest| rest.split(' ').next()) {
                let ids =
                    ids.split(['.', ',']).filter(|id| id.len() >= 7 && id.bytes().all(|it| it.is_ascii_hexdigit()));
                self.versions.extend(ids.map(|id| (id.to_owned(), diffed.clone())));
            } else if let Some(name) = searched_path(line).filter(|name| *name != last) {
                last = name;
                self.listed.insert(self.cwd.join(name));
            } else if let Some((revision, rest)) = line.split_once(':').filter(|(it, _)| {
                it.len() <= 40
                    && (it.starts_with("HEAD") || it.len() >= 7 && it.bytes().all(|it| it.is_ascii_hexdigit()))
            }) && let Some(name) = searched_path(rest)
            {
                self.versions.insert((format!("{revision}:./{name}"), self.cwd.join(name)));
            }
        }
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
                Some(format!(
                    "{}\n{}",
                    files::read_start(&path, START_OF_FILE)?.rsplit_once('\n')?.0,
                    detect::without_gutters(shown)
                ))
            };
            let text = files::read_lossy(&path, WHOLE_FILE).or_else(in_part)?;
            Some((path, text))
        });
        let mut size = 0;
        let texts = on_disk
            .chain(self.read_versions())
            .filter(|(_, text)| !text[..text.floor_char_boundary(1024)].contains('\0'));
        texts.take_while(move |(_, text)| {
            size += text.len();
            size < ALL_FILES
        })
    }

    fn read_versions(&self) -> Vec<(PathBuf, String)> {
        let Some(mut git) = self.versions.first().and_then(|_| git::command(&self.cwd)) else { return Vec::new() };
        let names: String = self.versions.iter().map(|(name, _)| format!("{}\n", name.replace('\n', ""))).collect();
        let output =
            process::run(git.args(["cat-file", "--batch"]), names.as_bytes(), Duration::from_secs(2)).ok().flatten();
        let (mut rest, mut texts) = (output.as_ref().map_or(&[][..], |output| &output.stdout), Vec::new());
        for (_, path) in &self.versions {
            let Some(end) = memchr::memchr(b'\n', rest) else { break };
            let size =
                String::from_utf8_lossy(&rest[..end]).rsplit(' ').next().and_then(|size| size.parse::<usize>().ok());
            let Some((body, after)) = rest[end + 1..].split_at_checked(size.map_or(0, |size| size + 1)) else { break };
            texts.extend(size.map(|_| (path.clone(), files::decode_lossy(body).into_owned())));
            rest = after;
        }
        texts
    }

    /// Whether `finding` is not worth a redaction where it stands in `text`, the output of the call.
    pub fn excuses(&self, text: &str, finding: &Finding) -> bool {
        let may_be_excused = finding.kind == "email" || finding.class == Class::Secret && !finding.certain;
        if !may_be_excused {
            return false;
        }
        let line = lead_of(text, finding, 4096).rsplit('\n').next().unwrap_or_default();
        let is_cookie = || finding.class == Class::Secret && line.to_ascii_lowercase().contains("cookie");
        if (self.is_local || self.runs_tests) && is_cookie() || detect::is_made_up(text, finding) {
            return true;
        }
        if self.asks_forge && finding.kind == "email" && is_authors_field(lead_of(text, finding, 240)) {
            return true;
        }
        let is_in_diff = line.starts_with(['+', '-', ' ']);
        if self.prints_authors
            && finding.kind == "email"
            && !is_in_diff_body(line)
            && (!line.contains('@') || line.ends_with('<'))
        {
            return true;
        }
        let own = searched_path(line).or_else(|| self.diffed_at(text, finding).filter(|_| is_in_diff));
        match own.filter(|name| looks_like_file(name)) {
            Some(name) => self.file_excuses(&self.cwd.join(name), text, finding),
            None if self.runs_tests => detect::is_guessable(text, finding),
            None => {
                // Folders are named to search them, or to go there.
                let mut files = self.named.iter().filter(|path| !path.is_dir() || self.named.len() == 1).peekable();
                files.peek().is_some() && files.all(|path| self.file_excuses(path, text, finding))
            }
        }
    }

    fn diffed_at<'t>(&self, text: &'t str, finding: &Finding) -> Option<&'t str> {
        let lead = lead_of(text, finding, if self.listed.is_empty() { 0 } else { 64 * 1024 });
        diffed_path(lead[memchr::memmem::rfind(lead.as_bytes(), b"diff --git ")?..].lines().next()?)
    }

    /// The same where `path` is known to hold it.
    pub fn file_excuses(&self, path: &Path, text: &str, finding: &Finding) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let stem = name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty()).map_or(&*name, |(stem, _)| stem);
        let is_credits =
            is_listed(CREDIT_FILES, &stem.to_lowercase()) && !name.ends_with(".csv") && !name.ends_with(".sql")
                || name.ends_with(".gemspec");
        detect::is_made_up(text, finding)
            || finding.kind == "email" && is_credits
            || self.is_sample(path) && detect::is_guessable(text, finding)
    }

    /// The folders above the project say nothing of it.
    fn is_sample(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let words = || name.split(['.', '_', '-']).map(str::to_lowercase);
        let is_marked = words().any(|it| is_listed("test tests spec conftest example sample template dist readme contributing changelog rst adoc mdx feature", &it))
            || ["Test.", "Tests.", "Spec."].iter().any(|end| name.contains(end));
        let inside = path
            .strip_prefix(&self.project)
            .or_else(|_| path.strip_prefix(&self.cwd))
            .ok()
            .filter(|it| it.is_relative());
        let folders = path.iter().rev().take(inside.map_or(3, |inside| inside.iter().count()));
        let is_in_use = matches!(&*name, ".env" | ".env.local");
        is_marked || !is_in_use && folders.into_iter().any(|folder| is_for_samples(&folder.to_string_lossy()))
    }
}

fn lead_of<'t>(text: &'t str, finding: &Finding, reach: usize) -> &'t str {
    &text[text.floor_char_boundary(finding.range.start.saturating_sub(reach))..finding.range.start]
}

/// Whether `lead` ends in `"email": "`, inside the object of an author or a committer.
fn is_authors_field(lead: &str) -> bool {
    let Some((outside, inside)) = lead.rsplit_once('{') else { return false };
    let owner = outside.trim_end_matches(|it: char| !it.is_ascii_alphabetic());
    inside.trim_end_matches(['"', ':', ' ']).ends_with("email")
        && ["author", "authors", "committer"].iter().any(|it| owner.ends_with(it))
}

fn is_in_diff_body(line: &str) -> bool {
    line.starts_with(['+', '-']) || line.starts_with("    ") && !line.ends_with('<')
}

fn searched_path(line: &str) -> Option<&str> {
    detect::searched_path(line.as_bytes()).map(|path| &line[..path.len()])
}

fn diffed_path(line: &str) -> Option<&str> {
    line.strip_prefix("diff --git ")?.rsplit_once(" b/").map(|(_, path)| path)
}

fn looks_like_file(text: &str) -> bool {
    let ending = text.rsplit_once('.').map_or("", |(_, ending)| ending);
    (1..=8).contains(&ending.len())
        && ending.bytes().all(|it| it.is_ascii_lowercase())
        && !text.contains([' ', '|', '@', ':'])
}

fn prints_authors(arguments: &[&str]) -> bool {
    let has_format = |text: &&str| {
        let first = |codes: &[&str]| codes.iter().filter_map(|code| text.find(code)).min();
        first(&["%ae", "%aE", "%ce", "%cE", "authoremail"])
            .is_some_and(|at| first(&["%s", "%b", "%B"]).is_none_or(|it| at < it))
    };
    arguments.iter().any(has_format) || arguments.iter().any(|it| is_listed("shortlog user.email check-mailmap", it))
}

fn is_local(line: &str) -> bool {
    let is_here = |host: &str| ["localhost", "127.0.0.1", "0.0.0.0", "[::1]"].iter().any(|it| host.starts_with(it));
    line.split([' ', '"', '\'', '/']).any(is_here) && line.split("://").skip(1).all(is_here)
}
