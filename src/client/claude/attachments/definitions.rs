//! Custom commands, skills, subagents and output styles: files that the client sends in place of a name.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use ignore::WalkBuilder;

use super::attachment::Attachment;
use super::instructions::markdown_files;
use super::mentions;
use crate::client::claude::places::Places;
use crate::client::claude::plugins;
use crate::client::claude::source::Origin;
use crate::shell;
use crate::sys::files::{self, SIZE_LIMIT};

/// The text of the command or skill `name`, and the files that it mentions.
pub fn of_command(name: &str, arguments: &str, cwd: &Path, places: &Places) -> Result<Vec<Attachment>> {
    let mut attachments = Vec::new();
    for (path, root) in definitions(name.trim_start_matches('/'), places) {
        let Some(body) = files::read_lossy(&path, SIZE_LIMIT) else { continue };
        let folders =
            [("PROJECT_DIR", &*places.project), ("SKILL_DIR", path.parent().unwrap_or(&path)), ("PLUGIN_ROOT", &root)];
        let text = folders.iter().fold(body.clone(), |text, (name, folder)| {
            text.replace(&format!("${{CLAUDE_{name}}}"), &folder.to_string_lossy())
        });
        attachments.push(Attachment::standing(path, body));
        attachments.extend(mentions::attached(
            &format!("{text}\n{}", mentions_of_arguments(&text, arguments)),
            cwd,
            places,
        )?);
    }
    Ok(attachments)
}

/// Whether the client runs shell commands as it expands this text, and sends their output.
pub fn runs_shell(definition: &Attachment) -> bool {
    definition.is_standing && (definition.text.contains("!`") || definition.text.contains("```!"))
}

pub fn of_agent(name: &str, places: &Places) -> Vec<Attachment> {
    let files = roots(name, places).into_iter().flat_map(|(root, name)| {
        markdown_files(&root.join("agents"))
            .into_iter()
            .filter(move |path| path.file_stem().is_some_and(|it| it == name) || is_named(path, name))
    });
    files.filter_map(whole).collect()
}

/// What the client sends unasked: the description of each of them, and output styles whole.
pub fn listed(places: &Places) -> Vec<Attachment> {
    let mut attachments = Vec::new();
    for (root, _) in roots("", places) {
        let described =
            skills(&root).chain(markdown_files(&root.join("commands"))).chain(markdown_files(&root.join("agents")));
        attachments
            .extend(described.filter_map(whole).map(|it| Attachment { text: front_matter(&it.text).into(), ..it }));
        attachments.extend(markdown_files(&root.join("output-styles")).into_iter().filter_map(whole));
    }
    attachments
}

fn whole(path: PathBuf) -> Option<Attachment> {
    let text = files::read_lossy(&path, SIZE_LIMIT)?;
    Some(Attachment::standing(path, text))
}

/// The folders in which `name` may be defined, each with the name that it has there.
fn roots<'a>(name: &'a str, places: &Places) -> Vec<(PathBuf, &'a str)> {
    let own = [places.config.clone(), places.managed.join(".claude")].into_iter();
    let own =
        own.chain(places.project.ancestors().map(|folder| folder.join(".claude")).filter(|it| *it != places.config));
    let mut roots: Vec<(PathBuf, &str)> = own.filter(|root| root.is_dir()).map(|root| (root, name)).collect();
    if let Some((plugin, rest)) = name.split_once(':') {
        for origin in plugins::installed(places, |id| id.split('@').next() == Some(plugin)) {
            if let Origin::Plugin { root, .. } = origin {
                roots.push((root, rest));
            }
        }
    }
    roots
}

/// The files that define the command or skill `name`, each with its root.
fn definitions(name: &str, places: &Places) -> Vec<(PathBuf, PathBuf)> {
    let in_root = |(root, name): (PathBuf, &str)| {
        let place = name.replace(':', "/");
        let by_place =
            [format!("commands/{place}.md"), format!("commands/{place}/SKILL.md"), format!("skills/{place}/SKILL.md")];
        let mut files: Vec<PathBuf> =
            by_place.iter().map(|file| root.join(file)).filter(|path| path.exists()).collect();
        if files.is_empty() {
            files.extend(skills(&root).filter(|path| is_named(path, name)));
        }
        files.into_iter().map(move |file| (file, root.clone()))
    };
    let found: Vec<_> = roots(name, places).into_iter().flat_map(in_root).collect();
    if !found.is_empty() {
        return found;
    }
    // The client also picks up the skills of a subfolder, once the model has worked there.
    let mut walk = WalkBuilder::new(&places.project);
    walk.max_depth(Some(6))
        .filter_entry(|entry| entry.file_type().is_some_and(|it| it.is_dir()) && entry.file_name() != "node_modules");
    let subfolders = walk
        .build()
        .flatten()
        .skip(1)
        .take(5000)
        .map(|entry| entry.path().join(".claude"))
        .filter(|root| root.is_dir());
    subfolders.flat_map(|root| in_root((root, name.rsplit(':').next().unwrap_or(name)))).collect()
}

fn skills(root: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(root.join("skills")).into_iter().flatten().flatten().map(|entry| entry.path().join("SKILL.md"))
}

fn front_matter(text: &str) -> &str {
    text.find("\n---").filter(|_| text.starts_with("---")).map_or("", |end| &text[..end])
}

fn is_named(path: &Path, name: &str) -> bool {
    let text = files::read_lossy(path, SIZE_LIMIT).unwrap_or_default();
    front_matter(&text)
        .lines()
        .filter_map(|line| line.strip_prefix("name:"))
        .any(|it| it.trim().trim_matches(['"', '\'']) == name)
}

/// A mention such as `@$1`, `@docs/$file.md` or `@$ARGUMENTS`, once for each argument that it could stand for.
fn mentions_of_arguments(body: &str, arguments: &str) -> String {
    let mut words = shell::split(arguments).unwrap_or_default();
    words.extend(arguments.split_whitespace().map(str::to_owned));
    words.truncate(40);
    let mut text = String::new();
    for (before, variable) in mentions::parse(body).filter_map(|mention| mention.path.split_once('$')) {
        let after =
            variable.trim_start_matches(|letter: char| letter.is_ascii_alphanumeric() || "_[]{}".contains(letter));
        text.extend(words.iter().map(|word| format!("@{before}{word}{after} @\"{before}{word}{after}\"\n")));
    }
    text
}
