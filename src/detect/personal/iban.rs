//! International bank account numbers.

use std::ops::Range;

use iban::Iban;

use super::labels::{Label, Labels};
use crate::detect::alphabet::Alphabet;
use crate::detect::scan::{self, is_among};
use crate::detect::text::{at, before};

const LENGTHS: Range<usize> = 15..35;

pub fn find<'a>(bytes: &'a [u8], labels: &'a Labels) -> impl Iterator<Item = Range<usize>> + 'a {
    let letter_then_digit = |byte: u8, next: u8| is_among(byte | 0x20, b'a', 26) & is_among(next, b'0', 10);
    scan::pairs(bytes, letter_then_digit).filter_map(move |second| {
        let start = second.checked_sub(1)?;
        if Alphabet::Base64.has(before(bytes, start)) || !bytes[start].is_ascii_alphabetic() {
            return None;
        }
        let end = end_of_iban(bytes, start)
            .filter(|_| bytes[start].is_ascii_uppercase() || labels.has(start, Label::Iban))?;
        Some(start..end)
    })
}

fn end_of_iban(bytes: &[u8], start: usize) -> Option<usize> {
    let head = bytes[start..].first_chunk::<4>().filter(|head| head[3].is_ascii_digit())?;
    let mut compact = [0; LENGTHS.end];
    compact[..4].copy_from_slice(head);
    let (mut length, mut remainder) = (4, 0);
    let mut end = start + 4;
    while length < LENGTHS.end - 1 {
        end += usize::from(length.is_multiple_of(4) && matches!(at(bytes, end), b' ' | b'-'));
        remainder = append(remainder, at(bytes, end))?;
        compact[length] = bytes[end];
        (length, end) = (length + 1, end + 1);
        // The checksum comes first, being far cheaper than the country's own format.
        if LENGTHS.contains(&length)
            && !Alphabet::Alnum.has(at(bytes, end))
            && head.iter().try_fold(remainder, |remainder, &byte| append(remainder, byte)) == Some(1)
            && str::from_utf8(&compact[..length]).is_ok_and(|iban| iban.to_ascii_uppercase().parse::<Iban>().is_ok())
        {
            return Some(end);
        }
    }
    None
}

/// The remainder by 97 of a number with one more character, where a letter counts as 10 to 35.
fn append(remainder: u32, byte: u8) -> Option<u32> {
    let value = char::from(byte).to_digit(36)?;
    Some((remainder * if value < 10 { 10 } else { 100 } + value) % 97)
}
