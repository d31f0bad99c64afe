//! A line of cmd, with its own commands restated as the Unix commands that do the same.

use super::paths::{beside, folder_in_command, inside, path, split_last, variable};
use super::programs::plain_name;
use crate::shell::args::is_listed;
use crate::shell::command::{Command, Redirect, RedirectKind};
use crate::shell::error::Error;
use crate::shell::host::Host;
use crate::shell::output::Printed;
use crate::shell::scope::Scope;
use crate::shell::word::{UNKNOWN, Word, joined};

const OWN_COMMANDS: &str = "del erase rd rmdir move copy ren rename type md mkdir cd chdir pushd dir";

/// Every branch counts as taken.
pub fn read(text: &str, host: &mut dyn Host, scope: &mut Scope) -> Printed {
    let mut printed = String::new();
    for line in text.replace("^\r\n", "").replace("^\n", "").lines() {
        let first = line.trim_start_matches([' ', '\t', '@']).split(' ').next().unwrap_or_default();
        if !first.eq_ignore_ascii_case("rem") && !first.starts_with(':') {
            printed += &run_line(&tokens(line, host)?, host, scope)?;
        }
    }
    Ok(printed)
}

/// As Windows splits a text into a program's arguments.
pub fn words(text: &str, host: &mut dyn Host) -> Result<Vec<String>, Error> {
    Ok(tokens(text, host)?.into_iter().map(|token| token.text).collect())
}

#[derive(Clone)]
struct Token {
    text: String,
    /// One of `& | ( ) < >`, or a redirection such as `2>>`.
    is_mark: bool,
}

impl Token {
    fn is(&self, words: &str) -> bool {
        is_listed(words, &self.text.to_lowercase())
    }
}

fn tokens(line: &str, host: &mut dyn Host) -> Result<Vec<Token>, Error> {
    let (mut tokens, mut word, mut is_quoted) = (Vec::new(), None::<String>, false);
    let (mut characters, mut open_in_word) = (line.chars().peekable(), 0);
    while let Some(character) = characters.next() {
        match character {
            '"' => {
                is_quoted = !is_quoted;
                word.get_or_insert_default();
            }
            _ if is_quoted => word.get_or_insert_default().push(character),
            '^' => word.get_or_insert_default().extend(characters.next()),
            // As in `%ProgramFiles(x86)%`.
            '(' | ')' if word.as_ref().is_some_and(|it| character == '(' && it.len() > 4 || open_in_word > 0) => {
                open_in_word += if character == '(' { 1 } else { -1 };
                word.get_or_insert_default().push(character);
            }
            ' ' | '\t' | '&' | '|' | '(' | ')' | '<' | '>' => {
                let mut mark = word.take_if(|it| character == '>' && is_listed("1 2", it)).unwrap_or_default();
                mark.push(character);
                mark.extend(characters.next_if(|next| character == '>' && matches!(next, '>' | '&')));
                tokens.extend(word.take().map(|text| Token { text, is_mark: false }));
                tokens.extend((!character.is_whitespace()).then_some(Token { text: mark, is_mark: true }));
                host.budget().steps(1)?;
            }
            _ => word.get_or_insert_default().push(character),
        }
    }
    tokens.extend(word.map(|text| Token { text, is_mark: false }));
    Ok(tokens)
}

fn run_line(mut tokens: &[Token], host: &mut dyn Host, scope: &mut Scope) -> Printed {
    let ends_command = |token: &Token| token.is_mark && token.is("& | ( )");
    let mut printed = String::new();
    while let Some((first, rest)) = tokens.split_first() {
        let skip = |count: usize| rest.get(count..).unwrap_or_default();
        tokens = match first.text.trim_start_matches('@').to_lowercase().as_str() {
            _ if ends_command(first) => rest,
            "else" | "call" => rest,
            "if" => skip(length_of_condition(rest)),
            "for" => return Ok(printed + &run_loop(rest, host, scope)?),
            "start" => skip(rest.iter().take_while(|it| is_option_of_start(&it.text)).count()),
            _ => {
                let (own, rest) = tokens.split_at(tokens.iter().position(ends_command).unwrap_or(tokens.len()));
                let folder_before = scope.cwd.clone();
                printed += &run_command(own, host, scope)?;
                // Only `&&` keeps the rest from running after a `cd` that fails.
                if scope.cwd != folder_before && !matches!(rest, [one, two, ..] if one.is("&") && two.is("&")) {
                    scope.cwd_if_cd_failed = Some(folder_before);
                }
                rest
            }
        };
    }
    Ok(printed)
}

/// A switch, or the title of the window.
fn is_option_of_start(text: &str) -> bool {
    text.is_empty() || text.starts_with('/') || text.contains(' ') && !text.contains('\\')
}

fn length_of_condition(tokens: &[Token]) -> usize {
    let start = tokens.iter().take_while(|token| token.is("/i not")).count();
    start
        + match &tokens[start..] {
            [first, ..] if first.is("exist defined errorlevel") => 2,
            [_, second, ..] if second.is("== equ neq lss leq gtr geq") => 3,
            _ => 1,
        }
}

/// `tokens` follow `for`. The body is the rest of the line.
fn run_loop(tokens: &[Token], host: &mut dyn Host, scope: &mut Scope) -> Printed {
    let find = |word: &str| tokens.iter().position(|token| token.is(word));
    let (Some(start @ 1..), Some(end)) = (find("in"), find("do")) else { return Ok(String::new()) };
    let (options, name) = (&tokens[..start - 1], tokens[start - 1].text.trim_start_matches('%'));
    let root = options
        .iter()
        .position(|it| it.is("/r"))
        .map(|at| options.get(at + 1).map(|next| &*next.text).filter(|text| !text.starts_with('/')).unwrap_or("."));
    let item = |token: &Token| root.map_or(token.text.clone(), |root| format!("{root}/**/{}", token.text));
    let mut items = Vec::from_iter(tokens[start..end.max(start)].iter().skip(1).filter(|it| !it.is_mark).map(item));
    if options.iter().any(|token| token.is("/f /l")) {
        items = vec![UNKNOWN.to_string()];
    }
    let mut printed = String::new();
    host.budget().enter()?;
    for item in items {
        let mut body = tokens[end + 1..].to_vec();
        for token in &mut body {
            host.budget().steps(1)?;
            host.budget().bytes(token.text.len() + token.text.matches('%').count() * item.len())?;
            let text = token.text.replace("%%", "%").replace("%~f", "%").replace("%~", "%");
            token.text = text.replace(&format!("%{name}"), &item);
        }
        printed += &run_line(&body, host, scope)?;
    }
    host.budget().leave();
    Ok(printed)
}

fn run_command(mut tokens: &[Token], host: &mut dyn Host, scope: &mut Scope) -> Printed {
    let (mut command, mut words) = (Command::default(), Vec::new());
    while let Some(token) = tokens.split_off_first() {
        if !token.is_mark {
            words.push(Word { text: expanded(&token.text, host, scope)?, raw: token.text.as_str().into() });
        } else if let Some(target) = tokens.split_off_first().filter(|_| !token.text.ends_with('&')) {
            let (kind, descriptor) = match token.text.trim_start_matches(['1', '2']) {
                "<" => (RedirectKind::Read, 0),
                ">>" => (RedirectKind::Append, 1),
                _ => (RedirectKind::Write, 1),
            };
            let target = Word::literal(&path(&expanded(&target.text, host, scope)?, scope));
            let descriptor = if token.text.starts_with('2') { 2 } else { descriptor };
            command.redirects.push(Redirect { kind, descriptor, target });
        }
    }
    if let Some((first, rest)) = words.split_first() {
        let name = first.text.trim_start_matches('@');
        command.words = match restated(name, rest, scope) {
            Some(texts) => texts.iter().map(|text| Word::literal(text)).collect(),
            None => [Word::literal(&plain_name(name))].into_iter().chain(rest.iter().cloned()).collect(),
        };
    }
    let index = host.record(Command { written: Some(words.into()), ..command }, scope)?;
    host.carry_out(index, scope)
}

/// With the values of `%NAME%`.
pub fn expanded(text: &str, host: &mut dyn Host, scope: &Scope) -> Result<String, Error> {
    let (mut result, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('%') {
        let is_name = |name: &str| name.starts_with(char::is_alphabetic) && !name.contains(['\\', '/', ' ']);
        let (value, after) = match after.split_once('%').filter(|(name, _)| is_name(name)) {
            Some((name, after)) if name.eq_ignore_ascii_case("cd") => (scope.text("PWD"), after),
            Some((name, after)) => (variable(name, scope), after),
            // An argument of a batch file, or its folder.
            None if after.starts_with(|next: char| next.is_ascii_digit() || next == '~') => {
                (UNKNOWN.to_string(), after)
            }
            None => ("%".to_owned(), after),
        };
        host.budget().bytes(value.len())?;
        result.extend([before, &value]);
        rest = after;
    }
    Ok(result + rest)
}

fn restated(name: &str, words: &[Word], scope: &mut Scope) -> Option<Vec<String>> {
    // `rd/s/q` needs no spaces.
    let name = name.to_lowercase();
    if let Some(folder) = folder_in_command(&name) {
        return Some(vec!["cd".to_owned(), path(folder, scope)]);
    }
    let (name, attached) = name.split_at(name.find('/').unwrap_or(name.len()));
    if name == "set" {
        let assignment = joined(words);
        let (name, value) = assignment.split_once('=')?;
        let value = if name.starts_with('/') { UNKNOWN.to_string() } else { value.to_owned() };
        scope.set(&name.rsplit(' ').next()?.to_uppercase(), [value].into());
        return Some(vec!["export".to_owned()]);
    } else if !is_listed(OWN_COMMANDS, name) {
        return None;
    }
    let is_switch = |text: &&str| {
        text.starts_with('/') && text.len() > 1 && text.split('/').all(|it| it.len() < 2 || it.contains([':', '-']))
    };
    let (switches, operands): (Vec<&str>, Vec<&str>) = words.iter().map(|it| it.text.as_str()).partition(is_switch);
    let has = |letter: &str| {
        switches.iter().chain([&attached]).flat_map(|it| it.split('/')).any(|it| it.eq_ignore_ascii_case(letter))
    };
    let mut paths = Vec::from_iter(operands.iter().map(|text| path(text, scope)));
    let start: &[&str] = match (name, &paths[..]) {
        _ if has("?") => return None,
        ("del" | "erase", _) => {
            paths = operands
                .iter()
                .flat_map(|it| it.split([',', ';']))
                .map(|it| deleted_files(&path(it, scope), has("s"), scope))
                .collect();
            &["rm", "--"]
        }
        ("rd" | "rmdir", _) if has("s") => &["rm", "-r", "--"],
        ("rd" | "rmdir", _) => &["rmdir", "--"],
        ("ren" | "rename", [from, name]) => {
            paths = vec![from.clone(), beside(from, name)];
            &["mv", "--"]
        }
        ("move" | "copy", _) => {
            paths.extend((paths.len() == 1).then(|| ".".to_owned()));
            if name == "move" { &["mv", "--"] } else { &["cp", "--"] }
        }
        ("cd" | "chdir" | "pushd", [_, ..]) => {
            paths = vec![paths.join(" ")];
            if name == "pushd" { &["pushd", "--"] } else { &["cd", "--"] }
        }
        ("cd" | "chdir", []) => &["pwd"],
        ("type", _) => &["cat"],
        ("md" | "mkdir", _) => &["mkdir"],
        _ => &["ls"],
    };
    Some(start.iter().map(|text| (*text).to_owned()).chain(paths).collect())
}

/// `del` takes a folder for the files in it, and with `/s` looks for the name in all folders below.
fn deleted_files(path: &str, is_recursive: bool, scope: &Scope) -> String {
    let is_folder = path.ends_with('/') || scope.path(path).is_dir();
    let (folder, name) = if is_folder { (path, "*") } else { split_last(path) };
    let name = if name == "*.*" { "*" } else { name };
    match (is_recursive, folder) {
        (true, _) => inside(folder, &format!("**/{name}")),
        (false, ".") => name.to_owned(),
        (false, _) => inside(folder, name),
    }
}
