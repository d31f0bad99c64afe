//! `[REDACTED:kind:1a2b3c4d]`, which stands for a value in what the model reads.
//!
//! The tag is a keyed hash. It is the same for the same value, and tells nothing to anyone without the user's key.

use std::io::Write;
use std::ops::Range;

use anyhow::{Context, Result, anyhow};
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use crate::detect::{self, Finding};
use crate::files;
use crate::settings::Places;

pub const MARK: &str = "REDACTED";
const OPENING: &str = "[REDACTED";

/// What the model is told whenever it is shown placeholders.
pub const ADVICE: &str = "[hookctl] Each [REDACTED:...] stands for a private value that is intact on disk. \
    Edit around such values, or Write the whole file with its placeholders unchanged, and they will be put back.";

pub struct Placeholders(Hmac<Sha256>);

impl Placeholders {
    pub fn load() -> Result<Placeholders> {
        let folder = Places::state()?;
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

    pub fn tag(&self, value: &str) -> String {
        // The client shows a file with LF whatever its line ends are.
        let digest = self.0.clone().chain_update(value.replace('\r', "")).finalize().into_bytes();
        format!("{:08x}", u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]]))
    }

    pub fn redact(&self, text: &str, findings: &[Finding]) -> String {
        detect::mask(text, findings, |finding| {
            format!("{OPENING}:{}:{}]", finding.kind, self.tag(&text[finding.range.clone()]))
        })
    }
}

pub struct Placeholder<'a> {
    pub range: Range<usize>,
    pub kind: &'a str,
    pub tag: &'a str,
}

pub fn find(text: &str) -> impl Iterator<Item = Placeholder<'_>> {
    text.match_indices(OPENING).filter_map(|(start, _)| {
        let (inside, _) = text[start + OPENING.len()..text.floor_char_boundary(start + 100)].split_once(']')?;
        let (kind, tag) = inside.strip_prefix(':')?.split_once(':')?;
        let is_whole = is_tag(tag) && !kind.contains('[');
        is_whole.then(|| Placeholder { range: start..start + OPENING.len() + inside.len() + 1, kind, tag })
    })
}

/// What is left of placeholders that were escaped or shortened: `REDACTED:kind`, and whether a tag still follows.
pub fn traces(text: &str) -> impl Iterator<Item = (&str, bool)> {
    text.match_indices("REDACTED:").map(|(start, mark)| {
        let is_inside = |byte: &u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"-:".contains(byte);
        let trace = &text[start..start + mark.len() + text[start + mark.len()..].bytes().take_while(is_inside).count()];
        (trace, trace.rsplit(':').next().is_some_and(is_tag))
    })
}

fn is_tag(text: &str) -> bool {
    text.len() == 8 && text.bytes().all(|digit| digit.is_ascii_hexdigit())
}
