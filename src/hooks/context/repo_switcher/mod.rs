//! Turns a project's name in a prompt into its path.

mod conversation;
mod request;
mod roots;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use indexmap::IndexMap;
use serde::Deserialize;

use super::mentions::mentions;
use super::reply::{self, Reply, one_line};
use crate::client::names::{GUIDES, QUESTION_TOOL};
use crate::hooks::hook::{Hook, Setup};
use crate::messages::{Message, message};
use crate::model::{Input, Verdict};

const HOW_TO_WORK: &str = "To work on a project below, use absolute paths and start commands with `cd` to its folder. \
    If access is refused, ask the user to /add-dir it.";

/// One name of a project.
struct Alias<'a> {
    name: Cow<'a, str>,
    /// As the user wrote it, or whole where it was found under a root.
    path: Cow<'a, str>,
    is_listed: bool,
}

/// Names by their project's folder, in the order in which they came.
type Projects<'a> = IndexMap<PathBuf, Vec<&'a str>>;

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct RepoSwitcher {
    repos: IndexMap<String, String>,
    roots: Vec<String>,
    exclude: Vec<String>,
    list_triggers: Vec<String>,
}

impl Hook for RepoSwitcher {
    const NAME: &str = "repo-switcher";

    fn run(&self, setup: &Setup, input: &Input) -> Result<Verdict> {
        reply::answer(Self::NAME, setup, input, || self.gather(setup, input))
    }

    fn check(&self, setup: &Setup) -> Result<Vec<Message>> {
        let mut reply = Reply::default();
        let aliases = self.aliases(setup, &mut reply);
        for alias in &aliases {
            ensure!(
                !alias.name.trim().is_empty() && !alias.path.is_empty(),
                "`repos.{}` needs a name and a path",
                alias.name
            );
            reply.problems.extend(exists(&setup.folder_path(&alias.path), &alias.name, setup).err());
        }
        reply.without_problems()?;
        let found: Vec<&str> = aliases.iter().filter(|alias| !alias.is_listed).map(|alias| &*alias.name).collect();
        Ok(match found.len() {
            0 if self.roots.is_empty() => Vec::new(),
            0 => vec![message!("note-no-projects")],
            count => vec![message!("note-projects", count, names = Message::first_of(20, found))],
        })
    }
}

impl RepoSwitcher {
    fn aliases<'a>(&'a self, setup: &Setup, reply: &mut Reply) -> Vec<Alias<'a>> {
        let listed =
            |(name, path): (&'a String, &'a String)| Alias { name: name.into(), path: path.into(), is_listed: true };
        let mut aliases: Vec<Alias> = self.repos.iter().map(listed).collect();
        let mut found = Vec::new();
        for root in &self.roots {
            reply.problems.extend(roots::search(&setup.folder_path(root), &self.exclude, &mut found).err());
        }
        aliases.extend(found.iter().map(|folder| Alias {
            name: folder.file_name().unwrap_or_default().to_string_lossy().into_owned().into(),
            path: folder.to_string_lossy().into_owned().into(),
            is_listed: false,
        }));
        aliases
    }

    fn gather(&self, setup: &Setup, input: &Input) -> Result<Reply> {
        let mut reply = Reply::default();
        let (aliases, triggers) = (self.aliases(setup, &mut reply), &self.list_triggers);
        let terms: Vec<&str> =
            aliases.iter().map(|alias| &*alias.name).chain(triggers.iter().map(String::as_str)).collect();
        // The triggers are among the terms so that a project called `repos` is not found in "list repos".
        let mut groups = mentions(&terms, input.event.prompt());
        groups.retain(|group| group[0] < aliases.len());
        // A name that the user gave a project beats a folder that happens to be called the same.
        let meant = groups.iter().flat_map(|group| {
            let is_listed = aliases[group[0]].is_listed;
            group.iter().filter_map(|index| aliases.get(*index)).filter(move |alias| alias.is_listed == is_listed)
        });
        let mut named = projects(meant, setup);
        named.retain(|folder, names| {
            exists(folder, names[0], setup).map_err(|problem| reply.problems.push(problem)).is_ok()
        });

        let wants_menu = request::asks_for_list(input.event.prompt(), triggers);
        if wants_menu || named.keys().any(|folder| *folder != setup.places.project) {
            reply.parts.push(HOW_TO_WORK.to_owned());
        }
        reply.parts.extend(named.iter().map(|(folder, names)| line(folder, names) + &remark(folder, setup)));
        if wants_menu {
            let lines: Vec<_> = projects(&aliases, setup).iter().map(|(folder, names)| line(folder, names)).collect();
            reply.parts.push(menu(&lines));
        }
        if conversation::moves(&input.session, named.keys(), || around_launch(&aliases, setup)) {
            reply.reminder = Some(message!("project-changed"));
        }
        Ok(reply)
    }
}

fn projects<'a>(aliases: impl IntoIterator<Item = &'a Alias<'a>>, setup: &Setup) -> Projects<'a> {
    let mut projects = Projects::new();
    for alias in aliases {
        let names = projects.entry(setup.folder_path(&alias.path)).or_default();
        // Two names of a project say enough.
        if names.len() < 2 && !names.contains(&&*alias.name) {
            names.push(&alias.name);
        }
    }
    projects
}

/// The innermost project that holds the folder in which the client started.
fn around_launch(aliases: &[Alias], setup: &Setup) -> Option<PathBuf> {
    let launch = &setup.places.project;
    // Comparing the last component first spares making a path of every alias.
    let may_hold = |path: &&str| Path::new(path).file_name().is_none_or(|name| launch.iter().any(|it| it == name));
    let folders = aliases.iter().map(|alias| &*alias.path).filter(may_hold).map(|path| setup.folder_path(path));
    folders.filter(|folder| launch.starts_with(folder)).max()
}

fn exists(folder: &Path, name: &str, setup: &Setup) -> Result<()> {
    let command = || setup.how_to_change(RepoSwitcher::NAME, &["--unset".to_owned(), format!("repos.{name}")]);
    ensure!(folder.is_dir(), message!("project-missing", name, folder, command = command()));
    Ok(())
}

fn menu(lines: &[String]) -> String {
    format!(
        "If the user wants to choose a project, name them all, then ask with {QUESTION_TOOL}: at most four choices, \
         the likeliest first (they can type any other). Projects:\n{}",
        if lines.is_empty() { "none".to_owned() } else { lines.join("\n") }
    )
}

fn line(folder: &Path, names: &[&str]) -> String {
    one_line(&format!("{}: {}", names.join(", "), folder.display())).into_owned()
}

/// The client loads only the instructions of the folder that it started in.
fn remark(folder: &Path, setup: &Setup) -> String {
    if folder == setup.places.project {
        return " (the current project)".to_owned();
    }
    let guide = GUIDES.into_iter().find(|name| folder.join(name).is_file());
    guide.map(|name| format!(" (read its {name} first)")).unwrap_or_default()
}
