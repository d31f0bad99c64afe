//! Keeping each scope's mod in step with its privacy guards.

use std::path::Path;

use anyhow::Result;
use json_patch::jsonptr::PointerBuf;
use serde_json::json;

use super::entries;
use crate::client::{Places, managed, mod_files};
use crate::hooks::privacy;
use crate::model::{Manifest, Options, Scope};
use crate::store::{Plan, edit};

/// Writes or deletes the mod beside `settings`, as the guards there call for after what is planned so far.
///
/// Returns whether this writes it.
pub fn sync(plan: &mut Plan, scope: Scope, settings: &Path) -> Result<bool> {
    let (folder, mut fail_open) = (settings.parent().unwrap_or(settings), Vec::new());
    for entry in entries::present(plan, settings)? {
        for name in entry.names.iter().filter(|name| privacy::is_guard(name)) {
            let path = Places::options_file(scope, folder, name);
            let options = Options::parse(&Manifest::built_in(name)?, plan.file(&path)?.after.as_deref(), &path);
            fail_open.extend(options.as_ref().map_or(true, privacy::wants_mod).then(|| entry.fails_open(name)));
        }
    }
    let (is_wanted, mut writes) = (!fail_open.is_empty(), false);
    for (path, text) in mod_files::contents(&mod_files::folder(scope, folder), fail_open.iter().all(|it| *it)) {
        let file = plan.file(&path)?;
        if !is_wanted {
            file.after = None;
        } else if !file.after.as_ref().is_some_and(|bytes| mod_files::is_same(bytes, &text)) {
            (file.after, writes) = (Some(text.into()), true);
        }
    }
    if is_wanted && scope == Scope::Local {
        plan.keep_out_of_git(folder, &[mod_files::LOCAL_FOLDER])?;
    }
    if scope == Scope::Managed {
        register(plan, settings, is_wanted)?;
    }
    Ok(writes)
}

/// A managed mod is a plugin that the drop-in names.
fn register(plan: &mut Plan, drop_in: &Path, is_wanted: bool) -> Result<()> {
    let plugin = mod_files::folder(Scope::Managed, &managed::folder().join(managed::DROP_INS));
    for (key, name, value) in managed::plugin_settings(&plugin) {
        plan.patch(drop_in, |document| {
            let (holder, member) = (PointerBuf::from_tokens([key]), PointerBuf::from_tokens([key, &name]));
            Ok(Vec::from_iter(match (document.value[key].as_object(), is_wanted) {
                (None, true) => Some(edit::add(holder, json!({name: value}))),
                (Some(members), true) => (members.get(&name) != Some(&value)).then(|| edit::add(member, value)),
                (Some(members), false) if members.contains_key(&name) => {
                    Some(edit::remove(if members.len() == 1 { holder } else { member }))
                }
                _ => None,
            }))
        })?;
    }
    Ok(())
}
