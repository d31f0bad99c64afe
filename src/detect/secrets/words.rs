//! The word lists, as the build script writes them.

include!(concat!(env!("OUT_DIR"), "/secret_words.rs"));
