//! Keeping keys out of what the model commits and pushes.

use std::path::Path;

use anyhow::{Context, Result};

use super::guard::Guard;
use super::stage::{DEADLINE, PATCH, Stage};
use super::wording::{how_to_allow, refusal};
use crate::detect::{self, Finding};
use crate::hooks::git::Git;
use crate::hooks::site::Site;
use crate::messages::{Message, kinds, message};
use crate::model::Verdict;
use crate::shell::{self, Command, Dialect, UNKNOWN};
use crate::sys::files::LineCounter;
use crate::sys::git::{self, Repository};
use crate::sys::system::System;

/// Starts each line that introduces a commit; its message follows.
const COMMIT: &str = "\u{1}";

struct Key {
    kind: &'static str,
    place: Message,
    fingerprint: String,
}

pub fn judge(guard: &Guard, line: &str, dialect: Dialect, site: &Site) -> Verdict {
    let may_record =
        dialect == Dialect::PowerShell || ["git", "gh ", "pwsh", "powershell"].iter().any(|it| line.contains(it));
    let commands = may_record.then(|| site.commands(dialect, line, &site.cwd).ok()).flatten().unwrap_or_default();
    for (index, command) in commands.iter().enumerate().filter(|(_, command)| !command.is_remote) {
        let (keys, is_push) = match Git::of(command).map(Git::without_alias).or_else(|| Git::push_by_gh(command)) {
            Some(git) if git.args().has("--dry-run --help") => continue,
            Some(git) if git.verb == "commit" => (in_commit(&git, &commands[..index], line, guard), false),
            Some(git) if git.verb == "push" && !git.args().has("-n -d --delete") => {
                (in_push(&git, &commands[..index], guard), true)
            }
            _ => continue,
        };
        let name = guard.kind.name;
        match keys {
            Err(cause) if is_push => return Verdict::ask(message!("push-unchecked", guard = name, cause)),
            Err(cause) => return Verdict::ask(message!("commit-unchecked", guard = name, cause)),
            Ok(keys) if keys.is_empty() => {}
            Ok(keys) => return denial(guard, keys, is_push),
        }
    }
    Verdict::pass()
}

fn denial(guard: &Guard, found: Vec<Key>, is_push: bool) -> Verdict {
    let keys = Message::first_of(5, found.iter().map(|key| key.place.clone()));
    let (name, keys) = (guard.kind.name, keys.with_texts(&|text| detect::masked(&[&guard.detector], text)));
    let reason = match is_push {
        true => message!("push-denied", guard = name, keys),
        false => message!("commit-denied", guard = name, keys),
    };
    let kinds = found.iter().map(|key| key.kind.to_owned()).collect();
    let allow = how_to_allow(guard, found.into_iter().map(|key| key.fingerprint));
    let lines = [reason].into_iter().chain(allow.map(|advice| message!("for-the-user", advice)));
    Verdict { kinds, ..refusal(&[guard], lines) }
}

fn in_commit(commit: &Git, earlier: &[Command], line: &str, guard: &Guard) -> Result<Vec<Key>> {
    let Some(stage) = Stage::open(commit, earlier)? else { return Ok(Vec::new()) };
    let mut keys = in_patch(&stage.patch(commit, earlier)?, &stage.root, guard);
    for (name, text) in stage.copies(earlier).filter(|(name, _)| !guard.allows_path(&stage.root.join(name))) {
        let mut counter = LineCounter::new(&text);
        keys.extend(unmistakable(guard, &text).map(|it| {
            key(&text, &it, |kind| message!("key-in-file", kind, path = &name, line = counter.at(it.range.start)))
        }));
    }
    // Its message, or a file that it writes first.
    keys.extend(unmistakable(guard, line).map(|it| key(line, &it, |kind| message!("key-in-command", kind))));
    Ok(keys)
}

/// Every commit that the remote is not known to have, since a key stays in history after it is deleted.
fn in_push(push: &Git, earlier: &[Command], guard: &Guard) -> Result<Vec<Key>> {
    let (args, Some(repository)) = (push.args(), Repository::around(&push.folder)) else { return Ok(Vec::new()) };
    let earlier = Vec::from_iter(
        earlier.iter().filter_map(Git::of).filter(|it| System::HERE.is_within(&it.folder, &repository.root)),
    );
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
    let brings_commits = |git: &&Git| shell::is_listed("checkout switch merge cherry-pick rebase reset", git.verb);
    sources.extend(
        earlier
            .iter()
            .filter(brings_commits)
            .flat_map(|git| Vec::from_iter(git.args().texts()))
            .filter(|it| !it.starts_with('-')),
    );
    sources.retain(|source| !source.is_empty());
    let remote = args.texts().next().filter(|name| name.chars().all(|it| it.is_alphanumeric() || "-_".contains(it)));
    let mut log = push.command().context("git is not installed")?;
    log.args(["log", "-p", "--ignore-missing", "--no-show-signature", &format!("--format={COMMIT}%h%n%w(0,1,1)%B")])
        .args(PATCH.split(' '));
    log.args(sources).args(["--not", &remote.map_or("--remotes".to_owned(), |name| format!("--remotes={name}")), "--"]);
    let patch = git::output(&mut log, DEADLINE * 2).ok_or(message!("history-too-long"))?;
    Ok(in_patch(&String::from_utf8_lossy(&patch), &repository.root, guard))
}

/// The keys in the lines that `patch` adds, and in the messages of its commits.
fn in_patch(patch: &str, root: &Path, guard: &Guard) -> Vec<Key> {
    let (mut keys, mut commit, mut file, mut lines) = (Vec::new(), None, "", patch.lines().peekable());
    while let Some(line) = lines.next() {
        let mut take = |marks: &[char], wanted: char| -> String {
            let block = std::iter::from_fn(|| lines.next_if(|line| line.is_empty() || line.starts_with(marks)));
            block.filter_map(|line| line.strip_prefix(wanted)).flat_map(|line| [line, "\n"]).collect()
        };
        if let Some(id) = line.strip_prefix(COMMIT) {
            commit = Some(id);
            let message = take(&[' '], ' ');
            keys.extend(
                unmistakable(guard, &message)
                    .map(|it| key(&message, &it, |kind| message!("key-in-message", kind, commit = id))),
            );
        } else if let Some(name) = line.strip_prefix("+++ ") {
            file = name.trim_end_matches('\t').trim_matches('"').trim_start_matches("b/");
        } else if let Some((_, rest)) = line.strip_prefix("@@ ").and_then(|header| header.split_once('+')) {
            let first: usize = rest.split([',', ' ']).next().and_then(|it| it.parse().ok()).unwrap_or(1);
            let added = take(&['+', '-', '\\'], '+');
            let mut counter = LineCounter::new(&added);
            for finding in unmistakable(guard, &added).filter(|_| !guard.allows_path(&root.join(file))) {
                let line = first + counter.at(finding.range.start) - 1;
                keys.push(key(&added, &finding, |kind| match commit {
                    Some(commit) => message!("key-in-commit", kind, path = file, line, commit),
                    None => message!("key-in-file", kind, path = file, line),
                }));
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

/// `place` is given the name of the key's kind.
fn key(text: &str, finding: &Finding, place: impl FnOnce(Message) -> Message) -> Key {
    Key {
        kind: finding.kind,
        place: place(kinds::name(finding.kind)),
        fingerprint: detect::fingerprint(&text[finding.range.clone()]),
    }
}
