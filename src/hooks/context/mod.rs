//! Hooks that add to a prompt, or record it.

use super::BuiltIn;

pub const HOOKS: &[BuiltIn] = &[];
