//! Command patterns, as in `git push -f|--force ... main`: the form of the built-in rules, `allow` and `deny`.

use crate::shell::{self, Change, Command, Word};
use crate::sys::system::System;
use crate::sys::wildcard;

/// Longer words are matched by their start.
const MAX_WORD_BYTES: usize = 512;

/// Keeps the check of many paths linear; later ones are not covered.
const MAX_ALLOWED_WORDS: usize = 200;

/// A program, and then terms for its flags and operands.
pub struct Pattern<'a>(Vec<&'a str>);

impl<'a> Pattern<'a> {
    pub fn new(words: impl IntoIterator<Item = &'a str>) -> Self {
        Pattern(words.into_iter().collect())
    }

    pub fn matches(&self, command: &Command) -> bool {
        let ([programs, terms @ ..], Some(first)) = (&self.0[..], command.words.first()) else { return false };
        let program = command.program();
        let is_program = |name: &str| is_like(name, if name.contains('/') { &first.text } else { program });
        let words = command.arguments();
        let is_assigned = |choice: &str| {
            command.assignments.iter().any(|(name, value)| choice.split_once('=') == Some((name, &value.text)))
        };
        let is_given = |choice: &str| has_flag(words, choice) || has_word(words, choice) || is_assigned(choice);
        let is_met = |term: &str| match term.strip_prefix('!') {
            Some(unwanted) => !unwanted.split('|').any(is_given),
            None => !term.starts_with('-') || term.split('|').any(|flag| has_flag(words, flag)),
        };
        programs.split('|').any(is_program)
            && self.operands_match(words, command.system)
            && terms.iter().copied().all(is_met)
    }

    /// A pattern that names paths allows a change to those paths only, not to others in the same command.
    pub fn covers(&self, change: &Change, command: &Command) -> bool {
        let stays_within = |term: &&str| term.matches("..").count() >= change.text.matches("..").count();
        let mut words = command.arguments().iter().take(MAX_ALLOWED_WORDS).filter(|word| holds(word, change));
        self.operands().next().is_none()
            || words.any(|word| self.operands().filter(stays_within).any(|term| is_operand(term, word, command.system)))
    }

    fn operands(&self) -> impl Iterator<Item = &'a str> {
        self.0.iter().copied().skip(1).filter(|term| !term.starts_with(['-', '!']))
    }

    /// The pattern's operands must be the command's first ones. A word after a flag may be its value, and so may be
    /// passed over; this spares knowing each program's flags.
    fn operands_match(&self, words: &[Word], system: System) -> bool {
        let terms: Vec<&str> = self.operands().take(63).collect();
        // Bit `n` is set if the words so far can match the first `n` terms.
        let past_gaps = |reached: u64| {
            (0..terms.len()).fold(reached, |bits, n| if terms[n] == "..." { bits | (bits & 1 << n) << 1 } else { bits })
        };
        let mut reached = past_gaps(1);
        let (mut may_be_value, mut after_dashes) = (false, false);
        for word in words {
            if reached == 0 || reached >> terms.len() != 0 {
                break;
            }
            if !after_dashes && word.text.starts_with('-') {
                after_dashes = word.text == "--";
                may_be_value = !after_dashes && !word.text.contains('=') && !word.text.starts_with("--no-");
                continue;
            }
            let mut next = if may_be_value { reached } else { 0 };
            for (n, term) in terms.iter().enumerate().filter(|(n, _)| reached & 1 << n != 0) {
                next |= if *term == "..." { 1 << n } else { u64::from(is_operand(term, word, system)) << (n + 1) };
            }
            (reached, may_be_value) = (past_gaps(next), false);
        }
        reached >> terms.len() != 0
    }
}

/// Whether `word` names the changed path, or a folder that holds it.
pub fn holds(word: &Word, change: &Change) -> bool {
    let path = word.text.strip_prefix("of=").unwrap_or(&word.text).trim_end_matches('/');
    let rest = change.text.strip_prefix(path).filter(|_| !path.is_empty() || change.text.starts_with("/*"));
    word.text == change.text || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

fn is_operand(term: &str, word: &Word, system: System) -> bool {
    // An operand may be a path.
    let is_like =
        |pattern: &str, text: &str| is_like(&system.key(pattern), &system.key(&text[..text.floor_char_boundary(4096)]));
    term.split('|').any(|choice| match choice {
        "{output}" => {
            word.value().is_none()
                && (word.raw.contains("$(") || word.raw.starts_with('(') || word.raw.contains(['`', shell::UNKNOWN]))
        }
        "{unknown}" => word.text.starts_with(shell::UNKNOWN),
        _ => is_like(choice, &word.text) || *word.raw != word.text && is_like(choice, &word.raw),
    })
}

/// Case counts only where there are wildcards.
fn is_like(pattern: &str, text: &str) -> bool {
    match wildcard::has_wildcard(pattern) {
        true => wildcard::matches(pattern, &text[..text.floor_char_boundary(MAX_WORD_BYTES)]),
        false => pattern.trim_end_matches('/').eq_ignore_ascii_case(text.trim_end_matches('/')),
    }
}

fn has_word(words: &[Word], pattern: &str) -> bool {
    !pattern.starts_with('-') && words.iter().any(|word| is_like(pattern, &word.text))
}

/// `-f` is also found in a cluster, `-rf` in any order, and `--mode=x` as `--mode x`.
fn has_flag(words: &[Word], flag: &str) -> bool {
    let texts = || words.iter().map(|word| word.text.as_str());
    let flags = || texts().take_while(|text| *text != "--").filter(|text| text.starts_with('-'));
    if let Some((name, value)) = flag.split_once('=') {
        let attached = flags().filter_map(|text| text.strip_prefix(name)).map(|rest| rest.trim_start_matches('='));
        let following = texts().zip(texts().skip(1)).filter(|(text, _)| *text == name).map(|(_, next)| next);
        return attached.chain(following).any(|given| is_like(value, given));
    }
    let is_spelled_out = |text: &str| match text.split_once('=') {
        Some((_, "false")) => false,
        parts => wildcard::matches(flag, parts.map_or(text, |(name, _)| name)),
    };
    let clusters = || flags().map(|text| &text[1..]).filter(|letters| is_cluster(letters));
    let letters = flag.strip_prefix('-').filter(|letters| letters.len() <= 3 && is_cluster(letters));
    flags().any(is_spelled_out)
        || letters.is_some_and(|letters| letters.chars().all(|letter| clusters().any(|it| it.contains(letter))))
}

fn is_cluster(letters: &str) -> bool {
    !letters.is_empty() && letters.bytes().all(|letter| letter.is_ascii_alphanumeric())
}
