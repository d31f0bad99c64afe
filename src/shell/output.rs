//! What a command prints, for the few whose output feeds a path, a query or a script.

use std::path::Path;
use std::rc::Rc;

use base64::Engine;

use super::args::Args;
use super::command::Command;
use super::error::Error;
use super::find::Search;
use super::path::normalize;
use super::syntax::unescape;
use super::word::{UNKNOWN, Word, joined};

const MAX_OUTPUT_BYTES: usize = 16 << 20;

pub type Printed = Result<String, Error>;

pub fn output(command: &Command, file: &dyn Fn(&str) -> Rc<str>, repository: Option<&Path>) -> Printed {
    let words = command.arguments();
    let args = || Args::parse(words, "");
    let first = || args().texts().next();
    let input = || command.input.as_deref().map(str::to_owned);
    let line = |path: &Path| format!("{}\n", path.display());
    let known = match command.program() {
        "" | ":" | "true" | "cd" | "set" | "export" | "test" | "[" | "[[" => Some(String::new()),
        "echo" => Some(echo(words)),
        "printf" => Some(printf(Args::parse_leading(words, "").1)?),
        "cat" if first().is_some_and(|name| name != "-") => {
            let files: Vec<_> = args().texts().map(file).collect();
            let fits = files.iter().map(|text| text.len()).sum::<usize>() <= MAX_OUTPUT_BYTES;
            Some(fits.then(|| files.concat()).ok_or(Error::TooComplex)?)
        }
        // A filter prints at most what it was given.
        "cat" | "tee" | "set-content" | "sort" | "uniq" | "head" | "tail" => input(),
        "grep" if args().has("-v") => input(),
        // Of a listing, a search leaves some entries.
        "grep" | "egrep" => input().map(|text| text.replace("*\n", &format!("*{UNKNOWN}.{UNKNOWN}\n"))),
        "rev" => input().map(|text| text.trim_end().chars().rev().collect()),
        "base64" if args().has("-d -D --decode") => input().and_then(|text| decode_base64(&text)),
        "pwd" => Some(line(&command.cwd)),
        "mktemp" => Some(temporary_name(words)),
        "which" | "command" => first().map(|name| line(name.as_ref())),
        "realpath" | "readlink" => first().map(|name| line(&normalize(&command.path(name)))),
        "dirname" => first().filter(|name| !name.ends_with(UNKNOWN)).map(|name| match name.rsplit_once('/') {
            Some((folder, _)) => line(if folder.is_empty() { "/" } else { folder }.as_ref()),
            None => ".\n".to_owned(),
        }),
        "basename" => first().and_then(|name| Path::new(name).file_name()).map(|name| line(name.as_ref())),
        "ls" => Some(listing(&args())),
        "find" | "gfind" | "fd" | "fdfind" => Some(Search::of(command)?.found.join("\n") + "\n"),
        "git" if words.iter().any(|word| word.text == "--show-toplevel") && !command.is_remote => repository.map(line),
        "git" if first() == Some("ls-files") && !args().has("-d --deleted") => Some(tracked_files(words)),
        "git" if args().has("--name-only") => Some(format!("./{UNKNOWN}\n")),
        _ => None,
    };
    Ok(known.unwrap_or_else(|| format!("{UNKNOWN}\n")))
}

/// What `echo` or `printf` prints.
pub fn printed(command: &Command) -> Option<String> {
    let has_own_text = matches!(command.program(), "echo" | "printf");
    has_own_text.then(|| output(command, &|_| Rc::from(""), None).ok())?
}

fn echo(words: &[Word]) -> String {
    let is_flag = |word: &&Word| matches!(&*word.text, "-n" | "-e" | "-E" | "-ne" | "-en");
    let (flags, words) = words.split_at(words.iter().take_while(is_flag).count());
    let has = |letter| flags.iter().any(|flag| flag.text.contains(letter));
    let text = if has('e') { unescape(&joined(words)) } else { joined(words) };
    if has('n') { text } else { text + "\n" }
}

fn printf(words: &[Word]) -> Printed {
    let Some((format, mut values)) = words.split_first() else { return Ok(String::new()) };
    let format = unescape(&format.text).replace('\0', "\n");
    let mut printed = String::new();
    for round in 1.. {
        let left = values.len();
        let mut rest = format.as_str();
        while let Some((before, after)) = rest.split_once('%') {
            let mut after = after.trim_start_matches(|c: char| c.is_ascii_digit() || "-+.#".contains(c)).chars();
            printed += before;
            printed += match after.next() {
                Some('%') => "%",
                _ => values.split_off_first().map_or("", |word| &word.text),
            };
            rest = after.as_str();
        }
        printed += rest;
        if round * format.len() > MAX_OUTPUT_BYTES {
            return Err(Error::TooComplex);
        }
        if values.is_empty() || values.len() == left {
            break;
        }
    }
    Ok(printed)
}

fn decode_base64(text: &str) -> Option<String> {
    let packed: String = text.split_ascii_whitespace().collect();
    String::from_utf8(base64::engine::general_purpose::STANDARD.decode(packed).ok()?).ok()
}

fn temporary_name(words: &[Word]) -> String {
    let args = Args::parse(words, "-p");
    match args.texts().next() {
        Some(template) if !args.has("-t -p --tmpdir") => format!("{template}\n"),
        _ => format!("{}/tmp.XXXXXX\n", args.value("-p --tmpdir").unwrap_or("/tmp")),
    }
}

/// `ls` as globs.
fn listing(args: &Args) -> String {
    let glob = |name: &str| match args.has("-d") || name.contains('*') {
        true => format!("{name}\n"),
        false => format!("{name}/*\n"),
    };
    if args.operands.is_empty() { "*\n".to_owned() } else { args.texts().map(glob).collect() }
}

/// `git ls-files` as globs.
fn tracked_files(words: &[Word]) -> String {
    let args = Args::parse(words, "-x --exclude -C");
    let globs: String = args.texts().skip(1).map(|pathspec| format!("./**/{pathspec}\n")).collect();
    if globs.is_empty() { "./**/*\n".to_owned() } else { globs }
}
