//! Giving back what was saved. Whatever stands in its place is saved first.

use std::fs;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use ignore::WalkBuilder;

use super::saved::{self, Contents, Item, Occasion, Save};
use crate::sys::{paths, replace};

#[derive(PartialEq, Clone, Copy)]
pub enum Step {
    Create,
    Replace,
    SetMode,
}

pub struct Restoration<'a> {
    save: &'a Save,
    /// The items that are not as they were, each with its number.
    pub steps: Vec<(Step, usize, Item)>,
}

impl<'a> Restoration<'a> {
    pub fn plan(save: &'a Save) -> Result<Restoration<'a>> {
        let (mut steps, mut new_folder) = (Vec::new(), None::<PathBuf>);
        for (number, item) in save.items()?.into_iter().enumerate() {
            // Below a folder that is made anew there is nothing, whatever a link in its place leads to.
            let is_below_new = new_folder.as_ref().is_some_and(|folder| item.path.path().starts_with(folder));
            let Some(step) = (if is_below_new { Some(Step::Create) } else { step_for(save, number, &item) }) else {
                continue;
            };
            if matches!(item.contents, Contents::Folder) && step != Step::SetMode && !is_below_new {
                new_folder = Some(item.path.path().to_owned());
            }
            steps.push((step, number, item));
        }
        Ok(Restoration { save, steps })
    }

    /// Returns the ID under which what it replaced is saved.
    pub fn carry_out(&self) -> Result<Option<u64>> {
        let replaced = self.steps.iter().filter(|(step, ..)| *step == Step::Replace).map(|(.., item)| item.path.path());
        let displaced: Vec<PathBuf> = replaced.flat_map(tree).collect::<Result<_>>()?;
        let command = format!("hookctl restore {}", self.save.id);
        let occasion = Occasion { command, is_displaced: true, ..self.save.summary.occasion.clone() };
        let kept = (!displaced.is_empty()).then(|| saved::save(occasion, &displaced)).transpose();
        let kept = kept.context("cannot save what is there now, so nothing was changed")?;
        for (step, number, item) in &self.steps {
            let path = item.path.path();
            self.put(*step, *number, item)
                .with_context(|| format!("cannot write {}; the copy is intact", path.display()))?;
        }
        // Last and from the inside out, since a folder may be closed to writing.
        for (.., item) in self.steps.iter().rev().filter(|(.., item)| !matches!(item.contents, Contents::Link(_))) {
            paths::set_mode(item.path.path(), item.mode)?;
        }
        self.save.mark_restored();
        Ok(kept)
    }

    fn put(&self, step: Step, number: usize, item: &Item) -> Result<()> {
        let path = item.path.path();
        let folder = path.parent().unwrap_or(path);
        let clear = || match path.symlink_metadata() {
            Ok(metadata) if metadata.is_dir() => fs::remove_dir_all(path),
            Ok(_) if !matches!(item.contents, Contents::File { .. }) => fs::remove_file(path),
            _ => Ok(()),
        };
        if step == Step::SetMode {
            return Ok(());
        }
        ensure!(step == Step::Replace || path.symlink_metadata().is_err(), "it has appeared just now");
        fs::create_dir_all(folder)?;
        match &item.contents {
            Contents::Folder => clear().and_then(|()| fs::create_dir(path))?,
            Contents::Link(target) => clear().and_then(|()| link(target.path(), path))?,
            Contents::File { size, offset, modified } => {
                let mut staged = tempfile::NamedTempFile::new_in(folder)?;
                let copied = io::copy(&mut self.save.open(number, *size, *offset)?, staged.as_file_mut())?;
                ensure!(copied == *size, "its saved copy is cut short");
                // A build tool must see that a file has changed, so only one that was gone gets its old time.
                modified
                    .filter(|_| step == Step::Create)
                    .map(|time| staged.as_file().set_modified(time))
                    .transpose()?;
                clear()?;
                replace::persist(staged, path)?;
            }
        }
        Ok(())
    }
}

fn step_for(save: &Save, number: usize, item: &Item) -> Option<Step> {
    let path = item.path.path();
    let Ok(now) = path.symlink_metadata() else { return Some(Step::Create) };
    let is_same = match &item.contents {
        Contents::Folder => now.is_dir(),
        Contents::Link(target) => {
            return (!path.read_link().is_ok_and(|now| now == target.path())).then_some(Step::Replace);
        }
        Contents::File { size, offset, .. } => {
            let compare = || same_bytes(save.open(number, *size, *offset)?, fs::File::open(path)?);
            now.is_file() && now.len() == *size && compare().unwrap_or(false)
        }
    };
    if is_same { (paths::mode_in(&now) != item.mode).then_some(Step::SetMode) } else { Some(Step::Replace) }
}

fn same_bytes(one: impl Read, mut other: impl Read) -> io::Result<bool> {
    let (mut one, mut buffer) = (BufReader::new(one), Vec::new());
    loop {
        let chunk = one.fill_buf()?;
        buffer.resize(chunk.len(), 0);
        other.read_exact(&mut buffer)?;
        if chunk.is_empty() || chunk != buffer {
            return Ok(chunk.is_empty());
        }
        one.consume(buffer.len());
    }
}

/// `path`, and all that is in it.
fn tree(path: &Path) -> Vec<Result<PathBuf>> {
    if path.is_symlink() {
        return vec![Ok(path.to_owned())];
    }
    WalkBuilder::new(path).standard_filters(false).build().map(|entry| Ok(entry?.into_path())).collect()
}

#[cfg(unix)]
fn link(target: &Path, path: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, path)
}

#[cfg(windows)]
fn link(target: &Path, path: &Path) -> io::Result<()> {
    use std::os::windows::fs::{symlink_dir, symlink_file};
    if path.with_file_name(target).is_dir() { symlink_dir(target, path) } else { symlink_file(target, path) }
}
