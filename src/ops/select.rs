//! Finding installed hooks by name or ID.

use anyhow::{Result, bail};

use crate::client::Hook;
use crate::hooks::catalog;
use crate::model::Scope;
use crate::sys::suggest;

/// What a message calls the hook.
pub fn label(hook: &Hook) -> String {
    hook.name().unwrap_or(&hook.id).to_owned()
}

/// The hooks that `targets` name. The ID of one of a built-in's entries stands for them all.
///
/// A built-in that is not installed selects nothing; any other unknown target is an error.
pub fn select<'a, 's>(all: &'a [Hook<'s>], targets: &[String], scope: Option<Scope>) -> Result<Vec<&'a Hook<'s>>> {
    let named: Vec<_> = all.iter().map(|hook| (hook, hook.name())).collect();
    let mut chosen = vec![false; all.len()];
    for target in targets {
        let target = target.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
        let by_id = named.iter().find(|(hook, _)| hook.id == target);
        let mut known = by_id.is_some() || catalog::is_built_in(target);
        for ((hook, name), chosen) in named.iter().zip(&mut chosen) {
            let is_meant = match by_id {
                Some((found, own @ Some(_))) => name == own && hook.source.path == found.source.path,
                Some(_) => hook.id == target,
                None => *name == Some(target),
            };
            known |= is_meant;
            *chosen |= is_meant && scope.is_none_or(|scope| hook.source.scope() == Some(scope));
        }
        if !known {
            let names = named.iter().flat_map(|(hook, name)| [*name, Some(&hook.id)]).flatten();
            let near = suggest::near_miss(target, names.chain(catalog::names().map(|name| name as &str)));
            let hint =
                near.map_or("`hookctl list` shows names and IDs".to_owned(), |name| format!("did you mean `{name}`?"));
            bail!("there is no hook `{target}` here; {hint}");
        }
    }
    Ok(all.iter().zip(chosen).filter_map(|(hook, chosen)| chosen.then_some(hook)).collect())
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
    let mut seen = std::collections::HashSet::new();
    let labels = chosen.iter().map(|hook| format!("{} ({})", label(hook), hook.source.origin.name()));
    labels.filter(|label| seen.insert(label.clone())).collect::<Vec<_>>().join(", ")
}
