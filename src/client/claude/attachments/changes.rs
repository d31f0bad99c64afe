//! When anything else changes a file that the model has edited or printed, the client sends the changed lines unasked.

use std::path::{Path, PathBuf};

use crate::client::claude::version;
use crate::model::Session;
use crate::shell::{self, Command, Dialect};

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

/// The files that the client follows after this line has printed them. In doubt, one counts.
pub fn followed_after(commands: &[Command]) -> Vec<PathBuf> {
    let is_piped = commands.iter().any(|command| command.piped_from.is_some());
    let printers = commands.iter().filter(|it| !is_piped && shell::is_listed(PRINTERS, it.program()));
    let paths = printers.flat_map(|it| it.arguments().iter().map(|word| shell::normalize(&it.path(&word.text))));
    paths.take(64).filter(|path| path.is_file()).collect()
}

/// Whether it is worth asking [`followed_after`].
pub fn may_print(line: &str, dialect: Dialect) -> bool {
    dialect == Dialect::PowerShell
        || line.split(|letter: char| !letter.is_ascii_alphabetic()).any(|word| shell::is_listed(PRINTERS, word))
}

const PRINTERS: &str = "cat nl bat batcat grep egrep fgrep rg";
