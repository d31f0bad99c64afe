//! The rules of `commands.txt`.

use super::harm::Harm;
use super::pattern::Pattern;
use crate::shell::{Args, Command};

const TEXT: &str = include_str!("../../../../templates/command-guard/commands.txt");

pub struct Rules(Vec<Rule>);

struct Rule {
    /// A bit for the first letter of each of its programs, so that most rules are passed over unread.
    initials: u32,
    pattern: &'static str,
    /// None for an exception to later rules.
    harm: Option<Harm>,
}

impl Rules {
    pub fn built_in() -> Rules {
        let mut harm = None;
        let mut rules = Vec::with_capacity(256);
        let mut start = 0;
        // Faster than `lines`, by a measurable part of a run.
        for end in memchr::memchr_iter(b'\n', TEXT.as_bytes()) {
            let line = TEXT[std::mem::replace(&mut start, end + 1)..end].trim_end();
            match line.split_at_checked(5) {
                Some(("deny ", id)) => harm = Some(Harm::deny(id)),
                Some(("ask  ", id)) => harm = Some(Harm::ask(id)),
                Some(("pass ", _)) => harm = None,
                _ if let Some(pattern) = line.strip_prefix("  ") => {
                    let programs = pattern.as_bytes().split(|byte| *byte == b' ').next().unwrap_or_default();
                    let initials = programs.split(|byte| *byte == b'|').fold(0, |bits, name| bits | initial(name));
                    rules.push(Rule { initials, pattern, harm });
                }
                _ => {}
            }
        }
        Rules(rules)
    }

    pub fn harm(&self, command: &Command) -> Option<Harm> {
        let bit = initial(command.program().as_bytes());
        let mut candidates = self.0.iter().filter(|rule| rule.initials & bit != 0);
        let rule = candidates.find(|rule| Pattern::new(rule.pattern.split(' ')).matches(command))?;
        rule.harm.filter(|_| !only_shows(command))
    }
}

fn initial(name: &[u8]) -> u32 {
    name.first().map_or(0, |letter| 1 << (letter % 32))
}

/// Whether the command asks for help or for a rehearsal.
fn only_shows(command: &Command) -> bool {
    let mut before_dashes = command.arguments().iter().map(|word| word.text.as_str()).take_while(|text| *text != "--");
    let shows = |text: &str| match text.split_once('=').unwrap_or((text, "")) {
        ("--dry-run" | "--dryrun", value) => !matches!(value, "none" | "false"),
        (flag, _) => matches!(flag, "--help" | "-help" | "--generate-cli-skeleton" | "--what-if" | "-WhatIf"),
    };
    let asks_for_help = match Args::parse(command.arguments(), "").operands[..] {
        [.., last] if command.program() == "aws" => last.text == "help",
        [first, ..] => first.text == "help",
        [] => false,
    };
    asks_for_help || before_dashes.any(shows) || command.arguments().last().is_some_and(|it| it.text == "-h")
}
