//! The mod on disk: a plugin in a scope's `skills` folder, which the client loads with no key in settings.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde_json::Value;

use super::places::Places;
use super::source::{Origin, Source};
use super::sources::Sources;
use super::{managed, trust, version};
use crate::model::Scope;
use crate::model::relay::Coverage;
use crate::sys::files;

const MODULE: &str = include_str!("../../../templates/_mod/register.ts");
const MODULE_LIST: &str = include_str!("../../../templates/_mod/hooks.json");
const MANIFEST: &str = include_str!("../../../templates/_mod/plugin.json");

const MANAGED_FOLDER: &str = "hookctl/hookctl-managed";

/// The local mod, in gitignore syntax.
pub const LOCAL_FOLDER: &str = "**/.claude/skills/hookctl-local/";

/// `settings_folder` holds the settings of `scope`. A user's mods have one name, so the client loads only one.
pub fn folder(scope: Scope, settings_folder: &Path) -> PathBuf {
    settings_folder.join(match scope {
        Scope::User | Scope::Project => "skills/hookctl",
        Scope::Local => "skills/hookctl-local",
        Scope::Managed => MANAGED_FOLDER,
    })
}

/// The files of the mod in `folder`, with their texts. Those that make it a plugin come last.
pub fn contents(folder: &Path, fails_open: bool) -> Vec<(PathBuf, String)> {
    let mut module = MODULE.replace("FAILS_OPEN: boolean = false", &format!("FAILS_OPEN: boolean = {fails_open}"));
    let (mut manifest, mut marketplace) = (MANIFEST.to_owned(), None);
    if folder.ends_with(Path::new(managed::DROP_INS).join(MANAGED_FOLDER)) {
        let program = Value::from(managed::program_text());
        module = module.replace(r#"MANAGED_PROGRAM: string = """#, &format!("MANAGED_PROGRAM: string = {program}"));
        manifest = manifest.replacen("hookctl", managed::PLUGIN, 1);
        marketplace = Some((".claude-plugin/marketplace.json", managed::marketplace()));
    }
    let files = [
        ("hooks/register.ts", module),
        ("hooks/hooks.json", MODULE_LIST.to_owned()),
        (".claude-plugin/plugin.json", manifest),
    ];
    files.into_iter().chain(marketplace).map(|(name, text)| (folder.join(name), text)).collect()
}

/// Git on Windows may have changed the line ends.
pub fn is_same(bytes: &[u8], text: &str) -> bool {
    files::decode_lossy(bytes).lines().eq(text.lines())
}

/// When the newest mod here was written.
pub fn written(places: &Places) -> Option<SystemTime> {
    let folders = Scope::ALL
        .into_iter()
        .chain([Scope::Managed])
        .flat_map(|scope| places.folders(scope).into_iter().map(move |it| folder(scope, &it)));
    folders.filter_map(|folder| files::modified(&contents(&folder, false)[0].0)).max()
}

pub fn is_current(folder: &Path, fails_open: bool) -> bool {
    let is_there =
        |(path, text): &(PathBuf, String)| files::read(path, files::SIZE_LIMIT).is_ok_and(|it| is_same(&it, text));
    contents(folder, fails_open).iter().all(is_there)
}

/// What a mod would cover here, as far as files tell, and why not more.
pub fn expected_coverage(sources: &Sources, places: &Places) -> (Coverage, String) {
    let is_whole = |folder: PathBuf| is_current(&folder, false) || is_current(&folder, true);
    let has_mod = |scope| places.folders(scope).iter().any(|it| is_whole(folder(scope, it)));
    let managed = || sources.0.iter().filter(|source| source.origin == Origin::Managed);
    let choice =
        sources.0.iter().rev().find_map(|it| Some((it, it.setting("enabledPlugins")?.get("hookctl@skills-dir")?)));
    let enables_managed = |it: &Source| it.setting("enabledPlugins").is_some_and(|it| it[managed::plugin_id()] == true);
    let obstacle = match () {
        () if has_mod(Scope::Managed)
            && managed().any(enables_managed)
            && version::installed().is_none_or(|it| it >= version::LOADS_MODS) =>
        {
            return (Coverage::All, String::new());
        }
        () if !Scope::ALL.into_iter().any(has_mod) => "it is not installed, or out of date".to_owned(),
        () if !has_mod(Scope::User) && !trust::is_trusted(places) => {
            "the client does not trust this folder yet".to_owned()
        }
        () if let Some((source, _)) = choice.filter(|(_, choice)| **choice == false) => {
            format!("`enabledPlugins` in {} switches it off", source.path.display())
        }
        () if managed().any(|it| it.setting("allowManagedModsOnly").is_some_and(|it| *it == true)) => {
            "managed settings allow only managed mods".to_owned()
        }
        () if let Some([a, b, c]) = version::installed().filter(|it| *it < version::LOADS_MODS) => {
            format!("Claude Code {a}.{b}.{c} loads no mods")
        }
        () if managed().next().is_some() => {
            return (Coverage::Rows, "managed settings keep attachments from it".to_owned());
        }
        () => return (Coverage::All, String::new()),
    };
    (Coverage::None, obstacle)
}
