//! Hooks in the front matter of skills, commands and subagents. They run once their file is in use.

use std::path::{Path, PathBuf};

use super::places::Places;
use super::source::{Origin, Source};
use crate::model::Scope;
use crate::store::Document;
use crate::sys::files;

const MOST_FILES: usize = 20_000;

/// The Markdown files that define something in one of the client's folders, each with what it defines.
pub fn definitions(folder: &Path) -> impl Iterator<Item = (&'static str, PathBuf)> {
    [("skill", "skills"), ("agent", "agents"), ("command", "commands")].into_iter().flat_map(|(kind, name)| {
        let mut walk = ignore::WalkBuilder::new(folder.join(name));
        walk.standard_filters(false).follow_links(true).sort_by_file_name(Ord::cmp);
        let paths = walk.filter_entry(|it| it.file_name() != "node_modules").build().flatten().take(MOST_FILES);
        let is_definition = move |path: &PathBuf| match kind {
            "skill" => path.file_name().is_some_and(|it| it.eq_ignore_ascii_case("SKILL.md")),
            _ => path.extension().is_some_and(|it| it == "md"),
        };
        paths.map(ignore::DirEntry::into_path).filter(is_definition).map(move |path| (kind, path))
    })
}

pub fn sources(places: &Places) -> Vec<Source> {
    let folders = [Scope::User, Scope::Project].into_iter().flat_map(|scope| places.folders(scope));
    let read = |(kind, path): (&'static str, PathBuf)| {
        let document = hooks_in(files::read_lossy(&path, files::SIZE_LIMIT)?)?;
        Some(Source::of(Origin::Definition(kind), path, document))
    };
    Vec::from_iter(folders).iter().flat_map(|folder| definitions(folder)).filter_map(read).collect()
}

/// The `hooks` of a Markdown file as a settings value, if it has any.
///
/// Only that key is parsed, since the client forgives slips in the others, such as a colon in a description.
pub fn hooks_in(text: String) -> Option<Document> {
    let mut lines = text.lines();
    lines.next().filter(|first| first.trim_end() == "---")?;
    let is_key =
        |line: &str| line.split_once(':').is_some_and(|(key, _)| key.trim_end().replace(['"', '\''], "") == "hooks");
    let mut lines = lines.take_while(|line| line.trim_end() != "---").skip_while(|line| !is_key(line));
    let first = lines.next()?;
    let rest = lines.take_while(|line| !line.starts_with(char::is_alphanumeric));
    let parsed = serde_saphyr::from_str(&Vec::from_iter([first].into_iter().chain(rest)).join("\n"));
    let parsed = parsed.map_err(|_| "its `hooks` are not valid YAML".to_owned());
    Some(Document::of_other_syntax(text, parsed))
}
