//! Finds listed terms whatever their case, width and spacing.
//!
//! The list is hashed, not compiled to an automaton, because a hook builds it anew for every prompt.

use std::ops::Range;

use unicode_normalization::char::{decompose_compatible, is_combining_mark};

/// A list of terms, ready to be searched for.
pub struct Terms {
    /// Every term's folded bytes, end to end.
    folded: String,
    /// Sorted by hash, then by position in the list.
    entries: Vec<Entry>,
    /// A bit for the hash of each beginning of each term, so that most words are given up after a letter or two.
    beginnings: Vec<u64>,
}

struct Entry {
    hash: u64,
    term: usize,
    folded: Range<usize>,
}

/// One occurrence of a term.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Match {
    /// The term's position in the list. Of terms that differ only in case, width or spacing, the first.
    pub term: usize,
    pub range: Range<usize>,
}

impl Terms {
    pub fn new<'a>(terms: impl IntoIterator<Item = &'a str>) -> Self {
        let mut folded = String::new();
        let mut entries = Vec::new();
        for (term, text) in terms.into_iter().enumerate() {
            let start = folded.len();
            text.chars().for_each(|c| fold(c, |part| folded.push(part)));
            if folded.len() > start {
                entries.push(Entry { hash: 0, term, folded: start..folded.len() });
            }
        }
        let mut beginnings = vec![0; (folded.len() / 16).next_power_of_two().max(64)];
        for entry in &mut entries {
            for c in folded[entry.folded.clone()].chars() {
                entry.hash = extend_hash(entry.hash, c);
                let (word, bit) = slot(entry.hash, beginnings.len());
                beginnings[word] |= bit;
            }
        }
        entries.sort_unstable_by_key(|entry| (entry.hash, entry.term));
        Self { folded, entries, beginnings }
    }

    /// The terms in `text`, in order. Where several begin at one place, the longest.
    pub fn find(&self, text: &str) -> Vec<Match> {
        let mut matches: Vec<Match> = Vec::new();
        let mut previous = Script::Unspaced;
        for (start, c) in text.char_indices() {
            let script = Script::of(c);
            let begins_word = script == Script::Unspaced || script != previous;
            previous = script;
            if begins_word && !is_spacing(c) && matches.last().is_none_or(|last| last.range.end <= start) {
                matches.extend(self.longest_at(text, start));
            }
        }
        matches
    }

    fn longest_at(&self, text: &str, start: usize) -> Option<Match> {
        let mut longest = None;
        let mut hash = 0;
        for (offset, c) in text[start..].char_indices().filter(|&(_, c)| !is_spacing(c)) {
            fold(c, |part| hash = extend_hash(hash, part));
            let (word, bit) = slot(hash, self.beginnings.len());
            if self.beginnings[word] & bit == 0 {
                break;
            }
            let end = start + offset + c.len_utf8();
            if ends_word(c, &text[end..])
                && let Some(term) = self.look_up(hash, &text[start..end])
            {
                longest = Some(Match { term, range: start..end });
            }
        }
        longest
    }

    fn look_up(&self, hash: u64, text: &str) -> Option<usize> {
        let first = self.entries.partition_point(|entry| entry.hash < hash);
        let same_letters = |entry: &&Entry| {
            let mut expected = self.folded[entry.folded.clone()].chars();
            let mut same = true;
            text.chars().for_each(|c| fold(c, |part| same &= expected.next() == Some(part)));
            same && expected.next().is_none()
        };
        self.entries[first..].iter().take_while(|entry| entry.hash == hash).find(same_letters).map(|entry| entry.term)
    }
}

fn extend_hash(hash: u64, c: char) -> u64 {
    (hash.rotate_left(23) ^ (u64::from(c) + 1)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// The word and bit for `hash` in a bit set of `words` words, a power of two.
fn slot(hash: u64, words: usize) -> (usize, u64) {
    ((hash >> 32) as usize & (words - 1), 1 << (hash >> 58))
}

/// Gives what `c` counts as: lower case, of ordinary width, decomposed; or nothing, if it is spacing.
#[inline]
fn fold(c: char, mut emit: impl FnMut(char)) {
    match c {
        _ if is_spacing(c) => {}
        '\0'..='\x7f' => emit(c.to_ascii_lowercase()),
        '一'..='鿿' => emit(c),
        'ぁ'..='ヿ' | '가'..='힣' => decompose_compatible(c, emit),
        _ => decompose_compatible(c, |part| part.to_lowercase().for_each(&mut emit)),
    }
}

#[inline]
fn is_spacing(c: char) -> bool {
    c.is_whitespace()
        || matches!(c, '-' | '_' | '\u{ad}' | '\u{200b}'..='\u{200d}' | '‐'..='―' | '\u{2060}' | '\u{feff}')
        || matches!(c, '・' | '･' | '－' | '＿')
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Script {
    /// Letters and digits of the scripts that put spaces between words.
    Spaced,
    Hangul,
    /// Japanese, Chinese and Thai, and all punctuation: a word may begin or end anywhere.
    Unspaced,
}

impl Script {
    #[inline]
    fn of(c: char) -> Self {
        match c {
            'a'..='z' | 'A'..='Z' | '0'..='9' | 'ａ'..='ｚ' | 'Ａ'..='Ｚ' | '０'..='９' => Self::Spaced,
            '가'..='힣' | '\u{1100}'..='\u{11ff}' => Self::Hangul,
            '\0'..='\x7f' | '\u{e00}'..='\u{eff}' | '\u{2e80}'.. => Self::Unspaced,
            _ if c.is_alphanumeric() || is_combining_mark(c) => Self::Spaced,
            _ => Self::Unspaced,
        }
    }
}

fn ends_word(last: char, rest: &str) -> bool {
    let Some(next) = rest.chars().next() else { return true };
    match (Script::of(last), Script::of(next)) {
        (Script::Spaced, Script::Spaced) => false,
        (Script::Hangul, Script::Hangul) => is_korean_ending(rest, 3),
        _ => !matches!(next, '\u{3099}' | '\u{309a}' | 'ﾞ' | 'ﾟ'),
    }
}

/// Whether the word at the start of `rest` is a form of the copula, or up to `particles` particles.
fn is_korean_ending(rest: &str, particles: usize) -> bool {
    const PARTICLES: &str = "은 는 이 가 을 를 의 에 에서 에게 께 께서 한테 로 으로 와 과 랑 하고 도 만 나 부터 까지 보다 처럼 \
        마다 조차 마저 밖에 뿐 들 서 써 란 라 야 요 다 든 든지 며 고 면 인 엔 용 쪽 님 대로 만큼 같은 같이";
    const COPULAS: &str = "입니 이에 예요 이었 였 인데 인지 인가 일까 라고 라는 라서 라면 이지 지만";
    if rest.chars().next().is_none_or(|c| Script::of(c) != Script::Hangul) {
        return true;
    }
    let after_particle = |particle| rest.strip_prefix(particle).is_some_and(|r| is_korean_ending(r, particles - 1));
    COPULAS.split(' ').any(|copula| rest.starts_with(copula))
        || (particles > 0 && PARTICLES.split(' ').any(after_particle))
}
