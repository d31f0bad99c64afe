//! Editing an option file, keeping its comments and layout.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use toml_edit::{Array, DocumentMut, Item, Table, Value};

use crate::model::manifest::{Kind, Manifest, OptionSpec};
use crate::model::options::{conform, spec};
use crate::sys::files::{self, Encoding, from_toml};

/// One `--set`: `key=value`, `key.name=value` for a map, or `key+=value` to extend a list.
#[derive(Clone, Debug)]
pub struct Assignment {
    pub key: String,
    pub name: Option<String>,
    pub value: String,
    pub extends: bool,
}

impl Assignment {
    pub fn parse(text: &str) -> Result<Assignment> {
        let (target, value) = text.split_once('=').context("write it as KEY=VALUE")?;
        let (key, name) = split_key(target.strip_suffix('+').unwrap_or(target));
        let extends = target.ends_with('+');
        Ok(Assignment { key: key.to_owned(), name: name.map(str::to_owned), value: value.to_owned(), extends })
    }

    /// Those that give the option `key` this whole `value`.
    pub fn all_for(key: &str, value: &serde_json::Value) -> Vec<Assignment> {
        let of = |name: Option<&String>, value: &serde_json::Value| Assignment {
            key: key.to_owned(),
            name: name.cloned(),
            value: value.as_str().map_or_else(|| value.to_string(), str::to_owned),
            extends: false,
        };
        match value {
            serde_json::Value::Array(items) if items.is_empty() => vec![of(None, &"".into())],
            serde_json::Value::Array(items) => items.iter().map(|item| of(None, item)).collect(),
            serde_json::Value::Object(members) => members.iter().map(|(name, item)| of(Some(name), item)).collect(),
            _ => vec![of(None, value)],
        }
    }

    /// `key`, or `key.name`.
    pub fn target(&self) -> String {
        self.name.as_ref().map_or_else(|| self.key.clone(), |name| format!("{}.{name}", self.key))
    }

    fn items(&self, spec: &OptionSpec) -> impl Iterator<Item = &str> {
        let commas = spec.commas;
        let items = self.value.split(move |letter| commas && matches!(letter, ',' | '、' | '，'));
        items.map(move |item| if commas { item.trim() } else { item }).filter(|item| !item.is_empty())
    }

    /// The value in the type that the manifest gives the option.
    pub fn typed(&self, spec: &OptionSpec) -> Result<Value> {
        let Assignment { key, name, value, extends } = self;
        ensure!(name.is_some() || spec.kind != Kind::Map, "`{key}` is a map; write {key}.NAME=VALUE");
        ensure!(name.is_none() || spec.kind == Kind::Map, "`{key}` is not a map; write {key}=VALUE");
        ensure!(!extends || spec.kind == Kind::List, "`{key}` is not a list; write {key}=VALUE");
        for item in self.items(spec).filter(|_| matches!(spec.kind, Kind::Text | Kind::List)) {
            conform(spec, item.into()).with_context(|| format!("`{key}`"))?;
        }
        Ok(match spec.kind {
            Kind::Bool => value
                .to_lowercase()
                .parse::<bool>()
                .ok()
                .with_context(|| format!("`{key}` must be true or false"))?
                .into(),
            Kind::Number => {
                let number = value.parse::<Value>().ok().filter(|it| it.is_integer() || it.is_float());
                number.with_context(|| format!("`{key}` must be a number"))?
            }
            Kind::Text | Kind::List | Kind::Map => value.into(),
        })
    }
}

pub fn split_key(target: &str) -> (&str, Option<&str>) {
    target.split_once('.').map_or((target, None), |(key, name)| (key, Some(name)))
}

/// The file's new bytes; `None` where nothing at all is left in it.
pub fn edit(
    manifest: &Manifest,
    path: &Path,
    bytes: &[u8],
    set: &[Assignment],
    unset: &[String],
) -> Result<Option<Vec<u8>>> {
    let text = files::decode(bytes, path)?;
    from_toml::<toml::Table>(&text).with_context(|| format!("bad options in {}", path.display()))?;
    let mut document: DocumentMut = text.parse()?;
    for target in unset {
        match split_key(target) {
            (key, Some(name)) => {
                drop(document.get_mut(key).and_then(Item::as_table_like_mut).map(|map| map.remove(name)))
            }
            (key, None) => remove_keeping_comments(&mut document, key),
        }
    }
    let mut done = HashSet::new();
    for assignment in set {
        let (key, spec) = (assignment.key.as_str(), spec(manifest, &assignment.key)?);
        let value = assignment.typed(spec)?;
        if let Some(name) = &assignment.name {
            if !document.get(key).is_some_and(Item::is_table_like) {
                document.insert(key, Item::Table(Table::new()));
            }
            assign(&mut document[key][name], value);
        } else if spec.kind != Kind::List {
            assign(&mut document[key], value);
        } else if done.insert(key) {
            let group: Vec<_> = set.iter().filter(|other| other.key == key).collect();
            let default =
                spec.default.iter().filter_map(|value| value.as_array()).flatten().filter_map(|it| it.as_str());
            let current = match document.get(key).and_then(Item::as_value) {
                Some(Value::Array(items)) => items.clone(),
                Some(single) => Array::from_iter(single.as_str()),
                None => Array::from_iter(default),
            };
            assign(&mut document[key], Value::Array(list(current, &group, spec)));
        }
    }
    let edited =
        document.to_string().replace("\r\n", "\n").replace('\n', if text.contains("\r\n") { "\r\n" } else { "\n" });
    Ok((!edited.trim().is_empty()).then(|| Encoding::of(bytes).encode(&edited)))
}

/// `key=` alone empties a list. Items that stay keep their comments.
fn list(mut items: Array, assignments: &[&Assignment], spec: &OptionSpec) -> Array {
    let wanted: Vec<&str> = assignments.iter().flat_map(|it| it.items(spec)).collect();
    if assignments.iter().any(|assignment| !assignment.extends) {
        let mut next = wanted.iter().peekable();
        items.retain(|item| next.next_if(|wanted| item.as_str() == Some(wanted)).is_some());
    }
    for value in wanted {
        if !items.iter().any(|item| item.as_str() == Some(value)) {
            items.push(value);
        }
    }
    items
}

/// Leaves a value that is already right as the user wrote it, and keeps the comment after one that changes.
fn assign(item: &mut Item, mut value: Value) {
    if let Some(old) = item.as_value() {
        if old.as_str().is_some() && old.as_str() == value.as_str() {
            return;
        }
        *value.decor_mut() = old.decor().clone();
    }
    *item = Item::Value(value);
}

fn remove_keeping_comments(document: &mut DocumentMut, key: &str) {
    let text = |raw: Option<&toml_edit::RawString>| raw.and_then(|raw| raw.as_str()).unwrap_or_default().to_owned();
    let next = document.iter().skip_while(|(name, _)| *name != key).skip(1).find(|(_, item)| item.is_value());
    let next = next.map(|(name, _)| name.to_owned());
    let Some((removed, item)) = document.remove_entry(key) else { return };
    let comments = text(item.as_table().map_or(removed.leaf_decor(), Table::decor).prefix());
    if let Some(mut next) = next.and_then(|name| document.key_mut(&name)) {
        let own = text(next.leaf_decor().prefix());
        next.leaf_decor_mut().set_prefix(comments + &own);
    } else if comments.contains('#') {
        let trailing = text(Some(document.trailing()));
        document.set_trailing(comments + &trailing);
    }
}
