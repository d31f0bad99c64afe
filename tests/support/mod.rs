//! A throwaway home and project, and the real client talking to a stand-in for the model API.
// Each test binary uses its own part of this.
#![allow(dead_code, unused_imports)]

mod client;
mod mounts;
mod sandbox;
mod terminal;

pub use client::{Client, Turn, npm_program};
pub use mounts::MANAGED;
pub use sandbox::{Output, Sandbox};
pub use terminal::Terminal;

/// A made-up GitHub token, assembled here so that no scanner finds one in the repository.
pub fn token(seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    format!("{}_{}", "ghp", (0..36).map(|_| random.alphanumeric()).collect::<String>())
}

/// Says that a test cannot run here. In CI that is a failure.
pub fn skip(reason: &str) {
    assert!(std::env::var_os("CI").is_none(), "a test may not be skipped in CI: {reason}");
    // Straight to the stream, since the test runner hides what passing tests print.
    let _ = std::io::Write::write_all(&mut std::io::stderr(), format!("SKIPPED: {reason}\n").as_bytes());
}

/// Whether `program` is installed; if not, the test is skipped.
pub fn have(program: &str) -> bool {
    let found = which::which(program).is_ok();
    if !found {
        skip(&format!("{program} is not installed"));
    }
    found
}
