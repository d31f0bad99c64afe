//! Making hookctl's entries in a settings file what they should be, with as few changes as that takes.

use std::path::Path;

use anyhow::Result;
use json_patch::PatchOperation;
use json_patch::jsonptr::Pointer;

use crate::client::handler::{self, Handler};
use crate::client::{Entry, Hook, entry, matcher};
use crate::engine::layout::{self, Wanted};
use crate::model::Scope;
use crate::store::{Document, Plan, edit};
use crate::sys::json::child;

/// The entries that are in the file now.
pub fn present(plan: &mut Plan, settings: &Path) -> Result<Vec<Entry>> {
    Ok(handler::all(&plan.document(settings)?.value).iter().filter_map(Entry::of).collect())
}

/// Has the file's guards share one entry an event, after `change` has been made to their list.
pub fn share(plan: &mut Plan, settings: &Path, scope: Scope, change: impl FnOnce(&mut Entry)) -> Result<()> {
    let mut all = layout::joined(&present(plan, settings)?, scope);
    change(&mut all);
    arrange(plan, settings, layout::is_of_guards, &layout::shared(&all)?)
}

/// Puts `wanted` in place of the entries that `is_own` picks, each where one of those stands if it can be.
pub fn arrange(plan: &mut Plan, settings: &Path, is_own: impl Fn(&Entry) -> bool, wanted: &[Wanted]) -> Result<()> {
    let mut missing = Vec::new();
    plan.patch(settings, |document| {
        let mut installed = handler::all(&document.value);
        installed.retain(|handler| Entry::of(handler).is_some_and(|entry| is_own(&entry)));
        let mut patch = Vec::new();
        for wanted in wanted {
            let can_move = |it: &Handler| it.loads && it.event == wanted.spec.event && is_alone(it, document);
            match installed.iter().position(|it| it.is_at(&wanted.spec)).or_else(|| installed.iter().position(can_move))
            {
                Some(index) => patch.extend(rewrite(&installed.remove(index), wanted, document)),
                None => missing.push(wanted),
            }
        }
        let unwanted: Vec<&Pointer> = installed.iter().map(|handler| &*handler.pointer).collect();
        Ok([patch, edit::remove_handlers(document, &unwanted)].concat())
    })?;
    for Wanted { spec, handler } in missing {
        let group = edit::group(&spec.matcher, handler.clone());
        plan.patch(settings, |document| Ok(vec![edit::append_group(document, &spec.event, group)?]))?;
    }
    Ok(())
}

fn is_alone(handler: &Handler, document: &Document) -> bool {
    let siblings = handler.pointer.parent().and_then(|list| document.value.pointer(list.as_str())?.as_array());
    siblings.is_some_and(|siblings| siblings.len() == 1)
}

/// The group's matcher changes too, unless other hooks depend on it.
fn rewrite(old: &Handler, wanted: &Wanted, document: &Document) -> Vec<PatchOperation> {
    let field = |field: &str| match wanted.handler.get(field) {
        Some(new) => edit::add(child(&old.pointer, field), new.clone()),
        None => edit::remove(child(&old.pointer, field)),
    };
    let group =
        old.group.as_ref().filter(|_| !matcher::same(old.matcher, &wanted.spec.matcher) && is_alone(old, document));
    let matcher = group.map(|group| match wanted.spec.matcher.as_str() {
        "" => edit::remove(child(group, "matcher")),
        names => edit::add(child(group, "matcher"), names),
    });
    entry::differences(old.value, &wanted.handler).map(field).chain(matcher).collect()
}

/// Takes `hooks`, all live and of one file, out of the entries that they share.
///
/// Returns those that now have a handler to themselves, which stands where it stood, and those that have none.
pub fn separate<'a, 's>(plan: &mut Plan, hooks: &[&'a Hook<'s>]) -> Result<[Vec<&'a Hook<'s>>; 2]> {
    let (mut with_handler, mut without) = (Vec::new(), Vec::new());
    let mut rewrites = Vec::new();
    for leaving in hooks.chunk_by(|one, other| one.handler.pointer == other.handler.pointer) {
        let Some((first, entry)) = leaving[0].own.as_ref().filter(|(_, entry)| entry.names.len() > 1) else {
            with_handler.extend(leaving);
            continue;
        };
        let all_leave = leaving.len() == entry.names.len();
        let rest = entry
            .keeping(|name| if all_leave { name == first } else { !leaving.iter().any(|it| it.name() == Some(name)) });
        rewrites.extend(on_event(&rest, leaving[0].handler.event)?.map(|wanted| (&leaving[0].handler, wanted)));
        with_handler.extend(&leaving[..usize::from(all_leave)]);
        without.extend(&leaving[usize::from(all_leave)..]);
    }
    if let [first, ..] = hooks {
        plan.patch(&first.source.path, |document| {
            Ok(rewrites.iter().flat_map(|(old, new)| rewrite(old, new, document)).collect())
        })?;
    }
    Ok([with_handler, without])
}

/// The handler for the built-ins of `entry` on one event.
pub fn on_event(entry: &Entry, event: &str) -> Result<Option<Wanted>> {
    Ok(layout::shared(entry)?.into_iter().find(|wanted| wanted.spec.event == event))
}
