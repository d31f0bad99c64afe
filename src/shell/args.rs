//! Flags and operands, told apart as getopt does.

use super::word::Word;

/// Whether `name` is in a list separated by spaces. Such lists cost nothing to load, unlike arrays of strings.
pub fn is_listed(list: &str, name: &str) -> bool {
    list.split_ascii_whitespace().any(|item| item == name)
}

#[derive(Default)]
pub struct Args<'a> {
    flags: Vec<Flag<'a>>,
    pub operands: Vec<&'a Word>,
}

struct Flag<'a> {
    /// Without dashes.
    name: &'a str,
    is_long: bool,
    value: Option<&'a str>,
}

impl Flag<'_> {
    fn is_among(&self, spellings: &str, may_be_abbreviated: bool) -> bool {
        spellings.split_ascii_whitespace().any(|spelling| match spelling.strip_prefix("--") {
            Some(long) => self.is_long && (long == self.name || may_be_abbreviated && long.starts_with(self.name)),
            None => !self.is_long && spelling.get(1..) == Some(self.name),
        })
    }
}

impl<'a> Args<'a> {
    /// Takes flags from anywhere before `--`. `valued` lists those that take a value, as in `"-t --target"`.
    pub fn parse(mut words: &'a [Word], valued: &str) -> Self {
        let mut args = Self::default();
        while let Some((word, rest)) = words.split_first() {
            if word.text == "--" {
                args.operands.extend(rest);
                break;
            }
            words = args.take_flag(words, valued).unwrap_or_else(|| {
                args.operands.push(word);
                rest
            });
        }
        args
    }

    /// Takes flags up to the first operand, and gives the words from there on.
    pub fn parse_leading(mut words: &'a [Word], valued: &str) -> (Self, &'a [Word]) {
        let mut args = Self::default();
        while let Some((word, rest)) = words.split_first() {
            if word.text == "--" {
                return (args, rest);
            }
            let Some(rest) = args.take_flag(words, valued) else { break };
            words = rest;
        }
        (args, words)
    }

    /// Gives the words after the first one and its value, if the first is a flag.
    fn take_flag(&mut self, words: &'a [Word], valued: &str) -> Option<&'a [Word]> {
        let (word, mut rest) = words.split_first()?;
        let letters = word.text.strip_prefix('-').filter(|letters| !letters.is_empty())?;
        let mut next_word = || rest.split_off_first().map(|word| word.text.as_str());
        if let Some(long) = letters.strip_prefix('-') {
            let (name, value) = long.split_once('=').map_or((long, None), |(name, value)| (name, Some(value)));
            let mut flag = Flag { name, is_long: true, value };
            if value.is_none() && flag.is_among(valued, false) {
                flag.value = next_word();
            }
            self.flags.push(flag);
            return Some(rest);
        }
        let mut seen = 0_u128;
        for (index, letter) in letters.bytes().take_while(u8::is_ascii).enumerate() {
            if seen & 1 << letter != 0 {
                continue;
            }
            seen |= 1 << letter;
            let mut flag = Flag { name: &letters[index..=index], is_long: false, value: None };
            if flag.is_among(valued, false) {
                flag.value = Some(&letters[index + 1..]).filter(|attached| !attached.is_empty()).or_else(next_word);
                self.flags.push(flag);
                break;
            }
            self.flags.push(flag);
        }
        Some(rest)
    }

    /// Whether any of `spellings` was given, in a cluster or abbreviated too.
    pub fn has(&self, spellings: &str) -> bool {
        self.flags.iter().any(|flag| flag.is_among(spellings, true))
    }

    pub fn values(&self, spellings: &str) -> impl Iterator<Item = &'a str> {
        self.flags.iter().filter(move |flag| flag.is_among(spellings, false)).filter_map(|flag| flag.value)
    }

    pub fn value(&self, spellings: &str) -> Option<&'a str> {
        self.values(spellings).last()
    }

    pub fn texts(&self) -> impl Iterator<Item = &'a str> {
        self.operands.iter().map(|word| word.text.as_str())
    }
}
