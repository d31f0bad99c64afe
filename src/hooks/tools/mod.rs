//! Hooks around the model's tool calls and turns.

use super::BuiltIn;

pub const HOOKS: &[BuiltIn] = &[];
