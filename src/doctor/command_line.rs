//! What a hook's command would run: its programs, and the scripts that it hands to interpreters.

use std::path::{Path, PathBuf};

use super::finding::Failure;
use super::script::{File, has_word};
use crate::client::names::{PLUGIN_DATA_VARIABLE, PLUGIN_VARIABLE};
use crate::client::{Hook, Origin, Places, hook_shell};
use crate::shell::{self, Command, Context, Dialect, Word, is_listed};
use crate::sys::shells::Shell;
use crate::sys::system::System;

const BUILTINS: &str = ". : [ [[ alias break builtin case cd command continue declare echo eval exec exit export false \
    getopts hash kill let local mapfile popd printf pushd pwd read readarray readonly return set shift shopt source \
    test time trap true type typeset ulimit umask unset wait disown";

/// Programs that run their arguments with the PATH that they were given.
const PLAIN_WRAPPERS: &str = "sh bash dash env exec command eval xargs timeout nohup nice time";

const SHELLS: &str = "sh bash dash zsh . source";

/// Programs that take a script, by their names without a version.
const INTERPRETERS: &str = "python node bun deno tsx ts-node ruby perl php pwsh powershell uv";

pub const SCRIPT_ENDINGS: &str = "sh bash zsh py js mjs cjs ts mts rb pl php ps1";

pub struct CommandLine {
    pub is_exec_form: bool,
    /// Where the shell cannot parse it, as bash would read it; or nothing.
    pub commands: Vec<Command>,
    pub syntax_error: Option<String>,
    /// Whether some of it runs only at times, or has its failure caught.
    pub has_branches: bool,
    pub uses: Vec<Use>,
}

/// A program or a script that a command names.
pub struct Use {
    pub word: Word,
    /// `None` for a program to look up on PATH.
    pub path: Option<PathBuf>,
    /// The program that it is handed to, if it is not run itself.
    pub interpreter: Option<String>,
    /// Whether the line first tests that it exists.
    pub is_tested: bool,
    /// Whether its path starts from wherever the model has gone.
    pub follows_cwd: bool,
    /// How the hook ends if this exits with 2.
    worst_failure: Failure,
}

impl Use {
    /// How the hook ends if this cannot run; `exits_2` says how this alone would.
    pub fn failure(&self, exits_2: bool) -> Failure {
        if self.worst_failure == Failure::Blocks && !exits_2 { Failure::Fails } else { self.worst_failure }
    }

    /// The dialect that reads `file`, if it is a shell script. `sh` is what `/bin/sh` speaks.
    pub fn dialect(&self, file: &File, sh: Dialect) -> Option<Dialect> {
        let by_ending = file.path.extension().is_none_or(|ending| ending == "sh").then_some("sh");
        match self.interpreter.as_deref().or(file.interpreter()).or(by_ending)?.rsplit('/').next()? {
            _ if file.text.is_empty() => None,
            "bash" => Some(Dialect::Bash),
            "dash" => Some(Dialect::Posix),
            "sh" => Some(sh),
            _ => None,
        }
    }
}

impl CommandLine {
    pub fn of_program(path: &Path) -> CommandLine {
        let commands = vec![Command {
            words: vec![Word { text: path.to_string_lossy().into(), raw: "".into() }],
            ..Command::default()
        }];
        let mut line =
            CommandLine { is_exec_form: true, commands, syntax_error: None, has_branches: false, uses: Vec::new() };
        line.uses = line.find_uses("", false);
        line
    }

    /// `None` where there is nothing that a POSIX shell or the client would run.
    pub fn of(hook: &Hook, places: &Places, dialect: Dialect, variables: &[(String, String)]) -> Option<CommandLine> {
        let handler = &hook.handler;
        let text = handler.command().filter(|text| !text.trim().is_empty() && !text.contains("${user_config."))?;
        let mut variables = variables.to_vec();
        variables.push(("HOME".into(), places.home.to_string_lossy().into()));
        variables.push((PLUGIN_VARIABLE.into(), String::new()));
        variables.extend(hook.source.variables(places));
        let context = Context { dialect, cwd: places.project.clone(), variables, repository: None };
        let (commands, syntax_error) = match handler.args() {
            Some(args) => {
                let word = |raw: &str| Word { text: hook.source.expand(raw, places), raw: raw.into() };
                let words = [text].into_iter().chain(args).map(word).collect();
                (vec![Command { words, cwd: context.cwd, ..Command::default() }], None)
            }
            None if hook_shell::of(handler) == Some(&Shell::PowerShell) => return None,
            None => match shell::analyze(text, &context) {
                Ok(commands) => (commands, None),
                Err(shell::Error::TooComplex) => return None,
                Err(shell::Error::Syntax { message, .. }) => (
                    shell::analyze(text, &Context { dialect: Dialect::Bash, ..context }).unwrap_or_default(),
                    Some(message),
                ),
            },
        };
        let is_exec_form = handler.args().is_some();
        let tests = commands.iter().any(|command| is_test(command) || is_listed("grep xargs find", command.program()));
        let has_branches = !is_exec_form
            && (tests || text.contains("||") || ["if", "case", "while", "for"].iter().any(|it| has_word(text, it)));
        let mut line = CommandLine { is_exec_form, commands, syntax_error, has_branches, uses: Vec::new() };
        line.uses = line.find_uses(text, matches!(hook.source.origin, Origin::Plugin { .. }));
        Some(line)
    }

    /// How the line `text` ends if the command at `index` fails.
    pub fn failure_of(&self, index: usize, text: &str, exits_2: bool) -> Failure {
        let is_last = self.commands[index + 1..].iter().all(|later| later.parent.is_some());
        let decides_exit = (is_last || !text.contains([';', '|', '\n', '('])) && !text.trim_end().ends_with('&');
        match () {
            () if self.has_branches => Failure::Sometimes,
            () if !decides_exit => Failure::Partly,
            () if exits_2 => Failure::Blocks,
            () => Failure::Fails,
        }
    }

    fn find_uses(&self, text: &str, is_plugins: bool) -> Vec<Use> {
        let changes_path =
            text.contains("PATH=") || self.commands.iter().any(|it| matches!(it.program(), "." | "source"));
        let changes_folder = self.commands.iter().any(|command| matches!(command.program(), "cd" | "pushd"));
        let mut uses: Vec<Use> = Vec::new();
        for (index, command) in self.commands.iter().enumerate().filter(|(_, command)| !command.is_remote) {
            let Some(first) = command.words.first() else { continue };
            let mut wrappers = std::iter::successors(command.parent, |parent| self.commands[*parent].parent);
            let has_own_path =
                changes_path || wrappers.any(|parent| !is_listed(PLAIN_WRAPPERS, self.commands[parent].program()));
            let is_function =
                text.contains(&format!("{}()", first.text)) || text.contains(&format!("{} ()", first.text));
            let is_known = !self.is_exec_form && is_listed(BUILTINS, &first.text) || has_own_path || is_function;
            let program = (is_path(first) || !is_known).then_some((first, None));
            let script = script_of(command).map(|word| (word, Some(command.program().to_owned())));
            for (word, interpreter) in program.into_iter().chain(script).filter(|(word, _)| word.value().is_some()) {
                let path =
                    (is_path(word) || interpreter.is_some()).then(|| shell::normalize(&command.path(&word.text)));
                // A plugin may build its data folder on first use.
                let is_unknowable = path.as_ref().is_some_and(|path| !shell::is_known(path))
                    || is_plugins && word.raw.contains(PLUGIN_DATA_VARIABLE);
                if is_unknowable
                    || word.text.contains(['*', '?'])
                    || uses.iter().any(|used| used.word.text == word.text)
                {
                    continue;
                }
                uses.push(Use {
                    is_tested: self
                        .commands
                        .iter()
                        .any(|it| is_test(it) && it.arguments().iter().any(|it| it.text == word.text)),
                    follows_cwd: path.is_some()
                        && !changes_folder
                        && !word.text.starts_with(['/', '\\', '~'])
                        && !word.text.contains(':'),
                    word: word.clone(),
                    path,
                    interpreter,
                    worst_failure: self.failure_of(index, text, true),
                });
            }
        }
        uses
    }

    /// `text` with `new` for each word written as `old`; `None` unless those are all that the change would touch.
    pub fn with_word_replaced(&self, text: &str, old: &str, new: &str) -> Option<String> {
        let is_direct = |command: &&Command| command.parent.is_none();
        let mut words: Vec<&Word> =
            self.commands.iter().filter(is_direct).flat_map(words_of).filter(|word| *word.raw == *old).collect();
        words.dedup_by(|one, other| std::rc::Rc::ptr_eq(&one.raw, &other.raw));
        (!words.is_empty() && text.matches(old).count() == words.len()).then(|| text.replace(old, new))
    }
}

/// Its arguments, and the files that it is redirected to.
pub fn words_of(command: &Command) -> impl Iterator<Item = &Word> {
    let files = command.redirects.iter().filter(|redirect| redirect.kind != shell::RedirectKind::Here);
    command.words.iter().chain(files.map(|redirect| &redirect.target))
}

fn is_path(word: &Word) -> bool {
    System::HERE.with_slashes(&word.text).contains('/')
}

fn is_test(command: &Command) -> bool {
    let asks = command.arguments().first().is_some_and(|flag| flag.text.eq_ignore_ascii_case("-v"));
    is_listed("test [ [[ which type hash", command.program()) || command.program() == "command" && asks
}

fn script_of(command: &Command) -> Option<&Word> {
    let program = command.program();
    let is_shell = is_listed(SHELLS, program);
    if !is_shell
        && !is_listed(INTERPRETERS, program.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.'))
    {
        return None;
    }
    // After these the script is given inline, or is found from another folder.
    let ends_search = |text: &str| {
        let short = text.strip_prefix('-').filter(|flags| !flags.starts_with('-') && flags.len() < 4);
        short.is_some_and(|flags| flags.contains(if is_shell { &['c', 's'][..] } else { &['c', 'e', 'E', 'm', 'p'] }))
            || is_listed("- -Command --eval --directory --cwd", text)
    };
    let mut operands = command
        .arguments()
        .iter()
        .take_while(|word| !ends_search(&word.text))
        .filter(|word| !word.text.starts_with('-'));
    let has_ending =
        |word: &&Word| word.text.rsplit_once('.').is_some_and(|(_, ending)| is_listed(SCRIPT_ENDINGS, ending));
    let reach = if is_listed("pwsh powershell", program) { 3 } else { 2 };
    operands
        .clone()
        .take(reach)
        .find(has_ending)
        .or_else(|| operands.next().filter(|word| is_path(word) && program != "uv"))
}
