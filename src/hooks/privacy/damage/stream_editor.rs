//! Trying `sed`, `perl -p` or `grep` on a copy of a text, with the real program.
//!
//! The user has not yet allowed the command, so only a script that can do nothing but print is run.

use std::process::Command;
use std::time::Duration;

use crate::shell::{self, is_listed};
use crate::sys::process;

const DEADLINE: Duration = Duration::from_secs(2);

pub struct Editor<'a> {
    program: &'a str,
    flags: Vec<String>,
    scripts: Vec<&'a str>,
    pub files: Vec<&'a str>,
}

impl<'a> Editor<'a> {
    pub fn of(command: &'a shell::Command) -> Option<Editor<'a>> {
        let program = command.program();
        let harmless_flags = match program {
            "sed" | "gsed" => "nErzsu",
            "perl" => "p0w7l",
            "grep" => "vEFiwx",
            _ => return None,
        };
        let mut editor = Editor { program, flags: Vec::new(), scripts: Vec::new(), files: Vec::new() };
        let mut words = command.arguments().iter().map(|word| word.text.as_str());
        while let Some(word) = words.next() {
            match word.strip_prefix('-') {
                // BSD's sed takes the ending of its backup as a word of its own.
                None if word.is_empty() || editor.scripts.is_empty() && is_listed(".bak .orig .tmp", word) => {}
                None => editor.files.push(word),
                Some("-") => {}
                Some("-regexp-extended") => editor.flags.push("-E".to_owned()),
                Some(long) if long.starts_with("-in-place") => {}
                Some(letters) => {
                    let rest = letters.trim_start_matches(|letter| harmless_flags.contains(letter));
                    let kept = &letters[..letters.len() - rest.len()];
                    editor.flags.extend((!kept.is_empty()).then(|| format!("-{kept}")));
                    match rest {
                        "e" => editor.scripts.push(words.next()?),
                        _ if rest.is_empty() || rest.starts_with('i') => {}
                        _ => return None,
                    }
                }
            }
        }
        if editor.scripts.is_empty() && program != "perl" && !editor.files.is_empty() {
            editor.scripts.push(editor.files.remove(0));
        }
        let script = editor.scripts.join("\n");
        let is_perl_loop = program == "perl" && editor.flags.iter().any(|flag| flag.contains('p'));
        let is_inert = match program {
            "perl" => is_perl_loop && only_substitutes(&script).is_some(),
            _ => program == "grep" || only_edits(&script).is_some(),
        };
        (is_inert && !editor.scripts.is_empty() && !script.contains(shell::UNKNOWN)).then_some(editor)
    }

    pub fn apply(&self, text: &str) -> Option<String> {
        let mut command = Command::new(process::find_program(self.program)?);
        command.args(&self.flags).args(self.scripts.iter().flat_map(|script| ["-e", script]));
        let output = process::run(&mut command, text.as_bytes(), DEADLINE).ok()??;
        (output.status.success() || output.stderr.is_empty())
            .then(|| String::from_utf8_lossy(&output.stdout).into_owned())
    }
}

/// Whether a script of sed has only commands that neither read, write nor run anything.
fn only_edits(script: &str) -> Option<()> {
    let mut rest = script;
    loop {
        rest =
            rest.trim_start_matches(|it: char| it.is_whitespace() || it.is_ascii_digit() || ";{}$,+~!I".contains(it));
        let mut letters = rest.chars();
        rest = match letters.next() {
            None => return Some(()),
            Some('/') => after_part(letters.as_str(), '/', true)?,
            Some('s' | 'y') => after_substitution(letters.as_str(), "gpiImM0123456789")?,
            Some('a' | 'i' | 'c') => after_part(letters.as_str(), '\n', false).unwrap_or_default(),
            Some(letter) if "dDpPnNgGhHxq=".contains(letter) => letters.as_str(),
            Some(_) => return None,
        };
    }
}

/// Whether a script of Perl is substitutions alone, with no code inside them.
fn only_substitutes(script: &str) -> Option<()> {
    // Code runs in braces, and in the index of a variable.
    let may_run_code = script.contains('{') || script.contains(['$', '@']) && script.contains('[');
    (!may_run_code).then_some(())?;
    let mut rest = script.trim();
    while !rest.is_empty() {
        rest = after_substitution(rest.strip_prefix('s')?, "gims")?.trim_start_matches([';', ' ', '\n']);
    }
    Some(())
}

/// What follows `/old/new/flags`.
fn after_substitution<'a>(text: &'a str, flags: &str) -> Option<&'a str> {
    let delimiter = text.chars().next().filter(|it| "/|#,:@!%~_+^=".contains(*it))?;
    let rest = after_part(after_part(&text[1..], delimiter, true)?, delimiter, false)?;
    let rest = rest.trim_start_matches(|letter| flags.contains(letter)).trim_start_matches(' ');
    (rest.is_empty() || rest.starts_with([';', '\n', '}'])).then_some(rest)
}

/// What follows the first `delimiter` that is not escaped. Programs differ on one in brackets, so that ends the search.
fn after_part(text: &str, delimiter: char, is_pattern: bool) -> Option<&str> {
    let (mut letters, mut open_brackets) = (text.chars(), 0_usize);
    loop {
        match letters.next()? {
            '\\' => drop(letters.next()),
            letter if letter == delimiter => return (open_brackets == 0).then_some(letters.as_str()),
            '[' if is_pattern => {
                open_brackets += 1;
                // First in its brackets, `]` is a letter.
                let rest = letters.as_str();
                letters = rest.strip_prefix("^]").or(rest.strip_prefix(']')).unwrap_or(rest).chars();
            }
            ']' => open_brackets = open_brackets.saturating_sub(1),
            _ => {}
        }
    }
}
