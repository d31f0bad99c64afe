//! What a shell command line would run.
