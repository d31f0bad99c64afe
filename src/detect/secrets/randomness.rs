//! Tells random strings from words and identifiers.
//!
//! Entropy cannot: `getElementsByTagName` has as much as a key of its length. So this compares two ways to encode a
//! string, as words and as draws from its alphabet, and counts the bits that the second saves.

use crate::detect::alphabet::Alphabet;

/// The bits that a letter (column) costs after another (row) inside a word, as hex digits. Counted over the
/// vocabulary of Rust crates and of Python's standard library.
#[rustfmt::skip]
static LETTER_COSTS: [[u8; 26]; 26] = [
    *b"844487595b6353b5b343667769", // a
    *b"3656379b36927836c446399b59", // b
    *b"385737935c447928956358ab7c", // c
    *b"4775177928a58749a54757886b", // d
    *b"474355687a945385733486758b", // e
    *b"4766337b2a947738a4554a9b6c", // f
    *b"497928543aa56448c347488a88", // g
    *b"299829b93c966838c5745cac7b", // h
    *b"5645555c9b844236a543b5c7c5", // i
    *b"386c2ccc4c5ccc26c84c2c7c7c", // j
    *b"477618663a85a4679636685c6a", // k
    *b"387527993b839837c855579c3a", // l
    *b"259729aa3c865843c9564a9c8c", // m
    *b"484336384a668647a833668b7b", // n
    *b"764476696a644254c34545589a", // o
    *b"397738964c939934a3545a8a5c", // p
    *b"7986ccc8ccc7c777966c097ccc", // q
    *b"3765276a3c665537c544578c5c", // r
    *b"595727843a7677549842497a6b", // s
    *b"396727a42ca67846c34559795a", // t
    *b"5456466c5ca34374c3339bc8cb", // u
    *b"297c199b3cc97858c9889898ac", // v
    *b"288638932ac6a439c3479a68cc", // w
    *b"453535863cc76863c863788569", // x
    *b"665747784cc54343c633865966", // y
    *b"399717c73c986849cc799c9c66", // z
];

/// A longer value is judged by its beginning.
const SAMPLE: usize = 128;

/// Whether `value` looks drawn at random: no words, and no runs such as `aaaa` or `abcd`.
pub fn is_random(value: &[u8]) -> bool {
    let value = &value[..value.len().min(SAMPLE)];
    surprise(value) >= 6.0 + value.len() as f32 * 0.2 && !is_patterned(value)
}

/// Whether `value` is plainly made of words.
pub fn is_wordy(value: &[u8]) -> bool {
    let value = &value[..value.len().min(SAMPLE)];
    surprise(value) < value.len() as f32 * -0.25
}

/// Whether `value` has both capitals and small letters.
pub fn has_both_cases(value: &[u8]) -> bool {
    value.iter().any(u8::is_ascii_uppercase) && value.iter().any(u8::is_ascii_lowercase)
}

/// Whether most of `value` repeats or counts up, or it spells out an alphabet.
pub fn is_patterned(value: &[u8]) -> bool {
    let pairs = |distance: usize| value.iter().zip(&value[distance.min(value.len())..]);
    let steps = pairs(1).filter(|&(last, next)| next.wrapping_sub(*last) <= 1).count();
    let echoes = [2, 4, 8].map(|distance| pairs(distance).filter(|(last, next)| last == next).count());

    steps * 2 > value.len()
        || echoes.iter().any(|count| count * 2 > value.len())
        || variety(value) == value.len().max(36)
}

/// How many different characters `value` has.
pub fn variety(value: &[u8]) -> usize {
    value.iter().fold(0_u128, |seen, byte| seen | 1 << (byte & 0x7f)).count_ones() as usize
}

/// Positive for random strings, negative for words. Punctuation and numbers count for neither.
fn surprise(value: &[u8]) -> f32 {
    let of_part = |part: &[u8]| {
        let costs = (1..part.len()).filter_map(|at| cost_in_words(part[at.saturating_sub(2)], part[at - 1], part[at]));
        let (bits, count) = costs.fold((0, 0_u8), |(bits, count), cost| (bits + cost, count + 1));
        f32::from(bits) - f32::from(count) * bits_per_draw(part)
    };
    value.split(|&byte| !Alphabet::Alnum.has(byte)).filter(|part| part.len() > 1).map(of_part).sum()
}

fn cost_in_words(earlier: u8, last: u8, next: u8) -> Option<u16> {
    let in_word = || {
        let row = &LETTER_COSTS[usize::from(last.to_ascii_lowercase() - b'a')];
        let digit = row[usize::from(next.to_ascii_lowercase() - b'a')];
        u16::from(if digit <= b'9' { digit - b'0' } else { digit - b'a' + 10 })
    };
    Some(match (last, next) {
        (b'0'..=b'9', b'0'..=b'9') => return None,
        (b'0'..=b'9', _) | (_, b'0'..=b'9') => 8,
        (b'a'..=b'z', b'A'..=b'Z') => 8,
        // A word of one letter, or the end of an acronym.
        (b'A'..=b'Z', b'A'..=b'Z') if earlier.is_ascii_lowercase() => in_word() + 4,
        (b'A'..=b'Z', b'a'..=b'z') if earlier.is_ascii_uppercase() => in_word() + 4,
        _ => in_word(),
    })
}

fn bits_per_draw(part: &[u8]) -> f32 {
    match (Alphabet::Hex.has_all(part), has_both_cases(part), part.iter().any(u8::is_ascii_digit)) {
        (true, ..) => 4.0,
        (_, true, true) => 5.95,
        (_, true, false) => 5.7,
        (_, false, true) => 5.2,
        (_, false, false) => 4.7,
    }
}
