//! `hook.toml`: the one description of a hook, built-in or the user's own.

use std::time::Duration;

use anyhow::{Context, Result};
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::scope::Scope;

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
    /// Its options, or the project's files, can make it run a program.
    #[serde(default)]
    pub runs_programs: bool,
    /// In seconds, for every entry that has none of its own.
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

#[derive(Deserialize, Clone, Debug)]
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
    /// Installed only where this option is set.
    pub when_set: Option<String>,
    /// Not installed where this option is set.
    pub unless_set: Option<String>,
    /// In seconds, in place of the manifest's.
    pub timeout: Option<u32>,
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
    /// Its values hold no comma, so `--set` takes one for a separator.
    #[serde(default)]
    pub commas: bool,
    /// Whether `init` asks for it.
    #[serde(default)]
    pub ask: bool,
}

impl OptionSpec {
    pub fn default_text(&self) -> String {
        self.default.as_ref().map(Value::to_string).unwrap_or_default()
    }

    pub fn help_text(&self) -> String {
        self.with_choices(self.help.clone())
    }

    pub fn with_choices(&self, help: String) -> String {
        if self.choices.is_empty() { help } else { format!("{help} ({})", self.choices.join(", ")) }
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

    /// Whether the option's values are shell commands. Of a user's own template, any may be.
    pub fn may_be_command(&self, key: &str) -> bool {
        self.run.is_some() || matches!(key, "command" | "edit" | "stop" | "commit" | "formatters")
    }

    /// Short of the timeout, after which the client would discard the hook's answer.
    pub fn deadline(&self) -> Duration {
        Duration::from_secs(self.timeout.into()).mul_f32(0.8)
    }
}
