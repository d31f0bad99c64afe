//! What a client reads and sends by itself, where no hook sees the text.
//!
//! Of a guest that is its instruction files and descriptions, so each search for more finds nothing there.

pub use super::claude::attachments::Attachment;

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::claude::attachments as claude;
use super::claude::places::Places;
use super::guests;
use crate::model::{Client, Session};

fn of_claude<T: Default>(client: Client, find: impl FnOnce() -> T) -> T {
    if client == Client::Claude { find() } else { T::default() }
}

pub mod instructions {
    pub use super::claude::instructions::*;
    use super::*;

    pub fn at_start(places: &Places) -> Vec<Attachment> {
        let Some(guest) = guests::settings(places.client) else {
            return of_claude(places.client, || claude::instructions::at_start(places));
        };
        let files_in = |path: PathBuf| if path.is_dir() { markdown_files(&path) } else { vec![path] };
        let files = guest.instructions(&places.for_guest()).into_iter().flat_map(files_in).collect();
        with_imports(files, if guest.follows_imports() { IMPORT_DEPTH } else { 0 }, places)
    }

    pub fn memory(transcript: &Path, places: &Places) -> Vec<Attachment> {
        of_claude(places.client, || claude::instructions::memory(transcript, places))
    }

    pub fn on_the_way_to<'a>(paths: impl Iterator<Item = &'a Path>, places: &Places) -> Vec<Attachment> {
        of_claude(places.client, || claude::instructions::on_the_way_to(paths, places))
    }
}

pub mod definitions {
    pub use super::claude::definitions::*;
    use super::*;

    pub fn listed(places: &Places) -> Vec<Attachment> {
        match guests::settings(places.client) {
            Some(guest) => {
                guest.definition_folders(&places.for_guest()).iter().flat_map(|it| described(it, &["agents"])).collect()
            }
            None => of_claude(places.client, || claude::definitions::listed(places)),
        }
    }
}

pub mod git_status {
    pub use super::claude::git_status::*;
    use super::*;

    pub fn at_start(places: &Places) -> Vec<Attachment> {
        of_claude(places.client, || claude::git_status::at_start(places))
    }
}

pub mod mentions {
    pub use super::claude::mentions::*;
    use super::*;

    pub fn attached(text: &str, cwd: &Path, places: &Places) -> Result<Vec<Attachment>> {
        match guests::settings(places.client) {
            Some(guest) => {
                Ok(claude::instructions::with_imports(guest.named_files(text, &places.for_guest()), 0, places))
            }
            None if places.client == Client::Claude => claude::mentions::attached(text, cwd, places),
            None => Ok(Vec::new()),
        }
    }
}

pub mod token_count {
    pub use super::claude::token_count::*;
    use super::*;

    pub fn counted(path: PathBuf, first: usize, limit: Option<usize>, session: &Session) -> Result<Option<Counted>> {
        if session.client == Client::Claude {
            claude::token_count::counted(path, first, limit, session)
        } else {
            Ok(None)
        }
    }
}

pub mod changes {
    pub use super::claude::changes::*;
    use super::*;

    pub fn are_spared(path: &Path, session: &Session) -> bool {
        session.client != Client::Claude || claude::changes::are_spared(path, session)
    }
}
