//! Reading files without hanging on a pipe or a device, and without reading more than a stated limit.

use std::borrow::Cow;
use std::fs;
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use serde::de::DeserializeOwned;

use super::folders;

pub const MEGABYTE: u64 = 1024 * 1024;

/// The most that a settings file, an option file, a word list or a table may hold.
pub const SIZE_LIMIT: u64 = 16 * MEGABYTE;

/// The most input that a hook or `scan` takes.
pub const INPUT_LIMIT: u64 = 64 * MEGABYTE;

/// The bytes of a regular file of at most `limit` bytes.
pub fn read(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::new(ErrorKind::InvalidInput, "it is not a regular file"));
    }
    if metadata.len() > limit {
        let cause = format!("it is larger than the limit of {} MB", limit / MEGABYTE);
        return Err(io::Error::new(ErrorKind::FileTooLarge, cause));
    }
    fs::read(path)
}

pub fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>> {
    match read(path, SIZE_LIMIT) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        result => result.map(Some).with_context(|| format!("cannot read {}", path.display())),
    }
}

pub fn read_text(path: &Path) -> Result<String> {
    let bytes = read(path, SIZE_LIMIT).with_context(|| format!("cannot read {}", path.display()))?;
    decode(&bytes, path)
}

/// UTF-8, or UTF-16 with a byte order mark.
pub fn decode(bytes: &[u8], path: &Path) -> Result<String> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    ensure!(!malformed && !text.contains('\0'), "{} is not UTF-8 text; save it as UTF-8", path.display());
    Ok(text.into_owned())
}

/// Like [`decode`], for text that is only searched or shown: what is not text becomes U+FFFD.
pub fn decode_lossy(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Line numbers for offsets that only grow, in one pass over the text.
pub struct LineCounter<'a> {
    text: &'a [u8],
    offset: usize,
    line: usize,
}

impl<'a> LineCounter<'a> {
    pub fn new(text: &'a str) -> Self {
        LineCounter { text: text.as_bytes(), offset: 0, line: 1 }
    }

    pub fn at(&mut self, offset: usize) -> usize {
        let offset = offset.clamp(self.offset, self.text.len());
        self.line += memchr::memchr_iter(b'\n', &self.text[self.offset..offset]).count();
        self.offset = offset;
        self.line
    }
}

/// How a text file was saved, so that it can be saved that way again.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Encoding {
    Utf8,
    Utf8WithMark,
    Utf16Le,
}

impl Encoding {
    pub fn of(bytes: &[u8]) -> Encoding {
        match bytes {
            [0xFF, 0xFE, ..] => Encoding::Utf16Le,
            [0xEF, 0xBB, 0xBF, ..] => Encoding::Utf8WithMark,
            _ => Encoding::Utf8,
        }
    }

    pub fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Encoding::Utf8 => text.into(),
            Encoding::Utf8WithMark => format!("\u{FEFF}{text}").into(),
            Encoding::Utf16Le => [0xFEFF].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect(),
        }
    }
}

/// Creates a folder, and its parents, that only the user can open.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// From now on, what this process creates can be read by every user, unless it asks for a private mode.
pub fn create_for_all_users() {
    #[cfg(unix)]
    rustix::process::umask(rustix::fs::Mode::WGRP | rustix::fs::Mode::WOTH);
}

/// Opens a private file for appending, creating it and its folder if need be. To lock one, use [`open_lock`].
pub fn open_private(path: &Path) -> io::Result<fs::File> {
    create_private(fs::File::options().append(true), path)
}

/// Opens a file that serves only to be locked. Windows locks none that is open only for appending, and keeps others
/// from reading or writing one that is locked.
pub fn open_lock(path: &Path) -> io::Result<fs::File> {
    create_private(fs::File::options().write(true), path)
}

fn create_private(options: &mut fs::OpenOptions, path: &Path) -> io::Result<fs::File> {
    options.create(true);
    #[cfg(unix)]
    {
        use std::os::unix::fs::OpenOptionsExt;
        // Without NONBLOCK, opening a FIFO waits for a reader.
        options.mode(0o600).custom_flags(rustix::fs::OFlags::NONBLOCK.bits().cast_signed());
    }
    match (options.open(path), path.parent()) {
        (Err(error), Some(folder)) if error.kind() == ErrorKind::NotFound => {
            create_private_folder(folder)?;
            options.open(path)
        }
        (result, _) => result,
    }
}

/// Appends one whole line to a private log. A log past `limit` bytes first moves to [`rotated`].
pub fn append_line(path: &Path, line: &str, limit: u64) -> io::Result<()> {
    let mut log = open_private(path)?;
    if log.metadata()?.len() > limit {
        // Whoever holds the lock looks again, so that writers who saw the same full log rotate it only once.
        let lock = open_lock(&folders::state().map_err(io::Error::other)?.join("rotation.lock"))?;
        lock.lock()?;
        if fs::metadata(path).is_ok_and(|current| current.len() > limit) {
            // On Windows a viewer may hold the log open. The line is kept all the same, and the next one tries again.
            let _ = fs::rename(path, rotated(path));
        }
        log = open_private(path)?;
    }
    log.write_all(format!("{line}\n").as_bytes())
}

/// Where the older half of a log is kept.
pub fn rotated(path: &Path) -> std::path::PathBuf {
    path.with_added_extension("1")
}

/// An error names the line but does not quote it, since it may list words that must not reach the model.
pub fn from_toml<T: DeserializeOwned>(text: &str) -> Result<T> {
    toml::from_str(text).map_err(|error| {
        anyhow!("line {}: {}", LineCounter::new(text).at(error.span().map_or(0, |span| span.start)), error.message())
    })
}

/// `None` for what is missing, too large, or a device or a pipe.
pub fn read_lossy(path: &Path, limit: u64) -> Option<String> {
    read(path, limit).ok().map(|bytes| decode_lossy(&bytes).into_owned())
}

/// Up to `size` bytes of a regular file.
pub fn read_start(path: &Path, size: u64) -> Option<String> {
    let mut bytes = Vec::new();
    path.is_file().then(|| fs::File::open(path))?.ok()?.take(size).read_to_end(&mut bytes).ok()?;
    Some(decode_lossy(&bytes).into_owned())
}

/// The bytes to print, and a text with the same offsets, so that masking loses no byte that is not UTF-8.
pub fn searchable(bytes: &[u8]) -> (Cow<'_, [u8]>, Cow<'_, str>) {
    if Encoding::of(bytes) == Encoding::Utf16Le || bytes.starts_with(&[0xFE, 0xFF]) {
        let text = decode_lossy(bytes);
        return (text.as_bytes().to_vec().into(), text);
    }
    let patched =
        || bytes.utf8_chunks().flat_map(|chunk| [chunk.valid(), &"   "[..chunk.invalid().len()]]).collect::<String>();
    (
        bytes.into(),
        encoding_rs::UTF_8
            .decode_without_bom_handling_and_without_replacement(bytes)
            .unwrap_or_else(|| patched().into()),
    )
}

pub fn modified(path: &Path) -> Option<std::time::SystemTime> {
    path.metadata().ok()?.modified().ok()
}

/// Leaves nothing in `folder`.
pub fn try_writing_in(folder: &Path) -> io::Result<()> {
    tempfile::tempfile_in(folder).map(drop)
}
