//! One number, and what its surroundings say of it.

use std::ops::Range;

use super::labels::{Label, Labels};
use super::words;
use crate::detect::text::{self, at, before, is_in_sentence, line_before, skip, skip_back, word_before};

pub const MAX_DIGITS: usize = 19;
const MAX_GROUPS: usize = 7;

/// Groups of digits, such as `+1 (617) 555-0123`.
pub struct Number<'a> {
    bytes: &'a [u8],
    labels: &'a Labels<'a>,
    pub range: Range<usize>,
    digits: [u8; MAX_DIGITS],
    digit_count: usize,
    groups: [u8; MAX_GROUPS],
    group_count: usize,
}

impl<'a> Number<'a> {
    pub fn new(bytes: &'a [u8], labels: &'a Labels, start: usize) -> Self {
        Self { bytes, labels, range: start..start, digits: [0; _], digit_count: 0, groups: [0; _], group_count: 0 }
    }

    /// Takes in the digits at `group`, unless no personal number is so long.
    pub fn add_group(&mut self, group: Range<usize>) -> Option<()> {
        let length = self.groups.get_mut(self.group_count)?;
        self.digits[self.digit_count..].get_mut(..group.len())?.copy_from_slice(&self.bytes[group.clone()]);
        *length = group.len() as u8;
        self.digit_count += group.len();
        self.group_count += 1;
        self.range.end = group.end;
        Some(())
    }

    pub fn written(&self) -> &[u8] {
        &self.bytes[self.range.clone()]
    }

    /// The digits alone, in ASCII.
    pub fn digits(&self) -> &[u8] {
        &self.digits[..self.digit_count]
    }

    /// The length of each group of digits.
    pub fn groups(&self) -> &[u8] {
        &self.groups[..self.group_count]
    }

    /// The value of some of the digits.
    pub fn value(&self, digits: Range<usize>) -> u32 {
        self.digits[digits].iter().fold(0, |value, digit| value * 10 + u32::from(digit - b'0'))
    }

    /// Whether only `separator`, or a line break, stands between the groups.
    pub fn is_joined_by(&self, separator: u8) -> bool {
        self.written().iter().all(|&byte| byte.is_ascii_digit() || byte == separator || byte.is_ascii_control())
    }

    pub fn has_label(&self, label: Label) -> bool {
        self.labels.has(self.range.start, label)
    }

    /// Whether the word before the number says that it is something else, such as an id or a time.
    pub fn is_named_otherwise(&self) -> bool {
        let lead = line_before(self.bytes, self.range.start, 16);
        words::is_other_number(word_before(self.bytes, self.range.start, 5))
            || !lead.is_ascii() && text::contains_any(lead, "注文番号,伝票番号,追跡番号,주문번호,송장번호,바코드")
    }

    /// Whether the number is a word of a sentence that does not call it something else.
    pub fn is_in_sentence(&self) -> bool {
        let lead = line_before(self.bytes, self.range.start, 24);
        is_in_sentence(self.bytes, &self.range)
            && !text::words(lead).any(words::is_other_number)
            && !text::contains_any(lead, "注文,伝票,アカウント,주문,송장,계정")
    }

    /// Whether it stands among other bare numbers, as in an array or a sum.
    pub fn is_among_numbers(&self) -> bool {
        let is_gap = |byte: u8| b" ,\n[]()*/+-L".contains(&byte);
        let left = before(self.bytes, skip_back(self.bytes, self.range.start, 16, is_gap));
        let right = at(self.bytes, skip(self.bytes, self.range.end, 16, is_gap));
        left.is_ascii_digit() && right.is_ascii_digit()
    }

    /// Whether Korean comes just before it and does not call it something else, as a name in a row does.
    pub fn follows_korean(&self) -> bool {
        let is_hangul = |lead: &u8| matches!(lead, 0xea..=0xed);
        line_before(self.bytes, self.range.start, 8).iter().any(is_hangul) && !self.is_named_otherwise()
    }

    pub fn begins_line(&self) -> bool {
        self.range.start > 0 && before(self.bytes, self.range.start) == b'\n'
    }
}
