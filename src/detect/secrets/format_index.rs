//! How the build script lays out the provider formats, and how they are looked up. Both sides read this file.
//!
//! A shape is a string of bytes. An ASCII byte stands for itself; `RUN | alphabet`, a least and a greatest length
//! stand for a run.

pub const RUN: u8 = 0x80;
pub const UNBOUNDED: u8 = u8::MAX;
pub const BUCKETS: usize = 4096;

/// The bucket of the shapes that begin with these three characters.
#[inline]
pub fn bucket_by_prefix([first, second, third]: [u8; 3]) -> usize {
    (u32::from_le_bytes([first, second, third, 0]).wrapping_mul(0x9e37_79b1) >> (32 - BUCKETS.ilog2())) as usize
}

/// The bucket of the shapes that have no prefix, and begin with `length` letters and digits before `next`.
#[inline]
pub fn bucket_by_length(length: usize, next: u8) -> usize {
    let next = if matches!(next, b'-' | b'_' | b'.' | b':' | b'~' | b'|' | b'+' | b'=') { next } else { 0 };
    bucket_by_prefix([RUN, length.min(255) as u8, next])
}
