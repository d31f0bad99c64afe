//! What a command carries in a language other than the shell's, restated as commands that the rules know.

use super::script::{self, Action};
use super::{lists, query};
use crate::hooks::git::Git;
use crate::hooks::site::Site;
use crate::shell::{self, Args, Command, Error, UNKNOWN, Word};

/// Each list is one line's worth of commands.
pub fn implied_commands(command: &Command, site: &Site) -> Result<Vec<Vec<Command>>, Error> {
    let mut implied = Vec::new();
    for action in actions(command, site)? {
        site.spend(1)?;
        let here = |words: Vec<String>| {
            let words = words.iter().map(|text| Word::literal(text)).collect();
            Command {
                words,
                cwd: command.cwd.clone(),
                is_remote: command.is_remote,
                system: command.system,
                ..Command::default()
            }
        };
        implied.push(match action {
            Action::Words(words) => vec![here(words)],
            Action::Query(text) => query::statements(&text, site)?.into_iter().map(here).collect(),
            Action::Shell(line) => match site.commands(shell::Dialect::Bash, &line, &command.cwd) {
                Ok(commands) => {
                    site.spend(commands.iter().map(|inner| 1 + inner.words.len()).sum::<usize>() + line.len() / 256)?;
                    commands
                        .into_iter()
                        .map(|it| Command { is_remote: it.is_remote || command.is_remote, ..it })
                        .collect()
                }
                // The call was only guessed to take a shell command.
                Err(Error::Syntax { .. }) => continue,
                Err(error) => return Err(error),
            },
        });
    }
    Ok(implied)
}

fn actions(command: &Command, site: &Site) -> Result<Vec<Action>, Error> {
    let program = command.program();
    let texts = || command.arguments().iter().map(|word| word.text.as_str());
    Ok(match program {
        "" => Vec::new(),
        "git" => git_action(command).into_iter().collect(),
        "yarn" | "pnpm" | "bun" if let Some(action) = installed_program(command) => vec![action],
        "tmux" if texts().next() == Some("send-keys") => texts().map(|keys| Action::Shell(keys.to_owned())).collect(),
        // Whatever program a variable or a glob names, these flags are rm's.
        _ if program.contains([UNKNOWN, '*', '?']) && texts().any(|text| shell::is_listed("-rf -fr -Rf", text)) => {
            vec![Action::Words(["rm"].into_iter().chain(texts()).map(str::to_owned).collect())]
        }
        _ if texts().any(|text| text == ":memory:") => Vec::new(),
        _ if lists::has("database clients", program)
            || texts().take(6).any(|it| lists::has("database subcommands", it)) =>
        {
            // A lone word is a name or a key.
            let queries = texts().map(flag_value).filter(|text| text.contains(char::is_whitespace));
            queries.chain(command.input.as_deref()).map(|text| Action::Query(text.to_owned())).collect()
        }
        // ClickHouse takes statements over HTTP.
        "curl" if texts().any(|text| text.contains(":8123")) => {
            texts().map(|it| Action::Query(it.to_owned())).collect()
        }
        _ if lists::has("interpreters", program) => {
            let found: Result<Vec<_>, _> =
                scripts(command).into_iter().map(|code| script::actions(code, program, site)).collect();
            found?.into_iter().flatten().collect()
        }
        _ => Vec::new(),
    })
}

/// These package managers run an installed program by its bare name, as in `yarn rimraf`.
fn installed_program(command: &Command) -> Option<Action> {
    let (flags, words) = Args::parse_leading(command.arguments(), "-C -F --cwd --dir --filter");
    let mut words = words.iter().map(|word| word.text.clone()).skip_while(|text| text == "run").peekable();
    let is_program = !flags.has("-e -p --eval --print") && !lists::has("package manager verbs", words.peek()?);
    is_program.then(|| Action::Words(words.collect()))
}

/// The value in `--execute=...` or `-Nse...`; any other word as it is.
fn flag_value(text: &str) -> &str {
    match text.strip_prefix('-') {
        Some(flag) if flag.starts_with('-') && !flag.starts_with("- ") => {
            flag.split_once('=').map_or("", |(_, value)| value)
        }
        Some(flag) if flag.starts_with(char::is_alphabetic) => {
            flag.split_once(['c', 'e', 'q', 'Q']).map_or("", |it| it.1)
        }
        _ => text,
    }
}

/// The code given to an interpreter. What a script file gets as arguments or input is data.
fn scripts(command: &Command) -> Vec<&str> {
    const CODE_FLAGS: &str = "-c -e -E --eval --print --execute --command";
    let program = command.program();
    let own_flag = match program {
        "php" => "-r",
        "node" | "bun" => "-p",
        _ => "",
    };
    let code_flags = format!("{CODE_FLAGS} {own_flag}");
    let valued = match program {
        _ if program.starts_with("py") => "-m -W -X",
        _ if program.ends_with("awk") => "-F -v",
        _ => "-M -I -m -F",
    };
    // Python's `-E` takes no code.
    let code_flags = if program.starts_with("py") { "-c".to_owned() } else { code_flags };
    let args = Args::parse(command.arguments(), &format!("{code_flags} {valued}"));
    let mut code: Vec<&str> = args.values(&code_flags).collect();
    let after_verb = args.texts().skip_while(|text| !shell::is_listed("eval runner", text)).nth(1);
    code.extend(after_verb.or(args.texts().next().filter(|_| program.ends_with("awk"))));
    let is_console =
        program.starts_with("mongo") || args.texts().any(|it| shell::is_listed("shell console c tinker", it));
    if code.is_empty() && !args.has("-m") && (is_console || args.texts().next().is_none_or(|first| first == "-")) {
        code.extend(command.input.as_deref());
    }
    code
}

/// Spells out what git works out for itself: an alias given with `-c`, and a `checkout` of files.
fn git_action(command: &Command) -> Option<Action> {
    let git = Git::of(command)?;
    let quoted = |words: &mut dyn Iterator<Item = &str>| {
        words.map(|it| shlex::try_quote(it).unwrap_or_default()).collect::<Vec<_>>().join(" ")
    };
    let folder = git.folder.to_string_lossy();
    let is_alias = |name: &str| name.eq_ignore_ascii_case(&format!("alias.{}", git.verb));
    let Some((_, meaning)) =
        git.settings.iter().rev().filter_map(|it| it.split_once('=')).find(|(name, _)| is_alias(name))
    else {
        let paths = git.checked_out().filter(|_| !git.args().has("--ours --theirs"))?;
        return Some(Action::Words(
            ["git", "-C", &folder, "restore", "--"].into_iter().chain(paths).map(str::to_owned).collect(),
        ));
    };
    // One alias may call another.
    let others =
        git.settings.iter().filter(|it| !is_alias(it.split('=').next().unwrap_or(it))).flat_map(|it| ["-c", it]);
    let start = quoted(&mut ["git", "-C", &folder].into_iter().chain(others));
    let arguments = quoted(&mut git.words.iter().map(|word| word.text.as_str()));
    Some(Action::Shell(
        meaning.strip_prefix('!').map_or(format!("{start} {meaning} {arguments}"), |it| format!("{it} {arguments}")),
    ))
}
