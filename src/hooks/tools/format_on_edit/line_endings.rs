//! Many formatters write LF whatever they read, which would mark every line of a CRLF file as changed.

use std::path::Path;

use memchr::{memchr_iter, memmem};

use super::editorconfig;
use crate::sys::files;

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
    paths.any(|path| files::read_text(&path).is_ok_and(|text| text.lines().any(asks)))
        || editorconfig::value("end_of_line", file, folders).is_some_and(|value| value == "lf")
}
