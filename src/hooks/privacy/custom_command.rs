//! Custom commands, skills, subagents and output styles: files that the client sends in place of a name.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use ignore::WalkBuilder;

use super::conversation::{Conversation, LISTINGS_CHECKED};
use super::file_scan::{self, Leak};
use super::instruction_files::markdown_files;
use super::{Guard, mentions, shell_output};
use crate::files::SIZE_LIMIT;
use crate::protocol::Payload;
use crate::settings::{Origin, Places, plugins};

/// What `guard` finds in the command or skill `name`, and in the files that it mentions.
pub fn leaks(guard: &Guard, name: &str, arguments: &str, payload: &Payload) -> Result<Vec<Leak>> {
    let places = &guard.setup.places;
    let mut leaks = Vec::new();
    for (path, root) in definitions(name.trim_start_matches('/'), places) {
        let Some(body) = file_scan::read(&path, SIZE_LIMIT) else { continue };
        leaks.extend(guard.grave_leaks(&path, &body));
        if body.contains("!`") || body.contains("```!") {
            shell_output::screen_every_command(payload)?;
        }
        let folders =
            [("PROJECT_DIR", &*places.project), ("SKILL_DIR", path.parent().unwrap_or(&path)), ("PLUGIN_ROOT", &root)];
        let body = folders
            .iter()
            .fold(body, |body, (name, folder)| body.replace(&format!("${{CLAUDE_{name}}}"), &folder.to_string_lossy()));
        leaks.extend(mentions::leaks(
            guard,
            &format!("{body}\n{}", mentions_of_arguments(&body, arguments)),
            &payload.cwd,
        )?);
    }
    Ok(leaks)
}

/// The same for the definition of the subagent `name`.
pub fn leaks_of_agent(guard: &Guard, name: &str) -> Vec<Leak> {
    let files = roots(name, &guard.setup.places).into_iter().flat_map(|(root, name)| {
        markdown_files(&root.join("agents"))
            .into_iter()
            .filter(move |path| path.file_stem().is_some_and(|it| it == name) || is_named(path, name))
    });
    files.flat_map(|path| guard.grave_leaks(&path, &file_scan::read(&path, SIZE_LIMIT).unwrap_or_default())).collect()
}

/// The same for what the client sends unasked: the description of each of them, and output styles whole.
pub fn leaks_in_listings(guard: &Guard, conversation: &Conversation) -> Vec<Leak> {
    let (mut leaks, mut has_read_any) = (Vec::new(), false);
    // There may be hundreds of them, so once a conversation is enough.
    if conversation.read(LISTINGS_CHECKED).is_some() {
        return leaks;
    }
    for (root, _) in roots("", &guard.setup.places) {
        let described =
            skills(&root).chain(markdown_files(&root.join("commands"))).chain(markdown_files(&root.join("agents")));
        let styles = markdown_files(&root.join("output-styles"));
        for (path, is_whole) in described.map(|path| (path, false)).chain(styles.into_iter().map(|path| (path, true))) {
            let text = file_scan::read(&path, SIZE_LIMIT).unwrap_or_default();
            leaks.extend(guard.grave_leaks(&path, if is_whole { &text } else { front_matter(&text) }));
            has_read_any = true;
        }
    }
    if has_read_any && leaks.is_empty() {
        let _ = conversation.write(LISTINGS_CHECKED, "");
    }
    leaks
}

/// The folders in which `name` may be defined, each with the name that it has there.
fn roots<'a>(name: &'a str, places: &Places) -> Vec<(PathBuf, &'a str)> {
    let own = [places.config.clone(), Places::managed().join(".claude")].into_iter();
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
    let text = file_scan::read(path, SIZE_LIMIT).unwrap_or_default();
    front_matter(&text)
        .lines()
        .filter_map(|line| line.strip_prefix("name:"))
        .any(|it| it.trim().trim_matches(['"', '\'']) == name)
}

/// A mention such as `@$1`, `@docs/$file.md` or `@$ARGUMENTS`, once for each argument that it could stand for.
fn mentions_of_arguments(body: &str, arguments: &str) -> String {
    let mut words = shlex::split(arguments).unwrap_or_default();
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
