//! Disabled hooks. They wait in a private file of their own, where the client cannot trip over them.
//!
//! The group stays in the settings, empty if need be, and keeps the hook's place.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use json_patch::jsonptr::PointerBuf;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::handler::{self, Handler, meaning};
use crate::model::manifest::EntrySpec;
use crate::store::{Plan, edit};
use crate::sys::json::child;

#[derive(Serialize, Deserialize, Default)]
struct Notes {
    version: u32,
    hooks: Vec<Parked>,
}

#[derive(Serialize, Deserialize, Clone)]
pub struct Parked {
    event: String,
    matcher: String,
    handler: Value,
    /// The group's index under its event.
    group: usize,
    /// The group's handlers in their order, this one and other disabled ones included, each as a checksum.
    order: Vec<u32>,
}

/// The index of a hook that has left no gap behind.
const NO_GROUP: usize = u32::MAX as usize;

impl Parked {
    pub fn handler(&self) -> Handler<'_> {
        Handler::apart(&self.event, &self.matcher, &self.handler)
    }

    fn groups<'a>(&self, settings: &'a Value) -> &'a [Value] {
        settings["hooks"][&self.event].as_array().map_or(&[], Vec::as_slice)
    }

    /// Other groups may have come or gone since. Of those that could be the hook's own, the nearest with a gap in it.
    fn own_group(&self, settings: &Value) -> Option<usize> {
        let rank = |(index, group): (usize, &Value)| {
            let present = checksums(group);
            let related = present.is_empty() || present.iter().any(|sum| self.order.contains(sum));
            let fits = related && group["hooks"].is_array() && group["matcher"].as_str().unwrap_or("") == self.matcher;
            fits.then(|| (self.is_complete_in(&present), index.abs_diff(self.group), index))
        };
        self.groups(settings)
            .iter()
            .enumerate()
            .filter(|_| self.group != NO_GROUP)
            .filter_map(rank)
            .min()
            .map(|(.., index)| index)
    }

    /// Whether a group has as many handlers that run this command as the hook's own had.
    fn is_complete_in(&self, present: &[u32]) -> bool {
        let copies = |sums: &[u32]| sums.iter().filter(|sum| **sum == checksum(&self.handler)).count();
        copies(present) >= copies(&self.order)
    }

    /// Whether something else, such as `git checkout`, has put this very hook back.
    fn is_back(&self, settings: &Value) -> bool {
        self.own_group(settings).map(|index| &self.groups(settings)[index]).is_some_and(|group| {
            let mut handlers = group["hooks"].as_array().into_iter().flatten();
            self.is_complete_in(&checksums(group)) && handlers.any(|it| meaning(it) == meaning(&self.handler))
        })
    }
}

/// Where the disabled hooks of a settings file wait. The name is one that stays out of git.
pub fn file(settings: &Path) -> PathBuf {
    let name = if settings.ends_with("settings.json") { "disabled.local.json" } else { "disabled-local.local.json" };
    settings.with_file_name("hookctl").join(name)
}

/// The disabled hooks of `settings`, less those that are back in it.
pub fn read(bytes: &[u8], settings: &Value) -> Vec<Parked> {
    let mut hooks = serde_json::from_slice(bytes).map(|notes: Notes| notes.hooks).unwrap_or_default();
    hooks.retain(|parked| !parked.is_back(settings));
    hooks
}

/// Of what the handler runs, and so the same for handlers that differ only in when they run.
fn checksum(value: &Value) -> u32 {
    let fields = ["command", "args", "prompt", "url", "server", "tool"].map(|field| &value[field]);
    crc32fast::hash(json!(fields).to_string().as_bytes())
}

fn checksums(group: &Value) -> Vec<u32> {
    group["hooks"].as_array().into_iter().flatten().map(checksum).collect()
}

/// Takes the chosen handlers out of `settings`.
pub fn park(plan: &mut Plan, settings: &Path, chosen: impl Fn(&Handler) -> bool) -> Result<()> {
    let mut notes: Notes = plan.read_private(&file(settings))?;
    plan.patch(settings, |document| {
        notes.hooks.retain(|parked| !parked.is_back(&document.value));
        let mut patch = Vec::new();
        for handler in handler::all(&document.value).into_iter().filter(|handler| chosen(handler)) {
            let at_group = handler.group.clone().unwrap_or_default();
            let index = at_group.last().and_then(|token| token.decoded().parse().ok());
            ensure!(handler.pointer.count() == 5, "this entry is malformed and does not run; see `hookctl doctor`");
            let present = checksums(document.value.pointer(at_group.as_str()).unwrap_or_default());
            let sibling = notes.hooks.iter().find(|other| {
                other.event == handler.event
                    && Some(other.group) == index
                    && present.iter().all(|sum| other.order.contains(sum))
            });
            notes.hooks.push(Parked {
                event: handler.event.to_owned(),
                matcher: handler.matcher.to_owned(),
                handler: handler.value.clone(),
                group: index.unwrap_or_default(),
                order: sibling.map_or(present, |sibling| sibling.order.clone()),
            });
            patch.insert(0, edit::remove(handler.pointer));
        }
        Ok(patch)
    })?;
    store(plan, settings, notes)
}

/// Notes `handler` as disabled, for a hook that leaves an entry which it shared and so keeps no place.
pub fn park_apart(plan: &mut Plan, settings: &Path, spec: &EntrySpec, handler: Value) -> Result<()> {
    let mut notes: Notes = plan.read_private(&file(settings))?;
    let (event, matcher) = (spec.event.clone(), spec.matcher.clone());
    notes.hooks.push(Parked { event, matcher, order: vec![checksum(&handler)], handler, group: NO_GROUP });
    store(plan, settings, notes)
}

/// For each of `chosen`, puts a disabled handler like it back where it was.
pub fn unpark(plan: &mut Plan, settings: &Path, chosen: &[&Handler]) -> Result<()> {
    plan.file(settings)?;
    let mut notes: Notes = plan.read_private(&file(settings))?;
    let before = plan.document(settings)?.value;
    notes.hooks.retain(|parked| !parked.is_back(&before));
    for handler in chosen {
        let Some(index) = notes.hooks.iter().position(|parked| parked.handler().is_like(handler)) else { continue };
        let parked = notes.hooks.remove(index);
        plan.patch(settings, |document| {
            let Some(index) = parked.own_group(&document.value) else {
                let group = edit::group(&parked.matcher, parked.handler.clone());
                return Ok(vec![edit::append_group(document, &parked.event, group)?]);
            };
            let own = checksum(&parked.handler);
            let later: Vec<_> = parked.order.iter().skip_while(|sum| **sum != own).collect();
            let present = checksums(&parked.groups(&document.value)[index]);
            let place = present.iter().position(|sum| later.contains(&sum)).unwrap_or(present.len());
            let handlers = PointerBuf::from_tokens(["hooks", &parked.event, &index.to_string(), "hooks"]);
            Ok(vec![edit::add(child(&handlers, place), parked.handler.clone())])
        })?;
    }
    store(plan, settings, notes)
}

fn store(plan: &mut Plan, settings: &Path, notes: Notes) -> Result<()> {
    let notes = Notes { version: 1, ..notes };
    plan.write_private(&file(settings), Some(&notes).filter(|notes| !notes.hooks.is_empty()))
}
