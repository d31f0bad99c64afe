//! Throwing the switch for all hooks, and putting it back.

use std::path::{Path, PathBuf};

use anyhow::Result;
use json_patch::jsonptr::PointerBuf;
use serde_json::Value;

use crate::client::names::LOCAL_FILES;
use crate::client::switch::KEY;
use crate::client::thrown::{self, Earlier};
use crate::client::{Origin, Places, Sources};
use crate::model::Scope;
use crate::store::{Plan, edit, history};

/// The file of the notes, if it can be written, and what it says.
fn read_notes(plan: &mut Plan, unwritable: &[PathBuf]) -> (Option<PathBuf>, Earlier) {
    let path = thrown::file();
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
        if index > 0 && (sources.off().is_some_and(|off| off.key == KEY) || managed_decides) {
            break;
        }
        let path = Places::settings_file(scope, &folder);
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
                    let _ = plan.keep_out_of_git(&folder, &LOCAL_FILES);
                }
            }
        }
    }
    if let Some(path) = notes {
        plan.write_private(&path, Some(&Earlier { version: 1, ..earlier }))?;
    }
    Ok(plan)
}

/// Puts back what `disable-all` found in each file, and leaves alone a switch that somebody else threw.
pub fn take_back(plan: &mut Plan) -> Result<()> {
    for (path, mut value) in read_notes(plan, &[]).1.files {
        if plan.document(&path)?.value[KEY] == true {
            set(plan, &path, value.pop())?;
        }
    }
    Ok(())
}

/// Plans `enable-all`: puts back what `disable-all` found, or else takes out a `true` that was set by hand.
pub fn plan_on(places: &Places, scope: Option<Scope>, unwritable: &[PathBuf]) -> Result<Plan> {
    let mut plan = Plan::default();
    let (notes, mut earlier) = read_notes(&mut plan, unwritable);
    let files_of =
        |scope: Scope| places.folders(scope).into_iter().map(move |folder| Places::settings_file(scope, &folder));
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
                history::prefer_earlier_bytes(&mut plan, &path)?;
            }
            Err(error) if restores => {
                plan.notes.push(format!("{error:#}"));
                earlier.files.insert(path, value);
            }
            _ => {}
        }
    }
    if scope == Some(Scope::Local) && !restores && Sources::after(&plan, places).off().is_some() {
        let folder = places.target(Scope::Local)?;
        set(&mut plan, &Places::settings_file(Scope::Local, &folder), Some(false.into()))?;
        plan.keep_out_of_git(&folder, &LOCAL_FILES)?;
    }
    if let Some(path) = notes {
        plan.write_private(&path, Some(&earlier).filter(|earlier| !earlier.files.is_empty()))?;
    }
    Ok(plan)
}
