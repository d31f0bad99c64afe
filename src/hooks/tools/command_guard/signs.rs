//! Harm that shows only in several commands together.

use super::lists;
use crate::shell::{self, Args, Command, UNKNOWN};

/// The shell that runs `command`, if all of that is a variable's value or text put together in a pipe. A tool's own
/// output, as in `eval "$(ssh-agent)"`, is trusted like the tool.
pub fn blind_shell<'c>(command: &Command, commands: &'c [Command]) -> Option<&'c Command> {
    let is_unknown = |word: &shell::Word| word.text.chars().eq([UNKNOWN]);
    let shell = &commands[command.parent.filter(|_| matches!(&command.words[..], [only] if is_unknown(only)))?];
    let is_variable = |word: &shell::Word| is_unknown(word) && !word.raw.contains(['(', '`']);
    let is_built =
        shell.piped_from.is_some_and(|from| lists::has("programs that build text", commands[from].program()));
    let reads_commands =
        shell.program() == "eval" || shell::is_shell(shell.program()) || shell::is_windows_shell(shell.program());
    (reads_commands && (is_built || shell.arguments().last().is_some_and(is_variable))).then_some(shell)
}

/// `pkill node`, or `kill` with the ids that a search for that name gives.
pub fn kills_a_runtime(command: &Command, commands: &[Command]) -> bool {
    let names_one = |command: &Command| {
        let args = Args::parse(command.arguments(), "-s -u -U -g -G -P -t --signal");
        let is_runtime = |text: &str| {
            lists::has("runtimes", text.replace(['[', ']', '^', '$'], "").to_lowercase().trim_end_matches(".exe"))
        };
        !args.has("-P -n -o --parent --newest --oldest")
            && args.texts().flat_map(|text| text.split('|')).any(is_runtime)
    };
    let searches = |it: &Command| match it.program() {
        "grep" => {
            it.piped_from.is_some_and(|from| commands[from].program() == "ps")
                && commands.iter().filter(|it| is_narrowing(it)).count() == 1
        }
        program => program == "pgrep" || program == "pidof",
    };
    match command.program() {
        "pkill" | "killall" => names_one(command),
        "kill" if command.arguments().iter().any(|word| word.value().is_none()) => {
            commands.iter().any(|it| searches(it) && names_one(it))
        }
        _ => false,
    }
}

fn is_narrowing(command: &Command) -> bool {
    command.program() == "grep" && !Args::parse(command.arguments(), "").has("-v")
}

/// Whether a function calls itself with the arguments that it was given.
pub fn is_recursive(command: &Command, commands: &[Command]) -> bool {
    command.parent.is_some_and(|parent| !command.words.is_empty() && commands[parent].words == command.words)
}
