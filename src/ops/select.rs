//! Finding installed hooks by name, ID or script.

use std::collections::HashSet;
use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};

use crate::client::{Hook, Places};
use crate::hooks::catalog;
use crate::model::{Client, Scope};
use crate::sys::suggest;
use crate::{doctor, shell, ui};

#[derive(Debug)]
pub struct Ambiguous(String);

impl fmt::Display for Ambiguous {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "several scripts are called `{}`", self.0)
    }
}

/// What a message calls the hook.
pub fn label(hook: &Hook) -> String {
    hook.name().unwrap_or(&hook.id).to_owned()
}

/// The hooks that `target` names: by a name, an ID, or the script that they run. The ID of one of a built-in's entries
/// stands for them all.
///
/// A built-in that is not installed selects nothing; any other unknown target is an error.
pub fn select<'a, 's>(all: &'a [Hook<'s>], target: &str, places: &Places) -> Result<Vec<&'a Hook<'s>>> {
    let name = target.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
    let by_id = all.iter().find(|hook| hook.id == name);
    let is_meant = |hook: &&Hook| match by_id {
        Some(found) if found.own.is_some() => hook.name() == found.name() && hook.source.path == found.source.path,
        Some(_) => hook.id == name,
        None => hook.name() == Some(name),
    };
    let mut chosen = Vec::from_iter(all.iter().filter(is_meant));
    if chosen.is_empty() {
        chosen = by_script(all, target, places)?;
    }
    // `remove notify` means the built-in, also the second time.
    if catalog::is_built_in(target)
        && let Some(namesake) = chosen.first().filter(|hook| hook.own.is_none())
    {
        ui::warn(&format!("{target} is a built-in, and is not installed; your script of that name is {}", namesake.id));
        return Ok(Vec::new());
    }
    if chosen.is_empty() && !catalog::is_built_in(name) {
        let names = all.iter().flat_map(|hook| [hook.name(), Some(&hook.id)]).flatten();
        let near = suggest::near_miss(name, names.chain(catalog::names().map(|name| name as &str)));
        let hint = near.map_or("`hookctl list` shows names and IDs".to_owned(), |it| format!("did you mean `{it}`?"));
        bail!("there is no hook `{name}` here; {hint}");
    }
    Ok(chosen)
}

/// `target` is the end of the script's path, with or without the ending of its name.
fn by_script<'a, 's>(all: &'a [Hook<'s>], target: &str, places: &Places) -> Result<Vec<&'a Hook<'s>>> {
    let (end, whole) = (Path::new(target), shell::normalize(&places.expand(target, &places.project)));
    let is_named =
        |script: &PathBuf| *script == whole || script.ends_with(end) || script.with_extension("").ends_with(end);
    let script_of = |hook: &'a Hook<'s>| Some((doctor::scripts(hook, places).into_iter().find(is_named)?, hook));
    let found =
        Vec::from_iter(all.iter().filter(|hook| hook.own.is_none() && !target.is_empty()).filter_map(script_of));
    if found.iter().any(|(script, _)| *script != found[0].0) {
        let choices = found.iter().map(|(script, hook)| format!("{} ({})", hook.id, script.display()));
        let cause = anyhow!("name one by its ID: {}", Vec::from_iter(choices).join(", "));
        return Err(cause.context(Ambiguous(target.to_owned())));
    }
    Ok(found.into_iter().map(|(_, hook)| hook).collect())
}

/// The hooks of `scope` that `targets` name, in the order of `all`. Managed ones count only where that is the scope.
pub fn to_change<'a, 's>(
    all: &'a [Hook<'s>],
    targets: &[String],
    scope: Option<Scope>,
    places: &Places,
) -> Result<Vec<&'a Hook<'s>>> {
    let mut chosen = HashSet::new();
    for target in targets {
        let (named, managed): (Vec<&Hook>, Vec<_>) = select(all, target, places)?
            .into_iter()
            .filter(|hook| scope.is_none() || hook.source.scope() == scope)
            .partition(|hook| scope.is_some() || hook.source.scope() != Some(Scope::Managed));
        // A name means Claude Code's hook, where it has one.
        let of_claude = named.iter().any(|hook| hook.source.client == Client::Claude);
        let named = Vec::from_iter(named.into_iter().filter(|hook| !of_claude || hook.source.client == Client::Claude));
        ensure!(
            managed.is_empty() || !named.is_empty(),
            "{target} is a managed hook; an administrator can take it out with `hookctl remove {target} --scope managed`"
        );
        chosen.extend(named.into_iter().map(std::ptr::from_ref));
    }
    Ok(all.iter().filter(|hook| chosen.contains(&std::ptr::from_ref(*hook))).collect())
}

/// `chosen`, split by the file that holds them. Refuses files that are not hookctl's to write.
pub fn by_file<'a, 's>(chosen: &'a [&'a Hook<'s>]) -> Result<Vec<(Scope, &'a [&'a Hook<'s>])>> {
    let with_scope = |hooks: &'a [&'a Hook<'s>]| {
        let source = hooks[0].source;
        let Some(scope) = source.scope() else {
            let origin = source.origin.name();
            bail!(
                "{} is a {origin} hook, from {}; hookctl does not edit that file",
                label(hooks[0]),
                source.path.display()
            );
        };
        Ok((scope, hooks))
    };
    chosen.chunk_by(|one, other| one.source.path == other.source.path).map(with_scope).collect()
}

/// "secret-guard (user), 0a1b2c3d (local)".
pub fn describe(chosen: &[&Hook]) -> String {
    let mut seen = HashSet::new();
    let labels = chosen.iter().map(|hook| format!("{} ({})", label(hook), hook.source.place()));
    labels.filter(|label| seen.insert(label.clone())).collect::<Vec<_>>().join(", ")
}

/// A note on the installations of `chosen` hooks that other clients keep.
pub fn in_other_clients(all: &[Hook], chosen: &[&Hook]) -> Option<String> {
    let is_kept = |hook: &&Hook| {
        hook.own.is_some()
            && chosen.iter().any(|it| it.name() == hook.name())
            && chosen.iter().all(|it| it.source.client != hook.source.client)
    };
    let kept = Vec::from_iter(all.iter().filter(is_kept));
    (!kept.is_empty()).then(|| format!("This leaves {}; --client names another client.", describe(&kept)))
}
