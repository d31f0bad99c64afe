//! How Codex notes in `config.toml` that the user has reviewed a hook. hookctl reads that, and never writes it.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::client::guest::Placed;
use crate::sys::paths;

fn in_snake_case(event: &str) -> String {
    let words =
        event.chars().flat_map(|letter| [letter.is_uppercase().then_some('_'), Some(letter.to_ascii_lowercase())]);
    words.flatten().skip(1).collect()
}

pub fn key(handler: &Placed) -> String {
    let file = paths::real(&handler.file.with_file_name("")).join(handler.file.file_name().unwrap_or_default());
    let [group, index] = handler.indices;
    format!("{}:{}:{group}:{index}", file.display(), in_snake_case(handler.event))
}

/// Of the handler with its defaults filled in, as compact JSON with sorted keys.
pub fn hash(handler: &Placed) -> String {
    let mut fields = json!({"async": false, "timeout": 600});
    for key in ["type", "command", "timeout", "async", "onFailure", "statusMessage"] {
        handler.value.get(key).into_iter().for_each(|value| fields[key] = value.clone());
    }
    let mut identity: Value = json!({"event_name": in_snake_case(handler.event), "hooks": [fields]});
    if !handler.matcher.is_empty() {
        identity["matcher"] = handler.matcher.into();
    }
    identity.sort_all_objects();
    let digits = Sha256::digest(identity.to_string()).into_iter().map(|byte| format!("{byte:02x}"));
    format!("sha256:{}", String::from_iter(digits))
}
