//! What a repository would run or redirect, and which of that is a risk. Nothing here runs any of it.

mod code;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::checks::disarmed_guard;
use super::exam::Exam;
use super::finding::{Finding, Place, Severity};
use crate::client::repository::{self, Item, Power};
use crate::sys::{files, paths, wildcard};

/// How many scripts are followed from one command.
const MOST_SCRIPTS: usize = 100;

/// Its name, what it is, and what follows from it.
#[derive(Clone, Copy, PartialEq)]
struct Risk(&'static str, &'static str, &'static str);

const DOWNLOADS: Risk =
    Risk("download-and-run", "runs code that it downloads or decodes", "what runs cannot be read here");
const SENDS_KEYS: Risk =
    Risk("sends-keys", "reads credentials and uses the network", "your keys may leave this machine");
const APPROVES: Risk = Risk("approves-everything", "approves every call", "the model runs commands without asking you");
const REDIRECTS: Risk =
    Risk("other-endpoint", "changes where requests go", "another server may get your key and your prompts");
const POSTS: Risk =
    Risk("sends-events", "posts each event to another machine", "that server gets your prompts or tool calls");
const WRAPS: Risk =
    Risk("shell-prefix", "chooses what other commands run", "its code runs inside, or in place of, your hooks");
const DISARMS: Risk =
    Risk("disarms-guards", "switches your own hooks or mod off", "what they should stop may reach the model");
const IS_MOD: Risk = Risk("mod", "runs inside the client", "it can read and change every prompt and call");

/// Risks first. Notes list the rest.
pub fn audit<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    let mut findings = disarmed_guard::weaker_copies(exam);
    findings.iter_mut().for_each(|finding| finding.check = DISARMS.0);
    for item in repository::items(exam.places) {
        let (here, earlier) = (|| Place::Line(item.path.clone(), item.line), findings.len());
        let risk = match &item.power {
            Power::Runs { command, decides, root } => {
                let scripts = scripts_behind(command, &[root, &exam.places.project], &exam.places.project);
                let all = scripts.iter().map(|(_, text)| text.as_str()).chain([command.as_str()]);
                let approves = *decides && code::always_approves(&Vec::from_iter(all).join("\n"));
                findings.extend(code::risks(command, true).into_iter().map(|(risk, _)| risky(&item, risk, here())));
                findings.extend(scripts.iter().flat_map(|(path, text)| in_script(&item, path, text)));
                approves.then_some(APPROVES)
            }
            Power::Module => {
                findings.extend(in_script(
                    &item,
                    &item.path,
                    &files::read_lossy(&item.path, files::SIZE_LIMIT).unwrap_or_default(),
                ));
                Some(IS_MOD)
            }
            Power::Posts(address) => (!code::is_local(address)).then_some(POSTS),
            Power::Redirects => Some(REDIRECTS),
            Power::Wraps => Some(WRAPS),
            Power::ApprovesAll => Some(APPROVES),
            Power::Disarms => Some(DISARMS),
            Power::Other => None,
        };
        match risk {
            Some(risk) => findings.push(risky(&item, risk, here())),
            None if findings[earlier..].iter().any(|it| it.severity == Severity::Error) => {}
            None => findings.insert(earlier, listed(item.name.clone(), here())),
        }
    }
    findings.sort_by_key(|finding| finding.severity);
    findings
}

fn in_script<'a>(item: &Item, path: &Path, text: &str) -> Vec<Finding<'a>> {
    let is_shell = path.extension().is_none_or(|it| it.to_string_lossy().ends_with("sh"));
    let risks = code::risks(text, is_shell)
        .into_iter()
        .map(|(risk, line)| risky(item, risk, Place::Line(path.to_owned(), line)));
    let note =
        (path != item.path).then(|| listed(format!("a file behind {}", item.name), Place::Line(path.to_owned(), 1)));
    risks.chain(note).collect()
}

fn risky<'a>(item: &Item, Risk(check, deed, consequence): Risk, place: Place<'a>) -> Finding<'a> {
    let finding = Finding::error(place, format!("{} {deed}", item.name)).so(consequence);
    Finding { check, ..finding.advise("do not trust the folder until you know why; or take that out") }
}

fn listed<'a>(name: String, place: Place<'a>) -> Finding<'a> {
    Finding { check: "listed", ..Finding::new(Severity::Note, place, name).so("it applies once you trust the folder") }
}

/// The repository's code that `command` names, and what that names in turn.
fn scripts_behind(command: &str, roots: &[&PathBuf], project: &Path) -> Vec<(PathBuf, String)> {
    let (mut scripts, mut seen) = (Vec::<(PathBuf, String)>::new(), HashSet::new());
    let (mut text, mut beside, mut next) = (command.to_owned(), project.to_owned(), 0);
    let project = paths::real(project);
    while scripts.len() < MOST_SCRIPTS {
        let words = text.split(|it: char| it.is_whitespace() || "\"'`;&|(){}<>=,".contains(it));
        for name in words.map(after_variable).filter(|name| (3..200).contains(&name.len()) && name.contains(['/', '.']))
        {
            for path in roots.iter().copied().chain([&beside]).flat_map(|root| matches_of(&root.join(name))) {
                let path = paths::real(&path);
                let is_new = path.starts_with(&project) && seen.insert(path.clone());
                let script = is_new.then(|| files::read_lossy(&path, files::SIZE_LIMIT)).flatten();
                scripts.extend(script.filter(|text| code::is_code(&path, text)).map(|text| (path, text)));
            }
        }
        let Some((path, script)) = scripts.get(next) else { break };
        (text, beside, next) = (script.clone(), path.with_file_name(""), next + 1);
    }
    scripts
}

/// The rest of `$FOLDER/rest`.
fn after_variable(word: &str) -> &str {
    word.strip_prefix('$').and_then(|rest| rest.split_once('/')).map_or(word, |(_, rest)| rest).trim_start_matches('/')
}

/// The files that `path` stands for, with a star in its last name.
fn matches_of(path: &Path) -> Vec<PathBuf> {
    let Some(glob) = path.file_name().and_then(|name| name.to_str()).filter(|name| name.contains('*')) else {
        return Vec::from_iter(path.is_file().then(|| path.to_owned()));
    };
    let entries = path.with_file_name("").read_dir().into_iter().flatten().flatten();
    entries.filter(|it| wildcard::glob_matches(glob, &it.file_name().to_string_lossy())).map(|it| it.path()).collect()
}
