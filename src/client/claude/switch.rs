//! The switch for all hooks, and which file decides it.

use serde_json::Value;

use super::source::{Origin, Source};
use crate::model::Scope;

pub const KEY: &str = "disableAllHooks";

/// The setting that keeps hooks from running.
pub struct Off<'a> {
    pub source: &'a Source,
    pub key: &'static str,
}

impl Off<'_> {
    pub fn describe(&self) -> String {
        format!("`{}` in {}", self.key, self.source.path.display())
    }

    pub fn way_out(&self) -> &'static str {
        match self.source.scope() {
            Some(Scope::Project) => "take it out of that file, or override it with `hookctl enable-all --scope local`",
            Some(Scope::User | Scope::Local) => "run `hookctl enable-all`",
            Some(Scope::Managed) | None => "ask whoever manages this machine",
        }
    }
}

/// Why hooks from `origin` do not run, if they do not.
pub fn off_for<'a>(sources: &'a [Source], origin: &Origin) -> Option<Off<'a>> {
    let strongest = |origin: Origin, key: &'static str| {
        let mut from_origin = sources.iter().rev().filter(|source| source.origin == origin);
        from_origin.find_map(|source| Some((Off { source, key }, source.setting(key)?)))
    };
    let when_true = |(off, value): (Off<'a>, &Value)| (*value == true).then_some(off);
    let managed = strongest(Origin::Managed, KEY);
    if *origin == Origin::Managed {
        return managed.and_then(when_true);
    }
    let managed_only = strongest(Origin::Managed, "allowManagedHooksOnly").and_then(when_true);
    let plugins_only = strongest(Origin::Managed, "strictPluginOnlyCustomization")
        .filter(|(_, value)| **value == true || value.as_array().is_some_and(|parts| parts.contains(&"hooks".into())))
        .filter(|_| matches!(origin, Origin::Own(_)))
        .map(|(off, _)| off);
    // Managed and local settings decide either way; a project can switch hooks off, but not back on.
    let switch = match managed.or_else(|| strongest(Origin::Own(Scope::Local), KEY)) {
        Some(decision) => when_true(decision),
        None => {
            [Scope::Project, Scope::User].into_iter().find_map(|scope| when_true(strongest(Origin::Own(scope), KEY)?))
        }
    };
    managed_only.or(plugins_only).or(switch)
}
