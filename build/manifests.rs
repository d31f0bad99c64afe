//! The built-in manifests as JSON, which a hook can parse with the code that it needs for its input anyway.

use std::fs;

/// An array of names and texts. A folder whose name starts with `_` holds no built-in.
pub fn generate() -> String {
    let mut rows = Vec::new();
    for entry in fs::read_dir("templates").expect("templates/ is readable") {
        let name = entry.expect("templates/ is readable").file_name().to_string_lossy().into_owned();
        if !name.starts_with(['_', '.']) {
            let path = format!("templates/{name}/hook.toml");
            let text = fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path}: {error}"));
            let manifest: serde_json::Value = toml::from_str(&text).unwrap_or_else(|error| panic!("{path}: {error}"));
            rows.push(format!("({name:?}, {:?})", manifest.to_string()));
        }
    }
    rows.sort();
    format!("&[{}]", rows.join(",\n"))
}
