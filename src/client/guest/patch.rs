//! The patches that OpenAI's models write, between `*** Begin Patch` and `*** End Patch`.

use anyhow::{Result, ensure};

use crate::detect::placeholder;

pub struct File<'a> {
    pub path: &'a str,
    pub change: Change,
    pub moves_to: Option<&'a str>,
}

pub enum Change {
    Add(String),
    Delete,
    /// The old and the new text of each hunk.
    Update(Vec<[String; 2]>),
}

pub fn parse(text: &str) -> Result<Vec<File<'_>>> {
    let mut files: Vec<File> = Vec::new();
    for line in text.lines() {
        let header = line.trim().strip_prefix("*** ").and_then(|rest| rest.split_once(':'));
        let mut start = |path, change| files.push(File { path, change, moves_to: None });
        match header.map(|(verb, path)| (verb, path.trim())) {
            Some(("Add File", path)) => start(path, Change::Add(String::new())),
            Some(("Delete File", path)) => start(path, Change::Delete),
            Some(("Update File", path)) => start(path, Change::Update(vec![Default::default()])),
            Some(("Move to", path)) => files.last_mut().into_iter().for_each(|file| file.moves_to = Some(path)),
            _ if line.starts_with("*** ") => {}
            _ => files.last_mut().into_iter().for_each(|file| file.change.take(line)),
        }
    }
    ensure!(!files.is_empty(), "its input is not a whole event: the patch names no file");
    files.iter_mut().for_each(|file| file.change.finish());
    Ok(files)
}

impl Change {
    fn take(&mut self, line: &str) {
        let (sign, rest) = line.split_at(line.chars().next().map_or(0, char::len_utf8));
        match self {
            Change::Add(content) if sign == "+" => content.extend([rest, "\n"]),
            Change::Update(hunks) if line.starts_with("@@") => hunks.push(Default::default()),
            Change::Update(hunks) => {
                let sides = hunks.last_mut().into_iter().flatten().zip(["+", "-"]);
                sides.filter(|(_, other)| sign != *other).for_each(|(side, _)| side.extend([rest, "\n"]));
            }
            _ => {}
        }
    }

    fn finish(&mut self) {
        let Change::Update(hunks) = self else { return };
        hunks.retain(|[old, new]| old != new);
        // The client also applies a hunk whose white space differs from the file's, which would match nothing here.
        // Its placeholders must still count as written.
        let new_lines = hunks.iter().flat_map(|[old, new]| new.lines().filter(|line| !old.contains(line)));
        let written =
            String::from_iter(new_lines.filter(|it| it.contains(placeholder::OPENING)).flat_map(|it| [it, "\n"]));
        // The last line of a file may have no line break.
        for side in hunks.iter_mut().filter(|[old, new]| old.len() > 1 && !new.is_empty()).flatten() {
            side.pop();
        }
        hunks.extend((!written.is_empty()).then(|| [String::new(), written]));
    }
}
