//! A count of files on standard error, for a long job on a terminal.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

const PAUSE: Duration = Duration::from_millis(200);

pub struct Progress {
    done: usize,
    total: usize,
    /// `None` where there is no terminal.
    last: Option<Instant>,
    width: usize,
}

impl Progress {
    pub fn of(total: usize) -> Progress {
        Progress { done: 0, total, last: io::stderr().is_terminal().then(Instant::now), width: 0 }
    }

    pub fn advance(&mut self) {
        self.done += 1;
        if self.last.is_some_and(|last| last.elapsed() > PAUSE) {
            let line = format!("{} of {} files", self.done, self.total);
            eprint!("\r{line}");
            (self.last, self.width) = (Some(Instant::now()), line.len());
        }
    }

    /// Before anything else is printed.
    pub fn clear(&mut self) {
        if self.width > 0 {
            eprint!("\r{}\r", " ".repeat(std::mem::take(&mut self.width)));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.clear();
    }
}
