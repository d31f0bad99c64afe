//! What a hook is made of: its manifest, its options, and the entries that run it.

pub mod entry;
pub mod manifest;
pub mod option_file;
pub mod options;
pub mod program;

pub use entry::Entry;
pub use manifest::Manifest;
pub use options::Options;
