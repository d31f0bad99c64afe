//! The earlier versions of files that a git command shows a part of.

use std::path::{Path, PathBuf};
use std::time::Duration;

use indexmap::IndexSet;

use super::{MOST_FILES, Sources};
use crate::hooks::git::Git;
use crate::shell::is_listed;
use crate::sys::git::{self, Repository};
use crate::sys::{files, paths, process};

const PATIENCE: Duration = Duration::from_secs(2);

impl Sources {
    pub(super) fn add_git(&mut self, git: &Git) {
        let words = || git.words.iter().map(|word| word.text.as_str());
        let operands = || words().filter(|it| !it.starts_with('-') || is_listed("-- --cached --staged", it));
        let listing = match git.verb {
            "grep" | "blame" | "annotate" => {
                let names = words().take_while(|it| *it != "--").filter(|it| !it.starts_with('-'));
                let names = names.skip(usize::from(git.verb == "grep")).filter(|it| !git.folder.join(it).exists());
                return self.revisions.extend(names.take(4).map(str::to_owned));
            }
            _ if words().any(|it| is_listed("--stat --shortstat --name-only --name-status", it)) => return,
            "diff" => "diff",
            "show" if !operands().any(|it| it.contains(':')) => "show --format=",
            "log" if words().any(|it| is_listed("-p -u --patch", it)) => "log --format= -20",
            _ => return,
        };
        // A number is the value of an option, which is left out.
        let operands = operands().filter(|it| it.len() > 3 || it.parse::<u16>().is_err());
        let arguments = listing.split(' ').chain(["--raw", "--no-renames", "-z"]).chain(operands);
        self.comparisons.push((git.folder.clone(), arguments.map(str::to_owned).collect()));
    }

    /// For a diff whose headers were cut off.
    pub(super) fn add_compared_versions(&mut self) {
        for (folder, arguments) in std::mem::take(&mut self.comparisons) {
            let Some((repository, mut git)) = Repository::around(&folder).zip(git::command(&folder)) else { continue };
            let printed = git::output(git.args(arguments), PATIENCE).unwrap_or_default();
            let fields = Vec::from_iter(printed.split(|byte| *byte == 0));
            for [modes_and_ids, name] in fields.as_chunks().0.iter().take(MOST_FILES / 3) {
                let (ids, path) =
                    (String::from_utf8_lossy(modes_and_ids), repository.root.join(paths::from_bytes(name)));
                self.versions.extend(ids.split(' ').skip(2).take(2).map(|id| (id.to_owned(), path.clone())));
                self.listed.insert(path);
            }
        }
    }

    pub(super) fn add_named_revisions(&mut self) {
        for revision in &self.revisions {
            for path in self.named.iter().chain(&self.listed).take(MOST_FILES) {
                let name = path.strip_prefix(&self.cwd).map(|name| name.to_string_lossy().replace('\\', "/"));
                self.versions.extend(name.map(|name| (format!("{revision}:./{name}"), path.clone())));
            }
        }
    }
}

pub fn read(versions: &IndexSet<(String, PathBuf)>, folder: &Path) -> Vec<(PathBuf, String)> {
    let Some(mut git) = versions.first().and_then(|_| git::command(folder)) else { return Vec::new() };
    let names: String = versions.iter().map(|(name, _)| format!("{}\n", name.replace('\n', ""))).collect();
    let output = process::run(git.args(["cat-file", "--batch"]), names.as_bytes(), PATIENCE).ok().flatten();
    let (mut rest, mut texts) = (output.as_ref().map_or(&[][..], |output| &output.stdout), Vec::new());
    for (_, path) in versions {
        let Some(end) = memchr::memchr(b'\n', rest) else { break };
        let size = String::from_utf8_lossy(&rest[..end]).rsplit(' ').next().and_then(|size| size.parse::<usize>().ok());
        let Some((body, after)) = rest[end + 1..].split_at_checked(size.map_or(0, |size| size + 1)) else { break };
        texts.extend(size.map(|_| (path.clone(), files::decode_lossy(body).into_owned())));
        rest = after;
    }
    texts
}

/// The path in a diff's first line.
pub fn diffed_path(line: &str) -> Option<PathBuf> {
    let names = line.strip_prefix("diff --git ")?;
    let quoted = || names.rsplit_once(" \"b/").map(|(_, name)| unescaped(name.trim_end_matches('"')));
    quoted().or_else(|| Some(names.rsplit_once(" b/")?.1.into()))
}

/// Git writes each byte of a name that is not ASCII in octal, and the name in quotes.
pub fn unescaped(name: &str) -> PathBuf {
    let mut parts = name.split('\\');
    let mut bytes = Vec::from(parts.next().unwrap_or_default());
    for part in parts {
        let byte = part.get(..3).and_then(|digits| u8::from_str_radix(digits, 8).ok());
        bytes.extend(byte.into_iter().chain(part[byte.map_or(0, |_| 3)..].bytes()));
    }
    paths::from_bytes(&bytes)
}
