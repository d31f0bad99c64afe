//! Loads the hooks of an entry once, runs them on an event, and merges their verdicts.

mod failures;
pub mod layout;
pub mod record;
pub mod relay;
pub mod run;
