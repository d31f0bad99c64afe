//! Adds a folder's file names.

mod ignored;

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;

use super::reply::{self, Reply, one_line};
use crate::hooks::hook::{Hook, Setup};
use crate::messages::{Message, message};
use crate::model::{Input, Verdict};
use crate::sys::git::{self, Repository};
use crate::sys::gitignore::Pattern;

struct Name {
    text: String,
    is_folder: bool,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct DirListing {
    path: Vec<String>,
    all: bool,
}

impl Hook for DirListing {
    const NAME: &str = "dir-listing";

    fn run(&self, setup: &Setup, input: &Input) -> Result<Verdict> {
        reply::answer(Self::NAME, setup, input, || {
            let mut reply = Reply::default();
            for folder in self.folders(setup) {
                reply.add(read(&folder).map(|names| listing(&folder, &self.shown(names, &folder, setup))));
            }
            Ok(reply)
        })
    }

    fn check(&self, setup: &Setup) -> Result<Vec<Message>> {
        let mut notes = Vec::new();
        for folder in self.folders(setup) {
            let names = read(&folder)?;
            if !names.is_empty() && self.shown(names, &folder, setup).is_empty() {
                notes.push(message!("note-all-hidden", folder = &*folder));
            }
        }
        Ok(notes)
    }
}

impl DirListing {
    fn folders(&self, setup: &Setup) -> impl Iterator<Item = PathBuf> {
        self.path.iter().map(|path| setup.folder_path(path))
    }

    fn shown(&self, mut names: Vec<Name>, folder: &Path, setup: &Setup) -> Vec<Name> {
        if !self.all {
            names.retain(|name| !name.text.starts_with('.'));
            let listed: Vec<_> = names.iter().map(|name| (name.text.as_str(), name.is_folder)).collect();
            let mut is_ignored = ignored::among(&listed, folder, &ignore_rules(folder, setup)).into_iter();
            names.retain(|_| is_ignored.next() == Some(false));
        }
        names.sort_unstable_by(|one, other| one.text.cmp(&other.text));
        names
    }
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

fn ignore_rules(folder: &Path, setup: &Setup) -> Vec<Pattern> {
    let Some(repository) = Repository::around(folder) else { return ignored::rules(folder, &setup.project(), &[]) };
    let excludes = [repository.common_dir.join("info/exclude"), git::excludes_file(&setup.places.home)];
    ignored::rules(folder, &repository.root, &excludes)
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
