//! Keeps work out of start-up: rule data becomes tables without pointers, and manifests become JSON.

#[allow(dead_code, reason = "shared with the library, which uses all of it")]
#[path = "src/detect/alphabet.rs"]
mod alphabet;
#[path = "src/detect/secrets/format_index.rs"]
mod format_index;
#[path = "build/format_tables.rs"]
mod format_tables;
#[path = "build/manifests.rs"]
mod manifests;
#[path = "build/shapes.rs"]
mod shapes;
#[path = "build/word_lists.rs"]
mod word_lists;

use std::path::Path;
use std::{env, fs};

fn main() {
    generate("templates/secret-guard/formats.toml", "formats.rs", format_tables::generate);
    generate("templates/secret-guard/words.toml", "secret_words.rs", word_lists::generate);
    generate("templates/pii-guard/words.toml", "personal_words.rs", word_lists::generate);
    println!("cargo::rerun-if-changed=templates");
    write("manifests.rs", &manifests::generate());
}

fn generate(source: &str, target: &str, generator: fn(&str) -> String) {
    let data = fs::read_to_string(source).unwrap_or_else(|error| panic!("{source}: {error}"));
    write(target, &generator(&data));
}

fn write(target: &str, code: &str) {
    let folder = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(Path::new(&folder).join(target), code).expect("OUT_DIR is writable");
}
