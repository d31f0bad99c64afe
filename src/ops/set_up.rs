//! The document that `export` writes and `apply` reads: all the hooks of one scope.

use anyhow::{Result, ensure};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use toml_edit::{DocumentMut, Item, Table};

use super::carried::Carried;
use crate::model::{Client, Manifest, Scope};
use crate::sys::files::from_toml;

pub const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SetUp {
    pub version: u32,
    pub scope: Scope,
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub hooks: IndexMap<String, Named>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub commands: Vec<Command>,
}

/// A built-in, or a template of the user's own.
#[derive(Serialize, Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct Named {
    /// Empty stands for Claude Code alone.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub clients: Vec<Client>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub template: Option<String>,
    #[serde(skip_serializing_if = "is_false")]
    pub disabled: bool,
    #[serde(skip_serializing_if = "is_false")]
    pub fail_open: bool,
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub options: Map<String, Value>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub files: IndexMap<String, Carried>,
}

#[derive(Serialize, Deserialize)]
pub struct Command {
    pub event: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub matcher: String,
    #[serde(default, skip_serializing_if = "is_false")]
    pub disabled: bool,
    /// As in the client's settings.
    #[serde(flatten)]
    pub handler: Value,
}

impl Named {
    pub fn clients(&self) -> &[Client] {
        if self.clients.is_empty() { &[Client::Claude] } else { &self.clients }
    }
}

fn is_false(flag: &bool) -> bool {
    !flag
}

impl SetUp {
    pub fn parse(text: &str) -> Result<SetUp> {
        let text = text.replace("\r\n", "\n");
        let version = from_toml::<toml::Table>(&text)?.get("version").and_then(toml::Value::as_integer);
        ensure!(version <= Some(VERSION.into()), "a newer hookctl wrote it; upgrade this one");
        from_toml(&text)
    }

    /// With `remarks` at the top, and with what each hook and each option is for.
    pub fn render(&self, remarks: &[String]) -> Result<String> {
        let mut document: DocumentMut = toml::to_string_pretty(self)?.parse()?;
        for (name, hook) in self.hooks.keys().zip(tables_in(document.get_mut("hooks"))) {
            let manifest = Manifest::built_in(name).ok();
            hook.set_implicit(false);
            let about =
                manifest.as_ref().map_or("A template of your own, which must be at this path", |it| &it.description);
            hook.decor_mut().set_prefix(format!("\n{}", comment(about)));
            let options = hook.get_mut("options").and_then(Item::as_table_mut);
            for (mut key, _) in options.into_iter().flat_map(Table::iter_mut).filter(|(_, item)| item.is_value()) {
                let help = manifest.as_ref().and_then(|it| Some(comment(&it.options.get(key.get())?.help)));
                key.leaf_decor_mut().set_prefix(help.unwrap_or_default());
            }
        }
        let opening = "The hooks of one scope, from `hookctl export`. Install them with `hookctl apply FILE`.";
        let header = String::from_iter([opening].into_iter().chain(remarks.iter().map(String::as_str)).map(comment));
        Ok(format!("{header}\n{document}"))
    }
}

fn tables_in(item: Option<&mut Item>) -> impl Iterator<Item = &mut Table> {
    item.and_then(Item::as_table_mut).into_iter().flat_map(Table::iter_mut).filter_map(|(_, it)| it.as_table_mut())
}

fn comment(text: &str) -> String {
    format!("# {}\n", text.replace(char::is_control, " "))
}
