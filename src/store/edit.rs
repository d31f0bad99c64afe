//! Changes to hooks, planned as JSON Patches.

use std::collections::HashMap;

use anyhow::{Result, bail};
use json_patch::jsonptr::{Pointer, PointerBuf};
use json_patch::{AddOperation, MoveOperation, PatchOperation, RemoveOperation, ReplaceOperation};
use serde_json::{Value, json};

use super::document::{Document, member, with_syntax};
use crate::sys::json::{child, is_blank, type_name};

/// Sets a member, or inserts into an array.
pub fn add(path: PointerBuf, value: impl Into<Value>) -> PatchOperation {
    PatchOperation::Add(AddOperation { path, value: value.into() })
}

pub fn replace(path: PointerBuf, value: impl Into<Value>) -> PatchOperation {
    PatchOperation::Replace(ReplaceOperation { path, value: value.into() })
}

pub fn remove(path: PointerBuf) -> PatchOperation {
    PatchOperation::Remove(RemoveOperation { path })
}

/// Gives a member another key, in its place.
pub fn rename(from: PointerBuf, key: &str) -> PatchOperation {
    let path = child(from.parent().unwrap_or(Pointer::root()), key);
    PatchOperation::Move(MoveOperation { from, path })
}

/// A group that holds just `handler`.
pub fn group(matcher: &str, handler: Value) -> Value {
    if matcher.is_empty() { json!({"hooks": [handler]}) } else { json!({"matcher": matcher, "hooks": [handler]}) }
}

/// Adds `group` after the other groups of `event`.
pub fn append_group(document: &Document, event: &str, group: Value) -> Result<PatchOperation> {
    let at_hooks = child(Pointer::root(), "hooks");
    let at_event = child(&at_hooks, event);
    let hooks = &document.value["hooks"];
    let (pointer, obstacle) = match &hooks[event] {
        Value::Array(_) => return Ok(add(child(&at_event, "-"), group)),
        groups if hooks.is_object() && is_blank(groups) => return Ok(add(at_event, json!([group]))),
        _ if is_blank(hooks) => return Ok(add(at_hooks, json!({event: [group]}))),
        groups if hooks.is_object() => (at_event, groups),
        _ => (at_hooks, hooks),
    };
    let position = document.position(document.locate([&*pointer])[0].start);
    bail!(
        "{position}: `{}` is {}, which the client ignores and which leaves no place for a hook; run `hookctl doctor`",
        pointer.last().map(|token| token.decoded().into_owned()).unwrap_or_default(),
        type_name(obstacle)
    )
}

/// Removes `handlers`, given in the order written, and each group, event and `hooks` that this leaves empty.
pub fn remove_handlers(document: &Document, handlers: &[&Pointer]) -> Vec<PatchOperation> {
    remove_handlers_keeping(document, handlers, &[])
}

/// The same, but `kept` stay even if they are left empty.
pub fn remove_handlers_keeping(document: &Document, handlers: &[&Pointer], kept: &[PointerBuf]) -> Vec<PatchOperation> {
    let mut patch = Vec::new();
    let mut removed_from: HashMap<&Pointer, usize> = HashMap::new();
    // From the end, so that no removal shifts a later one.
    for mut doomed in handlers.iter().rev().copied() {
        loop {
            if doomed.count() == 4 {
                // A group without its `hooks` is no group.
                doomed = doomed.parent().unwrap_or(doomed);
            }
            patch.push(remove(doomed.to_buf()));
            let Some(holder) = doomed.parent().filter(|holder| !holder.is_root()) else { break };
            let removed = removed_from.entry(holder).or_default();
            *removed += 1;
            let size = match document.value.pointer(holder.as_str()) {
                Some(Value::Array(items)) => items.len(),
                Some(Value::Object(members)) => members.len(),
                _ => 0,
            };
            let is_kept = kept.iter().any(|pointer| **pointer == *holder);
            if *removed < size || is_kept || holder.count() <= 2 && shadows_a_duplicate(document, holder) {
                break;
            }
            doomed = holder;
        }
    }
    patch
}

/// Whether removing this member would bring an earlier one of the same name to life.
pub fn shadows_a_duplicate(document: &Document, pointer: &Pointer) -> bool {
    let count = with_syntax(&document.text, |root| {
        let (parent, name) = pointer.split_back()?;
        let holder = parent.tokens().try_fold(root, |value, token| Some(&member(value, &token.decoded())?.value))?;
        Some(holder.as_object()?.properties.iter().filter(|it| it.name.as_str() == name.decoded()).count())
    });
    count.flatten().is_some_and(|count| count > 1)
}
