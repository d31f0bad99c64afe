//! When anything else changes a file that the model has edited, the client sends the changed lines unasked.

use std::path::Path;

use crate::client::claude::version;
use crate::model::Session;

/// The client attaches no larger file to a prompt, and tracks no larger file's changes.
pub const SIZE_LIMIT: u64 = 256 * 1024;

/// It sends this many lines on each side of a change.
pub const CONTEXT_LINES: usize = 8;

/// A current client sends no changes of files that it takes for stores of secrets. Older ones do.
pub fn are_spared(path: &Path, session: &Session) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_store = matches!(&*name, ".env.local" | "secrets.json" | "id_rsa")
        || [".env", ".pem", ".key"].iter().any(|end| name.ends_with(end));
    is_store && version::of_transcript(&session.transcript) >= Some(version::SPARES_SECRET_STORES)
}
