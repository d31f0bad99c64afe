//! The switch for all hooks: which file decides it, how to throw it, and how to put it back.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use json_patch::jsonptr::PointerBuf;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Origin, Places, Plan, Scope, Source, Sources, edit};

pub const KEY: &str = "disableAllHooks";

/// The setting that keeps hooks from running.
pub struct Off<'a> {
    pub source: &'a Source,
    pub key: &'static str,
}

impl Off<'_> {
    pub fn describe(&self) -> String {
        format!("`{}` in {}", self.key, self.source.path.display())
    }

    pub fn way_out(&self) -> &'static str {
        match self.source.scope() {
            Some(Scope::Project) => "take it out of that file, or override it with `hookctl enable-all --scope local`",
            Some(_) => "run `hookctl enable-all`",
            None => "ask whoever manages this machine",
        }
    }
}

/// Why hooks from `origin` do not run, if they do not.
pub fn off_for<'a>(sources: &'a Sources, origin: &Origin) -> Option<Off<'a>> {
    let strongest = |origin: Origin, key: &'static str| {
        let mut from_origin = sources.0.iter().rev().filter(|source| source.origin == origin);
        from_origin.find_map(|source| Some((Off { source, key }, source.setting(key)?)))
    };
    let when_true = |(off, value): (Off<'a>, &Value)| (*value == true).then_some(off);
    let managed = strongest(Origin::Managed, KEY);
    if *origin == Origin::Managed {
        return managed.and_then(when_true);
    }
    let managed_only = strongest(Origin::Managed, "allowManagedHooksOnly").and_then(when_true);
    let plugins_only = strongest(Origin::Managed, "strictPluginOnlyCustomization")
        .filter(|(_, value)| **value == true || value.as_array().is_some_and(|parts| parts.contains(&"hooks".into())))
        .filter(|_| matches!(origin, Origin::Own(_)))
        .map(|(off, _)| off);
    // Managed and local settings decide either way; a project can switch hooks off, but not back on.
    let switch = match managed.or_else(|| strongest(Origin::Own(Scope::Local), KEY)) {
        Some(decision) => when_true(decision),
        None => {
            [Scope::Project, Scope::User].into_iter().find_map(|scope| when_true(strongest(Origin::Own(scope), KEY)?))
        }
    };
    managed_only.or(plugins_only).or(switch)
}

/// Why the user's own hooks do not run, if they do not.
pub fn off(sources: &Sources) -> Option<Off<'_>> {
    off_for(sources, &Origin::Own(Scope::User))
}

/// What each file said before `disable-all`: a list that holds the key's value, or is empty where it had none.
#[derive(Serialize, Deserialize, Default)]
struct Earlier {
    version: u32,
    files: BTreeMap<PathBuf, Vec<Value>>,
}

/// The file of the notes, if it can be written, and what it says.
fn read_notes(plan: &mut Plan, unwritable: &[PathBuf]) -> (Option<PathBuf>, Earlier) {
    let path = Places::state().ok().map(|state| state.join("switch.json"));
    let earlier = path.as_ref().and_then(|path| plan.read_private(path).ok()).unwrap_or_default();
    (path.filter(|path| can_write(plan, path, unwritable)), earlier)
}

fn can_write(plan: &mut Plan, path: &Path, unwritable: &[PathBuf]) -> bool {
    plan.file(path).is_ok_and(|file| !unwritable.contains(&file.path))
}

fn set(plan: &mut Plan, path: &Path, value: Option<Value>) -> Result<()> {
    let pointer = PointerBuf::from_tokens([KEY]);
    plan.patch(path, |document| {
        Ok(match value {
            _ if document.value.get(KEY) == value.as_ref() => Vec::new(),
            Some(value) => vec![edit::add(pointer, value)],
            None if edit::shadows_a_duplicate(document, &pointer) => vec![edit::add(pointer, false)],
            None => vec![edit::remove(pointer)],
        })
    })
}

/// Plans `disable-all`. It does what it can: a file that cannot be edited, or is in `unwritable`, becomes a note.
pub fn plan_off(places: &Places, scope: Option<Scope>, unwritable: &[PathBuf]) -> Result<Plan> {
    let mut plan = Plan::default();
    let (notes, mut earlier) = read_notes(&mut plan, unwritable);
    let first = scope.unwrap_or(Scope::User);
    let mut candidates = vec![(first, places.target(first)?)];
    candidates.extend(places.folders(Scope::Local).into_iter().rev().map(|folder| (Scope::Local, folder)));
    for (index, (scope, folder)) in candidates.into_iter().enumerate() {
        let sources = Sources::after(&plan, places);
        let managed_decides = sources.0.iter().any(|it| it.origin == Origin::Managed && it.setting(KEY).is_some());
        if index > 0 && (off(&sources).is_some_and(|off| off.key == KEY) || managed_decides) {
            break;
        }
        let path = scope.settings_file(&folder);
        if plan.file(&path).is_ok_and(|file| unwritable.contains(&file.path)) {
            continue;
        }
        match plan.document(&path) {
            Err(error) => {
                plan.notes.push(format!("left alone: {}", format!("{error:#}").lines().next().unwrap_or_default()))
            }
            Ok(document) => {
                let value = document.value.get(KEY).cloned();
                if value != Some(true.into()) || !earlier.files.contains_key(&path) {
                    earlier.files.insert(path.clone(), value.into_iter().collect());
                }
                set(&mut plan, &path, Some(true.into()))?;
                if scope == Scope::Local && unwritable.is_empty() {
                    // The switch matters more than tidiness.
                    let _ = plan.keep_local_files_out_of_git(&folder);
                }
            }
        }
    }
    if let Some(path) = notes {
        plan.write_private(&path, Some(&Earlier { version: 1, ..earlier }))?;
    }
    Ok(plan)
}

/// Plans `enable-all`: puts back what `disable-all` found, or else takes out a `true` that was set by hand.
pub fn plan_on(places: &Places, scope: Option<Scope>, unwritable: &[PathBuf]) -> Result<Plan> {
    let mut plan = Plan::default();
    let (notes, mut earlier) = read_notes(&mut plan, unwritable);
    let files_of = |scope: Scope| places.folders(scope).into_iter().map(move |folder| scope.settings_file(&folder));
    let asked: Vec<PathBuf> =
        scope.map_or(vec![Scope::User, Scope::Local], |it| vec![it]).into_iter().flat_map(files_of).collect();
    let mut targets: Vec<_> = earlier.files.extract_if(.., |path, _| scope.is_none() || asked.contains(path)).collect();
    let restores = !targets.is_empty();
    if !restores {
        targets = asked.into_iter().map(|path| (path, Vec::new())).collect();
    }
    for (path, mut value) in targets {
        match plan.document(&path) {
            Ok(_) if !can_write(&mut plan, &path, unwritable) => drop(earlier.files.insert(path, value)),
            Ok(document) if document.value[KEY] == true => {
                set(&mut plan, &path, value.pop())?;
                plan.prefer_earlier_bytes(&path)?;
            }
            Err(error) if restores => {
                plan.notes.push(format!("{error:#}"));
                earlier.files.insert(path, value);
            }
            _ => {}
        }
    }
    if scope == Some(Scope::Local) && !restores && off(&Sources::after(&plan, places)).is_some() {
        let folder = places.target(Scope::Local)?;
        set(&mut plan, &Scope::Local.settings_file(&folder), Some(false.into()))?;
        plan.keep_local_files_out_of_git(&folder)?;
    }
    if let Some(path) = notes {
        plan.write_private(&path, Some(&earlier).filter(|earlier| !earlier.files.is_empty()))?;
    }
    Ok(plan)
}
