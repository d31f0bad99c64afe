//! Keeping keys out of what the model commits and pushes.

use std::fs;
use std::path::Path;
use std::process;
use std::time::Duration;

use anyhow::{Context, Result};

use super::guard::Guard;
use super::message::how_to_allow;
use crate::detect::{self, Finding};
use crate::hooks::git::Git;
use crate::hooks::site::Site;
use crate::model::Verdict;
use crate::shell::{self, Command, UNKNOWN};
use crate::sys::files::LineCounter;
use crate::sys::git::{self, Repository};
use crate::ui;

const DEADLINE: Duration = Duration::from_secs(3);

const PATCH: &str = "-U0 -M --no-color --no-ext-diff --no-textconv --no-relative --dst-prefix=b/";
/// Starts each line that introduces a commit; its message follows.
const COMMIT: &str = "\u{1}";

struct Key {
    place: String,
    fingerprint: String,
}

pub fn judge(guard: &Guard, line: &str, site: &Site) -> Verdict {
    let may_record = line.contains("git") && (line.contains("commit") || line.contains("push")) || line.contains("gh ");
    let commands = may_record.then(|| site.commands(line, &site.cwd).ok()).flatten().unwrap_or_default();
    let name = guard.kind.name;
    for (index, command) in commands.iter().enumerate().filter(|(_, command)| !command.is_remote) {
        let (keys, deed, advice) = match Git::of(command).or_else(|| push_by_gh(command)) {
            Some(git) if git.args().has("--dry-run --help") || Repository::around(&git.folder).is_none() => continue,
            Some(git) if git.verb == "commit" => (
                in_commit(&git, &commands[..index], line, guard),
                "commit",
                "Take it out or leave that file out (`git restore --staged`, .gitignore), and read it from the environment",
            ),
            Some(git) if git.verb == "push" && !git.args().has("-n -d --delete") => (
                in_push(&git, guard),
                "publish",
                "Tell the user: it must come out of that commit, not only out of the file",
            ),
            _ => continue,
        };
        match keys {
            Err(error) => {
                return Verdict::ask(format!("{name} cannot tell whether this would {deed} a key: {error:#}."));
            }
            Ok(keys) if keys.is_empty() => {}
            Ok(keys) => {
                let places =
                    keys.iter().take(5).map(|key| key.place.clone()).chain((keys.len() > 5).then(|| "more".to_owned()));
                let places = detect::masked(&[&guard.detector], &ui::enumerate(places));
                let allow = how_to_allow(guard, keys.into_iter().map(|key| key.fingerprint)).unwrap_or_default();
                return Verdict::block(format!(
                    "{name} denied this call: it would {deed} {places}. {advice}.\nFor the user to run. {allow}"
                ));
            }
        }
    }
    Verdict::pass()
}

fn push_by_gh(command: &Command) -> Option<Git<'_>> {
    let pushes = command.program() == "gh" && command.arguments().iter().any(|word| word.text == "--push");
    pushes.then(|| Git { folder: command.cwd.clone(), settings: Vec::new(), verb: "push", words: Vec::new() })
}

/// The line's staging is done again on a copy of the index, with a store of objects of its own.
fn in_commit(commit: &Git, earlier: &[Command], line: &str, guard: &Guard) -> Result<Vec<Key>> {
    let repository = Repository::around(&commit.folder).context("there is no repository")?;
    let scratch = tempfile::tempdir()?;
    let (index, objects) = (scratch.path().join("index"), scratch.path().join("objects"));
    fs::create_dir(&objects)?;
    let _ = fs::copy(repository.own_dir.join("index"), &index);
    let git = |folder: &Path| -> Result<process::Command> {
        let mut git = git::command(folder).context("git is not installed")?;
        git.args([
            "-c",
            "core.compression=0",
            "-c",
            "core.fsync=none",
            "-c",
            "core.splitIndex=false",
            "-c",
            "core.hooksPath=/dev/null",
        ]);
        git.env("GIT_INDEX_FILE", &index).env("GIT_OBJECT_DIRECTORY", &objects);
        git.env("GIT_ALTERNATE_OBJECT_DIRECTORIES", repository.common_dir.join("objects"));
        Ok(git)
    };
    let earlier = earlier.iter().filter_map(Git::of).filter(|it| it.folder.starts_with(&repository.root));
    for (folder, start, paths) in earlier.filter_map(|it| staging(&it)).chain(staging(commit)) {
        let each =
            || paths.iter().try_for_each(|path| stage(git(&folder).ok()?.args(&start).args(["--", path])).map(drop));
        // One path that the line has yet to create would keep git from staging the others.
        let is_staged = stage(git(&folder)?.args(&start).arg("--").args(&paths)).context("staging takes too long")?;
        (is_staged || each().is_some()).then_some(()).context("staging takes too long")?;
    }
    let patch = git::output(git(&commit.folder)?.args(["diff", "--cached"]).args(PATCH.split(' ')), DEADLINE);
    let mut keys = in_patch(
        &String::from_utf8_lossy(&patch.context("git does not show what is staged")?),
        &repository.root,
        guard,
    );
    // Its message, or a file that it writes first.
    keys.extend(unmistakable(guard, line).map(|it| key(line, &it, "in this command's own text")));
    Ok(keys)
}

/// Whether it succeeded; `None` if it did not end.
fn stage(git: &mut process::Command) -> Option<bool> {
    Some(crate::sys::process::run(git, b"", DEADLINE).ok()??.status.success())
}

/// A command that does to the index what `git` does, and nothing else: its folder, its first words and its paths.
fn staging(git: &Git) -> Option<(std::path::PathBuf, Vec<&'static str>, Vec<String>)> {
    let args = git.args();
    let mut paths = Vec::from_iter(args.texts().map(|path| path.replace(UNKNOWN, "*")));
    let flags = [("-f --force", "-f"), ("-A --all", "-A"), ("-u --update", "-u")];
    let start = match git.verb {
        "add" | "stage" if !args.has("-n --dry-run") => ["add"]
            .into_iter()
            .chain(flags.iter().filter(|(spellings, _)| args.has(spellings)).map(|(_, flag)| *flag))
            .collect(),
        "commit" if args.has("-a --all") || !paths.is_empty() => vec!["add", "-u"],
        "rm" => vec!["rm", "-r", "-f", "--cached"],
        "restore" if args.has("-S --staged") => vec!["restore", "--staged"],
        "reset" if !args.has("--soft") => {
            paths.retain(|path| path != "HEAD");
            paths.extend(paths.is_empty().then(|| ":/".to_owned()));
            vec!["restore", "--staged"]
        }
        _ => return None,
    };
    shell::is_known(&git.folder).then(|| (git.folder.clone(), start, paths))
}

/// Every commit that the remote is not known to have, since a key stays in history after it is deleted.
fn in_push(push: &Git, guard: &Guard) -> Result<Vec<Key>> {
    let (args, repository) = (push.args(), Repository::around(&push.folder).context("there is no repository")?);
    let sources = args.texts().skip(1).filter_map(|refspec| refspec.trim_start_matches('+').split(':').next());
    let mut sources =
        Vec::from_iter(sources.map(|it| if it.contains(UNKNOWN) || it.starts_with('-') { "HEAD" } else { it }));
    sources.extend(args.has("--all --mirror --branches").then_some("--branches"));
    sources.extend(args.has("--tags --mirror").then_some("--tags"));
    // A branch that the line has yet to create starts from here.
    sources.extend(
        (sources.is_empty()
            || sources.iter().any(|it| !it.is_empty() && !it.starts_with('-') && !repository.has_ref(it)))
        .then_some("HEAD"),
    );
    sources.retain(|source| !source.is_empty());
    let remote = args.texts().next().filter(|name| name.chars().all(|it| it.is_alphanumeric() || "-_".contains(it)));
    let mut log = push.command().context("git is not installed")?;
    log.args(["log", "-p", "--ignore-missing", "--no-show-signature", &format!("--format={COMMIT}%h%n%w(0,1,1)%B")])
        .args(PATCH.split(' '));
    log.args(sources).args(["--not", &remote.map_or("--remotes".to_owned(), |name| format!("--remotes={name}")), "--"]);
    let patch = git::output(&mut log, DEADLINE * 2).context("there is too much history to search")?;
    Ok(in_patch(&String::from_utf8_lossy(&patch), &repository.root, guard))
}

/// The keys in the lines that `patch` adds, and in the messages of its commits.
fn in_patch(patch: &str, root: &Path, guard: &Guard) -> Vec<Key> {
    let (mut keys, mut commit, mut file, mut lines) = (Vec::new(), String::new(), "", patch.lines().peekable());
    while let Some(line) = lines.next() {
        let mut take = |marks: &[char], wanted: char| -> String {
            let block = std::iter::from_fn(|| lines.next_if(|line| line.is_empty() || line.starts_with(marks)));
            block.filter_map(|line| line.strip_prefix(wanted)).flat_map(|line| [line, "\n"]).collect()
        };
        if let Some(id) = line.strip_prefix(COMMIT) {
            commit = format!(" in commit {id}");
            let message = take(&[' '], ' ');
            keys.extend(
                unmistakable(guard, &message).map(|it| key(&message, &it, &format!("in the message of commit {id}"))),
            );
        } else if let Some(name) = line.strip_prefix("+++ ") {
            file = name.trim_end_matches('\t').trim_matches('"').trim_start_matches("b/");
        } else if let Some((_, rest)) = line.strip_prefix("@@ ").and_then(|header| header.split_once('+')) {
            let first: usize = rest.split([',', ' ']).next().and_then(|it| it.parse().ok()).unwrap_or(1);
            let added = take(&['+', '-', '\\'], '+');
            let mut counter = LineCounter::new(&added);
            for finding in unmistakable(guard, &added).filter(|_| !guard.allows_path(&root.join(file))) {
                keys.push(key(
                    &added,
                    &finding,
                    &format!("at {file}:{}{commit}", first + counter.at(finding.range.start) - 1),
                ));
            }
        }
    }
    keys
}

/// A known value counts too, unless it is the kind that a team shares for its local database.
fn unmistakable(guard: &Guard, text: &str) -> impl Iterator<Item = Finding> {
    let is_weak = |finding: &Finding| detect::is_guessable(text, &Finding { certain: false, ..finding.clone() });
    let is_format =
        |finding: &Finding| !matches!(finding.kind, "known-secret" | "password" | "url-password" | "generic-secret");
    guard
        .detector
        .find(text)
        .into_iter()
        .filter(move |finding| finding.certain && (is_format(finding) || !is_weak(finding)))
}

fn key(text: &str, finding: &Finding, place: &str) -> Key {
    Key { place: format!("a {} {place}", finding.kind), fingerprint: detect::fingerprint(&text[finding.range.clone()]) }
}
