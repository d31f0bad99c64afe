//! What the checks look at. Each command is analysed once, and each file and program looked up once.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::command_line::{CommandLine, Use};
use super::script::{Code, File};
use crate::client::schema::{Fault, Kind};
use crate::client::{Entry, Hook, Places, Source, Sources, State, hook_shell};
use crate::hooks::{self, Template};
use crate::shell::Dialect;
use crate::sys::process::SH;

pub struct Exam<'a> {
    pub places: &'a Places,
    pub sources: &'a Sources,
    /// All but the disabled ones; a shared entry counts once.
    pub hooks: Vec<Hook<'a>>,
    /// hookctl's own, once for each name.
    pub own: Vec<Hook<'a>>,
    /// The one of those whose installations are examined, if not all are.
    pub only: Option<String>,
    /// What `/bin/sh` is on this machine.
    pub dialect: Dialect,
    /// The variables that settings give to hooks.
    pub variables: Vec<(String, String)>,
    lines: OnceCell<Vec<(usize, CommandLine)>>,
    programs: RefCell<HashMap<String, Option<PathBuf>>>,
    files: RefCell<HashMap<PathBuf, Option<Rc<File>>>>,
}

impl<'a> Exam<'a> {
    pub fn new(sources: &'a Sources, places: &'a Places) -> Exam<'a> {
        let mut hooks = sources.hooks();
        hooks.retain(|hook| hook.state != State::Disabled && hook.source.client == places.client);
        let own = hooks.iter().filter(|hook| hook.own.is_some()).cloned().collect();
        hooks.dedup_by(|one, other| {
            one.source.path == other.source.path && one.handler.pointer == other.handler.pointer
        });
        let is_plain = dunce::canonicalize(SH).is_ok_and(|shell| shell.ends_with("dash") || shell.ends_with("busybox"));
        let dialect = if is_plain { Dialect::Posix } else { Dialect::Bash };
        let (lines, programs, files) = Default::default();
        Exam {
            places,
            sources,
            hooks,
            own,
            only: None,
            dialect,
            variables: sources.environment(|_| true),
            lines,
            programs,
            files,
        }
    }

    /// The hooks whose entry the client accepts.
    pub fn sound_hooks(&self) -> impl Iterator<Item = &Hook<'a>> {
        self.hooks.iter().filter(|hook| hook.handler.loads)
    }

    pub fn faults(&self, kind: Kind) -> impl Iterator<Item = (&'a Source, &'a Fault)> {
        let all = self.sources.0.iter().flat_map(|source| source.faults.iter().map(move |fault| (source, fault)));
        all.filter(move |(_, fault)| fault.kind == kind)
    }

    /// `hooks`, with a shared entry once for each hook that it runs.
    pub fn each_name(&self) -> impl Iterator<Item = &Hook<'a>> {
        self.hooks.iter().filter(|hook| hook.own.is_none()).chain(&self.own)
    }

    /// The first entry of each installation of a hook of hookctl's, with the hook's name.
    pub fn installations(&self) -> impl Iterator<Item = (&Hook<'a>, &str, &Entry)> {
        let mut seen = std::collections::HashSet::new();
        let named = self.own.iter().filter_map(|hook| Some((hook, hook.name()?, hook.entry()?)));
        let named = named.filter(|(_, name, _)| self.only.as_ref().is_none_or(|only| only == name));
        named.filter(move |(hook, name, _)| seen.insert((&hook.source.path, *name)))
    }

    /// The commands of everybody else's hooks, and the scripts of the user's own templates.
    pub fn lines(&self) -> impl Iterator<Item = (&Hook<'a>, &CommandLine)> {
        let analyse = || {
            let line = |hook: &Hook| match &hook.own {
                None => CommandLine::of(hook, self.places, self.dialect, &self.variables),
                Some((name, entry)) => self.own_script(name, entry).map(|script| CommandLine::of_program(&script)),
            };
            let sound = self.hooks.iter().enumerate().filter(|(_, hook)| hook.handler.loads);
            sound.filter_map(|(index, hook)| Some((index, line(hook)?))).collect()
        };
        self.lines.get_or_init(analyse).iter().map(|(index, line)| (&self.hooks[*index], line))
    }

    /// What the entry runs, if it is that of a user's own template.
    fn own_script(&self, name: &str, entry: &Entry) -> Option<PathBuf> {
        entry.template.as_ref()?;
        match Template::of(name, entry, self.places).ok()?.code {
            hooks::Code::Own { executable, .. } => Some(executable),
            _ => None,
        }
    }

    /// Each program and script that a hook's command names.
    pub fn uses(&self) -> impl Iterator<Item = (&Hook<'a>, &Use)> {
        self.lines().flat_map(|(hook, line)| line.uses.iter().map(move |used| (hook, used)))
    }

    /// The same, for those that are files which exist.
    pub fn files(&self) -> impl Iterator<Item = (&Hook<'a>, &Use, Rc<File>)> {
        self.uses().filter_map(|(hook, used)| Some((hook, used, self.file(used.path.as_ref()?)?)))
    }

    /// The text of each command, and of each script that one runs; a script once for each event.
    pub fn code(&self) -> impl Iterator<Item = (&Hook<'a>, Code)> {
        let inline = self.lines().map(|(hook, _)| (hook, Code::Inline(hook.handler.action())));
        let mut seen = std::collections::HashSet::new();
        let scripts = self.files().filter(move |(hook, _, file)| {
            !file.text.is_empty() && seen.insert((hook.handler.event, file.path.clone()))
        });
        inline.chain(scripts.map(|(hook, _, file)| (hook, Code::Script(file))))
    }

    pub fn file(&self, path: &Path) -> Option<Rc<File>> {
        let read = || File::read(&hook_shell::usual().locate(path)).map(Rc::new);
        self.files.borrow_mut().entry(path.to_owned()).or_insert_with(read).clone()
    }

    pub fn variable(&self, name: &str) -> Option<OsString> {
        self.variables.iter().rfind(|(key, _)| key == name).map(|(_, value)| value.into()).or_else(|| env::var_os(name))
    }

    /// Looks `name` up as a hook's shell would, if the client has this PATH.
    pub fn program(&self, name: &str) -> Option<PathBuf> {
        let find = || hook_shell::usual().look_up(name, self.variable("PATH"), &self.places.project);
        self.programs.borrow_mut().entry(name.to_owned()).or_insert_with(find).clone()
    }
}
