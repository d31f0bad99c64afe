//! Making a planned write: one writer at a time, and a record kept for `undo`.

use std::fs::{self, File, TryLockError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use super::plan::Plan;
use super::{disk, footprint, history};
use crate::sys::{files, folders};

/// Held until dropped. The client does not take it, so a plan is also compared with the files before it is made.
pub struct Lock {
    _file: File,
}

pub fn lock(patience: Duration) -> Result<Lock> {
    let path = folders::state()?.join("lock");
    let cannot = || format!("cannot lock {}", path.display());
    let file = files::open_lock(&path).with_context(cannot)?;
    let started = Instant::now();
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(Lock { _file: file }),
            Err(TryLockError::Error(error)) => return Err(error).with_context(cannot),
            Err(TryLockError::WouldBlock) if started.elapsed() > patience => {
                bail!("another hookctl has held {} for too long; end it and try again", path.display())
            }
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(3)),
        }
    }
}

/// Makes the write. Returns false, having changed nothing, if someone edited a file since the plan read it.
pub fn commit(plan: &Plan, _lock: &Lock) -> Result<bool> {
    if let Some(program) = &plan.program {
        program.make_link().with_context(|| format!("cannot write {}; nothing was changed", program.link.display()))?;
    }
    if plan.changes().next().is_none() {
        return Ok(true);
    }
    let staged = disk::stage(plan.changes())?;
    // Recorded first: `undo` copes with a write that was cut short, but not with one that it never heard of.
    let record = plan.undoes.is_none().then(|| history::record(plan)).transpose()?;
    let written = if plan.is_current() { staged.put_in_place().map(|()| true) } else { Ok(false) };
    if !written.as_ref().is_ok_and(|written| *written) {
        record.filter(|_| written.is_ok() || plan.is_current()).map(fs::remove_file).transpose()?;
        return written;
    }
    footprint::note(plan);
    plan.undoes.as_ref().map(fs::remove_file).transpose()?;
    Ok(true)
}
