//! The passes that read every byte. All other rules start from what these find.
//!
//! They need no set-up, unlike a regex or an automaton, and the compiler turns their loops into vector code.

use std::ops::Range;

const BLOCK: usize = 64;

/// A bit for each of the 64 bytes from `start` that passes `test`, which also sees the following byte.
#[inline(always)]
fn block_mask(bytes: &[u8], start: usize, test: impl Fn(u8, u8) -> bool) -> u64 {
    let mut padded = [0; BLOCK + 1];
    let block = bytes[start..].first_chunk::<{ BLOCK + 1 }>().unwrap_or_else(|| {
        padded[..bytes.len() - start].copy_from_slice(&bytes[start..]);
        &padded
    });
    let mut flags = [0; BLOCK];
    for at in 0..BLOCK {
        flags[at] = u8::from(test(block[at], block[at + 1]));
    }
    gather(flags)
}

/// Packs flags that are 0 or 1 into bits.
#[inline(always)]
fn gather(flags: [u8; BLOCK]) -> u64 {
    // The multiplication moves the low bits of eight bytes into the top one.
    let pack = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks().0.iter().rev().fold(0, |mask, eight| mask << 8 | pack(eight))
}

/// The positions of the bits that `mask_at` gives for each block of a text of `length` bytes.
#[inline(always)]
fn set_bits(length: usize, mut mask_at: impl FnMut(usize) -> u64) -> impl Iterator<Item = usize> {
    let (mut mask, mut next_block) = (0_u64, 0);
    std::iter::from_fn(move || {
        while mask == 0 {
            if next_block >= length {
                return None;
            }
            mask = mask_at(next_block);
            next_block += BLOCK;
        }
        let at = next_block - BLOCK + mask.trailing_zeros() as usize;
        mask &= mask - 1;
        Some(at)
    })
}

/// The positions at which a byte and the next pass `test`, which must not branch and must fail for a zero byte.
#[inline(always)]
pub fn pairs(bytes: &[u8], test: impl Fn(u8, u8) -> bool + Copy) -> impl Iterator<Item = usize> {
    set_bits(bytes.len(), move |start| block_mask(bytes, start, test))
}

/// Where each run of `LENGTH` or more bytes that pass `test` begins.
#[inline(always)]
pub fn long_runs<const LENGTH: usize>(bytes: &[u8], test: impl Fn(u8) -> bool + Copy) -> impl Iterator<Item = usize> {
    const { assert!(LENGTH.is_power_of_two() && LENGTH <= 32) };
    let mut previous = 0;
    set_bits(bytes.len(), move |start| {
        let current = block_mask(bytes, start, |byte, _| test(byte));
        let mut long = u128::from(current) << BLOCK | u128::from(previous);
        previous = current;
        for step in 0..LENGTH.ilog2() {
            long &= long << (1 << step);
        }
        ((long & !(long << 1)) >> BLOCK) as u64
    })
    .map(|last| last + 1 - LENGTH)
}

/// Whether `byte` is one of `count` bytes from `first`, without a branch.
#[inline(always)]
pub fn is_among(byte: u8, first: u8, count: u8) -> bool {
    byte.wrapping_sub(first) < count
}

/// Words to search for in any case, each with a meaning.
pub struct Keywords<T, const GROUPS: usize> {
    meanings: [T; GROUPS],
    letters: [u8; 1536],
    words: [Keyword; 192],
    /// By the hash of three bytes, the first word that begins with them; 0 for none.
    slots: [u8; 8192],
}

#[derive(Clone, Copy)]
struct Keyword {
    start: u16,
    end: u16,
    group: u8,
    /// The next word in the same slot.
    next: u8,
}

impl<T: Copy, const GROUPS: usize> Keywords<T, GROUPS> {
    /// Each group is a meaning and its words, three bytes or longer, separated by commas. Of two words that match
    /// at one place, the longer wins.
    pub const fn new(groups: [(T, &str); GROUPS]) -> Self {
        let words = [Keyword { start: 0, end: 0, group: 0, next: 0 }; _];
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
                    assert!(end - start >= 3);
                    let slot = slot([table.letters[start], table.letters[start + 1], table.letters[start + 2], 0]);
                    count += 1;
                    let next = table.slots[slot];
                    table.words[count] = Keyword { start: start as u16, end: end as u16, group: group as u8, next };
                    table.slots[slot] = count as u8;
                    start = end;
                }
                at += 1;
            }
            group += 1;
        }
        table
    }

    /// Calls `found` for each keyword in `bytes`, in order.
    #[inline]
    pub fn find(&self, bytes: &[u8], mut found: impl FnMut(T, Range<usize>)) {
        let mut visit = |start: usize| {
            if let Some((meaning, length)) = self.starting(&bytes[start..]) {
                found(meaning, start..start + length);
            }
        };
        let mut start = 0;
        while let Some(block) = bytes[start..].first_chunk::<{ BLOCK + 3 }>() {
            // Adding the mask to itself shifts it, and takes the comparison's carry in the same instruction.
            let add = |mask: u64, four: &[u8; 4]| mask * 2 + u64::from(self.slots[slot(*four)] != 0);
            let mut mask = block.array_windows().rev().fold(0, add);
            while mask != 0 {
                visit(start + mask.trailing_zeros() as usize);
                mask &= mask - 1;
            }
            start += BLOCK;
        }
        (start..bytes.len()).for_each(visit);
    }

    /// The meaning and length of the keyword that `bytes` begins with.
    fn starting(&self, bytes: &[u8]) -> Option<(T, usize)> {
        let &[first, second, third] = bytes.first_chunk()?;
        let mut index = self.slots[slot([first, second, third, 0])];
        let mut longest = None;
        while index != 0 {
            let word = self.words[usize::from(index)];
            let letters = &self.letters[usize::from(word.start)..usize::from(word.end)];
            if super::text::starts_with(bytes, letters) && longest.is_none_or(|(_, length)| length < letters.len()) {
                longest = Some((self.meanings[usize::from(word.group)], letters.len()));
            }
            index = word.next;
        }
        longest
    }
}

/// Hashes the first three of `bytes`, in any case. Taking four makes it one load; the multiplier shifts the last out.
#[inline(always)]
const fn slot(bytes: [u8; 4]) -> usize {
    ((u32::from_le_bytes(bytes) | 0x0020_2020).wrapping_mul(0x9e37_7900) >> 19) as usize
}
