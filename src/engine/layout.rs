//! Which entries a set of hooks needs. The built-in guards of a scope share one an event.
//!
//! Any other hook has its own: the client's cap on context is for each entry, and a slow one must not hold up a guard.

use anyhow::Result;
use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use crate::client::guest::Settings;
use crate::client::{Entry, exchange, guests, matcher};
use crate::hooks::{Template, catalog};
use crate::model::manifest::EntrySpec;
use crate::model::{Client, Manifest, Options, Scope};
use crate::sys::json;

/// A handler, and where it belongs.
pub struct Wanted {
    pub spec: EntrySpec,
    pub handler: Value,
}

impl Wanted {
    /// `None` where the entry's client has no such event.
    fn of(entry: &Entry, spec: EntrySpec, manifest: &Manifest) -> Result<Option<Wanted>> {
        let timeout = spec.timeout.unwrap_or(manifest.timeout);
        if entry.client == Client::Claude {
            return Ok(Some(Wanted { handler: entry.handler(&spec, manifest.guard, timeout)?, spec }));
        }
        // A guest's tools have other names, so hookctl does the matching itself.
        let at = |(event, handler): (&str, Value)| Wanted {
            spec: EntrySpec { event: event.into(), matcher: String::new(), ..spec.clone() },
            handler,
        };
        Ok(exchange::handler(entry, &spec.event, manifest.guard, timeout)?.map(at))
    }
}

/// Not where the user reviews each entry: adding one guard would stop the others until the next review.
pub fn is_shared(template: &Template, client: Client) -> bool {
    template.manifest.guard && !template.is_own() && !guests::settings(client).is_some_and(Settings::has_reviews)
}

/// Whether `entry` is one that built-in guards share.
pub fn is_of_guards(entry: &Entry) -> bool {
    let shares = |name: &String| Template::built_in(name).is_ok_and(|it| is_shared(&it, entry.client));
    entry.template.is_none() && entry.names.iter().all(shares)
}

/// For a hook that shares no entry.
pub fn alone(template: &Template, entry: &Entry, options: &Options) -> Result<Vec<Wanted>> {
    let manifest = &template.manifest;
    let wanted = |spec: &EntrySpec| Wanted::of(entry, spec.clone(), manifest).transpose();
    let is_set = |key: &String| options.all().get(key).is_some_and(|value| !json::is_blank(value));
    let is_needed = |spec: &&EntrySpec| {
        options.want(spec) && spec.when_set.as_ref().is_none_or(is_set) && !spec.unless_set.as_ref().is_some_and(is_set)
    };
    manifest.entries.iter().filter(is_needed).filter_map(wanted).collect()
}

/// For the built-ins that `entry` names. On each event it names those that handle it.
pub fn shared(entry: &Entry) -> Result<Vec<Wanted>> {
    let templates: Vec<Template> =
        catalog::names().filter(|it| entry.has(it)).map(Template::built_in).collect::<Result<_>>()?;
    let mut by_event: IndexMap<&str, Vec<(&Template, &EntrySpec)>> = IndexMap::new();
    for template in &templates {
        template
            .manifest
            .entries
            .iter()
            .for_each(|spec| by_event.entry(&spec.event).or_default().push((template, spec)));
    }
    let wanted = |members: Vec<(&Template, &EntrySpec)>| {
        let names: Vec<String> = members.iter().map(|(template, _)| template.name.clone()).collect();
        let fail_open = names.iter().filter(|name| entry.fails_open(name)).cloned().collect();
        let matcher = matcher::union(members.iter().map(|(_, spec)| spec.matcher.as_str()));
        let (manifest, spec) = (&members[0].0.manifest, EntrySpec { matcher, ..members[0].1.clone() });
        Wanted::of(&Entry { names, fail_open, ..entry.clone() }, spec, manifest).transpose()
    };
    by_event.into_values().filter_map(wanted).collect()
}

/// One entry, in the current form, for all the guards of `entries`. Where they disagree, a guard fails closed.
pub fn joined(entries: &[Entry], scope: Scope) -> Entry {
    let names: IndexSet<&String> =
        entries.iter().filter(|entry| is_of_guards(entry)).flat_map(|entry| &entry.names).collect();
    let fails_open = |name: &&String| entries.iter().all(|entry| !entry.has(name) || entry.fails_open(name));
    let fail_open = names.iter().copied().filter(fails_open).cloned().collect();
    let client = entries.first().map(|entry| entry.client).unwrap_or_default();
    Entry { fail_open, client, ..Entry::new(names.into_iter().cloned().collect(), scope) }
}
