use std::collections::HashMap;
use std::sync::LazyLock;
use std::time::Duration;

use crate::client::{Hook, hook_shell};
use crate::doctor::check::Check;
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Failure, Finding, Place};
use crate::model::Scope;
use crate::shell::{self, Command, Context, Dialect, is_listed};
use crate::sys::process;

pub const CHECK: Check = Check {
    name: "bashism",
    about: "Syntax of bash in a command, or in a script without a bash `#!` line. Commands run in `/bin/sh`, even \
        with `\"shell\": \"bash\"`, and on Debian and Ubuntu that is dash.",
    bad: r#""command": "[[ -f Makefile ]] && make lint""#,
    good: r#""command": "[ -f Makefile ] && make lint""#,
    find,
};

/// What is used, on which line, and whether the shell gives up at once.
type Bashism = (String, usize, bool);

/// Newer releases of dash have it; older ones exit on it.
static HAS_PIPEFAIL: LazyLock<bool> = LazyLock::new(|| {
    let answer = process::run(&mut hook_shell::usual().command("set -o pipefail"), b"", Duration::from_secs(2));
    answer.is_ok_and(|output| output.is_some_and(|output| output.status.success()))
});

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    let mut findings = Vec::new();
    // Where /bin/sh is bash, only what teammates will run matters.
    let matters = |hook: &Hook| exam.dialect == Dialect::Posix || hook.source.scope() == Some(Scope::Project);
    for (hook, line) in
        exam.lines().filter(|(hook, line)| !line.is_exec_form && !line.commands.is_empty() && matters(hook))
    {
        let text = hook.handler.text("command");
        let found = if exam.dialect == Dialect::Posix && line.syntax_error.is_none() {
            in_commands(text, &line.commands)
        } else {
            in_text(text)
        };
        findings.extend(found.map(|found| {
            finding(exam, hook, Place::of(hook), found)
                .advise("use POSIX syntax, or move it to a script that starts with #!/usr/bin/env bash")
        }));
    }
    let mut known = HashMap::new();
    for (hook, used, file) in exam.files().filter(|(hook, _, file)| matters(hook) && !file.text.contains('\r')) {
        if used.dialect(&file, Dialect::Posix) == Some(Dialect::Posix) && file.syntax_error(Dialect::Bash).is_none() {
            let Some(found) = known.entry(file.path.clone()).or_insert_with(|| in_text(&file.text)).clone() else {
                continue;
            };
            let advice =
                if used.interpreter.is_some() { "run it with `bash`" } else { "start it with #!/usr/bin/env bash" };
            findings.push(finding(exam, hook, Place::Line(file.path.clone(), found.1), found).advise(advice));
        }
    }
    findings
}

fn finding<'a>(exam: &Exam, hook: &Hook, place: Place<'a>, (what, _, is_fatal): Bashism) -> Finding<'a> {
    let problem = format!("{what} needs bash, but this runs in /bin/sh");
    match exam.dialect {
        Dialect::Bash | Dialect::PowerShell => {
            Finding::warning(place, problem).so("it fails for teammates whose /bin/sh is dash")
        }
        Dialect::Posix if is_fatal => Finding::of_failure(hook, place, problem, Failure::Blocks),
        Dialect::Posix if what == "`&>`" => {
            Finding::warning(place, problem).so("the command goes to the background, and always seems to succeed")
        }
        Dialect::Posix => Finding::error(place, problem).so("that part fails here, where /bin/sh is not bash"),
    }
}

fn in_text(text: &str) -> Option<Bashism> {
    match shell::analyze(text, &Context { dialect: Dialect::Posix, ..Context::default() }) {
        Ok(commands) => in_commands(text, &commands),
        Err(shell::Error::Syntax { line, .. }) => Some(("some of its syntax".to_owned(), line, true)),
        Err(shell::Error::TooComplex) => None,
    }
}

fn in_commands(text: &str, commands: &[Command]) -> Option<Bashism> {
    let in_bash = |command: &Command| {
        std::iter::successors(command.parent, |it| commands[*it].parent)
            .any(|it| is_listed("bash zsh", commands[it].program()))
    };
    commands.iter().filter(|command| !in_bash(command)).find_map(|command| {
        let what = match command.program() {
            program if is_listed("[[ source declare typeset let shopt pushd popd mapfile readarray", program) => {
                program
            }
            "[" | "test" if command.arguments().iter().any(|word| &*word.raw == "==") => "==",
            "set" if command.arguments().iter().any(|word| word.text == "pipefail") && !*HAS_PIPEFAIL => {
                "set -o pipefail"
            }
            // A plain sh reads `a &> b` as `a &` and then a lone `> b`.
            "" if command.words.is_empty()
                && !command.redirects.is_empty()
                && text.lines().nth(command.line.saturating_sub(1))?.contains(" &>") =>
            {
                "&>"
            }
            _ => return None,
        };
        Some((format!("`{what}`"), command.line, what.starts_with("set")))
    })
}
