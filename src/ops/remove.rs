//! Taking hooks out of a settings file, for good or for now, and putting them back. Each takes the hooks of one file.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, ensure};
use json_patch::jsonptr::Pointer;

use super::target::Target;
use super::{carried, entries, mod_files};
use crate::client::names::LOCAL_FILES;
use crate::client::{Entry, Hook, Places, Sources, State, guests, handler, parked};
use crate::engine::layout;
use crate::hooks::privacy;
use crate::model::{Client, Scope};
use crate::store::{Plan, edit, footprint, history};

pub fn remove(plan: &mut Plan, scope: Scope, hooks: &[&Hook], places: &Places) -> Result<()> {
    let (source, settings) = (hooks[0].source, &hooks[0].source.path);
    let (disabled, present): (Vec<&Hook>, Vec<&Hook>) = hooks.iter().partition(|hook| hook.state == State::Disabled);
    plan.depend_on(settings, &source.document)?;
    let [present, _] = entries::separate(plan, &present)?;
    let pointers: Vec<&Pointer> = present.iter().map(|hook| &*hook.handler.pointer).collect();
    let blanks = footprint::of(&plan.file(settings)?.path).map(|it| it.blanks).unwrap_or_default();
    plan.patch(settings, |document| Ok(entries::removal(source.client, document, &pointers, blanks.clone())))?;
    // A disabled hook is put back first, so that the group which kept its place goes with it.
    for hook in disabled {
        parked::unpark(plan, settings, &[&hook.handler])?;
        plan.patch(settings, |document| {
            let back = handler::all(&document.value).into_iter().rfind(|handler| handler.is_like(&hook.handler));
            Ok(back
                .map(|handler| edit::remove_handlers_keeping(document, &[&handler.pointer], &blanks))
                .unwrap_or_default())
        })?;
    }
    history::prefer_earlier_bytes(plan, settings)?;
    let empty = guests::settings(source.client).and_then(|guest| guest.empty_file());
    if hooks[0].own.is_some() && Some(plan.document(settings)?.value) == empty {
        plan.file(settings)?.after = None;
    }
    let others = Client::ALL.map(|client| Sources::after(plan, &places.for_client(client)));
    let others = Vec::from_iter(others.iter().flat_map(Sources::hooks));
    let shares_options =
        |other: &&Hook| other.source.scope() == Some(scope) && other.source.folder() == source.folder();
    let is_unused = |name: &&str| !others.iter().filter(shares_options).any(|other| other.name() == Some(name));
    for name in hooks.iter().filter_map(|hook| hook.name()).collect::<BTreeSet<_>>().into_iter().filter(is_unused) {
        let options = Places::options_file(scope, source.folder(), name);
        carried::files_of(&options).iter().chain([&options]).for_each(|path| remove_options(plan, path));
    }
    sync_mod(plan, scope, hooks)
}

fn sync_mod(plan: &mut Plan, scope: Scope, hooks: &[&Hook]) -> Result<()> {
    let has_guard =
        hooks.iter().filter_map(|hook| hook.name()).any(privacy::is_guard) && hooks[0].source.client == Client::Claude;
    if has_guard { mod_files::sync(plan, scope, &hooks[0].source.path).map(drop) } else { Ok(()) }
}

/// Options go with their hook, unless somebody wrote in the file by hand.
fn remove_options(plan: &mut Plan, path: &Path) {
    let Ok(file) = plan.file(path) else { return };
    if history::earlier_versions(file).any(|earlier| earlier.is_none()) {
        file.after = None;
    } else if file.after.is_some() {
        plan.notes.push(format!("{} stays, since it may hold your own edits.", path.display()));
    }
}

pub fn disable(plan: &mut Plan, scope: Scope, hooks: &[&Hook]) -> Result<()> {
    let (source, settings) = (hooks[0].source, &hooks[0].source.path);
    ensure!(
        scope != Scope::Managed,
        "a managed hook cannot be disabled; `hookctl remove` with --scope managed takes it out"
    );
    let client = source.client;
    ensure!(
        client == Client::Claude,
        "one hook of {} cannot be disabled; use `hookctl disable-all`, or `hookctl remove` with --client {}",
        client.title(),
        client.name()
    );
    let running: Vec<&Hook> = hooks.iter().copied().filter(|hook| hook.state != State::Disabled).collect();
    // Before the settings in the plan, so that a write cut short never leaves a hook in neither file.
    plan.file(&parked::file(settings))?;
    plan.depend_on(settings, &source.document)?;
    let [with_handler, without] = entries::separate(plan, &running)?;
    parked::park(plan, settings, |handler| with_handler.iter().any(|hook| hook.handler.pointer == handler.pointer))?;
    for hook in without {
        let Some((name, entry)) = &hook.own else { continue };
        if let Some(own) = entries::on_event(&entry.keeping(|it| it == name), hook.handler.event)? {
            parked::park_apart(plan, settings, &own.spec, own.handler)?;
        }
    }
    sync_mod(plan, scope, hooks)?;
    if scope == Scope::User { Ok(()) } else { plan.keep_out_of_git(source.folder(), &LOCAL_FILES) }
}

pub fn enable(plan: &mut Plan, scope: Scope, hooks: &[&Hook]) -> Result<()> {
    let settings = &hooks[0].source.path;
    // Of hooks that are alike in all, which one an ID names cannot be told, so a live one stands for a disabled twin.
    parked::unpark(plan, settings, &Vec::from_iter(hooks.iter().map(|hook| &hook.handler)))?;
    // Where all guards have entries of format 1, those are for `add` to change.
    let is_current = |entry: &Entry| layout::is_of_guards(entry) && entry.program.is_none();
    let has_guard = hooks.iter().filter_map(|hook| hook.entry()).any(layout::is_of_guards);
    if let Some(target) = Target::of(hooks[0].source).filter(|_| has_guard)
        && entries::present(plan, settings)?.iter().any(is_current)
    {
        entries::share(plan, &target, |_| ())?;
    }
    history::prefer_earlier_bytes(plan, settings)?;
    sync_mod(plan, scope, hooks)
}
