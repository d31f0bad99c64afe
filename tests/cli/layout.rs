//! The rules of docs/architecture.md that the compiler does not check.

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

const LAYERS: [&str; 13] =
    ["sys", "messages", "shell", "detect", "model", "store", "ui", "client", "hooks", "engine", "doctor", "ops", "cli"];

fn sources(layer: &str) -> impl Iterator<Item = (PathBuf, String)> {
    let walk = ignore::Walk::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(layer));
    walk.map(|entry| entry.unwrap().into_path()).filter_map(|path| Some((path.clone(), fs::read_to_string(path).ok()?)))
}

#[test]
fn each_folder_imports_only_from_those_below_it() {
    for (index, layer) in LAYERS.iter().enumerate() {
        let above = LAYERS[index + 1..].join("|");
        let import = Regex::new(&format!(r"crate::(\{{[^;]*)?\b({above})\b")).unwrap();
        assert!(sources(layer).count() > 2);
        for (path, text) in sources(layer).filter(|_| !above.is_empty()) {
            assert_eq!(import.find(&text), None, "{}", path.display());
        }
    }
}

#[test]
fn only_the_clients_folder_spells_its_names() {
    let name = Regex::new(
        r#"CLAUDE_|\.claude|["`(|](Bash|Read|Edit|Write|Grep|Glob|WebFetch|NotebookEdit|Skill|Agent)["`(|]"#,
    )
    .unwrap();
    assert!(sources("client").any(|(_, text)| name.is_match(&text)));
    for (path, text) in LAYERS.into_iter().filter(|layer| *layer != "client").flat_map(sources) {
        assert_eq!(name.find(&text), None, "{}", path.display());
    }
}
