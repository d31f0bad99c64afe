//! Many formatters write LF whatever they read, which would mark every line of a CRLF file as changed.

use std::path::Path;

use memchr::{memchr_iter, memmem};
use serde_json::Value;

use super::editorconfig;
use crate::store::read_json;
use crate::sys::{files, json};

/// How each formatter's settings ask for LF, in lower case and with only the letters kept.
const LF_SETTINGS: &str = "newlinestyleunix endoflinelf lineendinglf lineendingsunix newlinekindlf linebreakslf \
    crlffalse setlineendingn";

/// Whether most lines end so.
pub fn is_crlf(text: &[u8]) -> bool {
    memmem::find_iter(text, b"\r\n").count() * 2 > memchr_iter(b'\n', text).count()
}

pub fn with_crlf(text: &[u8]) -> Vec<u8> {
    let lines = text.split(|byte| *byte == b'\n').map(|line| line.strip_suffix(b"\r").unwrap_or(line));
    Vec::from_iter(lines).join(&b"\r\n"[..])
}

/// Whether the project asks for LF: in .editorconfig, or in one of the formatter's `settings` files in `folders`.
pub fn wants_lf<'a>(file: &Path, settings: impl Iterator<Item = &'a str>, folders: &[&Path]) -> bool {
    let asks = |line: &str| {
        let code = line.split('#').next().unwrap_or_default().split("//").next().unwrap_or_default();
        let letters = String::from_iter(code.chars().filter(char::is_ascii_alphabetic)).to_lowercase();
        LF_SETTINGS.split(' ').any(|setting| letters.contains(setting))
    };
    // What .editorconfig says holds for some files only.
    let mut paths = settings
        .filter(|name| *name != editorconfig::NAME)
        .flat_map(|name| folders.iter().map(move |it| it.join(name)));
    paths.any(|path| settings_for(file, &path).is_some_and(|text| text.lines().any(asks)))
        || editorconfig::value("end_of_line", file, folders).is_some_and(|value| value == "lf")
}

/// The text of the settings at `path`, without those `overrides` of prettier's or biome's that are for other files.
fn settings_for(file: &Path, path: &Path) -> Option<String> {
    let (text, folder) = (files::read_text(path).ok()?, path.parent()?);
    let Some((general, _)) = text.split_once("overrides") else { return Some(text) };
    let mut settings = serde_saphyr::from_str(&text).unwrap_or_else(|_| read_json(path));
    let Some(Value::Array(overrides)) = settings.get_mut("overrides") else { return Some(general.to_owned()) };
    overrides.retain(|it| {
        let mut globs = ["files", "includes", "include"].into_iter().flat_map(|key| json::strings(&it[key]));
        globs.any(|glob| editorconfig::is_in_section(glob, file, folder))
    });
    Some(format!("{settings:#}"))
}
