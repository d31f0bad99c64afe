//! Reading a scope's hooks into a document that works on another machine, and holds no secret.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Map, Value};

use super::carried::{self, Carried};
use super::options::anchored;
use super::set_up::{Command, Named, SetUp, VERSION};
use crate::client::handler::Handler;
use crate::client::keys::HANDLER_FIELDS;
use crate::client::names::PROJECT_VARIABLE;
use crate::client::{Entry, Hook, Places, Sources, State};
use crate::detect::{self, Detector};
use crate::hooks::{Setup, Template, privacy};
use crate::model::{Client, Scope};
use crate::sys::git::Repository;
use crate::sys::{json, paths};

pub struct Exporter<'a> {
    places: &'a Places,
    secrets: Detector,
    /// What the reader should know: what is left out, and what is confidential.
    pub remarks: Vec<String>,
}

impl<'a> Exporter<'a> {
    pub fn new(places: &'a Places) -> Result<Exporter<'a>> {
        Ok(Exporter { places, secrets: privacy::secrets_with_known_values(Some(places))?, remarks: Vec::new() })
    }

    pub fn export(&mut self, scope: Scope, client: Option<Client>) -> Result<SetUp> {
        let mut sources = Sources::of_clients(client, self.places);
        sources.0.retain(|source| source.client == Client::Claude || source.document.text.contains("hookctl"));
        if let Some(source) = sources.0.iter().find(|source| source.scope() == Some(scope) && !source.loads) {
            bail!("the client ignores all of {}; mend it first (see `hookctl doctor`)", source.path.display());
        }
        let mut set_up = SetUp { version: VERSION, scope, hooks: Default::default(), commands: Vec::new() };
        for hook in sources.hooks().iter().filter(|hook| hook.source.scope() == Some(scope)) {
            match &hook.own {
                Some((name, _)) if let Some(named) = set_up.hooks.get_mut(name) => {
                    named.clients.push(hook.source.client);
                    named.clients.dedup();
                }
                None if hook.source.client != Client::Claude => {}
                Some((name, entry)) => {
                    let named =
                        self.named(hook, name, entry, scope).with_context(|| format!("cannot export {name}"))?;
                    set_up.hooks.insert(name.clone(), named);
                }
                None => match self.command(hook) {
                    Ok(command) => set_up.commands.push(command),
                    Err(cause) => {
                        self.remarks.push(format!("Left out: the {} hook {}: {cause}.", hook.handler.event, hook.id))
                    }
                },
            }
        }
        set_up.hooks.values_mut().filter(|it| it.clients == [Client::Claude]).for_each(|it| it.clients.clear());
        Ok(set_up)
    }

    fn named(&mut self, hook: &Hook, name: &str, entry: &Entry, scope: Scope) -> Result<Named> {
        let template = Template::of(name, entry, self.places)?;
        let setup = template.setup(scope, hook.source.folder(), self.places)?;
        let mut named = Named {
            clients: vec![hook.source.client],
            template: entry.template.as_ref().map(|path| self.path(path, &setup)).transpose()?,
            disabled: hook.state == State::Disabled,
            fail_open: entry.fails_open(name),
            ..Named::default()
        };
        for (key, spec) in &template.manifest.options {
            let Some(value) = setup.options.all().get(key).filter(|it| Some(*it) != spec.default.as_ref()) else {
                continue;
            };
            // A file of the project comes with the repository.
            let is_projects = |path: &&str| scope == Scope::Project && setup.path(path).starts_with(setup.project());
            let path = value.as_str().filter(|path| carried::is_input(&template, key) && !is_projects(path));
            if let Some(file) = path.map(|path| Carried::read(path, &setup)).transpose()?.flatten() {
                let secret = self.secret_in(&file.text);
                ensure!(secret.is_none(), "the file that `{key}` names holds a secret; `hookctl scan` shows where");
                named.files.insert(key.clone(), file);
                continue;
            }
            let value = map_texts(value, &mut |text| match self.secret_in(text) {
                Some(_) if key == "allow" && privacy::is_guard(name) => Ok(Some(detect::fingerprint(text))),
                Some(kind) => {
                    self.remarks.push(format!("Left out: a value of `{key}` of {name}: it holds a secret ({kind})."));
                    Ok(None)
                }
                None if spec.path => self.path(text, &setup).map(Some),
                None if template.manifest.may_be_command(key) => Ok(Some(self.line(text))),
                None => Ok(Some(text.replace(&format!("{}/", paths::as_text(&self.places.home)?), "~/"))),
            })?;
            named.options.extend(value.map(|value| (key.clone(), value)));
        }
        if name == "word-guard" {
            self.remarks.push("This includes the word list of word-guard. Keep it as secret as its words.".to_owned());
        }
        Ok(named)
    }

    /// The error is why the hook cannot travel.
    pub fn command(&self, hook: &Hook) -> Result<Command> {
        let Handler { event, matcher, value, loads, .. } = hook.handler;
        ensure!(loads, "the client ignores it");
        let fields = HANDLER_FIELDS.iter().filter_map(|(name, ..)| Some((name.to_string(), value.get(name)?.clone())));
        let mut handler = Value::from(Map::from_iter(fields));
        if let Some(kind) = self.secret_in(&format!("{}\n{handler:#}", hook.handler.action())) {
            bail!("it holds a secret ({kind}); have it read that from a variable");
        }
        if let Some(command) = hook.handler.command() {
            let words = hook.handler.args().map(|args| [vec![command], args].concat());
            let names_this_machine = |words: &Vec<&str>| words.iter().any(|word| self.line(word) != *word);
            // Only a shell puts the home folder back.
            if let Some(words) = words.as_ref().filter(|words| names_this_machine(words)) {
                handler["command"] = self.line(&shlex::try_join(words.iter().copied())?).into();
                handler.as_object_mut().map(|fields| fields.shift_remove("args"));
            } else {
                handler["command"] = self.line(command).into();
            }
        }
        let home = paths::as_text(&self.places.home)? + "/";
        ensure!(!json::strings(&handler).any(|text| text.contains(&home)), "it names a path of this machine");
        Ok(Command {
            event: event.to_owned(),
            matcher: matcher.to_owned(),
            disabled: hook.state == State::Disabled,
            handler,
        })
    }

    pub fn secret_in(&self, text: &str) -> Option<&'static str> {
        self.secrets.find(text).first().map(|finding| finding.kind)
    }

    fn path(&mut self, text: &str, setup: &Setup) -> Result<String> {
        let portable = if Path::new(text).is_absolute() { anchored(text, setup)? } else { text.to_owned() };
        if Path::new(&portable).is_absolute() {
            self.remarks
                .push("A path outside your home folder is kept as it is; check that it exists there.".to_owned());
        }
        Ok(portable)
    }

    /// A shell line with variables in place of the paths of the home folder and the project.
    fn line(&self, line: &str) -> String {
        let Places { home, project, .. } = self.places;
        let root = Repository::around(project).map(|repository| repository.root);
        // The home folder goes first, since a user's hook means that one project wherever it runs.
        let folders = [(home, "HOME"), (root.as_ref().unwrap_or(project), PROJECT_VARIABLE)];
        let replace = |line: String, (folder, name): (&PathBuf, &str)| {
            let folder = paths::as_text(folder).unwrap_or_default();
            with_variable(&with_variable(&line, &folder, name), &folder.replace(' ', r"\ "), name)
        };
        folders.into_iter().filter(|(folder, _)| folder.parent().is_some()).fold(line.to_owned(), replace)
    }
}

/// `line` with the variable `name` wherever `folder` starts a path, quoted as that place needs.
fn with_variable(line: &str, folder: &str, name: &str) -> String {
    let joins = |letter: char| letter.is_alphanumeric() || "._-".contains(letter);
    let (mut result, mut quote, mut rest) = (String::new(), None, line);
    while let Some(letter) = rest.chars().next() {
        let after = rest.strip_prefix(folder).filter(|it| !folder.is_empty() && !it.starts_with(joins));
        if let Some(after) = after.filter(|_| !result.ends_with(joins)) {
            result += &match quote {
                None => format!("\"${name}\""),
                Some('"') => format!("${{{name}}}"),
                Some(_) => format!("'\"${name}\"'"),
            };
            rest = after;
            continue;
        }
        let is_escape = letter == '\\' && quote != Some('\'');
        let length = rest.chars().take(1 + usize::from(is_escape)).map(char::len_utf8).sum();
        if matches!(letter, '"' | '\'') && quote.is_none_or(|open| open == letter) {
            quote = quote.xor(Some(letter));
        }
        result += &rest[..length];
        rest = &rest[length..];
    }
    result
}

/// An option's value with `change` made to each text in it. A text that becomes `None` is left out.
fn map_texts(value: &Value, change: &mut dyn FnMut(&str) -> Result<Option<String>>) -> Result<Option<Value>> {
    Ok(match value {
        Value::String(text) => change(text)?.map(Value::from),
        Value::Array(items) => {
            Some(items.iter().filter_map(|it| map_texts(it, change).transpose()).collect::<Result<_>>()?)
        }
        Value::Object(members) => {
            let changed = members
                .iter()
                .filter_map(|(key, it)| Some(map_texts(it, change).transpose()?.map(|it| (key.clone(), it))));
            Some(changed.collect::<Result<Map<_, _>>>()?.into())
        }
        other => Some(other.clone()),
    })
}
