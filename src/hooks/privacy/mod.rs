//! The guards that keep text off the wire.

mod secret_guard;

use super::BuiltIn;

pub const HOOKS: &[BuiltIn] = &[secret_guard::HOOK];
