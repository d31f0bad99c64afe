//! Every file that the client takes hooks from in one folder, and the hooks in them.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use super::entry::Entry;
use super::handler::{self, Handler};
use super::places::Places;
use super::source::{Origin, Source};
use super::switch::{self, Off};
use super::{front_matter, managed, plugins, policies, thrown};
use crate::client::guest::{self, Obstacle, Placed};
use crate::client::guests;
use crate::model::{Client, Scope};
use crate::store::Plan;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum State {
    Active,
    /// By `hookctl disable`.
    Disabled,
    /// By `disableAllHooks` or a policy.
    SwitchedOff,
    /// The client drops the entry, or its file.
    Ignored,
    /// A guest waits for the user to trust the folder, or to review the hook.
    Untrusted,
}

impl State {
    pub fn name(self) -> &'static str {
        match self {
            State::Active => "active",
            State::Disabled => "disabled",
            State::SwitchedOff => "switched-off",
            State::Ignored => "ignored",
            State::Untrusted => "untrusted",
        }
    }
}

/// An entry that several of hookctl's hooks share counts once for each of them.
#[derive(Clone)]
pub struct Hook<'a> {
    /// Follows from what the hook is, not from where it stands, so it survives edits around it.
    pub id: String,
    pub source: &'a Source,
    pub handler: Handler<'a>,
    pub state: State,
    /// For hookctl's own, the hook's name and its entry.
    pub own: Option<(String, Entry)>,
}

impl Hook<'_> {
    pub fn name(&self) -> Option<&str> {
        self.own.as_ref().map(|(name, _)| name.as_str())
    }

    pub fn entry(&self) -> Option<&Entry> {
        self.own.as_ref().map(|(_, entry)| entry)
    }

    /// By Claude Code's name, where a guest has another for it.
    pub fn event(&self) -> &str {
        let guest = guests::settings(self.source.client);
        let is_it = |event: &&'static str| guest.is_some_and(|guest| guest.event(event) == self.handler.event);
        guest::EVENTS.into_iter().find(is_it).unwrap_or(self.handler.event)
    }

    /// Why a guest will not run it. This reads the guest's other files, and so is left out of [`Hook::state`].
    pub fn obstacle(&self, places: &Places) -> Option<Obstacle> {
        let (guest, Origin::Own(scope)) = (guests::settings(self.source.client)?, &self.source.origin) else {
            return None;
        };
        let Handler { event, matcher, value, pointer, .. } = &self.handler;
        let indices = [2, 4].map(|depth| pointer.get(depth).and_then(|it| it.decoded().parse().ok()).unwrap_or(0));
        let placed = Placed { file: &self.source.path, scope: *scope, event, matcher, indices, value };
        guest.obstacle(&placed, &places.for_client(self.source.client).for_guest())
    }

    /// The client refuses to start a command that names a plugin's folder and belongs to no plugin.
    pub fn lacks_its_plugin(&self) -> bool {
        self.handler.action().contains("${CLAUDE_PLUGIN_ROOT}") && !self.source.has_plugin_folder()
    }
}

/// Settings files from the weakest to the strongest, then the files of enabled plugins.
pub struct Sources(pub Vec<Source>);

impl Sources {
    pub fn read(places: &Places) -> Sources {
        Sources::after(&Plan::default(), places)
    }

    /// For a running hook, which leaves out the managed settings that are not in their folder.
    pub fn for_hook(places: &Places) -> Sources {
        if places.client != Client::Claude {
            return Sources::read(places);
        }
        Sources::with_plugins(settings(&Plan::default(), places), places)
    }

    pub fn after(plan: &Plan, places: &Places) -> Sources {
        if let Some(guest) = guests::settings(places.client) {
            let own = [Scope::User, Scope::Project].map(|scope| (scope, guest.own_file(scope, &places.for_guest())));
            let mut seen = HashSet::new();
            let files =
                own.into_iter().chain(guest.other_files(&places.for_guest())).filter(|(_, it)| seen.insert(it.clone()));
            return Sources(files.filter_map(|(scope, path)| Source::of_guest(scope, path, plan, places)).collect());
        }
        let mut settings = settings(plan, places);
        policies::apply(&mut settings, places);
        Sources::with_plugins(settings, places)
    }

    fn with_plugins(mut sources: Vec<Source>, places: &Places) -> Sources {
        sources.extend(plugins::sources(&sources, places));
        Sources(sources)
    }

    /// Also with the hooks of skills, of subagents, and of plugins that stand among the skills. Finding those takes
    /// longer than a running hook can spare.
    pub fn read_all(places: &Places) -> Sources {
        let Sources(mut sources) = Sources::read(places);
        if places.client != Client::Claude {
            return Sources(sources);
        }
        let others = plugins::among_skills(&sources, places).into_iter().chain(front_matter::sources(places));
        let others = Vec::from_iter(others);
        let is_in_project = |source: &Source| !source.path.starts_with(&places.config);
        sources.extend(others.into_iter().map(|it| Source { is_in_project: is_in_project(&it), ..it }));
        Sources(sources)
    }

    /// [`Sources::read_all`] for the client that is `asked` for, or else for each.
    pub fn of_clients(asked: Option<Client>, places: &Places) -> Sources {
        let clients = Client::ALL.into_iter().filter(|client| asked.is_none_or(|asked| asked == *client));
        Sources(clients.flat_map(|client| Sources::read_all(&places.for_client(client)).0).collect())
    }

    /// [`Sources::hooks`], with the state of a guest's hooks as its other settings and hookctl's switch decide it.
    pub fn hooks_in(&self, places: &Places) -> Vec<Hook<'_>> {
        let (mut hooks, is_off) = (self.hooks(), LazyCell::new(|| thrown::is_thrown(places)));
        for hook in hooks.iter_mut().filter(|hook| hook.source.client != Client::Claude && hook.state == State::Active)
        {
            hook.state = match hook.obstacle(places) {
                Some(obstacle) if obstacle.awaits_trust => State::Untrusted,
                None if hook.own.is_none() || !*is_off => State::Active,
                _ => State::SwitchedOff,
            };
        }
        hooks
    }

    pub fn hooks(&self) -> Vec<Hook<'_>> {
        let mut hooks = Vec::new();
        for source in &self.0 {
            let switched_off = source.client == Client::Claude && switch::off_for(&self.0, &source.origin).is_some();
            let live = handler::all_of(source.client, &source.document.value).into_iter().map(|handler| match () {
                () if !source.loads || !handler.loads => (handler, State::Ignored),
                () if switched_off => (handler, State::SwitchedOff),
                () => (handler, State::Active),
            });
            for (handler, state) in live.chain(source.parked.iter().map(|parked| (parked.handler(), State::Disabled))) {
                let hook = |what: &[&str], own| {
                    let identity = [&[&source.place(), handler.event], what].concat().join("\n");
                    let id = format!("{:08x}", crc32fast::hash(identity.trim_end_matches('\n').as_bytes()));
                    Hook { id, source, handler: handler.clone(), state, own }
                };
                match Entry::of(&handler) {
                    Some(entry) => {
                        hooks.extend(entry.names.iter().map(|it| hook(&[it], Some((it.clone(), entry.clone())))))
                    }
                    None => hooks.push(hook(&[handler.matcher, &handler.action(), handler.text("if")], None)),
                }
            }
        }
        number_twins(&mut hooks);
        hooks
    }

    pub fn drop_switched_off(&mut self) {
        let runs = Vec::from_iter(self.0.iter().map(|source| switch::off_for(&self.0, &source.origin).is_none()));
        let mut runs = runs.into_iter();
        self.0.retain(|_| runs.next() == Some(true));
    }

    /// Why the user's own hooks do not run, if they do not.
    pub fn off(&self) -> Option<Off<'_>> {
        switch::off_for(&self.0, &Origin::Own(Scope::User))
    }

    /// The variables that the chosen settings give to hooks, the strongest last.
    pub fn environment(&self, chosen: impl Fn(&Source) -> bool) -> Vec<(String, String)> {
        let settings = self.0.iter().filter(|source| source.is_settings() && chosen(source));
        let variables = settings.filter_map(|source| source.setting("env")?.as_object()).flatten();
        let text = |value: &serde_json::Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        variables.map(|(name, value)| (name.clone(), text(value))).collect()
    }
}

/// Hooks with one ID are numbered by their file and their fields, so that disabling one does not give its ID to another.
fn number_twins(hooks: &mut [Hook]) {
    let mut by_id: HashMap<String, Vec<&mut Hook>> = HashMap::new();
    hooks.iter_mut().for_each(|hook| by_id.entry(hook.id.clone()).or_default().push(hook));
    for mut twins in by_id.into_values().filter(|twins| twins.len() > 1) {
        twins.sort_by_cached_key(|hook| (hook.source.path.clone(), handler::meaning(hook.handler.value)));
        (2..).zip(&mut twins[1..]).for_each(|(number, hook)| hook.id += &format!("-{number}"));
    }
}

pub(super) fn settings(plan: &Plan, places: &Places) -> Vec<Source> {
    settings_files(places).filter_map(|(origin, path)| Source::read(origin, path, plan)).collect()
}

/// From the weakest to the strongest, whether or not they exist.
fn settings_files(places: &Places) -> impl Iterator<Item = (Origin, PathBuf)> {
    let own = Scope::ALL.into_iter().flat_map(|scope| {
        places.folders(scope).into_iter().map(move |folder| (Origin::Own(scope), Places::settings_file(scope, &folder)))
    });
    own.chain(managed::files(&places.managed).into_iter().map(|path| (Origin::Managed, path)))
}
