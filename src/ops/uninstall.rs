//! Planning the removal of all that hookctl has put on this machine.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;

use super::{carried, remove, select, switch};
use crate::client::names::{FOLDER, LOCAL_FILES};
use crate::client::{
    Entry, Hook, Origin, Places, Source, Sources, State, handler, installed, mod_files, parked, trust,
};
use crate::hooks::catalog;
use crate::model::{Client, Scope};
use crate::store::plan::Role;
use crate::store::{Document, Plan, footprint, history, read_json, saved};
use crate::sys::git::{self, Repository};
use crate::sys::json::is_blank;
use crate::sys::{files, folders, paths, program};
use crate::ui;

/// Its summary says what goes, and its notes what stays.
pub fn plan(places: &Places) -> Result<Plan> {
    let (mut plan, mut stays) = (Plan::default(), Vec::new());
    plan.summary = irreplaceable()?;
    switch::take_back(&mut plan)?;
    let committed = clear_guests(&mut plan, &mut stays, places)?;
    stays.extend(committed.iter().map(|path| stays_committed(path)));
    for folder in settings_folders(places) {
        if let Some(note) = stays_unwritable(&folder) {
            let files = [Scope::Project, Scope::Local].map(|scope| Places::settings_file(scope, &folder));
            stays.extend(files.iter().any(|path| mentions_hookctl(path)).then_some(note));
            continue;
        }
        // Another profile's folder, too, is in no project.
        let is_users = paths::same_file(&folder, &places.config)
            || !folder.ends_with(FOLDER)
            || folder.parent() == Some(&places.home);
        for scope in [if is_users { Scope::User } else { Scope::Project }, Scope::Local] {
            let keeps_options = scope == Scope::Project
                && committed
                    .iter()
                    .any(|path| path.ancestors().take(4).any(|it| Some(it) == paths::real(&folder).parent()));
            stays.extend(clear(&mut plan, (scope, &folder), keeps_options, places)?);
        }
        restore_excludes(&mut plan, &folder)?;
    }
    for path in footprint::paths().filter(|path| !path.with_file_name("").exists() && installed::had_hooks(path)) {
        let advice = "If that project has moved, run this again in its new place";
        stays.push(format!("{} had hooks, and is no longer there. {advice}.", path.display()));
    }
    let sources = Sources::read(places);
    let managed = Vec::from_iter(
        sources.hooks().into_iter().filter(|it| it.source.origin == Origin::Managed && it.own.is_some()),
    );
    for hooks in managed.chunk_by(|one, other| one.source.path == other.source.path) {
        let (path, names) = (hooks[0].source.path.display(), select::describe(&Vec::from_iter(hooks)));
        stays.push(format!(
            "{path} stays, with {names}. An administrator can run `hookctl remove --all --scope managed`."
        ));
    }
    let (link, state) = (program::link()?, folders::state()?);
    let is_the_program =
        link.read_link().is_err() && std::env::current_exe().is_ok_and(|it| paths::same_file(&it, &link));
    plan.discards.extend((link.symlink_metadata().is_ok() && !is_the_program).then_some(link));
    let has_notes = state.read_dir().into_iter().flatten().flatten().any(|entry| entry.file_name() != "lock");
    plan.discards.extend(has_notes.then_some(state));
    plan.notes = stays;
    Ok(plan)
}

/// What the user may want to keep a copy of.
fn irreplaceable() -> Result<Vec<String>> {
    let (state, saves) = (folders::state()?, saved::all());
    let size = ui::size(saves.iter().map(|save| save.summary.bytes).sum());
    let work = (!saves.is_empty()).then(|| {
        format!("Saved work: {} ({size}). `hookctl restore --list --all` shows it.", ui::count(saves.len(), "save"))
    });
    let logs = [("The prompt log", "prompts.jsonl"), ("The record of blocks", "blocked.jsonl")];
    let logs = logs.map(|(what, name)| (what, state.join(name))).into_iter().filter(|(_, path)| path.exists());
    let lines = Vec::from_iter(work.into_iter().chain(logs.map(|(what, path)| format!("{what}: {}", path.display()))));
    let heading = (!lines.is_empty()).then(|| "This deletes for good:".to_owned());
    Ok(heading.into_iter().chain(lines.iter().map(|line| format!("  {line}"))).collect())
}

/// Every folder of settings that hookctl has written to, or that the client has been used with.
fn settings_folders(places: &Places) -> BTreeSet<PathBuf> {
    let folder_of = |path: PathBuf| {
        let folder = path.parent()?;
        let is_settings = Scope::ALL.into_iter().any(|scope| Places::settings_file(scope, folder) == path);
        if is_settings {
            Some(folder.to_owned())
        } else {
            folder.parent().filter(|_| folder.ends_with("hookctl")).map(Path::to_owned)
        }
    };
    let written = footprint::paths().chain(history::paths()).filter_map(folder_of);
    let has_settings =
        |folder: &PathBuf| folder.ends_with(FOLDER) || Places::settings_file(Scope::User, folder).exists();
    let here = Scope::ALL.into_iter().flat_map(|scope| places.folders(scope));
    let used = trust::projects(places).into_iter().map(|project| project.join(FOLDER));
    let mut folders = Vec::from_iter(here.chain(used).chain(written.filter(has_settings)).filter(|it| it.is_dir()));
    let mut seen = BTreeSet::new();
    folders.retain(|folder| seen.insert(paths::real(folder)));
    folders.into_iter().collect()
}

/// Takes hookctl out of one settings file and what lies beside it. Returns what stays there.
fn clear(
    plan: &mut Plan,
    (scope, folder): (Scope, &Path),
    keeps_options: bool,
    places: &Places,
) -> Result<Vec<String>> {
    let settings = Places::settings_file(scope, folder);
    let read = |plan: &Plan| Sources(Vec::from_iter(Source::read(Origin::Own(scope), settings.clone(), plan)));
    let before = read(plan);
    if before.0.iter().any(|source| source.document.syntax_error.is_some() && source.document.text.contains("hookctl"))
    {
        return Ok(vec![stays_malformed(&settings)]);
    }
    let (hooks, is_committed) = (before.hooks(), scope == Scope::Project && is_committed(&settings));
    let disabled =
        Vec::from_iter(hooks.iter().filter(|it| it.state == State::Disabled && (it.own.is_none() || is_committed)));
    if !disabled.is_empty() {
        plan.summary.push(format!("This enables again, in {}: {}", settings.display(), select::describe(&disabled)));
        remove::enable(plan, scope, &disabled)?;
    }
    let after = read(plan);
    let hooks = after.hooks();
    let (own, others): (Vec<&Hook>, Vec<&Hook>) = hooks.iter().partition(|hook| hook.own.is_some());
    let callers = others.iter().filter(|hook| hook.handler.action().contains("hookctl"));
    let mut stays = Vec::from_iter(
        callers.map(|hook| format!("Your hook {} in {} stays, and calls hookctl.", hook.id, settings.display())),
    );
    let names =
        BTreeSet::from_iter(own.iter().filter_map(|hook| hook.name()).chain(catalog::names().map(|it| it as &str)));
    if is_committed && !own.is_empty() {
        stays.push(stays_committed(&settings));
    } else {
        let log = Places::options_file(scope, folder, "prompt-log");
        let log = files::read_text(&log).and_then(|text| files::from_toml::<toml::Table>(&text)).unwrap_or_default();
        stays.extend(log.get("file").map(|file| format!("The prompt log that you named stays: {file}.")));
        if !own.is_empty() {
            plan.summary.push(format!("This removes, from {}: {}", settings.display(), select::describe(&own)));
            remove::remove(plan, scope, &own, places)?;
        }
        let options = folder.join("hookctl");
        if scope != Scope::Local && options.is_symlink() {
            stays.push(format!("{} is a link of your own, and stays with what is in it.", options.display()));
        }
        delete_files(plan, scope, folder, &names, keeps_options || options.is_symlink())?;
    }
    if parked::file(&settings).exists() && before.0.iter().all(|source| source.document.syntax_error.is_none()) {
        plan.write_private(&parked::file(&settings), None::<&()>)?;
    }
    restore_emptiness(plan, &settings)?;
    Ok(stays)
}

fn stays_malformed(settings: &Path) -> String {
    let advice = "Mend it, and run this again in its project";
    format!("{} stays with its entries, since it is not valid JSON. {advice}.", settings.display())
}

fn stays_committed(settings: &Path) -> String {
    let advice = "`hookctl remove --all --scope project` in that project takes them out";
    format!("{} is committed, and stays. Its guards block once hookctl is gone; {advice}.", settings.display())
}

/// One project that is read-only must not keep hookctl in all the others.
fn stays_unwritable(folder: &Path) -> Option<String> {
    let (cause, advice) = (files::try_writing_in(folder).err()?.kind(), "Make it writable, and run this again there");
    Some(format!("{} stays with its entries: {cause}. {advice}.", folder.display()))
}

fn mentions_hookctl(settings: &Path) -> bool {
    files::read(settings, files::SIZE_LIMIT).is_ok_and(|bytes| files::decode_lossy(&bytes).contains("hookctl"))
}

/// Takes hookctl out of the other clients' files. Returns those that are committed, and stay.
fn clear_guests(plan: &mut Plan, stays: &mut Vec<String>, places: &Places) -> Result<Vec<PathBuf>> {
    let guests = Client::ALL.into_iter().filter(|client| *client != Client::Claude);
    let here = guests.flat_map(|client| Sources::read(&places.for_client(client)).0).map(|it| paths::real(&it.path));
    let mut committed = Vec::new();
    for path in BTreeSet::from_iter(here.chain(footprint::paths()).chain(history::paths())) {
        let settings = read_json(&path);
        let mut entries = handler::all(&settings).into_iter().filter_map(|handler| Entry::of(&handler));
        let Some(Entry { client, scope, .. }) = entries.find(|entry| entry.client != Client::Claude) else {
            let has_entries =
                || files::read_lossy(&path, files::SIZE_LIMIT).is_some_and(|it| it.contains(" --client "));
            let is_json = path.extension().is_some_and(|it| it == "json");
            stays.extend((is_json && settings.is_null() && has_entries()).then(|| stays_malformed(&path)));
            continue;
        };
        if scope == Scope::Project && is_committed(&path) {
            committed.push(path);
            continue;
        }
        if let Some(note) = stays_unwritable(&path.with_file_name("")) {
            stays.push(note);
            continue;
        }
        // Its options go with those of Claude Code, so no folder of this project is to be taken for theirs.
        let project = path.with_file_name("");
        let sources = Sources(Vec::from_iter(Source::of_guest(
            scope,
            path.clone(),
            plan,
            &Places { client, project, ..places.clone() },
        )));
        let hooks = sources.hooks();
        let own = Vec::from_iter(hooks.iter().filter(|hook| hook.own.is_some()));
        if sources.0.iter().any(|source| !source.loads) {
            stays.push(stays_malformed(&path));
        } else if !own.is_empty() {
            plan.summary.push(format!("This removes, from {}: {}", path.display(), select::describe(&own)));
            remove::remove(plan, scope, &own, places)?;
            restore_emptiness(plan, &path)?;
        }
    }
    Ok(committed)
}

/// Whether git has the file with entries of hookctl's in it, so that teammates rely on them.
fn is_committed(settings: &Path) -> bool {
    let show = |revision: &str| {
        let (mut git, name) = (git::command(settings.parent()?)?, settings.file_name()?.display());
        git::output(git.args(["cat-file", "blob", &format!("{revision}:./{name}")]), Duration::from_secs(5))
    };
    let has_entries = |bytes: Vec<u8>| files::decode_lossy(&bytes).contains("hookctl");
    mentions_hookctl(settings) && ["HEAD", ""].into_iter().filter_map(show).any(has_entries)
}

/// The options of the hooks `names`, and the mod. Of a link, as into dotfiles, only the link goes.
fn delete_files(
    plan: &mut Plan,
    scope: Scope,
    folder: &Path,
    names: &BTreeSet<&str>,
    keeps_options: bool,
) -> Result<()> {
    let options = names.iter().map(|name| Places::options_file(scope, folder, name));
    let of_mod = mod_files::contents(&mod_files::folder(scope, folder), false).into_iter().map(|(path, _)| path);
    for path in
        options.flat_map(|path| [carried::files_of(&path), vec![path]].concat()).chain(of_mod).filter(|it| it.exists())
    {
        let stays = keeps_options && path.starts_with(folder.join("hookctl"));
        let (is_link, file) = (path.is_symlink(), plan.file(&path)?);
        file.after = file.before.clone().filter(|_| is_link || stays);
        let is_by_hand = file.after.is_none()
            && path.starts_with(folder.join("hookctl"))
            && history::earlier_versions(file).all(|it| it.is_some());
        plan.summary
            .extend(is_by_hand.then(|| format!("This deletes {}, which may hold your own edits.", path.display())));
        plan.discards.extend((is_link && !stays).then_some(path));
    }
    Ok(())
}

/// Settings that the plan leaves as they once were get those very bytes, or go if hookctl created them.
fn restore_emptiness(plan: &mut Plan, settings: &Path) -> Result<()> {
    if plan.planned(settings).is_none() {
        return Ok(());
    }
    let file = plan.file(settings)?;
    if file.before == file.after {
        return Ok(());
    }
    let is_empty = is_blank(&Document::parse(file.after.as_deref().unwrap_or_default()).value);
    let first = footprint::of(&file.path).filter(|_| is_empty);
    match first {
        Some(first) if !first.existed => file.after = None,
        Some(footprint::Footprint { text: Some(text), .. }) => file.after = Some(text.into()),
        // In a project that has moved, nothing tells what was there first.
        None if is_empty && history::earlier_versions(file).next().is_none() => file.after = None,
        _ => history::prefer_earlier_bytes(plan, settings)?,
    }
    Ok(())
}

/// Takes hookctl's lines out of the private ignore file of the repository around `folder`.
fn restore_excludes(plan: &mut Plan, folder: &Path) -> Result<()> {
    let Some(path) = Repository::around(folder).map(|it| it.common_dir.join("info/exclude")).filter(|it| it.is_file())
    else {
        return Ok(());
    };
    let local = plan.file(&Places::settings_file(Scope::Local, folder))?;
    // What the client or the user has since put into a file that hookctl created must not get committed.
    let is_needed = local.after.is_some() && footprint::of(&local.path).is_some_and(|it| !it.existed);
    let file = plan.file(&path)?;
    let (first, bytes) = (footprint::of(&file.path), file.after.clone().unwrap_or_default());
    let original =
        first.as_ref().and_then(|it| it.text.clone()).filter(|it| !it.contains("hookctl")).unwrap_or_default();
    let is_ours = |line: &[u8]| {
        let line = String::from_utf8_lossy(line.trim_ascii_end());
        let is_listed = LOCAL_FILES.contains(&&*line) || line == mod_files::LOCAL_FOLDER;
        is_listed && (line.contains("hookctl") || !is_needed && !original.lines().any(|own| own == line))
    };
    let lines = || bytes.split_inclusive(|byte| *byte == b'\n');
    if lines().any(|line| line.trim_ascii_end() == LOCAL_FILES[1].as_bytes()) {
        let kept = Vec::from_iter(lines().filter(|line| !is_ours(line))).concat();
        let kept = if kept.strip_suffix(b"\n") == Some(original.as_bytes()) { original.clone().into() } else { kept };
        file.after = Some(kept).filter(|kept| !kept.is_empty() || first.is_none_or(|it| it.existed));
        file.role = Role::Incidental;
    }
    Ok(())
}
