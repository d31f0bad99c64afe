//! The shell commands in a custom command or a skill. Without the mod, no hook sees their output on its way.
//!
//! So one that only reads is run here first, and any other cannot be let through.

use std::process::Command;
use std::time::Duration;

use crate::client::attachments::Attachment;
use crate::client::names::PROJECT_VARIABLE;
use crate::hooks::site::Site;
use crate::shell::{self, Args, is_listed};
use crate::sys::process;

const DEADLINE: Duration = Duration::from_secs(2);

const READERS: &str =
    "cat head tail nl ls pwd echo printf wc grep cut tr jq basename dirname whoami uname test [ true cd";
const READING_GIT_VERBS: &str = "status diff log show rev-parse rev-list ls-files describe blame shortlog merge-base";

/// What each of `lines` prints; or the first that cannot be tried.
pub fn outputs<'a>(lines: &'a [String], site: &Site) -> Result<Vec<Attachment>, &'a str> {
    let printed = |line: &str| {
        site.commands(line, &site.cwd).ok().filter(|commands| commands.iter().all(only_reads))?;
        let mut bash = Command::new(process::find_program("bash")?);
        bash.args(["-c", line])
            .current_dir(&site.cwd)
            .env(PROJECT_VARIABLE, site.project())
            .env("GIT_OPTIONAL_LOCKS", "0");
        let output = process::run(&mut bash, b"", DEADLINE).ok()??;
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].join(&b'\n')).into_owned();
        Some(Attachment { is_standing: false, ..Attachment::standing("the output of its shell command".into(), text) })
    };
    lines.iter().map(|line| printed(line).ok_or(line.as_str())).collect()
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
        program => is_listed(READERS, program),
    };
    let is_plain = command.assignments.is_empty() && command.words.iter().all(|word| word.value().is_some());
    let is_local = command
        .redirects
        .iter()
        .all(|it| it.target.value().is_some_and(|to| !to.contains("/dev/tcp") && !to.contains("/dev/udp")));
    reads && is_plain && is_local && shell::changes(command).iter().all(|change| change.text == "/dev/null")
}
