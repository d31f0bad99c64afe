//! The methods of .NET that touch files or build paths.

use super::items::{self, item};
use super::restate::{Restated, stop};
use super::value::{Value, Values, as_lines, joined, one, unknown};
use crate::shell::scope::Scope;
use crate::shell::windows::launch::decoded;
use crate::shell::windows::paths::{inside, split_last, variable, with_home};
use crate::shell::word::UNKNOWN;

/// `[kind]::method(arguments)`, if that is a command. `scope` has the folder that the process started in.
pub fn static_command(kind: &str, method: &str, arguments: &[Values], scope: &Scope) -> Option<Restated> {
    let path = |index: usize| {
        let paths = items::paths(arguments.get(index).map_or(&[], |values| values), scope);
        Vec::from_iter(paths.iter().map(|path| item(path, scope).text().to_owned()))
    };
    let text = || Some(arguments.get(1).map_or_else(|| UNKNOWN.to_string(), |values| as_lines(values)));
    let has_word = |words: &[&str]| {
        let said = Vec::from_iter(arguments.iter().skip(1).map(|values| joined(values, " ").to_lowercase()));
        said.iter().any(|it| words.contains(&it.as_str()))
    };
    let kind = if kind.ends_with("fileio.filesystem") { "io.file" } else { kind };
    let restated = match (kind.strip_prefix("io.")?, method) {
        ("directory", "delete") if arguments.len() == 1 => Restated::command("rmdir --", path(0)),
        ("directory", "delete") | ("file", "deletedirectory") => Restated::command("rm -r --", path(0)),
        ("file", "delete" | "deletefile") => Restated::command("rm --", path(0)),
        ("file" | "directory", "move" | "replace" | "movefile" | "movedirectory") => {
            Restated::command("mv -T --", [path(0), path(1)].concat())
        }
        ("file", "copy" | "copyfile" | "copydirectory") => Restated::command("cp -rT --", [path(0), path(1)].concat()),
        ("file", "writealltext" | "writealllines") => Restated::write(path(0), false, text()),
        ("file", "appendalltext" | "appendalllines" | "appendtext") => Restated::write(path(0), true, text()),
        ("file", "writeallbytes" | "create" | "createtext" | "openwrite") | ("streamwriter", "new") => {
            Restated::write(path(0), has_word(&["true"]), Some(UNKNOWN.to_string()))
        }
        ("file", "open") | ("filestream", "new") if has_word(&["create", "truncate"]) => {
            Restated::write(path(0), false, Some(UNKNOWN.to_string()))
        }
        ("file", "readalltext" | "readalllines" | "readlines" | "readallbytes" | "opentext")
        | ("streamreader", "new") => Restated::command("cat", path(0)),
        ("directory", "createdirectory") => Restated::command("mkdir -p --", path(0)),
        _ => return None,
    };
    Some(restated)
}

/// What `[kind]::method(arguments)` gives.
pub fn static_value(kind: &str, method: &str, arguments: &[Values], scope: &Scope) -> Values {
    let text = |index: usize| arguments.get(index).map_or(String::new(), |values| joined(values, " "));
    let path = || items::paths(&one(text(0)), scope).pop().unwrap_or_default();
    match (kind, method) {
        ("io.path", "combine" | "join") => one(joined(&arguments.concat(), "/")),
        ("io.path", "gettemppath") => one(variable("TEMP", scope) + "/"),
        ("io.path", "gettempfilename") => one(inside(&variable("TEMP", scope), "tmp.XXXXXX")),
        ("io.path", "getdirectoryname") if !text(0).ends_with(UNKNOWN) => one(split_last(&path()).0),
        ("io.path", "getfullpath") | ("io.fileinfo" | "io.directoryinfo", "new") => vec![item(&path(), scope)],
        ("io.directory", "getfiles" | "getdirectories" | "enumeratefiles" | "enumeratedirectories") => {
            let below = if text(2).eq_ignore_ascii_case("AllDirectories") { "**/" } else { "" };
            let name = if arguments.len() > 1 { text(1) } else { "*".to_owned() };
            vec![item(&inside(&path(), &format!("{below}{name}")), scope)]
        }
        ("io.directory", "getcurrentdirectory") | ("environment", "currentdirectory") => one(scope.text("PWD")),
        ("environment", "getenvironmentvariable") => one(variable(&text(0), scope)),
        ("environment", "getfolderpath") => match text(0).to_lowercase().as_str() {
            "userprofile" => one(with_home("~", scope)),
            "desktop" => one(with_home("~/Desktop", scope)),
            "mydocuments" | "personal" => one(with_home("~/Documents", scope)),
            "applicationdata" => one(variable("APPDATA", scope)),
            "localapplicationdata" => one(variable("LOCALAPPDATA", scope)),
            _ => unknown(),
        },
        // The bytes stand for their text, which `GetString` then hands on.
        ("convert", "frombase64string") => one(decoded(&text(0))),
        ("text.encoding", _) => vec![Value::Type(kind.into())],
        ("environment+specialfolder" | "io.searchoption" | "io.filemode", _) => one(method),
        ("string", "empty") => one(""),
        _ => unknown(),
    }
}

/// `target.method(arguments)`, if that is a command.
pub fn command(target: &Value, method: &str, arguments: &[Values], scope: &Scope) -> Option<Restated> {
    let own = || items::paths(std::slice::from_ref(target), scope);
    let with_other = || [own(), items::paths(arguments.first().map_or(&[], |it| it), scope)].concat();
    Some(match (target, method) {
        (Value::Item(_), "delete") => Restated::command(if arguments.is_empty() { "rm --" } else { "rm -r --" }, own()),
        (Value::Item(_), "moveto") => Restated::command("mv -T --", with_other()),
        (Value::Item(_), "copyto") => Restated::command("cp -T --", with_other()),
        (Value::Process(_), "kill") => stop(std::slice::from_ref(target)),
        _ => return None,
    })
}
