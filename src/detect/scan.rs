//! The passes that read every byte. All other rules start from what these find.
//!
//! They need no set-up, unlike a regex or an automaton, and the compiler turns their loops into vector code.

use wide::u8x16;

const BLOCK: usize = 64;

/// A bit for each of the 64 bytes from `start` that passes `test`, which also sees the following byte.
#[inline(always)]
fn block_mask(bytes: &[u8], start: usize, test: impl Fn(u8, u8) -> bool) -> u64 {
    let mut padded = [0; BLOCK + 1];
    let block = bytes[start..].first_chunk::<{ BLOCK + 1 }>().unwrap_or_else(|| {
        padded[..bytes.len() - start].copy_from_slice(&bytes[start..]);
        &padded
    });
    // A plain loop, since `array::from_fn` is not turned into vector code.
    let mut flags = [0; BLOCK];
    for at in 0..BLOCK {
        flags[at] = if test(block[at], block[at + 1]) { u8::MAX } else { 0 };
    }
    let pack = |sixteen: &[u8; 16]| u64::from(u8x16::from_array(*sixteen).to_bitmask());
    flags.as_chunks().0.iter().rev().fold(0, |mask, sixteen| mask << 16 | pack(sixteen))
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
