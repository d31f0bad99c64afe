//! `edit`: the commands for the file that the model has just edited.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::runner::{PLACEHOLDER, Runner, VARIABLE};
use crate::hooks::site::Site;
use crate::hooks::tools::{edited, format_on_edit};
use crate::messages::{Message, message};
use crate::model::{Input, Verdict};
use crate::shell::{self, is_listed};
use crate::sys::{gitignore, path_list};

const LINTERS: &str = include_str!("../../../../templates/check/linters.txt");

/// One value of the option: `COMMAND`, or `PATTERNS: COMMAND`.
struct Rule<'a> {
    patterns: Option<&'a str>,
    command: &'a str,
}

impl<'a> Rule<'a> {
    fn parse(value: &'a str) -> Rule<'a> {
        let value = value.trim();
        // A command may hold a colon too, as in `npm run lint:js`.
        let is_prefix = |(start, rest): &(&str, &str)| {
            let is_one_list = !start.replace(", ", ",").contains([' ', '=', '"', '\'']);
            let is_all_globs = start.split_whitespace().all(|word| word.contains('*'));
            !start.is_empty() && (is_all_globs || is_one_list && (rest.is_empty() || rest.starts_with(' ')))
        };
        match value.split_once(':').filter(is_prefix) {
            Some((patterns, command)) => Rule { patterns: Some(patterns), command: command.trim() },
            None => Rule { patterns: None, command: value },
        }
    }

    /// What the linters that it names can read, if it names any.
    fn implied_patterns(&self) -> Option<String> {
        let names = || self.command.split_whitespace().filter_map(|word| word.rsplit('/').next());
        let linters = LINTERS.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(": "));
        let known = linters.filter(|(linters, _)| names().any(|name| is_listed(linters, name)));
        known.map(|(_, patterns)| patterns.to_owned()).reduce(|all, more| format!("{all},{more}"))
    }

    fn pattern_list(&self) -> Option<Vec<String>> {
        let patterns = self.patterns.map(str::to_owned).or_else(|| self.implied_patterns())?;
        Some(patterns.replace(", ", ",").split_whitespace().map(str::to_owned).collect())
    }

    fn is_for(&self, file: &Path, site: &Site) -> bool {
        self.pattern_list().is_none_or(|list| {
            gitignore::covers(&path_list::patterns(site.system, &list, site.workspace(), site.home()), file)
        })
    }

    /// The first shell passes the path on as text, but a second one would read it as code.
    fn refuse_second_shell(&self) -> Result<()> {
        let words = shell::split(self.command).unwrap_or_default();
        let starts_code = |at: usize| {
            let is_interpreter = |word: &String| {
                let name = word.rsplit('/').next().unwrap_or(word);
                shell::is_shell(name) || is_listed("python python3 node ruby perl pwsh powershell", name)
            };
            words[..at].iter().any(is_interpreter) && is_listed("-c -lc -ec -e -Command", &words[at])
        };
        let is_code = |at: usize| starts_code(at - 1) || words[..at].iter().any(|word| word == "eval");
        ensure!(
            !(1..words.len()).any(|at| words[at].contains(PLACEHOLDER) && is_code(at)),
            "`edit` puts {PLACEHOLDER} into code for another interpreter, which could run a file's name; \
             have that code read the variable {VARIABLE}"
        );
        Ok(())
    }
}

pub fn judge(values: &[String], runner: &Runner, site: &Site, input: &Input) -> Result<Verdict> {
    let Some(file) = edited::file(input).filter(|file| file.starts_with(site.workspace())) else {
        return Ok(Verdict::pass());
    };
    let rules = Vec::from_iter(values.iter().map(|value| Rule::parse(value)).filter(|rule| rule.is_for(&file, site)));
    if rules.is_empty() {
        return Ok(Verdict::pass());
    }
    rules.iter().try_for_each(Rule::refuse_second_shell)?;
    format_on_edit::before_check(&runner.setup.places, input);
    let commands = Vec::from_iter(rules.iter().map(|rule| rule.command));
    let failure = runner.first_failure(&commands, site.workspace(), Some(&file))?;
    let context = failure.map(|failure| format!("[check] The edit was made, and then {}", failure.report));
    Ok(Verdict { context, ..Verdict::pass() })
}

pub fn check(values: &[String], runner: &Runner) -> Result<Vec<Message>> {
    let mut notes = Vec::new();
    for rule in values.iter().map(|value| Rule::parse(value)) {
        notes.extend(runner.check("edit", rule.command)?);
        rule.refuse_second_shell()?;
        let list = rule.pattern_list().unwrap_or_default();
        path_list::check(&list, &runner.setup.project(), &runner.setup.places.home)
            .context("`edit` has a bad file pattern")?;
        if let Some(patterns) = rule.implied_patterns().filter(|_| rule.patterns.is_none()) {
            notes.push(message!("note-some-files", command = rule.command, patterns));
        }
    }
    Ok(notes)
}
