//! Writes each list of a `words.toml` as a function that tells whether a word is in it.

use std::collections::BTreeSet;

use crate::alphabet::word_key;

pub fn generate(data: &str) -> String {
    let lists: toml::Table = data.parse().expect("words.toml is TOML");
    lists.iter().map(|(name, words)| function(name, words.as_str().expect("a list is one string of words"))).collect()
}

fn function(name: &str, words: &str) -> String {
    let keys: BTreeSet<u64> = words.split_whitespace().map(|word| word_key(word.as_bytes())).collect();
    format!(
        "pub fn is_{}(word: &[u8]) -> bool {{
            static KEYS: [u64; {}] = {:?};
            KEYS.binary_search(&crate::detect::alphabet::word_key(word)).is_ok()
        }}\n",
        name.replace('-', "_"),
        keys.len(),
        Vec::from_iter(&keys),
    )
}
