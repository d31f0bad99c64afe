//! What `pwsh`, `powershell` and `cmd` are told to run.

use base64::Engine;

use crate::shell::args::is_listed;
use crate::shell::word::{UNKNOWN, Word, joined};

pub fn is_windows_shell(program: &str) -> bool {
    ["pwsh", "powershell", "cmd"].iter().any(|name| name.eq_ignore_ascii_case(program))
}

pub enum Launch<'a> {
    Text(String),
    /// A script, and its arguments.
    File(&'a [Word]),
    Input,
}

/// What it runs, and the folder that it is told to start in.
pub fn of_powershell<'a>(program: &str, mut words: &'a [Word]) -> (Launch<'a>, Option<&'a str>) {
    const VALUED: &str = "executionpolicy windowstyle inputformat outputformat configurationname configurationfile \
                          custompipename settingsfile psconsolefile version encodedarguments";
    let mut folder = None;
    while let Some((word, rest)) = words.split_first() {
        let is_flag = word.text.starts_with('-') || word.text.rfind('/') == Some(0);
        let flag = word.text.trim_start_matches(['-', '/']).to_lowercase();
        let is = |name: &str| name.starts_with(&flag);
        let first = rest.first().map_or("", |word| &word.text);
        let launch = match flag.as_str() {
            "" => Launch::Input,
            // Given no flag, the old PowerShell takes a command, and the new one a file.
            _ if !is_flag && program.eq_ignore_ascii_case("powershell") => Launch::Text(joined(words)),
            _ if !is_flag => Launch::File(words),
            _ if (is("command") || is("file")) && first == "-" => Launch::Input,
            _ if is("command") => Launch::Text(joined(rest)),
            "cwa" | "commandwithargs" => Launch::Text(first.to_owned()),
            _ if is("file") => Launch::File(rest),
            _ if flag == "ec" || is("encodedcommand") => Launch::Text(decoded(first)),
            _ => {
                let names_folder = flag == "wd" || flag.len() > 1 && is("workingdirectory");
                let takes_value = is_listed("ep if of ea", &flag) || flag != "i" && VALUED.split(' ').any(is);
                folder = folder.or(names_folder.then_some(first));
                words = if names_folder || takes_value { rest.get(1..).unwrap_or_default() } else { rest };
                continue;
            }
        };
        return (launch, folder);
    }
    (Launch::Input, folder)
}

/// Base64 of UTF-16, as PowerShell encodes a command, or of UTF-8.
pub fn decoded(text: &str) -> String {
    let packed: String = text.split_ascii_whitespace().collect();
    let Ok(bytes) = base64::engine::general_purpose::STANDARD.decode(packed) else { return UNKNOWN.to_string() };
    let encoding = if bytes.contains(&0) { encoding_rs::UTF_16LE } else { encoding_rs::UTF_8 };
    encoding.decode(&bytes).0.into_owned()
}

/// The line after `/c` or `/k`, which Git Bash spells `//c`.
pub fn of_cmd(words: &[Word]) -> Launch<'_> {
    let starts_line = |word: &Word| {
        let switch = word.text.rsplit('/').next().unwrap_or_default();
        word.text.starts_with('/') && !word.text.contains(' ') && is_listed("c k r", &switch.to_lowercase())
    };
    let line = match (words.iter().position(starts_line), words) {
        (Some(at), _) => command_line(&words[at + 1..]),
        // `/c"dir a"` needs no space.
        (None, [only]) if let Some(("/c" | "/C", line)) = only.text.split_at_checked(2) => line.to_owned(),
        (None, _) => return Launch::Input,
    };
    // cmd drops the first quote and the last, unless they are around the name of a program.
    let quoted = line.strip_prefix('"').and_then(|rest| rest.rsplit_once('"'));
    let is_program = |text: &str| {
        let has_folder = text.split(' ').next().is_some_and(|first| first.contains('\\'));
        has_folder && !text.contains(['"', '&', '|']) && [".exe", ".bat", ".cmd"].iter().any(|it| text.ends_with(it))
    };
    Launch::Text(
        quoted.filter(|(text, _)| !is_program(text)).map_or(line.clone(), |(text, rest)| [text, rest].concat()),
    )
}

/// A program on Windows gets its words as one text, with quotes around those that hold a space.
pub fn command_line(words: &[Word]) -> String {
    let quoted = |word: &Word| match word.text.is_empty() || word.text.contains(' ') {
        true => format!("\"{}\"", word.text),
        false => word.text.clone(),
    };
    Vec::from_iter(words.iter().map(quoted)).join(" ")
}
