//! The settings file that a hook goes to, and what the user is told of it.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use crate::client::names::LOCAL_FILES;
use crate::client::{Origin, Places, Source, Sources, guests, managed, schema, switch, thrown};
use crate::messages::{Message, message};
use crate::model::{Client, Scope};
use crate::store::plan::{Plan, rejection};
use crate::sys::git::Repository;

pub struct Target {
    pub client: Client,
    pub scope: Scope,
    /// Where its hooks find their options.
    pub folder: PathBuf,
    settings: PathBuf,
}

impl Target {
    /// Where a new hook of `scope` goes, for the client that `places` are for.
    pub fn new(scope: Scope, places: &Places) -> Result<Target> {
        let (client, folder) = (places.client, places.target(scope)?);
        let is_served = client == Client::Claude || matches!(scope, Scope::User | Scope::Project);
        ensure!(is_served, "for {}, hookctl writes only --scope user and --scope project", client.title());
        Ok(Target { client, scope, settings: places.entries_file(scope, &folder), folder })
    }

    /// Claude Code's file of `scope` in `folder`.
    pub fn in_folder(scope: Scope, folder: &Path) -> Target {
        Target {
            client: Client::Claude,
            scope,
            folder: folder.to_owned(),
            settings: Places::settings_file(scope, folder),
        }
    }

    pub fn of(source: &Source) -> Option<Target> {
        let (folder, settings) = (source.folder().to_owned(), source.path.clone());
        Some(Target { client: source.client, scope: source.scope()?, folder, settings })
    }

    pub fn settings(&self) -> PathBuf {
        self.settings.clone()
    }

    /// The client reads project settings only from the folder it starts in, so the choice is always told.
    pub fn describe(&self, places: &Places) -> Message {
        let project = self.folder.parent().unwrap_or(&self.folder);
        let root = Repository::around(project).map(|repository| repository.root).filter(|root| root != project);
        let (client, scope) = (self.client.title(), self.scope.name());
        match (self.scope, root) {
            (Scope::User, _) if self.client != Client::Claude => message!("scope-user-of-guest", client),
            _ if self.client != Client::Claude => message!("scope-of-guest", scope, client, project),
            (Scope::User, _) => message!("scope-user"),
            (Scope::Managed, _) if places.managed != managed::folder() => {
                message!("scope-package", folder = &*places.managed)
            }
            (Scope::Managed, _) => message!("scope-managed"),
            (Scope::Project, Some(root)) => message!("scope-subfolder", project, root = &*root),
            _ if project == places.project => message!("scope-folder", scope, project),
            _ => message!("scope-repository", scope, project),
        }
    }

    /// Unless forced, refuses a file that the client would reject whole, as planned so far.
    pub fn prepare(&self, plan: &mut Plan, force: bool) -> Result<()> {
        let (path, way_out) = (self.settings(), "Mend it (see `hookctl doctor`), or pass --force");
        if let Some(guest) = guests::settings(self.client) {
            let file = plan.file(&path)?;
            file.allows_comments = guest.allows_comments(&path);
            file.after = file.after.take().or_else(|| Some(format!("{:#}\n", guest.empty_file()?).into()));
            let document = plan.document(&path)?;
            return guest
                .rejection(&document)
                .map_or(Ok(()), |cause| bail!(rejection(&path, &document, 0, &cause, "Mend it")));
        }
        let document = plan.document(&path)?;
        match schema::faults(&document)
            .into_iter()
            .find(|fault| fault.drops_file && (!force || self.scope == Scope::Managed))
        {
            Some(fault) => {
                bail!(rejection(&path, &document, document.locate([&*fault.pointer])[0].start, &fault.message, way_out))
            }
            None => Ok(()),
        }
    }

    /// Checks the file again, and keeps a local one out of git.
    pub fn finish(&self, plan: &mut Plan, force: bool) -> Result<()> {
        self.prepare(plan, force)?;
        if self.scope == Scope::Local { plan.keep_out_of_git(&self.folder, &LOCAL_FILES) } else { Ok(()) }
    }

    /// Why hooks in this file will not run, if they will not.
    pub fn obstacle(&self, plan: &Plan, places: &Places) -> Option<String> {
        let sources = &Sources::after(plan, &places.for_client(self.client));
        if self.client != Client::Claude {
            let mut own =
                sources.hooks().into_iter().filter(|hook| hook.own.is_some() && hook.source.path == self.settings);
            let obstacle =
                own.find_map(|hook| hook.obstacle(places)).map(|it| format!("{}; {}", it.problem, it.advice));
            let switched_off =
                || "hooks are switched off by `hookctl disable-all`; run `hookctl enable-all`".to_owned();
            return obstacle.or_else(|| thrown::is_thrown(places).then(switched_off));
        }
        if sources.0.iter().any(|source| source.path == self.settings() && !source.loads) {
            return Some(format!("the client ignores all of {}; see `hookctl doctor`", self.settings().display()));
        }
        let origin = if self.scope == Scope::Managed { Origin::Managed } else { Origin::Own(self.scope) };
        switch::off_for(&sources.0, &origin)
            .map(|off| format!("hooks are switched off by {}; {}", off.describe(), off.way_out()))
    }
}
