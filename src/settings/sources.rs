//! Every file that the client takes hooks from in one folder, and the hooks in them.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::parked::{self, Parked};
use super::{Document, Places, Plan, Scope, plugins, switch};
use crate::files;
use crate::protocol::handler::{self, Handler};
use crate::protocol::schema::Fault;

#[derive(Clone, PartialEq, Debug)]
pub enum Origin {
    Own(Scope),
    Managed,
    Plugin { name: String, root: PathBuf },
}

impl Origin {
    pub fn name(&self) -> &'static str {
        match self {
            Origin::Own(scope) => scope.name(),
            Origin::Managed => "managed",
            Origin::Plugin { .. } => "plugin",
        }
    }
}

pub struct Source {
    pub origin: Origin,
    pub path: PathBuf,
    pub document: Document,
    pub faults: Vec<Fault>,
    /// Whether the client applies this file at all.
    pub loads: bool,
    /// The hooks that `disable` took out of it.
    pub parked: Vec<Parked>,
    hook_count: OnceLock<usize>,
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
        let faults = document.faults();
        let loads = document.syntax_error.is_none() && !faults.iter().any(|fault| fault.drops_file);
        Some(Source {
            origin,
            path,
            document,
            faults,
            loads,
            parked: notes.as_deref().map(parked::read).unwrap_or_default(),
            hook_count: OnceLock::new(),
        })
    }

    pub fn scope(&self) -> Option<Scope> {
        if let Origin::Own(scope) = self.origin { Some(scope) } else { None }
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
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
        let mut folders = vec![("CLAUDE_PROJECT_DIR", places.project.clone())];
        if let Origin::Plugin { name, root } = &self.origin {
            let data = places.config.join("plugins/data").join(name.replace('@', "-"));
            folders.extend([("CLAUDE_PLUGIN_ROOT", root.clone()), ("CLAUDE_PLUGIN_DATA", data)]);
        }
        folders.into_iter().map(|(name, folder)| (name.to_owned(), folder.to_string_lossy().into())).collect()
    }

    /// A word of a command in exec form. Those variables, in braces, are all that the client expands there.
    pub fn expand(&self, word: &str, places: &Places) -> String {
        self.variables(places)
            .iter()
            .fold(word.to_owned(), |word, (name, value)| word.replace(&format!("${{{name}}}"), value))
    }

    /// A top-level setting that the client applies.
    pub fn setting(&self, key: &str) -> Option<&serde_json::Value> {
        self.document.value.get(key).filter(|_| self.loads)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum State {
    Active,
    /// By `hookctl disable`.
    Disabled,
    /// By `disableAllHooks` or a policy.
    SwitchedOff,
    /// The client drops the entry, or its file.
    Ignored,
}

impl State {
    pub fn name(self) -> &'static str {
        match self {
            State::Active => "active",
            State::Disabled => "disabled",
            State::SwitchedOff => "switched-off",
            State::Ignored => "ignored",
        }
    }
}

pub struct Hook<'a> {
    /// Follows from what the hook is, not from where it stands, so it survives edits around it.
    pub id: String,
    pub source: &'a Source,
    pub handler: Handler<'a>,
    pub state: State,
}

impl Hook<'_> {
    /// The client refuses to start a command that names a plugin's folder and belongs to no plugin.
    pub fn lacks_its_plugin(&self) -> bool {
        self.handler.action().contains("${CLAUDE_PLUGIN_ROOT}") && !matches!(self.source.origin, Origin::Plugin { .. })
    }
}

/// Settings files from the weakest to the strongest, then the files of enabled plugins.
pub struct Sources(pub Vec<Source>);

impl Sources {
    pub fn read(places: &Places) -> Sources {
        Sources::after(&Plan::default(), places)
    }

    pub fn after(plan: &Plan, places: &Places) -> Sources {
        let own = Scope::ALL.into_iter().flat_map(|scope| {
            places.folders(scope).into_iter().map(move |folder| (Origin::Own(scope), scope.settings_file(&folder)))
        });
        let managed = managed_files().into_iter().map(|path| (Origin::Managed, path));
        let mut sources: Vec<Source> =
            own.chain(managed).filter_map(|(origin, path)| Source::read(origin, path, plan)).collect();
        sources.extend(plugins::sources(&sources, places));
        Sources(sources)
    }

    pub fn hooks(&self) -> Vec<Hook<'_>> {
        let mut hooks = Vec::new();
        let mut seen: HashMap<u32, usize> = HashMap::new();
        for source in &self.0 {
            let switched_off = switch::off_for(self, &source.origin).is_some();
            let live = handler::all(&source.document.value).into_iter().map(|handler| match () {
                () if !source.loads || !handler.loads => (handler, State::Ignored),
                () if switched_off => (handler, State::SwitchedOff),
                () => (handler, State::Active),
            });
            for (handler, state) in live.chain(source.parked.iter().map(|parked| (parked.handler(), State::Disabled))) {
                let identity = [source.origin.name(), handler.event, handler.matcher, &handler.action()].join("\n");
                let hash = crc32fast::hash(identity.as_bytes());
                let count = seen.entry(hash).or_default();
                *count += 1;
                let id = if *count == 1 { format!("{hash:08x}") } else { format!("{hash:08x}-{count}") };
                hooks.push(Hook { id, source, handler, state });
            }
        }
        hooks
    }

    /// The variables that settings give to hooks, the strongest last.
    pub fn environment(&self) -> Vec<(String, String)> {
        let settings = self.0.iter().filter(|source| !matches!(source.origin, Origin::Plugin { .. }));
        let variables = settings.filter_map(|source| source.setting("env")?.as_object()).flatten();
        let text = |value: &serde_json::Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        variables.map(|(name, value)| (name.clone(), text(value))).collect()
    }
}

fn managed_files() -> Vec<PathBuf> {
    let folder = Places::managed();
    let parts =
        fs::read_dir(folder.join("managed-settings.d")).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files: Vec<PathBuf> = parts.filter(|path| path.extension().is_some_and(|it| it == "json")).collect();
    files.sort();
    files.insert(0, folder.join("managed-settings.json"));
    files
}
