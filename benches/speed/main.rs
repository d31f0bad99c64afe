//! Times every command and every built-in hook as a whole process: `cargo bench [-- FILTER]`.
//!
//! Each figure is a ratio to a baseline that runs in turn with it, so that a busy machine slows both alike.

#[cfg(unix)]
mod cases;
#[cfg(unix)]
mod inputs;
#[cfg(unix)]
mod measure;
#[cfg(unix)]
#[path = "../../tests/support/mod.rs"]
mod support;

fn main() {
    #[cfg(unix)]
    cases::run_all(&measure::Bench {
        filter: std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default(),
    });
}
