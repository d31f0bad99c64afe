//! Releases of the client, and what each brought.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use crate::store::Document;
use crate::sys::{files, process};

pub type Version = [u32; 3];

/// The first release seen to send no changes of `.env` and key files.
pub const SPARES_SECRET_STORES: Version = [2, 1, 358];

/// The first release seen to ask the API for a token count only past about 50 KB of a file.
pub const COUNTS_ONLY_LARGER_FILES: Version = [2, 1, 358];

/// The first release in which mods are on by default.
pub const LOADS_MODS: Version = [2, 1, 287];

/// The first release seen not to read files again from disk after a compaction.
pub const COMPACTS_WITHOUT_READING: Version = [2, 1, 358];

/// Fields of a handler, each with the last release seen to ignore it.
pub const FIELDS_IGNORED_UP_TO: [(&str, Version); 2] = [("args", [2, 1, 138]), ("onFailure", [2, 1, 240])];

/// The version that `text` starts with.
pub fn parse(text: &str) -> Option<Version> {
    let digits = text.split(|letter: char| !letter.is_ascii_digit() && letter != '.').next()?;
    digits.split('.').map(|number| number.parse().ok()).collect::<Option<Vec<u32>>>()?.try_into().ok()
}

/// The release that began a transcript. Payloads do not name it.
pub fn of_transcript(path: &Path) -> Option<Version> {
    parse(files::read_start(path, 256 * 1024)?.split_once(r#","version":""#)?.1)
}

/// From the installation's files where they tell, since starting the client is slow.
pub fn installed() -> Option<Version> {
    let program = dunce::canonicalize(process::find_program("claude")?).ok()?;
    let of_package = || {
        let manifests = program
            .ancestors()
            .skip(1)
            .take(2)
            .filter_map(|folder| files::read(&folder.join("package.json"), files::SIZE_LIMIT).ok());
        let package = manifests
            .map(|bytes| Document::parse(&bytes).value)
            .find(|it| it["name"].as_str().is_some_and(|name| name.contains("claude-code")))?;
        parse(package["version"].as_str()?)
    };
    let by_asking = || {
        parse(
            str::from_utf8(
                &process::run(Command::new(&program).arg("--version"), b"", Duration::from_secs(3)).ok()??.stdout,
            )
            .ok()?,
        )
    };
    parse(program.file_name()?.to_str()?).or_else(of_package).or_else(by_asking)
}
