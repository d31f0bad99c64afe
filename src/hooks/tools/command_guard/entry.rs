//! An entry of `allow` or `deny`. Users write prefixes, globs, permission rules and regular expressions, and one that
//! silently matched nothing would guard nothing, so each is read as it looks.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use regex::Regex;

use super::lists;
use super::pattern::{Pattern, holds};
use crate::client::matcher::split_rule;
use crate::client::names::SHELL_TOOL;
use crate::shell::{self, Change, Command, Word};
use crate::sys::wildcard;

/// No path of a longer command is covered by a glob or a regex, since the command is matched anew for each path.
const MAX_COVERED_BYTES: usize = 4096;

pub struct Entry {
    form: Form,
    /// How many `..` a path may have and still be the one meant.
    climbs: usize,
    /// It starts with a wildcard or a flag, not with a program.
    is_open: bool,
}

enum Form {
    /// Matched both word by word, like a built-in rule, and as globs over the whole command.
    Plain {
        words: Vec<String>,
        globs: [String; 3],
    },
    Regex(Regex),
}

fn is_regex(text: &str) -> bool {
    text.starts_with('^')
        || text.ends_with('$')
        || [".*", ".+", r"\s", r"\S", r"\b", r"\d", r"\w", r"\.", "(?"].iter().any(|sign| text.contains(sign))
        || text.split('(').skip(1).any(|rest| rest.split_once(')').is_some_and(|(group, _)| group.contains('|')))
}

/// For a text that parses as an entry, but would match no command.
pub fn check(text: &str) -> Result<()> {
    let has_list = |word: &str| word.ends_with([',', ';']) || word.contains(',') && !word.contains('=');
    let is_wrapped = text.starts_with(['[', '$']) && !text.starts_with("$HOME")
        || text.starts_with('/') && text.ends_with('/') && text.matches('/').count() == 2;
    let is_list = !is_regex(text) && !text.contains(['"', '\'']) && text.split_whitespace().any(has_list);
    ensure!(
        !is_list && !is_wrapped,
        "`{text}` would match no command; give one to each --set, with nothing around it, and quote a word that holds a comma"
    );
    Ok(())
}

impl Entry {
    /// With `is_anchored`, a regex must match from the command's start.
    pub fn parse(text: &str, home: &Path, is_anchored: bool) -> Result<Entry> {
        // The client's permission rules are spelled `Tool(npm publish:*)`.
        let text = split_rule(text)
            .and_then(|(tool, rule)| rule.filter(|_| tool == SHELL_TOOL || shell::is_windows_shell(tool)))
            .unwrap_or(text)
            .trim();
        let home = home.to_string_lossy();
        let form = if is_regex(text) {
            let text = text.replace(" ~/", &format!(" {}/", regex::escape(&home)));
            Form::Regex(Regex::new(&if is_anchored { format!("^(?:{text})") } else { text })?)
        } else {
            Form::plain(&text.strip_suffix(":*").map_or(text.to_owned(), |prefix| format!("{prefix}*")), &home)?
        };
        let climbs = text.replace('\\', "").matches("..").count();
        Ok(Entry { form, climbs, is_open: text.trim_start_matches(['^', '.']).starts_with(['*', '-']) })
    }

    /// `all` is the line that `command` belongs to.
    pub fn matches(&self, command: &Command, all: &[Command]) -> bool {
        let piped = |from: usize| format!("{} | {}", spelled(&all[from]), spelled(command));
        self.matches_alone(command)
            || command.piped_from.is_some_and(|from| self.spans_a_pipe() && self.matches_text(&piped(from)))
            || script_of(command).is_some_and(|script| self.matches_alone(&script))
    }

    /// Whether it names this wrapper, and so stands for all that the wrapper runs.
    pub fn names(&self, wrapper: &Command) -> bool {
        !self.is_open && self.matches_alone(wrapper)
    }

    /// Whether it allows this one of the command's `changes`: it must still match with the other paths left out.
    pub fn covers(&self, change: &Change, changes: &[Change], command: &Command) -> bool {
        self.covers_words(change, changes, command)
            || command.as_written().is_some_and(|written| self.covers_words(change, changes, &written))
    }

    fn covers_words(&self, change: &Change, changes: &[Change], command: &Command) -> bool {
        if self.pattern().is_some_and(|pattern| pattern.matches(command) && pattern.covers(change, command)) {
            return true;
        }
        let words = command.arguments();
        let is_other_path = |word: &Word| !holds(word, change) && changes.iter().any(|other| holds(word, other));
        let alone = || {
            let kept = command.words.iter().filter(|word| !is_other_path(word)).cloned().collect();
            spelled(&Command { words: kept, ..Command::default() })
        };
        words.iter().take(MAX_COVERED_BYTES).map(|word| word.text.len() + 1).sum::<usize>() < MAX_COVERED_BYTES
            && change.text.matches("..").count() <= self.climbs
            && words.iter().any(|word| holds(word, change))
            && self.matches_text(&alone())
    }

    fn pattern(&self) -> Option<Pattern<'_>> {
        let Form::Plain { words, .. } = &self.form else { return None };
        Some(Pattern::new(words.iter().map(String::as_str)))
    }

    fn matches_alone(&self, command: &Command) -> bool {
        let matches =
            |it: &Command| self.pattern().is_some_and(|pattern| pattern.matches(it)) || self.matches_text(&spelled(it));
        matches(command) || command.as_written().is_some_and(|written| matches(&written))
    }

    fn matches_text(&self, text: &str) -> bool {
        match &self.form {
            Form::Plain { globs, .. } => globs.iter().any(|glob| wildcard::matches(glob, text)),
            Form::Regex(regex) => regex.is_match(text),
        }
    }

    fn spans_a_pipe(&self) -> bool {
        match &self.form {
            Form::Plain { words, .. } => words.iter().any(|word| word == "|"),
            Form::Regex(regex) => regex.as_str().contains(r"\|"),
        }
    }
}

impl Form {
    fn plain(text: &str, home: &str) -> Result<Form> {
        let mut words = shlex::split(text).context("a quote is not closed")?;
        ensure!(
            words.first().is_some_and(|first| !first.starts_with('!'))
                && !words.iter().any(|word| shell::is_listed("|| && ;", word)),
            "give the start of one command, such as `git push --force` or `rm -rf ../cache/*`"
        );
        if words[0].starts_with('-') {
            words.insert(0, "*".to_owned());
        }
        for word in &mut words {
            let rest = ["~", "$HOME", "${HOME}"].iter().find_map(|name| word.strip_prefix(name));
            if let Some(rest) = rest.filter(|rest| rest.is_empty() || rest.starts_with('/')) {
                *word = format!("{home}{rest}");
            }
        }
        // A last `*` also stands for no arguments at all, and each side of a pipe is a prefix.
        let line = words.join(" ").replace(" * | ", " | ").replace(" | ", " *| ");
        let start = line.strip_suffix(" *").unwrap_or(&line);
        Ok(Form::Plain { globs: ["", " *", "/*"].map(|more| format!("{start}{more}")), words })
    }
}

/// `bash deploy.sh` as `deploy.sh`.
fn script_of(command: &Command) -> Option<Command> {
    let program = command.program();
    let runs_files = shell::is_shell(program) || program == "source" || lists::has("interpreters", program);
    let (flags, words) = shell::Args::parse_leading(command.arguments(), "");
    (runs_files && !flags.has("-c -e -n")).then(|| Command { words: words.to_vec(), ..Command::default() })
}

/// For a message: as its author wrote it.
pub fn shown(command: &Command) -> String {
    let has_own_redirects =
        command.program() != "set-content" || command.written.as_ref().is_some_and(|it| it.len() == 1);
    let redirects = if has_own_redirects { command.redirects.clone() } else { Vec::new() };
    command.as_written().map_or_else(|| spelled(command), |written| spelled(&Command { redirects, ..written }))
}

/// A command on one line: the program without its folder, the arguments without quotes, and the files written to.
pub fn spelled(command: &Command) -> String {
    let arguments = command.arguments().iter().map(|word| word.value().unwrap_or(&word.raw));
    let writes = command.redirects.iter().filter(|redirect| redirect.kind == shell::RedirectKind::Write);
    let writes = writes.flat_map(|write| [">", &write.target.raw]);
    [command.program()].into_iter().chain(arguments).chain(writes).collect::<Vec<_>>().join(" ")
}
