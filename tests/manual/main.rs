//! The manual agrees with the program. `HOOKCTL_BLESS=1 cargo test --test manual` rewrites the generated parts.
#![cfg(unix)]

#[path = "../support/mod.rs"]
mod support;

mod examples;
mod pictures;
mod quick_starts;
mod reference;

use std::fs;
use std::path::{Path, PathBuf};

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

#[track_caller]
fn assert_generated(path: &str, text: &str) {
    if std::env::var_os("HOOKCTL_BLESS").is_some() {
        fs::write(in_repository(path), text).unwrap();
    }
    let is_current = fs::read_to_string(in_repository(path)).is_ok_and(|stored| stored == text);
    assert!(is_current, "{path} is out of date; run HOOKCTL_BLESS=1 cargo test --test manual");
}
