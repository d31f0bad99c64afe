//! Paths and variables as PowerShell and cmd spell them.

use crate::shell::args::is_listed;
use crate::shell::scope::Scope;
use crate::shell::word::UNKNOWN;
use crate::sys::system::{System, split_drive};

/// The variables that name Windows' own folders, with their usual values.
pub const FOLDER_VARIABLES: [(&str, &str); 13] = [
    ("USERPROFILE", "~"),
    ("HOMEPATH", "~"),
    ("APPDATA", "~/AppData/Roaming"),
    ("LOCALAPPDATA", "~/AppData/Local"),
    ("TEMP", "/tmp"),
    ("TMP", "/tmp"),
    ("SYSTEMDRIVE", "C:"),
    ("SYSTEMROOT", "C:/Windows"),
    ("WINDIR", "C:/Windows"),
    ("PROGRAMFILES", "C:/Program Files"),
    ("PROGRAMFILES(X86)", "C:/Program Files (x86)"),
    ("PROGRAMDATA", "C:/ProgramData"),
    ("PUBLIC", "C:/Users/Public"),
];

/// A variable of the environment, whose name has no case.
pub fn variable(name: &str, scope: &Scope) -> String {
    let name = name.to_uppercase();
    let usual = FOLDER_VARIABLES.iter().find(|(known, _)| *known == name).map(|(_, value)| *value);
    match (scope.get(&name), usual) {
        (Some(value), _) => value.join(" "),
        (None, Some("/tmp")) if scope.system == System::Windows => with_home("~/AppData/Local/Temp", scope),
        (None, Some(value)) => with_home(value, scope),
        // `HOMEPATH` above has its drive already.
        (None, None) if name == "HOMEDRIVE" => String::new(),
        (None, None) => UNKNOWN.to_string(),
    }
}

pub fn with_home(text: &str, scope: &Scope) -> String {
    let rest = text.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with(['/', '\\']));
    rest.map_or_else(|| text.to_owned(), |rest| scope.text("HOME") + rest)
}

/// `text` as the rest of the reader takes paths: with slashes, and with a root that names its drive.
///
/// Away from Windows, `C:` is where WSL has it.
pub fn path(text: &str, scope: &Scope) -> String {
    let text = text.split_once("::").filter(|(provider, _)| is_file_system(provider)).map_or(text, |(_, rest)| rest);
    let text = match text.split_once(':') {
        Some((drive, rest)) if drive.eq_ignore_ascii_case("temp") => format!("{}/{rest}", variable("TEMP", scope)),
        _ => with_home(text, scope),
    };
    let text = text.replace('\\', "/");
    let text = text.strip_prefix("//?/").filter(|rest| split_drive(rest).is_some()).unwrap_or(&text);
    let on_windows = scope.system == System::Windows;
    match split_drive(text) {
        _ if text.eq_ignore_ascii_case("nul") => "/dev/null".to_owned(),
        Some((drive, rest)) if !on_windows => {
            format!("/mnt/{}/{}", drive.to_ascii_lowercase(), rest.trim_start_matches('/'))
        }
        None if on_windows && text.starts_with('/') && !text.starts_with("//") => {
            format!("{}:{text}", split_drive(&scope.cwd.to_string_lossy()).map_or('C', |(drive, _)| drive))
        }
        _ => text.to_owned(),
    }
}

/// `cd..`, `cd\` and `D:` are commands that change the folder.
pub fn folder_in_command(name: &str) -> Option<&str> {
    let is_drive = split_drive(name).is_some_and(|(_, rest)| rest.is_empty());
    name.strip_prefix("cd").filter(|rest| rest.starts_with("..") || rest.starts_with('\\')).or(is_drive.then_some(name))
}

fn is_file_system(provider: &str) -> bool {
    provider.rsplit('\\').next().is_some_and(|name| name.eq_ignore_ascii_case("FileSystem"))
}

fn drive_of(text: &str) -> String {
    text.split_once(':').map_or(String::new(), |(drive, _)| drive.to_lowercase())
}

pub fn is_in_registry(text: &str) -> bool {
    is_listed(r"hklm hkcu hkcr hku registry microsoft.powershell.core\registry", &drive_of(text))
}

/// PowerShell also gives paths to variables, functions and the registry.
pub fn is_on_disk(text: &str) -> bool {
    !is_in_registry(text) && !is_listed("env alias function variable cert wsman iis", &drive_of(text))
}

/// The folder that holds the last name of a path with slashes, and that name.
pub fn split_last(path: &str) -> (&str, &str) {
    match path.trim_end_matches('/').rsplit_once('/') {
        Some(("", name)) => ("/", name),
        Some(parts) => parts,
        None => (".", path),
    }
}

/// The path of what is called `name` in the folder that holds `path`.
pub fn beside(path: &str, name: &str) -> String {
    if name.contains('/') { name.to_owned() } else { inside(split_last(path).0, name) }
}

pub fn inside(folder: &str, name: &str) -> String {
    format!("{}/{}", folder.trim_end_matches(['/', '\\']), name.trim_start_matches(['/', '\\']))
}
