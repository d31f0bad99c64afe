//! One file that the client takes hooks from.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use serde_json::{Value, json};

use super::names::{PLUGIN_DATA_VARIABLE, PLUGIN_VARIABLE, PROJECT_VARIABLE};
use super::parked::{self, Parked};
use super::places::Places;
use super::schema::{self, Fault};
use super::{handler, managed};
use crate::client::guests;
use crate::model::{Client, Scope};
use crate::store::{Document, Plan};
use crate::sys::files;

#[derive(Clone, PartialEq, Debug)]
pub enum Origin {
    Own(Scope),
    Managed,
    Plugin {
        name: String,
        root: PathBuf,
    },
    /// The front matter of a "skill", a "command" or an "agent".
    Definition(&'static str),
}

impl Origin {
    pub fn name(&self) -> &'static str {
        match self {
            Origin::Own(scope) => scope.name(),
            Origin::Managed => "managed",
            Origin::Plugin { .. } => "plugin",
            Origin::Definition(kind) => kind,
        }
    }
}

pub struct Source {
    pub client: Client,
    pub origin: Origin,
    pub path: PathBuf,
    pub document: Document,
    pub faults: Vec<Fault>,
    /// Whether the client applies this file at all.
    pub loads: bool,
    /// The hooks that `disable` took out of it.
    pub parked: Vec<Parked>,
    /// Of a skill, a subagent or a plugin that lies in the project's own folder.
    pub is_in_project: bool,
    /// For a guest's file, the folder in which its hooks find their options.
    pub(super) options: Option<PathBuf>,
    pub(super) hook_count: OnceLock<usize>,
}

impl Source {
    /// Reads `path` as it will be after `plan`. `None` if there is no such file.
    pub fn read(origin: Origin, path: PathBuf, plan: &Plan) -> Option<Source> {
        let read = |path: &Path| plan.planned(path).map_or_else(|| files::read_if_present(path), |it| Ok(it.clone()));
        let notes = matches!(origin, Origin::Own(_)).then(|| read(&parked::file(&path)).ok()).flatten().flatten();
        let document = match read(&path) {
            Ok(None) if notes.is_none() => return None,
            Ok(bytes) => Document::parse(&bytes.unwrap_or_default()),
            Err(error) => {
                let mut document = Document::parse(b"");
                document.reject(&format!("cannot read the file: {}", error.root_cause()));
                document
            }
        };
        let parked = notes.map(|notes| parked::read(&notes, &document.value)).unwrap_or_default();
        Some(Source { parked, ..Source::of(origin, path, document) })
    }

    pub fn of(origin: Origin, path: PathBuf, document: Document) -> Source {
        let faults = schema::faults(&document);
        let loads = document.syntax_error.is_none() && !faults.iter().any(|fault| fault.drops_file);
        Source {
            client: Client::Claude,
            options: None,
            origin,
            path,
            document,
            faults,
            loads,
            parked: Vec::new(),
            is_in_project: false,
            hook_count: OnceLock::new(),
        }
    }

    /// The same as [`Source::read`], for a file of the guest that `places` are for.
    pub fn of_guest(scope: Scope, path: PathBuf, plan: &Plan, places: &Places) -> Option<Source> {
        let guest = guests::settings(places.client)?;
        let bytes = plan.planned(&path).cloned().or_else(|| files::read_if_present(&path).ok())??;
        let document = if path.extension().is_some_and(|it| it == "toml") {
            let text = files::decode_lossy(&bytes).into_owned();
            let mut config: Value = files::from_toml(&text).ok()?;
            config.get_mut("hooks")?.as_object_mut()?.retain(|_, groups| groups.is_array());
            Document::of_other_syntax(text, Ok(json!({"hooks": config["hooks"]})))
        } else {
            let mut document = Document::parse_as(&bytes, guest.allows_comments(&path));
            guest.rejection(&document).inspect(|cause| document.reject(cause));
            document
        };
        let (loads, options) = (document.syntax_error.is_none(), Some(places.folder_of(scope, "")));
        let source = Source::of(Origin::Own(scope), path, Document::parse(b""));
        Some(Source { client: places.client, options, document, loads, ..source })
    }

    /// `None` for a file that is not hookctl's to write.
    pub fn scope(&self) -> Option<Scope> {
        match self.origin {
            _ if self.client != Client::Claude && self.document.is_lossy => None,
            Origin::Own(scope) => Some(scope),
            Origin::Managed => managed::is_drop_in(&self.path).then_some(Scope::Managed),
            _ => None,
        }
    }

    pub fn is_settings(&self) -> bool {
        matches!(self.origin, Origin::Own(_) | Origin::Managed)
    }

    /// Whether the client gives its hooks the variable that names a plugin's folder.
    pub fn has_plugin_folder(&self) -> bool {
        matches!(self.origin, Origin::Plugin { .. } | Origin::Definition("skill"))
    }

    /// Whether a repository may have brought it.
    pub fn is_projects(&self) -> bool {
        self.is_in_project || self.scope().is_some_and(Scope::is_of_project)
    }

    /// Where its hooks find their options.
    pub fn folder(&self) -> &Path {
        self.options.as_deref().or(self.path.parent()).unwrap_or(&self.path)
    }

    /// The name of the skill, the command or the subagent.
    pub fn title(&self) -> Cow<'_, str> {
        let named = if self.origin == Origin::Definition("skill") { self.folder() } else { &self.path };
        named.file_stem().unwrap_or_default().to_string_lossy()
    }

    /// In a file that cannot be parsed, as many as it seems to hold.
    pub fn hook_count(&self) -> usize {
        *self.hook_count.get_or_init(|| match self.document.syntax_error {
            Some(_) => {
                self.document.text.split_once("\"hooks\"").map_or(0, |(_, rest)| rest.matches("\"type\"").count())
            }
            None => handler::all(&self.document.value).len(),
        })
    }

    /// The variables that the client sets for this file's hooks.
    pub fn variables(&self, places: &Places) -> Vec<(String, String)> {
        let mut folders = vec![(PROJECT_VARIABLE, places.project.clone())];
        if let Origin::Plugin { name, root } = &self.origin {
            let data = places.plugins().join("data").join(name.replace('@', "-"));
            folders.extend([(PLUGIN_VARIABLE, root.clone()), (PLUGIN_DATA_VARIABLE, data)]);
        }
        if self.origin == Origin::Definition("skill") {
            folders.push((PLUGIN_VARIABLE, self.folder().to_owned()));
        }
        folders.into_iter().map(|(name, folder)| (name.to_owned(), folder.to_string_lossy().into())).collect()
    }

    /// A word of a command in exec form. Those variables, in braces, are all that the client expands there.
    pub fn expand(&self, word: &str, places: &Places) -> String {
        self.variables(places)
            .iter()
            .fold(word.to_owned(), |word, (name, value)| word.replace(&format!("${{{name}}}"), value))
    }

    /// "user", or "codex user".
    pub fn place(&self) -> String {
        let client = if self.client == Client::Claude { String::new() } else { format!("{} ", self.client.name()) };
        client + self.origin.name()
    }

    /// A top-level setting that Claude Code applies.
    pub fn setting(&self, key: &str) -> Option<&Value> {
        self.document.value.get(key).filter(|_| self.loads && self.client == Client::Claude)
    }
}
