//! Phone numbers: any in international form, and those of Japan, Korea and North America, and British mobiles,
//! in national form.

use std::ops::RangeInclusive;

use super::labels::Label;
use super::number::Number;

pub fn is_phone(number: &Number) -> bool {
    let digits = number.digits();
    if digits.len() > 15 || is_sample(digits) {
        return false;
    }
    if number.written().contains(&b'+') {
        return is_international(number);
    }
    let is_national = is_japanese(number)
        || is_korean(number)
        || is_north_american(number)
        || is_british_mobile(number)
        || lacks_only_plus(number);
    is_national && !number.is_named_otherwise() || could_be_dialled(number) && number.has_label(Label::Phone)
}

/// Numbers that are set aside for fiction, or that nobody would take for real.
fn is_sample(digits: &[u8]) -> bool {
    let last = &digits[digits.len() - 7..];
    last.starts_with(b"55501")
        || last.iter().all(|&digit| digit == last[0])
        || matches!(last, b"1234567" | b"2345678" | b"3456789" | b"4567890" | b"5551212" | b"5551234")
}

fn is_international(number: &Number) -> bool {
    let digits = number.digits();
    let Some(lengths) = international_lengths(number) else { return false };
    // The national prefix is often left in: +44 (0)20 ...
    let has_trunk_zero = number.groups().len() > 1 && digits.get(usize::from(number.groups()[0])) == Some(&b'0');
    let fits = lengths.contains(&digits.len()) || has_trunk_zero && lengths.contains(&(digits.len() - 1));
    let dots = number.written().iter().filter(|&&byte| byte == b'.').count();
    let is_fraction = dots == 1 && number.groups().len() == 2;
    let is_added_line = number.begins_line() && number.groups()[0] > 3;
    let is_sum = number.groups().len() == 1 && (number.is_among_numbers() || number.is_named_otherwise());
    fits && (!is_fraction && !is_added_line && !is_sum || number.has_label(Label::Phone))
}

/// How many digits a number of this country has, with the country's code.
fn international_lengths(number: &Number) -> Option<RangeInclusive<usize>> {
    if !matches!(number.groups(), [1..=3, ..] | [_] | [_, _]) {
        return None;
    }
    Some(match number.value(0..3) {
        120..=199 | 700..=799 => 11..=11,
        270..=279 | 310..=319 | 330..=349 | 410..=419 | 480..=489 | 610..=619 => 11..=11,
        450..=459 | 470..=479 | 650..=659 => 10..=10,
        440..=449 | 810..=819 => 11..=12,
        820..=829 => 10..=12,
        900..=919 => 12..=12,
        430..=439 | 490..=499 | 620..=629 => 10..=14,
        210 | 214 | 215 | 217 | 219 | 259 | 280..=289 | 292..=296 | 384 | 388 | 422 | 424..=429 => return None,
        800..=809 | 830..=839 | 870..=879 | 890..=899 | 990 | 991 | 997 | 999 => return None,
        290..=299 | 376 | 500 | 670..=699 => 8..=11,
        200..=299 | 350..=389 | 460..=469 | 500..=599 | 950.. => 9..=13,
        300.. => 10..=13,
        _ => return None,
    })
}

/// Messaging services drop the `+` of a mobile number, and much of the world dials `00` for it.
fn lacks_only_plus(number: &Number) -> bool {
    match (number.groups(), number.digits()) {
        ([12], [b'8', b'2', b'1', b'0', b'2'..=b'9', ..] | [b'8', b'1', b'7'..=b'9', b'0', b'1'..=b'9', ..]) => {
            !number.is_among_numbers()
        }
        ([3..=5, _, _, ..], digits @ [b'0', b'0', b'1'..=b'9', ..]) => digits.len() >= 13 && number.is_in_sentence(),
        _ => false,
    }
}

fn is_japanese(number: &Number) -> bool {
    let digits = number.digits();
    let is_mobile = matches!(digits, [b'0', b'5'..=b'9', b'0', ..]) && digits.len() == 11;
    let is_free_call = digits.starts_with(b"0120") || digits.starts_with(b"0570");
    match number.groups() {
        [3, 4, 4] => is_mobile,
        [11] => {
            is_mobile
                && digits[3] != b'0'
                && (digits[1] >= b'7' && !number.is_among_numbers() || number.is_in_sentence())
        }
        [2, 4, 4] | [3, 3, 4] | [4, 2, 4] | [5, 1, 4] => is_area_code(number) && !is_free_call && is_punctuated(number),
        [10] => is_area_code(number) && !is_free_call && number.is_in_sentence(),
        _ => false,
    }
}

fn is_korean(number: &Number) -> bool {
    let digits = number.digits();
    let is_mobile = matches!(digits, [b'0', b'1', b'0' | b'1' | b'6'..=b'9', b'1'..=b'9', ..]);
    let is_seoul = digits.starts_with(b"02");
    let is_province = matches!(number.value(0..3), 31..=33 | 41..=44 | 51..=55 | 61..=64);
    match number.groups() {
        [3, 4, 4] if is_mobile => true,
        [11] if is_mobile => digits[3] >= b'2' && !number.is_among_numbers(),
        [2, 3 | 4, 4] => is_seoul && is_punctuated(number),
        [3, 3 | 4, 4] => is_province && is_punctuated(number),
        [9] => is_seoul && number.is_in_sentence(),
        [11] => is_province && number.is_in_sentence(),
        _ => false,
    }
}

fn is_north_american(number: &Number) -> bool {
    let national = match (number.groups(), number.digits()) {
        ([3, 3, 4] | [10], digits)
        | ([1, 3, 3, 4], [b'1', digits @ ..])
        | ([3, 3, 3, 4], [b'0', b'0', b'1', digits @ ..]) => digits,
        _ => return false,
    };
    // Free calls such as 800, and the 555 of fiction, belong to no place.
    let is_service = national[1] == national[2] && matches!(national[0], b'5' | b'8') || national[1..3] == *b"00";
    let is_assigned = national[0] >= b'2' && national[3] >= b'2';
    let is_written_so = match number.groups() {
        // The limits of 31 and 32 bits, and round amounts, are the ten-digit numbers of most sentences.
        [10] => {
            !matches!(number.value(0..6), 214_748 | 429_496) && !national.ends_with(b"000") && number.is_in_sentence()
        }
        _ => is_punctuated(number) || number.is_joined_by(b'.'),
    };
    is_assigned && !is_service && is_written_so
}

/// Drama uses 07700 900xxx.
fn is_british_mobile(number: &Number) -> bool {
    matches!((number.groups(), number.digits()), ([5, 6] | [5, 3, 3], [b'0', b'7', b'1'..=b'5' | b'7'..=b'9', ..]))
        && !number.digits().starts_with(b"07700900")
        && is_punctuated(number)
}

fn is_area_code(number: &Number) -> bool {
    // `01-2024-0001` and `0101-01-2024` are more likely dates or serial numbers.
    matches!(number.digits(), [b'0', b'1'..=b'9', ..])
        && (number.groups()[0] != 2 || matches!(number.digits()[1], b'3' | b'4' | b'6'))
}

/// Groups that only spaces divide are as likely to be separate numbers, except in a sentence.
fn is_punctuated(number: &Number) -> bool {
    let written = number.written();
    !written.contains(&b'.')
        && (written.contains(&b'-') && !written.contains(&b' ') || written.contains(&b')') || number.is_in_sentence())
}

fn could_be_dialled(number: &Number) -> bool {
    let digits = number.digits();
    let is_date = matches!(number.groups(), [4, 2, 2, ..] | [2, 2, 4, ..]);
    let is_dotted = number.written().contains(&b'.') && !matches!(number.groups(), [3, 3 | 4, 4] | [2, 2, 2, 2, 2]);
    let is_epoch_time = matches!(number.groups(), [10 | 13]) && digits[0] == b'1';
    (10..=13).contains(&digits.len()) && !is_date && !is_dotted && !is_epoch_time
        || digits.len() == 9 && digits[0] == b'0'
}
