//! The calls in an inline script, found by the syntax that Python, JavaScript, Ruby, Perl and PHP share.

use std::collections::HashMap;

use super::lists;
use crate::hooks::site::Site;
use crate::shell::{self, Error, UNKNOWN};

/// An expression is read no further than this many tokens.
const MAX_EXPRESSION: usize = 60;
const MAX_TOKENS: usize = 400_000;
const MAX_VALUE_BYTES: usize = 1 << 20;

pub enum Action {
    /// A command, word by word.
    Words(Vec<String>),
    Shell(String),
    Query(String),
}

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    Name(&'a str),
    /// A string, without its quotes.
    Text(&'a str),
    Mark(char),
}

use Token::{Mark, Name, Text};

pub fn actions(code: &str, interpreter: &str, site: &Site) -> Result<Vec<Action>, Error> {
    let tokens = tokens(code, shell::is_listed("perl ruby php", interpreter))?;
    site.spend(tokens.len() / 16)?;
    let mut script = Script { site, variables: HashMap::new() };
    let mut actions = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        let Name(name) = *token else { continue };
        let owner = match tokens[..index] {
            [.., Name(owner), Mark('.')] | [.., Name(owner), Mark('('), Mark(')'), Mark('.')] => owner,
            [.., Mark('.')] => "_",
            _ => "",
        };
        match &tokens[index + 1..] {
            [Mark('='), rest @ ..] if owner.is_empty() && rest.first() != Some(&Mark('=')) => {
                let value = script.value(expression(rest, ",;\n"), "/")?;
                script.variables.insert(name, value);
            }
            // `for path in glob(...)`
            [Name("in"), rest @ ..]
                if expression(rest, ":\n").iter().any(|it| matches!(it, Name("glob" | "rglob"))) =>
            {
                let value = script.value(expression(rest, ":\n"), "/")?;
                script.variables.insert(name, value);
            }
            // MongoDB's commands are also keys, as in `runCommand({dropDatabase: 1})`.
            [Mark(':'), ..] if name == "dropDatabase" && interpreter.starts_with("mongo") => {
                script.call("db", name, &[], &mut actions)?;
            }
            [Mark('('), rest @ ..] => script.call(owner, name, expression(rest, ""), &mut actions)?,
            // Ruby and Perl need no parentheses.
            rest @ [Text(_), ..] => script.call(owner, name, expression(rest, ";\n"), &mut actions)?,
            [] | [Mark(';' | '\n'), ..] if name.ends_with("_all") => script.call(owner, name, &[], &mut actions)?,
            _ => {}
        }
    }
    if tokens.contains(&Text(":memory:")) {
        actions.retain(|action| !matches!(action, Action::Query(_)));
    }
    Ok(actions)
}

struct Script<'a> {
    site: &'a Site,
    variables: HashMap<&'a str, String>,
}

impl Script<'_> {
    fn call(&self, owner: &str, name: &str, arguments: &[Token], actions: &mut Vec<Action>) -> Result<(), Error> {
        self.site.spend(1)?;
        let qualified = format!("{owner}.{name}");
        let is = |list| lists::items(list).any(|item| item == name || item == qualified);
        let first = expression(arguments, ",");
        let words = |words: &[&str]| Action::Words(words.iter().map(|word| (*word).to_owned()).collect());
        if is("calls that delete a folder") || is("calls that delete a file") && arguments.contains(&Name("recursive"))
        {
            actions.push(words(&["rm", "-r", "--", &self.value(first, "/")?]));
        } else if is("calls that delete a file") {
            actions.push(words(&["rm", "--", &self.value(first, "/")?]));
        }
        let has_mode = |modes| arguments.iter().any(|it| matches!(it, Text(mode) if shell::is_listed(modes, mode)));
        if is("calls that write a file") && (name != "open" || has_mode("w wb w+ a ab a+")) {
            actions.push(words(&["tee", if has_mode("a ab a+") { "-a" } else { "--" }, &self.value(first, "/")?]));
        }
        if is("calls that run a command") {
            actions.push(match arguments {
                [Mark('['), rest @ ..] => self.listed_command(expression(rest, ""))?,
                [Text(_), Mark(','), Text(_) | Mark('['), ..] => self.listed_command(arguments)?,
                _ => Action::Shell(self.value(first, "")?),
            });
        }
        if is("calls that send a query") {
            actions.push(Action::Query(self.value(first, "")?));
        }
        let shape = match first {
            [] => "{none}",
            [Mark('{'), Mark('}')] => "{}",
            _ => "...",
        };
        if !owner.is_empty() {
            actions.push(words(&["call", if owner == "all" && name == "delete" { &qualified } else { name }, shape]));
        }
        Ok(())
    }

    /// A command given as separate arguments.
    fn listed_command(&self, tokens: &[Token]) -> Result<Action, Error> {
        let mut line = String::new();
        let mut rest = tokens;
        while let Some(first) = rest.first() {
            let argument = if *first == Mark('[') { &[] } else { expression(rest, ",") };
            if !argument.is_empty() {
                line += &format!("'{}' ", self.value(argument, "/")?.replace('\'', r"'\''"));
            }
            rest = rest.get(argument.len() + 1..).unwrap_or_default();
        }
        Ok(Action::Shell(line))
    }

    /// The text that an expression stands for, as far as its strings and known names tell.
    fn value(&self, tokens: &[Token], separator: &str) -> Result<String, Error> {
        let home = || self.site.home().to_string_lossy().into_owned();
        let mut parts = Vec::new();
        for (index, token) in tokens.iter().enumerate() {
            let is_value = !matches!(tokens.get(index + 1), Some(Mark('.' | '(' | '[' | '{' | ':' | '=') | Text(_)));
            parts.push(match *token {
                Text("HOME") | Name("HOME" | "home" | "homedir") => home(),
                Text(text) if text == "~" || text.starts_with("~/") => home() + &text[1..],
                Text(text) => interpolated(text),
                Name("getcwd" | "cwd" | "pwd" | "__dirname") => ".".to_owned(),
                Name("mkdtemp" | "mkdtempSync" | "mktmpdir") => return Ok("/tmp/tmp.XXXXXX".to_owned()),
                Name("gettempdir" | "tmpdir") => "/tmp".to_owned(),
                Name("parent") => "..".to_owned(),
                Name(name) if let Some(value) = self.variables.get(name) => value.clone(),
                Name(_) if is_value => UNKNOWN.to_string(),
                _ => continue,
            });
            self.site.spend(parts.last().map_or(0, String::len) / 256)?;
        }
        let text = parts.join(separator);
        Ok(if text.is_empty() || text.len() > MAX_VALUE_BYTES { UNKNOWN.to_string() } else { text })
    }
}

/// With `{name}` and `${name}` made unknown, and escapes decoded.
fn interpolated(text: &str) -> String {
    let text = shell::unescape(text);
    let mut parts = text.split('{');
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.split_once('}').filter(|(name, _)| name.starts_with(char::is_alphabetic) && !name.contains(',')) {
            Some((_, after)) => {
                plain.truncate(plain.trim_end_matches(['$', '#']).len());
                plain.extend([&UNKNOWN.to_string(), after]);
            }
            None => plain.extend(["{", part]),
        }
    }
    plain
}

/// The tokens before one of `ends`, or before a bracket that closes an outer one.
fn expression<'t, 'a>(tokens: &'t [Token<'a>], ends: &str) -> &'t [Token<'a>] {
    let mut depth = 0;
    let is_inside = |token: &&Token| {
        let Mark(mark) = **token else { return true };
        depth += i32::from(matches!(mark, '(' | '[' | '{')) - i32::from(matches!(mark, ')' | ']' | '}'));
        depth > 0 || depth == 0 && !ends.contains(mark)
    };
    &tokens[..tokens.iter().take(MAX_EXPRESSION).take_while(is_inside).count()]
}

fn tokens(mut code: &str, backticks_run: bool) -> Result<Vec<Token<'_>>, Error> {
    let is_name = |character: char| character.is_alphanumeric() || matches!(character, '_' | '$' | UNKNOWN);
    let mut tokens = Vec::new();
    while let Some(first) = code.chars().next() {
        let length = match first {
            ' ' | '\t' => 1,
            '#' | '/' if first == '#' || code.starts_with("//") => code.find('\n').unwrap_or(code.len()),
            '"' | '\'' | '`' => {
                let quote = &code[..if code.starts_with("\"\"\"") || code.starts_with("'''") { 3 } else { 1 }];
                let inside = &code[quote.len()..];
                let end = string_end(inside, quote);
                if backticks_run && first == '`' {
                    tokens.push(Name("system"));
                }
                tokens.push(Text(&inside[..end]));
                code.len().min(end + 2 * quote.len())
            }
            _ if is_name(first) => {
                let length = code.find(|character| !is_name(character)).unwrap_or(code.len());
                tokens.push(Name(&code[..length]));
                length
            }
            _ => {
                tokens.push(Mark(first));
                first.len_utf8()
            }
        };
        code = &code[length..];
        if tokens.len() > MAX_TOKENS {
            return Err(Error::TooComplex);
        }
    }
    Ok(tokens)
}

fn string_end(inside: &str, quote: &str) -> usize {
    let bytes = inside.as_bytes();
    let mut at = 0;
    while at < bytes.len() && !bytes[at..].starts_with(quote.as_bytes()) {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    at.min(bytes.len())
}
