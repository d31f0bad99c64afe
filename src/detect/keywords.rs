//! Searching for a fixed set of words, with a table that is built at compile time.
//!
//! Only the ends of words are looked at, so `dbpassword` and `apiKeyId` hold keywords and `tokenizer` holds none.

use std::ops::Range;

use super::scan::{self, is_among};
use super::text::starts_with;

/// Words to search for in any case, each with a meaning.
pub struct Keywords<T, const GROUPS: usize> {
    meanings: [T; GROUPS],
    letters: [u8; 2048],
    words: [Keyword; 224],
    /// By the hash of three bytes, the first word whose letters end with them; 0 for none.
    slots: [u8; 4096],
}

#[derive(Clone, Copy)]
struct Keyword {
    /// Where it is in `letters`.
    start: u16,
    length: u8,
    /// Its length without the punctuation at its end.
    stem: u8,
    group: u8,
    /// The next word in the same slot.
    next: u8,
}

impl<T: Copy, const GROUPS: usize> Keywords<T, GROUPS> {
    /// Each group is a meaning and its words: in lower case, separated by commas, and of three bytes or more up to
    /// their last letter. Only the very first word may have two.
    pub const fn new(groups: [(T, &str); GROUPS]) -> Self {
        let words = [Keyword { start: 0, length: 0, stem: 0, group: 0, next: 0 }; _];
        let mut table = Self { meanings: [groups[0].0; GROUPS], letters: [0; _], words, slots: [0; _] };
        let (mut group, mut count, mut start, mut end) = (0, 0, 0, 0);
        while group < GROUPS {
            table.meanings[group] = groups[group].0;
            let list = groups[group].1.as_bytes();
            let mut at = 0;
            while at <= list.len() {
                if at < list.len() && list[at] != b',' {
                    table.letters[end] = list[at];
                    end += 1;
                } else {
                    count += 1;
                    table.add(count, group, start, end);
                    start = end;
                }
                at += 1;
            }
            group += 1;
        }
        table
    }

    const fn add(&mut self, index: usize, group: usize, start: usize, end: usize) {
        let mut stem_end = end;
        while self.letters[stem_end - 1] < b'a' {
            stem_end -= 1;
        }
        let (length, stem) = ((end - start) as u8, (stem_end - start) as u8);
        assert!(stem >= 3 || stem == 2 && index == 1);
        // A word of two bytes goes into a slot for each byte that could come before it.
        let (mut lead, last_lead) =
            if stem == 2 { (0, 255) } else { (self.letters[stem_end - 3], self.letters[stem_end - 3]) };
        let [second, third] = [self.letters[stem_end - 2], self.letters[stem_end - 1]];
        let next = self.slots[slot([lead, second, third])];
        self.words[index] = Keyword { start: start as u16, length, stem, group: group as u8, next };
        loop {
            self.slots[slot([lead, second, third])] = index as u8;
            if lead == last_lead {
                break;
            }
            lead += 1;
        }
    }

    /// Calls `found` for each keyword in `bytes`, in order. Of those that end together, it takes the longest.
    #[inline(always)]
    pub fn find(&self, bytes: &[u8], mut found: impl FnMut(T, Range<usize>)) {
        // Japanese and Korean words may end after any character.
        let may_end_word = |byte: u8, next: u8| {
            (is_among(byte | 0x20, b'a', 26) & !is_among(next, b'a', 26)) | ((byte >= 0x80) & !is_among(next, 0x80, 64))
        };
        for last in scan::pairs(bytes, may_end_word) {
            // A text that begins with the word of two bytes has no third.
            if let first @ 1.. = bytes[..=last].last_chunk().map_or(1, |&three| self.slots[slot(three)])
                && let Some((meaning, range)) = self.longest(first, bytes, last + 1)
            {
                found(meaning, range);
            }
        }
    }

    #[inline(never)]
    fn longest(&self, mut index: u8, bytes: &[u8], stem_end: usize) -> Option<(T, Range<usize>)> {
        let mut longest: Option<(T, Range<usize>)> = None;
        while index != 0 {
            let word = self.words[usize::from(index)];
            let letters = &self.letters[usize::from(word.start)..][..usize::from(word.length)];
            if let Some(start) = stem_end.checked_sub(usize::from(word.stem))
                && starts_with(&bytes[start..], letters)
                && longest.as_ref().is_none_or(|(_, range)| range.len() < letters.len())
            {
                longest = Some((self.meanings[usize::from(word.group)], start..start + letters.len()));
            }
            index = word.next;
        }
        longest
    }
}

/// Hashes three bytes, in any case.
#[inline(always)]
const fn slot([first, second, third]: [u8; 3]) -> usize {
    ((u32::from_le_bytes([first, second, third, 0]) | 0x0020_2020).wrapping_mul(0x9e37_79b1) >> 20) as usize
}
