//! Word lists, tables and instructions that travel with a set-up. Their copies lie beside the hook's option file.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::hooks::{Setup, Template};
use crate::model::manifest::Kind;
use crate::sys::files;

#[derive(Serialize, Deserialize, Clone)]
#[serde(deny_unknown_fields)]
pub struct Carried {
    /// Of the file's name, which may tell its format.
    pub ending: String,
    pub text: String,
}

/// Whether the option names one file that the hook reads.
pub fn is_input(template: &Template, key: &str) -> bool {
    let names_path = template.manifest.options.get(key).is_some_and(|spec| spec.path && spec.kind == Kind::Text);
    names_path && template.name != "prompt-log"
}

impl Carried {
    /// `None` where the option's `value` leads to no file.
    pub fn read(value: &str, setup: &Setup) -> Result<Option<Carried>> {
        let path = setup.path(value);
        let ending = path.extension().map_or("txt".into(), |ending| ending.to_string_lossy().into_owned());
        let read = || Ok(Carried { ending, text: files::read_text(&path)?.replace("\r\n", "\n") });
        path.is_file().then(read).transpose()
    }

    /// `word-guard.toml` has its `file` in `word-guard.file.txt`.
    pub fn path(&self, option_file: &Path, key: &str) -> PathBuf {
        let ending = String::from_iter(self.ending.chars().filter(char::is_ascii_alphanumeric));
        option_file.with_extension(format!("{key}.{ending}"))
    }
}

/// Those that lie beside `option_file` now.
pub fn files_of(option_file: &Path) -> Vec<PathBuf> {
    let paths = option_file.with_file_name("").read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let is_carried = |path: &PathBuf| {
        let without_ending = path.with_extension("");
        without_ending.extension().is_some_and(|key| key != "local")
            && without_ending.with_extension("toml") == option_file
    };
    paths.filter(is_carried).collect()
}
