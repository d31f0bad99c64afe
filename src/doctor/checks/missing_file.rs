use std::path::PathBuf;

use crate::client::names::{PLUGIN_VARIABLE, PROJECT_VARIABLE};
use crate::doctor::check::Check;
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, Place};
use crate::shell::{self, Command, Dialect, RedirectKind};
use crate::sys::program::is_versioned;
use crate::sys::system::System;

pub const CHECK: Check = Check {
    name: "missing-file",
    about: "A command names a script or a program by a path where there is none. `python3` and `sh` then exit with \
        2, which the client takes for a block. With `args` there is no shell, so `~` and `$HOME` stay as \
        written.",
    bad: r#""command": "python3", "args": ["~/hooks/check.py"]"#,
    good: r#""command": "python3 ~/hooks/check.py""#,
    find,
};

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    let mut findings = Vec::new();
    for (hook, used) in exam.uses().filter(|(_, used)| !used.is_tested) {
        let Some(path) = &used.path else { continue };
        let file = exam.file(path);
        let is_split =
            super::unquoted_path::is_unquoted(&used.word.raw) && exam.places.project.to_string_lossy().contains(' ');
        // A missing interpreter fails first, and is reported by itself.
        let interpreter =
            used.interpreter.as_deref().filter(|name| exam.program(name).is_some() || matches!(*name, "." | "source"));
        if file.as_ref().is_some_and(|file| !file.is_folder || used.interpreter.is_some())
            || is_split && hook.handler.args().is_none()
        {
            continue;
        }
        // Node and its kin try endings of their own.
        let tries_endings =
            path.extension().is_none() && matches!(interpreter, Some("node" | "bun" | "tsx" | "ts-node"));
        if tries_endings && ["js", "ts"].iter().any(|ending| path.with_extension(ending).exists()) {
            continue;
        }
        let exits_2 = !hook.lacks_its_plugin()
            && interpreter.is_some_and(|name| {
                name.starts_with("python")
                    || matches!(name, "perl" | "uv" | "dash")
                    || matches!(name, "sh" | ".") && exam.dialect == Dialect::Posix
            });
        let in_exec_form = format!("write the full path or ${{{PROJECT_VARIABLE}}}, or drop `args`");
        let (problem, advice) = if hook.handler.args().is_some() && used.word.text.starts_with(['~', '$']) {
            (
                format!("`{}` is not expanded, since with `args` there is no shell", used.word.text),
                in_exec_form.as_str(),
            )
        } else if used.word.raw.contains(PLUGIN_VARIABLE) && !hook.source.has_plugin_folder() {
            (format!("`{PLUGIN_VARIABLE}` is set only for a plugin's hooks"), "write the script's own path")
        } else if file.is_some() {
            (format!("{} is a folder", path.display()), "name the program in it")
        } else if used.word.raw.contains('\\') && !used.word.text.contains('\\') {
            (format!("the shell drops the backslashes of `{}`", used.word.raw), "write the path with forward slashes")
        } else if used.word.text.get(1..2) == Some(":") && System::HERE != System::Windows {
            (format!("{} does not exist", used.word.text), "use a path that every system has")
        } else if is_versioned(used.word.text.as_ref()) {
            (
                format!("{} does not exist; its version is probably stale", path.display()),
                "use a path without a version, or the program's name",
            )
        } else {
            (format!("{} does not exist", path.display()), "correct the path, or remove the hook")
        };
        findings.push(Finding::of_failure(hook, Place::of(hook), problem, used.failure(exits_2)).advise(advice));
    }
    for (hook, line) in exam.lines().filter(|(_, line)| !line.commands.iter().any(|it| it.program() == "mkdir")) {
        let mut needed = line
            .commands
            .iter()
            .enumerate()
            .flat_map(|(index, it)| folders_needed(it).map(move |folder| (index, folder)));
        let Some((index, folder)) = needed.find(|(_, folder)| shell::is_known(folder) && exam.file(folder).is_none())
        else {
            continue;
        };
        let failure = line.failure_of(
            index,
            hook.handler.text("command"),
            exam.dialect == Dialect::Posix && line.commands[index].parent.is_none(),
        );
        let finding = Finding::of_failure(
            hook,
            Place::of(hook),
            format!("the folder {} does not exist", folder.display()),
            failure,
        );
        findings.push(finding.advise("create it, or correct the path"));
    }
    findings
}

/// The folder that a command changes to, and those that its output is redirected into.
fn folders_needed(command: &Command) -> impl Iterator<Item = PathBuf> {
    let entered = command.arguments().first().filter(|word| command.program() == "cd" && !word.text.starts_with('-'));
    let written = command.redirects.iter().filter(|it| matches!(it.kind, RedirectKind::Write | RedirectKind::Append));
    let parents = written.filter_map(|it| Some(command.path(it.target.value()?).parent()?.to_owned()));
    entered.map(|word| command.path(&word.text)).into_iter().chain(parents).filter(|_| !command.is_remote)
}
