//! `hook.toml`: the one description of a hook, built-in or the user's own.

use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::Options;
use crate::files::LineCounter;
use crate::protocol::handler::Handler;
use crate::protocol::matcher;
use crate::settings::Scope;

pub const FILE_NAME: &str = "hook.toml";

#[derive(Deserialize, Debug)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    /// One line.
    pub description: String,
    /// Markdown, for `show` and the manual.
    #[serde(default)]
    pub details: String,
    /// Where `add` puts it unless told.
    #[serde(default = "local")]
    pub scope: Scope,
    /// A guard blocks when it cannot do its job; any other hook only tells the user.
    #[serde(default)]
    pub guard: bool,
    /// In seconds, for every entry.
    #[serde(default = "ten")]
    pub timeout: u32,
    /// The executable of a user's own template, inside its folder.
    pub run: Option<String>,
    /// Options of which at least one must be set.
    #[serde(default)]
    pub needs_one_of: Vec<String>,
    pub entries: Vec<EntrySpec>,
    #[serde(default)]
    pub options: IndexMap<String, OptionSpec>,
}

#[derive(Deserialize, Debug)]
#[serde(deny_unknown_fields)]
pub struct EntrySpec {
    pub event: String,
    #[serde(default)]
    pub matcher: String,
    /// The client does not wait for it, and ignores its answer.
    #[serde(default, rename = "async")]
    pub is_async: bool,
    /// Installed only where these options have these values.
    #[serde(default)]
    pub when: Map<String, Value>,
}

#[derive(Deserialize, Debug)]
#[serde(deny_unknown_fields)]
pub struct OptionSpec {
    #[serde(rename = "type")]
    pub kind: Kind,
    pub default: Option<Value>,
    pub help: String,
    /// If not empty, the only values allowed.
    #[serde(default)]
    pub choices: Vec<String>,
    /// Its values name files: `add` anchors what was typed relative to the working folder.
    #[serde(default)]
    pub path: bool,
    /// Whether `init` asks for it.
    #[serde(default)]
    pub ask: bool,
}

impl EntrySpec {
    /// Whether `handler` stands where this entry belongs.
    pub fn is_place_of(&self, handler: &Handler) -> bool {
        handler.loads && handler.event == self.event && matcher::same(handler.matcher, &self.matcher)
    }
}

impl OptionSpec {
    pub fn default_text(&self) -> String {
        self.default.as_ref().map(Value::to_string).unwrap_or_default()
    }

    pub fn help_text(&self) -> String {
        if self.choices.is_empty() { self.help.clone() } else { format!("{} ({})", self.help, self.choices.join(", ")) }
    }
}

#[derive(Deserialize, Clone, Copy, PartialEq, Eq, Debug)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Text,
    Bool,
    Number,
    /// Of texts.
    List,
    /// From names to texts.
    Map,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Kind::Text => "text",
            Kind::Bool => "bool",
            Kind::Number => "number",
            Kind::List => "list",
            Kind::Map => "map",
        }
    }
}

fn local() -> Scope {
    Scope::Local
}

fn ten() -> u32 {
    10
}

const BUILT_IN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/manifests.rs"));

impl Manifest {
    /// That of `templates/NAME/`.
    pub fn built_in(name: &str) -> Result<Manifest> {
        let (_, json) = BUILT_IN.iter().find(|(known, _)| *known == name).context("its manifest is missing")?;
        Ok(serde_json::from_str(json)?)
    }

    pub fn handles(&self, event: &str) -> bool {
        self.entries.iter().any(|entry| entry.event == event)
    }

    pub fn entries_for<'a>(&'a self, options: &'a Options) -> impl Iterator<Item = &'a EntrySpec> {
        self.entries.iter().filter(|entry| entry.when.iter().all(|(key, value)| options.get(key) == value))
    }

    /// Short of the timeout, after which the client would discard the hook's answer.
    pub fn deadline(&self) -> Duration {
        Duration::from_secs(self.timeout.into()).mul_f32(0.8)
    }
}

/// An error names the line but does not quote it, since it may list words that must not reach the model.
pub fn from_toml<T: DeserializeOwned>(text: &str) -> Result<T> {
    toml::from_str(text).map_err(|error| {
        anyhow!("line {}: {}", LineCounter::new(text).at(error.span().map_or(0, |span| span.start)), error.message())
    })
}
