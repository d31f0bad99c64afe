//! The shell commands in a custom command or a skill. Without the mod, no hook sees their output on its way.
//!
//! So one that only reads is run here first, and any other cannot be let through.

use std::process::Command;
use std::time::Duration;

use crate::client::attachments::Attachment;
use crate::client::hook_shell;
use crate::client::names::PROJECT_VARIABLE;
use crate::hooks::site::Site;
use crate::shell::{self, Args, Dialect, is_listed};
use crate::sys::process;

const DEADLINE: Duration = Duration::from_secs(2);
/// It takes a second or so to start.
const POWERSHELL_DEADLINE: Duration = Duration::from_secs(4);

const READERS: &str =
    "cat head tail nl ls pwd echo printf wc grep cut tr jq basename dirname whoami uname test [ true cd";
const READING_CMDLETS: &str = "Get-Content Get-ChildItem Get-Location Select-String Write-Output Write-Host";
const READING_GIT_VERBS: &str = "status diff log show rev-parse rev-list ls-files describe blame shortlog merge-base";

/// What each of `lines` prints; or the first that cannot be tried.
pub fn outputs<'a>(lines: &'a [(String, Dialect)], site: &Site) -> Result<Vec<Attachment>, &'a str> {
    let printed = |line: &str, dialect: Dialect| {
        let mut shell = shell_for(dialect)?;
        let commands = site.commands(dialect, line, &site.cwd).ok()?;
        if !commands.iter().all(only_reads) || dialect == Dialect::PowerShell && !is_plain_powershell(line, &commands) {
            return None;
        }
        shell.arg(line).current_dir(&site.cwd).env(PROJECT_VARIABLE, site.project()).env("GIT_OPTIONAL_LOCKS", "0");
        let deadline = if dialect == Dialect::PowerShell { POWERSHELL_DEADLINE } else { DEADLINE };
        let output = process::run(&mut shell, b"", deadline).ok()??;
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].join(&b'\n')).into_owned();
        Some(Attachment { is_standing: false, ..Attachment::standing("the output of its shell command".into(), text) })
    };
    lines.iter().map(|(line, dialect)| printed(line, *dialect).ok_or(line.as_str())).collect()
}

/// The shell that the client would take, ready for a line.
fn shell_for(dialect: Dialect) -> Option<Command> {
    let (program, flags): (_, &[&str]) = match dialect {
        Dialect::PowerShell => (
            process::find_program("pwsh").or_else(|| process::find_program("powershell"))?,
            &["-NoProfile", "-NonInteractive", "-Command"],
        ),
        _ => (hook_shell::usual().bash()?, &["-c"]),
    };
    let mut shell = Command::new(program);
    shell.args(flags);
    Some(shell)
}

/// An expression can do anything without being a command, so only names and literal words may stand in the line.
fn is_plain_powershell(line: &str, commands: &[shell::Command]) -> bool {
    let has_code = line.contains(['$', '(', '[', '{', '@', '&', '#', '`', '<', '>']);
    let names_a_share = line.contains(r"\\") || line.contains("//");
    let is_reader = |command: &shell::Command| {
        let name = command.written.as_deref().and_then(<[_]>::first).map_or("", |word| &word.text);
        is_listed(READING_CMDLETS, name) || name.eq_ignore_ascii_case(command.program())
    };
    !has_code && !names_a_share && !commands.is_empty() && commands.iter().all(is_reader)
}

fn only_reads(command: &shell::Command) -> bool {
    let texts = || command.arguments().iter().map(|word| word.text.as_str());
    let operands = Vec::from_iter(Args::parse(command.arguments(), "").texts());
    let reads = match command.words.first().map_or("true", |word| &word.text) {
        "git" => match texts().next().unwrap_or_default() {
            "branch" | "remote" | "tag" => {
                operands.len() == 1 && texts().skip(1).all(|it| is_listed("-a -r -v -vv --show-current", it))
            }
            verb => {
                is_listed(READING_GIT_VERBS, verb)
                    && !texts().any(|it| it.starts_with("--ou") || it.starts_with("--ext"))
            }
        },
        "find" => {
            !texts().any(|text| ["-exec", "-ok", "-delete", "-fprint", "-fls"].iter().any(|it| text.starts_with(it)))
        }
        "date" => texts().all(|text| text.starts_with('+') || text == "-u"),
        "sort" | "uniq" => operands.is_empty() && texts().all(|text| text.len() <= 3),
        "printf" if texts().any(|text| text.starts_with("-v")) => false,
        program => {
            is_listed(READERS, program)
                || command.written.is_some() && shell::is_pipeline_filter(program) && program != "foreach-object"
        }
    };
    let is_plain = command.assignments.is_empty() && command.words.iter().all(|word| word.value().is_some());
    let is_local = command
        .redirects
        .iter()
        .all(|it| it.target.value().is_some_and(|to| !to.contains("/dev/tcp") && !to.contains("/dev/udp")));
    reads && is_plain && is_local && shell::changes(command).iter().all(|change| change.text == "/dev/null")
}
