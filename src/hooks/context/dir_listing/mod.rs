//! Adds a folder's file names.

mod ignored;

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::reply::{self, Reply, one_line};
use crate::hooks::{BuiltIn, Setup};

pub const HOOK: BuiltIn = BuiltIn {
    name: "dir-listing",
    run: |setup, payload| reply::answer(HOOK.name, setup, payload, |setup, _| Ok(gather(setup))),
    check,
};

struct Name {
    text: String,
    is_folder: bool,
}

fn folders(setup: &Setup) -> impl Iterator<Item = PathBuf> {
    setup.options.list("path").into_iter().map(|path| super::folder(setup, &path))
}

fn gather(setup: &Setup) -> Reply {
    let mut reply = Reply::default();
    for folder in folders(setup) {
        reply.add(read(&folder).map(|names| listing(&folder, &shown(names, &folder, setup))));
    }
    reply
}

fn read(folder: &Path) -> Result<Vec<Name>> {
    let name = |entry: io::Result<fs::DirEntry>| {
        let entry = entry?;
        let text = entry.file_name().into_string().unwrap_or_else(|name| name.to_string_lossy().into_owned());
        Ok(Name { text, is_folder: entry.file_type().is_ok_and(|kind| kind.is_dir()) })
    };
    let names: io::Result<_> = fs::read_dir(folder).and_then(|entries| entries.map(name).collect());
    names.with_context(|| format!("cannot list {}; create the folder, or set another `path`", folder.display()))
}

fn shown(mut names: Vec<Name>, folder: &Path, setup: &Setup) -> Vec<Name> {
    if !setup.options.flag("all") {
        names.retain(|name| !name.text.starts_with('.'));
        ignored::remove(&mut names, folder, setup);
    }
    names.sort_unstable_by(|one, other| one.text.cmp(&other.text));
    names
}

/// The heading is the whole path, which stays right when the model changes folder.
fn listing(folder: &Path, names: &[Name]) -> String {
    let mut text = format!("{}/:", one_line(&folder.to_string_lossy()));
    if names.is_empty() {
        text.push_str(" no files to list");
    }
    for name in names {
        text.extend(["\n", &one_line(&name.text), if name.is_folder { "/" } else { "" }]);
    }
    text
}

fn check(setup: &Setup) -> Result<Vec<String>> {
    let mut notes = Vec::new();
    for folder in folders(setup) {
        let names = read(&folder)?;
        if !names.is_empty() && shown(names, &folder, setup).is_empty() {
            notes.push(format!("All in {} is hidden or ignored by git; --set all=true lists it.", folder.display()));
        }
    }
    Ok(notes)
}
