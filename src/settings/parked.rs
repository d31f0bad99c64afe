//! Disabled hooks. They wait in a private file of their own, where the client cannot trip over them.
//!
//! The group stays in the settings, empty if need be, and keeps the hook's place.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use json_patch::jsonptr::PointerBuf;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Plan, edit};
use crate::protocol::handler::{self, Handler};
use crate::protocol::json::child;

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

impl Parked {
    pub fn handler(&self) -> Handler<'_> {
        let Parked { event, matcher, handler, .. } = self;
        Handler { event, matcher, value: handler, pointer: PointerBuf::new(), group: None, loads: true }
    }
}

/// Where the disabled hooks of a settings file wait. The name is one that stays out of git.
pub fn file(settings: &Path) -> PathBuf {
    let name = if settings.ends_with("settings.json") { "disabled.local.json" } else { "disabled-local.local.json" };
    settings.with_file_name("hookctl").join(name)
}

pub fn read(bytes: &[u8]) -> Vec<Parked> {
    serde_json::from_slice(bytes).map(|notes: Notes| notes.hooks).unwrap_or_default()
}

/// The client reorders keys when it rewrites settings, so this looks only at what the handler does.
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

/// Puts the chosen handlers back where they were.
pub fn unpark(plan: &mut Plan, settings: &Path, chosen: impl Fn(&Handler) -> bool) -> Result<()> {
    plan.file(settings)?;
    let mut notes: Notes = plan.read_private(&file(settings))?;
    for parked in notes.hooks.extract_if(.., |parked| chosen(&parked.handler())) {
        plan.patch(settings, |document| {
            let groups = document.value["hooks"][&parked.event].as_array().map_or(&[][..], Vec::as_slice);
            let Some(index) = own_group(&parked, groups) else {
                let group = edit::group(&parked.matcher, parked.handler.clone());
                return Ok(vec![edit::append_group(document, &parked.event, group)?]);
            };
            let own = checksum(&parked.handler);
            let later: Vec<_> = parked.order.iter().skip_while(|sum| **sum != own).collect();
            let present = checksums(&groups[index]);
            let copies = |sums: &[u32]| sums.iter().filter(|sum| **sum == own).count();
            // Something else, such as `git checkout`, has brought it back already.
            if copies(&present) >= copies(&parked.order) {
                return Ok(Vec::new());
            }
            let place = present.iter().position(|sum| later.contains(&sum)).unwrap_or(present.len());
            let handlers = PointerBuf::from_tokens(["hooks", &parked.event, &index.to_string(), "hooks"]);
            Ok(vec![edit::add(child(&handlers, place), parked.handler.clone())])
        })?;
    }
    store(plan, settings, notes)
}

/// Other groups may have come or gone since: the nearest one that could be the hook's own.
fn own_group(parked: &Parked, groups: &[Value]) -> Option<usize> {
    let fits = |group: &Value| {
        let present = checksums(group);
        let related = present.is_empty() || present.iter().any(|sum| parked.order.contains(sum));
        related && group["hooks"].is_array() && group["matcher"].as_str().unwrap_or_default() == parked.matcher
    };
    (0..groups.len()).filter(|index| fits(&groups[*index])).min_by_key(|index| index.abs_diff(parked.group))
}

fn store(plan: &mut Plan, settings: &Path, notes: Notes) -> Result<()> {
    let notes = Notes { version: 1, ..notes };
    plan.write_private(&file(settings), Some(&notes).filter(|notes| !notes.hooks.is_empty()))
}
