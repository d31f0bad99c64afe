//! Making hookctl's entries in a settings file what they should be, with as few changes as that takes.

use std::iter;
use std::path::Path;

use anyhow::Result;
use json_patch::PatchOperation;
use json_patch::jsonptr::{Pointer, PointerBuf};
use serde_json::json;

use super::target::Target;

use crate::client::handler::{self, Handler};
use crate::client::{Entry, Hook, entry, guests, matcher};
use crate::engine::layout::{self, Wanted};
use crate::model::Client;
use crate::store::{Document, Plan, edit};
use crate::sys::json::child;

/// The entries that are in the file now.
pub fn present(plan: &mut Plan, settings: &Path) -> Result<Vec<Entry>> {
    Ok(handler::all(&plan.document(settings)?.value).iter().filter_map(Entry::of).collect())
}

/// Has the file's guards share one entry an event, after `change` has been made to their list.
pub fn share(plan: &mut Plan, target: &Target, change: impl FnOnce(&mut Entry)) -> Result<()> {
    let mut all = Entry { client: target.client, ..layout::joined(&present(plan, &target.settings())?, target.scope) };
    change(&mut all);
    arrange(plan, target, layout::is_of_guards, &layout::shared(&all)?)
}

/// Puts `wanted` in place of the entries that `is_own` picks, each where one of those stands if it can be.
pub fn arrange(plan: &mut Plan, target: &Target, is_own: impl Fn(&Entry) -> bool, wanted: &[Wanted]) -> Result<()> {
    let (settings, mut missing) = (&target.settings(), Vec::new());
    plan.patch(settings, |document| {
        let mut installed = handler::all_of(target.client, &document.value);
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
        Ok([patch, removal(target.client, document, &unwanted, Vec::new())].concat())
    })?;
    for Wanted { spec, handler } in missing {
        let group = edit::group(&spec.matcher, handler.clone());
        plan.patch(settings, |document| Ok(vec![edit::append_group(document, &spec.event, group)?]))?;
    }
    Ok(())
}

/// The patch that takes out `handlers`. Containers stay, even empty, if they are in `kept` or hold a comment.
pub fn removal(
    client: Client,
    document: &Document,
    handlers: &[&Pointer],
    mut kept: Vec<PointerBuf>,
) -> Vec<PatchOperation> {
    let containers = handlers.iter().flat_map(|handler| iter::successors(handler.parent(), |it| it.parent()));
    kept.extend(containers.filter(|it| document.has_comment_in(it)).map(Pointer::to_buf));
    if !guests::settings(client).is_some_and(|guest| guest.has_reviews()) {
        return edit::remove_handlers_keeping(document, handlers, &kept);
    }
    // An empty group keeps the place of the hooks after it, for as long as there are any.
    let (all, mut doomed) = (handler::all(&document.value), Vec::new());
    for (event, groups) in document.value["hooks"].as_object().into_iter().flatten() {
        let is_leaving = |it: &&Handler| handlers.contains(&&*it.pointer);
        let (leaving, staying): (Vec<_>, Vec<_>) = all.iter().filter(|it| it.event == event).partition(is_leaving);
        for (index, group) in groups.as_array().into_iter().flatten().enumerate().filter(|_| !leaving.is_empty()) {
            let at = PointerBuf::from_tokens(["hooks", event, &index.to_string()]);
            let position = |it: &&Handler| it.pointer.get(2).and_then(|token| token.decoded().parse::<usize>().ok());
            let is_needed = staying.last().and_then(position) > Some(index);
            doomed.extend(leaving.iter().filter(|it| position(it) == Some(index)).map(|it| it.pointer.clone()));
            doomed.extend((!is_needed && *group == json!({"hooks": []})).then(|| at.clone()));
            kept.extend(is_needed.then(|| child(&at, "hooks")));
        }
    }
    edit::remove_handlers_keeping(document, &Vec::from_iter(doomed.iter().map(|it| &**it)), &kept)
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
