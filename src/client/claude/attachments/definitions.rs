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
use crate::client::claude::sources::Sources;
use crate::shell::{self, Dialect};
use crate::sys::files::{self, SIZE_LIMIT};

/// What the client makes of a command or a skill.
#[derive(Default)]
pub struct Expansion {
    /// Its text, and the files that it mentions.
    pub attachments: Vec<Attachment>,
    /// The shell commands whose output takes their place in the text.
    pub commands: Vec<(String, Dialect)>,
}

pub fn of_command(name: &str, arguments: &str, cwd: &Path, places: &Places) -> Result<Expansion> {
    let mut expansion = Expansion::default();
    for (path, root) in definitions(name.trim_start_matches('/'), places) {
        let Some(body) = files::read_lossy(&path, SIZE_LIMIT) else { continue };
        let folders =
            [("PROJECT_DIR", &*places.project), ("SKILL_DIR", path.parent().unwrap_or(&path)), ("PLUGIN_ROOT", &root)];
        let text = folders.iter().fold(body.clone(), |text, (name, folder)| {
            text.replace(&format!("${{CLAUDE_{name}}}"), &folder.to_string_lossy())
        });
        let mentioned =
            mentions::attached(&format!("{text}\n{}", mentions_of_arguments(&text, arguments)), cwd, places)?;
        let is_powershell = field(&body, "shell").iter().any(|name| name.trim().eq_ignore_ascii_case("powershell"));
        let dialect = if is_powershell { Dialect::PowerShell } else { Dialect::Bash };
        let lines = inline_commands(&text.replace("$ARGUMENTS", arguments));
        expansion.commands.extend(lines.into_iter().map(|line| (line, dialect)));
        expansion.attachments.extend([Attachment::standing(path, body)].into_iter().chain(mentioned));
    }
    Ok(expansion)
}

fn inline_commands(text: &str) -> Vec<String> {
    let is_apart = |at: usize| text[..at].chars().next_back().is_none_or(char::is_whitespace);
    let between = |opening: &'static str, closing: &'static str| {
        let starts = text.match_indices(opening).filter(move |(at, _)| is_apart(*at) || closing.len() > 1);
        starts.filter_map(move |(at, _)| Some(text[at + opening.len()..].split_once(closing)?.0.trim().to_owned()))
    };
    between("!`", "`").chain(between("```!", "```")).filter(|line| !line.is_empty()).collect()
}

/// What the agent `name` starts with.
#[derive(Default)]
pub struct Briefing {
    /// Its text and its memory. No mod sees these.
    pub system_prompt: Vec<Attachment>,
    pub skills: Expansion,
}

pub fn of_agent(name: &str, cwd: &Path, places: &Places) -> Result<Briefing> {
    let files = roots(name, places).into_iter().flat_map(|(root, name)| {
        markdown_files(&root.join("agents"))
            .into_iter()
            .filter(move |path| path.file_stem().is_some_and(|it| it == name) || is_named(path, name))
    });
    let mut briefing = Briefing::default();
    for definition in files.filter_map(whole) {
        for skill in field(&definition.text, "skills") {
            let Expansion { attachments, commands } = of_command(skill, "", cwd, places)?;
            briefing.skills.attachments.extend(attachments);
            briefing.skills.commands.extend(commands);
        }
        let folders = match field(&definition.text, "memory").first() {
            Some(&"user") => vec![places.config.join("agent-memory")],
            Some(&"project") => [cwd, &places.project].map(|it| it.join(".claude/agent-memory")).into(),
            Some(&"local") => [cwd, &places.project].map(|it| it.join(".claude/agent-memory-local")).into(),
            _ => Vec::new(),
        };
        let memory = folders.iter().filter_map(|it| whole(it.join(name.replace(':', "-")).join("MEMORY.md")));
        briefing.system_prompt.extend(memory.chain([definition]));
    }
    Ok(briefing)
}

/// What the client sends unasked: the description of each of them, and output styles whole.
pub fn listed(places: &Places) -> Vec<Attachment> {
    let mut attachments = Vec::new();
    let own = Vec::from_iter(roots("", places).into_iter().map(|(root, _)| root));
    let installed = plugins::enabled(&Sources::read(places).0, places).into_iter().filter_map(root_of);
    for root in own.iter().flat_map(|root| plugins::under_skills(root)).chain(own.clone()).chain(installed) {
        attachments.extend(described(&root, &["commands", "agents"]));
        attachments.extend(markdown_files(&root.join("output-styles")).into_iter().filter_map(whole));
    }
    attachments
}

/// The front matter of the skills under `root`, and of the files in its `folders`.
pub fn described(root: &Path, folders: &[&str]) -> Vec<Attachment> {
    let files = skills(root).chain(folders.iter().flat_map(|name| markdown_files(&root.join(name))));
    files.filter_map(whole).map(|it| Attachment { text: front_matter(&it.text).into(), ..it }).collect()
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
        let beside_skills = roots.iter().flat_map(|(root, _)| plugins::under_skills(root));
        let installed = plugins::installed(places, |id| id.split('@').next() == Some(plugin));
        let named = beside_skills.filter(|root| plugins::is_named(root, plugin));
        let found = Vec::from_iter(named.chain(installed.into_iter().filter_map(root_of)));
        roots.extend(found.into_iter().map(|root| (root, rest)));
    } else if !name.is_empty() {
        // Where no other has the name, the client also takes a plugin's skill by its name alone.
        let beside_skills = Vec::from_iter(roots.iter().flat_map(|(root, _)| plugins::under_skills(root)));
        roots.extend(beside_skills.into_iter().map(|root| (root, name)));
    }
    roots
}

fn root_of(origin: Origin) -> Option<PathBuf> {
    if let Origin::Plugin { root, .. } = origin { Some(root) } else { None }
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

/// The values of a key of the front matter: one, or a list in either of YAML's forms, or with commas alone.
fn field<'a>(text: &'a str, key: &str) -> Vec<&'a str> {
    let mut lines = front_matter(text).lines();
    let first = lines.find_map(|line| line.strip_prefix(key)?.strip_prefix(':'));
    let lines = first.into_iter().chain(lines.take_while(|line| line.starts_with([' ', '\t', '-'])));
    let values = lines.flat_map(|line| line.split(" #").next().unwrap_or(line).split(','));
    values.map(|it| it.trim_matches([' ', '\t', '-', '[', ']', '"', '\''])).filter(|it| !it.is_empty()).collect()
}

fn is_named(path: &Path, name: &str) -> bool {
    field(&files::read_lossy(path, SIZE_LIMIT).unwrap_or_default(), "name") == [name]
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
