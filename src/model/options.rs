//! A hook's options: what its file says, checked against the manifest, over the defaults.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde::de::value::MapDeserializer;
use serde_json::{Map, Value};

use super::manifest::{EntrySpec, Kind, Manifest, OptionSpec};
use crate::messages::message;
use crate::sys::files::{self, from_toml};
use crate::sys::json::is_blank;
use crate::sys::suggest;

/// Every value has the type that the manifest gives it.
#[derive(Clone, Debug, Default)]
pub struct Options(Map<String, Value>);

impl Options {
    pub fn read(manifest: &Manifest, path: &Path) -> Result<Options> {
        Options::parse(manifest, files::read_if_present(path)?.as_deref(), path)
    }

    /// `bytes` are those of the option file at `path`, if there is one.
    pub fn parse(manifest: &Manifest, bytes: Option<&[u8]>, path: &Path) -> Result<Options> {
        let text = bytes.map(|bytes| files::decode(bytes, path)).transpose()?;
        let check = || Options::check(manifest, text.as_deref().map(from_toml).transpose()?.unwrap_or_default());
        check().map_err(|cause| match bytes {
            Some(_) => message!("options-bad", path, cause).into(),
            None => message!("options-missing", path, cause).into(),
        })
    }

    fn check(manifest: &Manifest, given: Map<String, Value>) -> Result<Options> {
        let defaults = manifest.options.iter().filter_map(|(key, spec)| Some((key.clone(), spec.default.clone()?)));
        let mut values = Map::new();
        for (key, value) in defaults.chain(given) {
            let value = conform(spec(manifest, &key)?, value).with_context(|| format!("`{key}`"))?;
            values.insert(key, value);
        }
        let options = Options(values);
        if let [first, ..] = manifest.needs_one_of.as_slice() {
            let is_filled =
                |value: &Value| !is_blank(value) && value.as_str().is_none_or(|text| !text.trim().is_empty());
            let is_set = |key: &String| {
                options.get(key).as_array().map_or(is_filled(options.get(key)), |items| items.iter().any(is_filled))
            };
            let example =
                if spec(manifest, first)?.kind == Kind::Map { format!("{first}.NAME") } else { first.clone() };
            let names = manifest.needs_one_of.join("` or `");
            ensure!(manifest.needs_one_of.iter().any(is_set), "`{names}` must be set, as with --set {example}=...");
        }
        Ok(options)
    }

    fn get(&self, key: &str) -> &Value {
        self.0.get(key).unwrap_or_default()
    }

    /// As the struct that a built-in hook has for them. An empty text counts as not set.
    pub fn typed<'a, T: Deserialize<'a>>(&'a self) -> Result<T> {
        let given = self.0.iter().filter(|(_, value)| *value != "").map(|(key, value)| (key.as_str(), value));
        Ok(T::deserialize(MapDeserializer::new(given))?)
    }

    /// Whether these options call for the entry.
    pub fn want(&self, entry: &EntrySpec) -> bool {
        entry.when.iter().all(|(key, value)| self.get(key) == value)
    }

    pub fn set(&mut self, key: &str, value: Value) {
        self.0.insert(key.to_owned(), value);
    }

    pub fn all(&self) -> &Map<String, Value> {
        &self.0
    }
}

pub fn spec<'a>(manifest: &'a Manifest, key: &str) -> Result<&'a OptionSpec> {
    let hint = || suggest::hint(key, manifest.options.keys().map(String::as_str));
    manifest.options.get(key).with_context(|| format!("there is no option `{key}`; {}", hint()))
}

/// Checks `value`, and takes a single text where a list is due as a list of one.
pub fn conform(spec: &OptionSpec, value: Value) -> Result<Value> {
    let value = match (spec.kind, value) {
        (Kind::List, text @ Value::String(_)) => Value::Array(vec![text]),
        (_, value) => value,
    };
    let texts = match (spec.kind, &value) {
        (Kind::Bool, Value::Bool(_)) | (Kind::Number, Value::Number(_)) => &[],
        (Kind::Map, Value::Object(members)) if members.values().all(Value::is_string) => &[],
        (Kind::Text, Value::String(_)) => std::slice::from_ref(&value),
        (Kind::List, Value::Array(items)) if items.iter().all(Value::is_string) => items.as_slice(),
        (Kind::Bool, _) => bail!("must be true or false, without quotes"),
        (Kind::Number, _) => bail!("must be a number, without quotes"),
        (Kind::Text, _) => bail!("must be a text in quotes"),
        (Kind::List, _) => bail!(r#"must be a list of texts, such as ["a", "b"]"#),
        (Kind::Map, _) => bail!(r#"must be a table of texts; put a name that holds a dot in quotes: "a.b" = "...""#),
    };
    for text in texts.iter().filter_map(Value::as_str).filter(|_| !spec.choices.is_empty()) {
        let choices = || spec.choices.iter().map(String::as_str);
        ensure!(choices().any(|choice| choice == text), "`{text}` is not a choice; {}", suggest::hint(text, choices()));
    }
    Ok(value)
}

/// Whether the option file at `path` sets `key`, known or not.
pub fn file_has(path: &Path, key: &str) -> bool {
    files::read_text(path).and_then(|text| from_toml::<toml::Table>(&text)).is_ok_and(|table| table.contains_key(key))
}
