//! Making the placeholders that stand for values in what the model reads.
//!
//! The tag is a keyed hash. It is the same for the same value, and tells nothing to anyone without the user's key.

use std::io::Write;

use anyhow::{Context, Result, anyhow};
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use crate::client::guests;
use crate::detect::placeholder;
use crate::model::Client;
use crate::sys::{files, folders};

/// What the model is told whenever it is shown placeholders.
pub fn advice(client: Client) -> String {
    let whole_file = ", or write the whole file with its placeholders unchanged, and they will be put back";
    format!(
        "[hookctl] Each [REDACTED:...] stands for a private value that is intact on disk. \
         Change the text around such values{}.",
        if guests::can_restore(client) { whole_file } else { "" }
    )
}

pub struct Placeholders(Hmac<Sha256>);

impl Placeholders {
    pub fn load() -> Result<Placeholders> {
        let folder = folders::state()?;
        let path = folder.join("placeholder.key");
        let create = || -> Result<()> {
            let mut key = [0; 32];
            getrandom::fill(&mut key).map_err(|error| anyhow!("{error}"))?;
            files::create_private_folder(&folder)?;
            let mut staged = tempfile::NamedTempFile::new_in(&folder)?;
            staged.write_all(&key)?;
            // Of several guards that get here at once, the first one's key stands.
            let _ = staged.persist_noclobber(&path);
            Ok(())
        };
        let read = || files::read(&path, 1024).map_err(anyhow::Error::from);
        let key = read().or_else(|_| create().and_then(|()| read()));
        Ok(Placeholders(Hmac::new_from_slice(
            &key.with_context(|| format!("cannot keep a key in {}", path.display()))?,
        )?))
    }

    /// Starts with the tag, and is long enough to stand for the piece.
    pub fn digest(&self, piece: &str) -> u64 {
        // Zeros are how a value in UTF-16 is printed.
        let digest = self.0.clone().chain_update(piece.replace('\0', "")).finalize().into_bytes();
        digest[..8].iter().fold(0, |number, byte| number << 8 | u64::from(*byte))
    }

    pub fn tag(&self, piece: &str) -> String {
        tag_of(self.digest(piece))
    }
}

pub fn tag_of(digest: u64) -> String {
    format!("{:08x}", digest >> 32)
}

/// Each `REDACTED:kind:tag` in `text`, also where its brackets were escaped or dropped.
pub fn traces(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices("REDACTED:").filter_map(|(start, mark)| {
        let is_inside = |byte: &u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"-:".contains(byte);
        let trace = &text[start..start + mark.len() + text[start + mark.len()..].bytes().take_while(is_inside).count()];
        trace.rsplit(':').next().is_some_and(placeholder::is_tag).then_some(trace)
    })
}
