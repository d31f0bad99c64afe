//! Bounds on the work done for one line, since loops, braces and `eval` can multiply it.

use super::error::Error;

const MAX_STEPS: usize = 200_000;
const MAX_BYTES: usize = 64 << 20;
const MAX_DEPTH: usize = 48;

#[derive(Default)]
pub struct Budget {
    steps: usize,
    bytes: usize,
    depth: usize,
}

impl Budget {
    /// Pays for tokens, words or commands.
    pub fn steps(&mut self, count: usize) -> Result<(), Error> {
        spend(&mut self.steps, count, MAX_STEPS)
    }

    /// Pays for text that is copied or scanned.
    pub fn bytes(&mut self, count: usize) -> Result<(), Error> {
        spend(&mut self.bytes, count, MAX_BYTES)
    }

    /// Pays for one level of recursion, until [`Self::leave`].
    pub fn enter(&mut self) -> Result<(), Error> {
        spend(&mut self.depth, 1, MAX_DEPTH)
    }

    pub fn leave(&mut self) {
        self.depth -= 1;
    }
}

fn spend(spent: &mut usize, count: usize, limit: usize) -> Result<(), Error> {
    *spent = spent.saturating_add(count);
    if *spent > limit { Err(Error::TooComplex) } else { Ok(()) }
}
