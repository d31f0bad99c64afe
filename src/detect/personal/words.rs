//! The word lists, as the build script writes them.

include!(concat!(env!("OUT_DIR"), "/personal_words.rs"));
