//! Payment cards and national identity numbers.

use super::labels::Label;
use super::number::Number;
use super::words;

pub fn is_card(number: &Number) -> bool {
    let digits = number.digits();
    let is_grouped = matches!(number.groups(), [4, 4, 4, 1..=4] | [4, 4, 4, 4, 1..=3] | [4, 6, 4 | 5])
        && (number.is_joined_by(b' ') || number.is_joined_by(b'-'));
    if digits.len() < 12 || !(is_grouped || number.groups().len() == 1) || !passes_luhn(digits) {
        return false;
    }
    if digits.iter().all(|&digit| digit == digits[0]) || words::is_test_card(digits) {
        return false;
    }
    // One number in ten passes the check, so a bare one needs more: the usual length, and no other explanation.
    let is_evident = is_grouped && !number.is_named_otherwise()
        || matches!(digits.len(), 14..=16) && !number.is_named_otherwise() && !number.is_among_numbers()
        || number.is_in_sentence();
    is_issued(number) && is_evident || number.has_label(Label::Card)
}

/// Whether a card network issues numbers of this beginning and length.
fn is_issued(number: &Number) -> bool {
    matches!(
        (number.value(0..4), number.digits().len()),
        (4000..=4999, 13 | 16 | 19) // Visa
            | (5000..=5899 | 2221..=2720, 16) // Mastercard, Maestro
            | (3400..=3499 | 3700..=3799, 15) // American Express
            | (3000..=3059 | 3600..=3699 | 3800..=3999, 14 | 16) // Diners Club
            | (3500..=3599, 16) // JCB
            | (1800 | 2131, 15) // JCB's older cards
            | (6011 | 6200..=6799 | 8100..=8171, 16 | 19) // Discover, UnionPay, Maestro, RuPay
            | (2200..=2204 | 9400..=9499, 16) // Mir, and cards for use in Korea
    )
}

fn passes_luhn(digits: &[u8]) -> bool {
    let weigh = |(place, digit): (usize, &u8)| {
        let weighed = u32::from(digit - b'0') << (place % 2);
        weighed / 10 + weighed % 10
    };
    digits.iter().rev().enumerate().map(weigh).sum::<u32>().is_multiple_of(10)
}

pub fn is_ssn(number: &Number) -> bool {
    if !matches!(number.groups(), [3, 2, 4] | [9]) {
        return false;
    }
    let is_assigned =
        !matches!(number.value(0..3), 0 | 666 | 900..) && number.value(3..5) != 0 && number.value(5..9) != 0;
    let is_written_out = number.groups().len() == 3
        && (number.is_joined_by(b'-') && !number.is_named_otherwise()
            || number.is_joined_by(b' ') && number.is_in_sentence());
    is_assigned && !words::is_sample_ssn(number.digits()) && (is_written_out || number.has_label(Label::Ssn))
}

pub fn is_my_number(number: &Number) -> bool {
    if !matches!(number.groups(), [4, 4, 4] | [12]) {
        return false;
    }
    let remainder = weighted_sum(number, &[6, 5, 4, 3, 2, 7, 6, 5, 4, 3, 2]) % 11;
    let check = if remainder <= 1 { 0 } else { 11 - remainder };
    let digits = number.digits();
    if check != number.value(11..12) || digits[..4] == digits[4..8] || digits.starts_with(b"12345678") {
        return false;
    }
    let is_written_out = number.groups().len() == 3 && (number.is_joined_by(b' ') || number.is_joined_by(b'-'));
    let is_time = matches!(number.value(0..4), 1990..=2039) && number.value(4..6) <= 12;
    is_written_out && !number.is_named_otherwise() && !number.is_among_numbers()
        || !is_time && number.is_in_sentence()
        || number.has_label(Label::MyNumber)
}

pub fn is_rrn(number: &Number) -> bool {
    if !matches!(number.groups(), [6, 7] | [13]) {
        return false;
    }
    let is_birthday = matches!((number.value(2..4), number.value(4..6)), (2, 1..=29) | (1 | 3..=12, 1..=31));
    if !is_birthday || !matches!(number.value(6..7), 1..=8) || number.digits().ends_with(b"1234567") {
        return false;
    }
    // Numbers issued since October 2020 have no check digit, so only an unformatted one must pass it.
    let is_written_out = number.written().contains(&b'-') && !number.is_named_otherwise();
    let sum = weighted_sum(number, &[2, 3, 4, 5, 6, 7, 8, 9, 2, 3, 4, 5]);
    let is_epoch_time = matches!(number.value(0..2), 12..=19);
    is_written_out
        || (11 - sum % 11) % 10 == number.value(12..13)
            && !is_epoch_time
            && (number.is_in_sentence() || number.follows_korean())
        || number.has_label(Label::Rrn)
}

fn weighted_sum(number: &Number, weights: &[u32]) -> u32 {
    number.digits().iter().zip(weights).map(|(digit, weight)| u32::from(digit - b'0') * weight).sum()
}
