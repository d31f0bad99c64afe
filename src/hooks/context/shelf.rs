//! Short texts that a hook keeps between runs: private, one file each, the oldest dropped when there are too many.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};

use crate::files;
use crate::settings::Places;

const CAPACITY: usize = 256;

/// A longer text is not kept.
const TEXT_LIMIT: usize = 64 * 1024;

pub struct Shelf(PathBuf);

impl Shelf {
    pub fn of(hook: &str) -> Result<Shelf> {
        Ok(Shelf(Places::state()?.join(hook)))
    }

    pub fn get(&self, key: &str) -> Option<String> {
        files::read_text(&self.file(key)).ok()
    }

    pub fn age(&self, key: &str) -> Option<Duration> {
        self.file(key).metadata().ok()?.modified().ok()?.elapsed().ok()
    }

    pub fn put(&self, key: &str, text: &str) -> Result<()> {
        if text.len() > TEXT_LIMIT {
            return Ok(());
        }
        let write = || -> Result<()> {
            files::create_private_folder(&self.0)?;
            self.make_room()?;
            let mut file = tempfile::NamedTempFile::new_in(&self.0)?;
            file.write_all(text.as_bytes())?;
            Ok(file.persist(self.file(key)).map(drop)?)
        };
        write().with_context(|| format!("cannot write in {}", self.0.display()))
    }

    /// Hashed, since a key may hold anything.
    fn file(&self, key: &str) -> PathBuf {
        self.0.join(Sha256::digest(key)[..16].iter().map(|byte| format!("{byte:02x}")).collect::<String>())
    }

    fn make_room(&self) -> Result<()> {
        let mut kept: Vec<_> = fs::read_dir(&self.0)?.flatten().collect();
        if kept.len() >= CAPACITY {
            kept.sort_by_cached_key(|entry| entry.metadata().and_then(|metadata| metadata.modified()).ok());
            for entry in &kept[..kept.len() - CAPACITY / 2] {
                // Another run may be making room too.
                let _ = fs::remove_file(entry.path());
            }
        }
        Ok(())
    }
}
