//! Commands that run other commands.

use std::rc::Rc;

use super::args::{Args, is_listed};
use super::command::Command;
use super::error::Error;
use super::find::Search;
use super::scope::Scope;
use super::syntax::{Dialect, split};
use super::windows::launch::{self, Launch, is_windows_shell};
use super::word::{UNKNOWN, Word, joined};

const TABLE: &str = include_str!("wrappers.txt");
/// Flags that take a value and may come before a subcommand.
const GLOBAL_FLAGS: &str = "-H --host -c --context -n --namespace --kubeconfig -f --file -p --project-name --profile \
                            --env-file --project-directory -C --dir --filter -F -a --app";
/// Bounds the text made by putting each item into a command.
const MAX_FILLED_BYTES: usize = 4 << 20;

pub fn is_shell(program: &str) -> bool {
    is_listed("sh bash dash zsh ksh ash mksh fish csh tcsh", program)
}

#[derive(Clone, Copy)]
pub enum Language {
    Shell(Dialect),
    Cmd,
}

const POWERSHELL: Language = Language::Shell(Dialect::PowerShell);

impl Language {
    fn of_file(name: &str) -> Language {
        match name.rsplit('.').next().unwrap_or_default().to_ascii_lowercase().as_str() {
            "ps1" => POWERSHELL,
            "bat" | "cmd" => Language::Cmd,
            _ => Language::Shell(Dialect::Bash),
        }
    }
}

pub enum Runs {
    Words(Vec<Word>),
    Script(String, Language),
}

/// What a wrapper runs, and how that differs from running it directly.
pub struct Handover {
    pub runs: Runs,
    /// Whether a `cd` or an assignment inside outlasts it.
    pub shares_shell: bool,
    is_remote: bool,
    uses_up_input: bool,
    folder: Option<String>,
    variables: Vec<(String, Vec<String>)>,
}

impl Handover {
    fn of(runs: Runs) -> Self {
        Self { runs, shares_shell: false, is_remote: false, uses_up_input: false, folder: None, variables: Vec::new() }
    }

    fn script(text: &str) -> Self {
        Self::script_in(Language::Shell(Dialect::Bash), text)
    }

    fn script_in(language: Language, text: &str) -> Self {
        Self::of(Runs::Script(text.to_owned(), language))
    }

    fn of_input(command: &Command) -> Option<Self> {
        Some(Self { uses_up_input: true, ..Self::script(command.input.as_deref()?) })
    }

    /// `words` are `$0` and then the arguments.
    fn with_arguments(mut self, words: &[Word]) -> Self {
        let mut texts = words.iter().map(|word| word.text.clone());
        self.variables.push(("0".to_owned(), texts.next().into_iter().collect()));
        self.variables.push(("@".to_owned(), texts.collect()));
        self
    }

    pub fn prepare(&self, scope: &mut Scope) {
        if self.is_remote {
            scope.go_remote();
        }
        if self.uses_up_input {
            (scope.input, scope.piped_from) = (None, None);
        }
        if let Some(folder) = &self.folder {
            scope.change_folder(folder);
        }
        for (name, value) in &self.variables {
            scope.set(name, value.as_slice().into());
        }
    }
}

/// `file` gives a file's text, as far as it is known.
pub fn handovers(command: &Command, file: &dyn Fn(&str) -> Rc<str>) -> Result<Vec<Handover>, Error> {
    let words = command.arguments();
    let from_file = |words: &[Word]| {
        let text =
            Some(file(&words.first()?.text.replace('\\', "/"))).filter(|text| text.trim() != UNKNOWN.to_string())?;
        Some(Handover::script_in(Language::of_file(&words[0].text), &text).with_arguments(words))
    };
    let is_standard_input = |words: &[Word]| words.first().is_none_or(|word| is_listed("- /dev/stdin", &word.text));
    let one = match command.program() {
        "" => None,
        "find" | "gfind" | "fd" | "fdfind" => return found_commands(command),
        "xargs" | "parallel" => return item_commands(command),
        "eval" => Some(Handover { shares_shell: true, ..Handover::script(&joined(words)) }),
        "source" | "." if is_standard_input(words) => Handover::of_input(command),
        "source" | "." => from_file(words).map(|handover| Handover { shares_shell: true, ..handover }),
        "trap" => Args::parse_leading(words, "")
            .1
            .split_last()
            .and_then(|(_, rest)| Some(Handover::script(&rest.first()?.text))),
        shell if is_windows_shell(shell) => {
            let (language, (launch, folder)) = match shell.eq_ignore_ascii_case("cmd") {
                true => (Language::Cmd, (launch::of_cmd(words), None)),
                false => (POWERSHELL, launch::of_powershell(shell, words)),
            };
            let handover = match launch {
                Launch::Text(text) => Some(Handover::script_in(language, &text)),
                Launch::Input => command
                    .input
                    .as_ref()
                    .map(|text| Handover { uses_up_input: true, ..Handover::script_in(language, text) }),
                Launch::File(words) => from_file(words).or_else(|| Some(Handover::of(Runs::Words(words.to_vec())))),
            };
            handover.map(|it| Handover { folder: folder.map(|folder| folder.replace('\\', "/")), ..it })
        }
        // These reach bash's reader when they are sent to a Windows machine, as by `ssh`.
        "Remove-Item" => Some(Handover::script_in(POWERSHELL, &launch::command_line(&command.words))),
        "rd" | "del" => Some(Handover::script_in(Language::Cmd, &launch::command_line(&command.words))),
        shell if is_shell(shell) || is_listed("$SHELL ${SHELL}", command.words[0].raw.trim_matches('"')) => {
            let words = &words[words.iter().take_while(|word| word.text.starts_with('+')).count()..];
            match Args::parse_leading(words, "-o -O --rcfile --init-file") {
                (args, _) if args.has("-n --version --help") => None,
                (args, [script, rest @ ..]) if args.has("-c") => {
                    Some(Handover::script(&script.text).with_arguments(rest))
                }
                (args, rest) if args.has("-s") || is_standard_input(rest) => Handover::of_input(command),
                (_, rest) => from_file(rest),
            }
        }
        _ if command.words[0].text.contains('/')
            && let Some(script) = from_file(&command.words)
            && matches!(&script.runs, Runs::Script(text, _) if is_shell_script(text)) =>
        {
            Some(script)
        }
        program => rows_of(program).find_map(|row| by_row(row, command)),
    };
    Ok(one.into_iter().collect())
}

fn is_shell_script(text: &str) -> bool {
    let shebang = text.strip_prefix("#!").and_then(|rest| rest.lines().next());
    shebang.is_none_or(|line| line.split([' ', '/']).any(is_shell))
}

/// The rows of the table for `program`, without their first column.
fn rows_of(program: &str) -> impl Iterator<Item = &'static str> {
    let program = if program.starts_with("python") { "python" } else { program };
    let is_whole =
        move |at: &usize| TABLE[..*at].ends_with([' ', '\n']) && TABLE[at + program.len()..].starts_with(' ');
    memchr::memmem::find_iter(TABLE.as_bytes(), program).filter(is_whole).filter_map(move |at| {
        let start = TABLE[..at].rfind('\n').map_or(0, |newline| newline + 1);
        let (programs, row) = TABLE[start..].lines().next()?.split_once('|')?;
        (at < start + programs.len()).then_some(row)
    })
}

fn by_row(row: &str, command: &Command) -> Option<Handover> {
    let mut columns = row.split('|');
    let [subcommand, traits, valued, script_flags, folder_flags] =
        std::array::from_fn(|_| columns.next().unwrap_or(""));
    let has = |name| is_listed(traits, name);
    let mut words = command.arguments();
    for expected in subcommand.split_ascii_whitespace() {
        if !expected.starts_with('-') {
            words = Args::parse_leading(words, &[GLOBAL_FLAGS, valued].join(" ")).1;
        }
        words.split_off_first().filter(|word| word.text == expected)?;
    }
    if has("after") {
        let flag = words.iter().position(|word| is_listed(valued, &word.text))?;
        return Some(Handover::of(Runs::Words(words[flag + 1..].to_vec())));
    }
    let valued = [valued, script_flags, folder_flags].join(" ");
    let (args, mut rest) =
        if has("flagged") { (Args::parse(words, &valued), &[][..]) } else { Args::parse_leading(words, &valued) };
    if has("lookup") && args.has("-v -V") {
        return None;
    }
    let mut script = args.value(script_flags);
    if rest.first().is_some_and(|word| word.text == "-") {
        rest = &rest[1..];
    }
    if has("operand") && rest.split_off_first().is_some() {
        let later;
        (later, rest) = Args::parse_leading(rest, &valued);
        script = script.or(later.value(script_flags));
    }
    if has("dashes") {
        rest = words.iter().position(|word| word.text == "--").map_or(rest, |dashes| &words[dashes + 1..]);
    }
    let mut variables = Vec::new();
    while let Some((name, value)) = rest.first().and_then(|word| word.text.split_once('=')).filter(|_| has("assigns")) {
        variables.push((name.to_owned(), vec![value.to_owned()]));
        rest = &rest[1..];
    }
    let handover = match script {
        Some(script) => Handover::script(&format!("{script} {}", joined(rest))),
        None if rest.is_empty() => Handover::of_input(command).filter(|_| has("shell"))?,
        None if has("joins") => Handover::script(&joined(rest)),
        None => Handover::of(Runs::Words(rest.to_vec())),
    };
    let folder = args.value(folder_flags).map(str::to_owned);
    Some(Handover { shares_shell: has("builtin"), is_remote: has("remote"), folder, variables, ..handover })
}

fn found_commands(command: &Command) -> Result<Vec<Handover>, Error> {
    let search = Search::of(command)?;
    let mut size = 0;
    let filled = search
        .commands
        .iter()
        .map(|words| fill(words, "{}", &search.found, command.program().starts_with("fd"), &mut size));
    Ok(filled.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
}

fn item_commands(command: &Command) -> Result<Vec<Handover>, Error> {
    let valued = "-a -d -E -I -J -L -n -P -s -j --arg-file --delimiter --max-args --max-procs --max-lines --jobs";
    let (args, rest) = Args::parse_leading(command.arguments(), valued);
    let (words, listed) = rest.split_at(rest.iter().position(|word| word.text == ":::").unwrap_or(rest.len()));
    let by_line = command.program() == "parallel" || args.has("-0 -d -I -J -i --null --delimiter --replace");
    let mut items: Vec<String> = match &command.input {
        _ if !listed.is_empty() => listed[1..].iter().map(|word| word.text.clone()).collect(),
        Some(input) if input.len() > MAX_FILLED_BYTES / 16 => return Err(Error::TooComplex),
        Some(input) if by_line => {
            input.split(['\n', '\0']).filter(|line| !line.trim().is_empty()).map(str::to_owned).collect()
        }
        Some(input) => split(input).unwrap_or_else(|| input.split_ascii_whitespace().map(str::to_owned).collect()),
        None => Vec::new(),
    };
    if items.is_empty() {
        items.push(UNKNOWN.to_string());
    }
    // `parallel` takes its command as one string too, and with none runs each item.
    let parts: Vec<Word>;
    let words = match words {
        [] if command.program() == "parallel" => {
            return Ok(items.iter().map(|item| Handover { uses_up_input: true, ..Handover::script(item) }).collect());
        }
        [only] if command.program() == "parallel" => {
            parts = only.text.splitn(1000, ' ').map(Word::literal).collect();
            &parts
        }
        // Each item is a script of its own.
        [shell, .., flag] if is_shell(&shell.text) && flag.text.starts_with('-') && flag.text.ends_with('c') => {
            parts = words.iter().cloned().chain([Word::literal("{}")]).collect();
            &parts
        }
        _ => words,
    };
    fill(words, args.value("-I -J --replace").unwrap_or("{}"), &items, true, &mut 0)
}

/// One command for each item where `words` hold the placeholder; otherwise one command, perhaps with all items added.
fn fill(
    words: &[Word],
    placeholder: &str,
    items: &[String],
    appends: bool,
    size: &mut usize,
) -> Result<Vec<Handover>, Error> {
    let run = |words| Handover { uses_up_input: true, ..Handover::of(Runs::Words(words)) };
    let uses: usize = words.iter().map(|word| word.text.matches(placeholder).count()).sum();
    if words.is_empty() {
        return Ok(Vec::new());
    }
    if uses == 0 {
        let added = items.iter().filter(|_| appends).map(|item| Word::literal(item));
        return Ok(vec![run(words.iter().cloned().chain(added).collect())]);
    }
    let template_size: usize = words.iter().map(|word| word.text.len() + size_of::<Word>()).sum();
    *size += items.iter().map(|item| template_size + uses * item.len()).sum::<usize>();
    if *size > MAX_FILLED_BYTES {
        return Err(Error::TooComplex);
    }
    let filled = |item: &String| {
        run(words
            .iter()
            .map(|word| Word { text: word.text.replace(placeholder, item), raw: word.raw.clone() })
            .collect())
    };
    Ok(items.iter().map(filled).collect())
}
