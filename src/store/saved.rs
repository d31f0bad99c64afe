//! Copies of what a command was about to destroy. They may hold secrets, so they are private, and bounded.
//!
//! Each is a folder with `summary.json`, `manifest.json`, the small files one after another in `pack`, and each large file under its
//! number, where the system may share its blocks with the original.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::sys::files::{self, MEGABYTE};
use crate::sys::{folders, paths, replace};

pub const KEPT_FOR_DAYS: u64 = 14;
const MOST_BYTES: u64 = 4096 * MEGABYTE;
const MOST_SAVES: usize = 1000;
const LARGE_FILE: u64 = MEGABYTE;

/// A folder with this ending is still being written, or its writer was killed.
const UNFINISHED: &str = "new";

/// Why something was saved.
#[derive(Serialize, Deserialize, Clone)]
pub struct Occasion {
    /// With its secrets masked.
    pub command: String,
    pub project: Name,
    /// `restore` saved it, before putting an older version in its place.
    pub is_displaced: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Summary {
    pub version: u32,
    /// In milliseconds since 1970.
    pub time: i64,
    pub occasion: Occasion,
    /// The folder that holds all of it.
    pub root: Name,
    pub files: usize,
    pub bytes: u64,
}

#[derive(Serialize, Deserialize)]
pub struct Item {
    pub path: Name,
    pub mode: u32,
    pub contents: Contents,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Contents {
    Folder,
    Link(Name),
    /// `offset` is its place in the pack, unless it is large.
    File {
        size: u64,
        offset: Option<u64>,
        modified: Option<SystemTime>,
    },
}

/// A path, also one that is not Unicode.
#[derive(Serialize, Deserialize, Clone)]
#[serde(untagged)]
pub enum Name {
    Text(String),
    Other(OsString),
}

impl Name {
    pub fn of(path: &Path) -> Name {
        path.to_str().map_or_else(|| Name::Other(path.into()), |text| Name::Text(text.to_owned()))
    }

    pub fn path(&self) -> &Path {
        match self {
            Name::Text(text) => text.as_ref(),
            Name::Other(other) => other.as_ref(),
        }
    }
}

pub struct Save {
    pub id: u64,
    pub summary: Summary,
    folder: PathBuf,
}

pub fn folder() -> Result<PathBuf> {
    Ok(folders::state()?.join("saved"))
}

/// Newest first.
pub fn all() -> Vec<Save> {
    let read = |(id, folder): (u64, PathBuf)| {
        let summary = serde_json::from_slice(&files::read(&folder.join("summary.json"), MEGABYTE).ok()?).ok()?;
        Some(Save { id, summary, folder })
    };
    numbered().into_iter().filter_map(read).collect()
}

fn numbered() -> Vec<(u64, PathBuf)> {
    let entries = folder().ok().and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
    let mut saves = Vec::from_iter(entries.filter_map(|it| Some((it.file_name().to_str()?.parse().ok()?, it.path()))));
    saves.sort_unstable_by(|one, other| other.cmp(one));
    saves
}

/// Copies `paths`, each folder before what is in it, and returns the ID. Only a whole copy is ever listed.
pub fn save(occasion: Occasion, paths: &[PathBuf]) -> Result<u64> {
    let home = folder()?;
    files::create_private_folder(&home).with_context(|| format!("cannot write in {}", home.display()))?;
    let staged = tempfile::Builder::new().suffix(&format!(".{UNFINISHED}")).tempdir_in(&home)?;
    paths::set_mode(staged.path(), 0o700)?;
    let (mut pack, mut items) = (Pack::create(staged.path())?, Vec::new());
    for path in paths {
        match pack.add(path, items.len()) {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            item => items.extend(item.with_context(|| format!("cannot copy {}", path.display()))?),
        }
    }
    pack.writer.flush().context("cannot write the copy")?;
    // Windows renames no folder in which a file is open.
    drop(pack);
    let sizes =
        items.iter().filter_map(|item| if let Contents::File { size, .. } = item.contents { Some(size) } else { None });
    let files = items.iter().filter(|item| !matches!(item.contents, Contents::Folder)).count();
    let holds_all = |folder: &&Path| paths.iter().all(|path| path.starts_with(folder));
    let root = Name::of(paths.first().and_then(|first| first.ancestors().find(holds_all)).unwrap_or(Path::new("")));
    let summary = Summary {
        version: 1,
        time: jiff::Timestamp::now().as_millisecond(),
        occasion,
        root,
        files,
        bytes: sizes.sum(),
    };
    files::open_private(&staged.path().join("manifest.json"))?.write_all(&serde_json::to_vec(&items)?)?;
    files::open_private(&staged.path().join("summary.json"))?.write_all(&serde_json::to_vec(&summary)?)?;
    let mut id = numbered().first().map_or(1, |(last, _)| last + 1);
    // Another save may take the number first.
    while let Err(error) = replace::patiently(|| fs::rename(staged.path(), home.join(id.to_string()))) {
        home.join(id.to_string()).exists().then_some(()).ok_or(error)?;
        id += 1;
    }
    if !summary.occasion.is_displaced {
        prune();
    }
    Ok(id)
}

struct Pack<'a> {
    folder: &'a Path,
    writer: BufWriter<File>,
    length: u64,
    buffer: Vec<u8>,
}

impl Pack<'_> {
    fn create(folder: &Path) -> io::Result<Pack<'_>> {
        let writer = BufWriter::with_capacity(256 * 1024, files::open_private(&folder.join("pack"))?);
        Ok(Pack { folder, writer, length: 0, buffer: Vec::new() })
    }

    /// `None` for a socket, a pipe or a device, which hold nothing.
    fn add(&mut self, path: &Path, number: usize) -> io::Result<Option<Item>> {
        let metadata = path.symlink_metadata()?;
        let modified = metadata.modified().ok();
        let contents = match metadata.file_type() {
            kind if kind.is_dir() => Contents::Folder,
            kind if kind.is_symlink() => Contents::Link(Name::of(&path.read_link()?)),
            kind if !kind.is_file() => return Ok(None),
            _ if metadata.len() >= LARGE_FILE => {
                let copy = self.folder.join(number.to_string());
                let size = fs::copy(path, &copy)?;
                paths::set_mode(&copy, 0o600)?;
                Contents::File { size, offset: None, modified }
            }
            _ => {
                self.buffer.clear();
                let size = File::open(path)?.take(u64::MAX).read_to_end(&mut self.buffer)? as u64;
                self.writer.write_all(&self.buffer)?;
                self.length += size;
                Contents::File { size, offset: Some(self.length - size), modified }
            }
        };
        Ok(Some(Item { path: Name::of(path), mode: paths::mode_in(&metadata), contents }))
    }
}

/// The newest stays, however large it is.
pub fn prune() {
    let Ok(home) = folder() else { return };
    let age = |path: &Path| files::modified(path).and_then(|time| time.elapsed().ok()).unwrap_or_default();
    let mut total = 0;
    for (index, save) in all().iter().enumerate() {
        total += save.summary.bytes;
        if index > 0 && (index >= MOST_SAVES || total > MOST_BYTES) || save.is_expired() {
            let _ = fs::remove_dir_all(&save.folder);
        }
    }
    for path in home.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()) {
        if path.extension().is_some_and(|it| it == UNFINISHED) && age(&path) > Duration::from_secs(120) {
            let _ = fs::remove_dir_all(path);
        }
    }
}

impl Save {
    fn is_expired(&self) -> bool {
        jiff::Timestamp::now().as_millisecond() - self.summary.time > (KEPT_FOR_DAYS * 86_400_000).cast_signed()
    }

    pub fn items(&self) -> Result<Vec<Item>> {
        let path = self.folder.join("manifest.json");
        let read = || -> Result<_> { Ok(serde_json::from_slice(&files::read(&path, u64::MAX)?)?) };
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    /// The bytes of the file that is item `number`.
    pub fn open(&self, number: usize, size: u64, offset: Option<u64>) -> io::Result<impl Read + use<>> {
        let mut file = File::open(self.folder.join(offset.map_or(number.to_string(), |_| "pack".to_owned())))?;
        file.seek(SeekFrom::Start(offset.unwrap_or(0)))?;
        Ok(file.take(size))
    }

    pub fn was_restored(&self) -> bool {
        self.folder.join("restored").exists()
    }

    pub fn mark_restored(&self) {
        let _ = files::open_private(&self.folder.join("restored"));
    }
}
