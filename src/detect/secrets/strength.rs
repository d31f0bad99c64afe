//! How much a value says by itself, away from its name.

use super::randomness::{has_both_cases, is_patterned, is_random};
use super::words;
use crate::detect::alphabet::Alphabet;
use crate::detect::base64;
use crate::detect::text::{self, contains_any};

const STOCK_WORDS: &str = "pass,pwd,secret,test,token,admin,demo,dummy,sample,foo,hunter,qwerty,letmein,welcome,change,\
    local,user,wrong,valid,fake,mock,abc,1234,key,horse,client,bearer,refresh,access,hello,super,stub";

/// Whether `value` would seldom stand in a text for another reason.
pub fn is_distinctive(value: &[u8]) -> bool {
    let is_word = value.iter().all(u8::is_ascii_alphabetic) && !has_both_cases(&value[value.len().min(1)..]);
    let is_number = Alphabet::Digit.has_all(value);
    let is_common =
        |word| words::is_dummy(word) || words::is_setting(word) || words::is_code_word(word) || words::is_stage(word);
    let only_common = !value.iter().any(u8::is_ascii_digit) && value.is_ascii() && text::words(value).all(is_common);
    value.len() >= if is_word { 8 } else { 6 }
        && !(only_common && Alphabet::Dotted.has_all(value))
        && !(is_number && is_patterned(value))
}

/// Whether `value` is of the kind that people think up on the spot: `s3cret`, `test1234`, `correct-horse`.
pub fn is_guessable(value: &[u8]) -> bool {
    if let Some(decoded) =
        base64::decode(value).filter(|it| value.len() >= 12 && has_both_cases(value) && base64::is_text(it))
    {
        return is_guessable(&decoded);
    }
    let spelled = Vec::from_iter(value.iter().map(|byte| match byte {
        b'0' => b'o',
        b'1' => b'i',
        b'3' => b'e',
        b'4' | b'@' => b'a',
        b'5' | b'$' => b's',
        other => *other,
    }));
    let stem = &value[..text::skip_back(value, value.len(), 6, |byte| !byte.is_ascii_alphabetic())];
    let is_words = stem.iter().all(|byte| byte.is_ascii_alphabetic() || b" -_.:'".contains(byte));
    let is_drawn = |part: &[u8]| {
        part.len() >= 8 && is_random(part) && (part.len() >= 12 || !contains_any(&spelled, "passw,secret"))
    };
    let has_stock_word = contains_any(value, STOCK_WORDS) || contains_any(&spelled, STOCK_WORDS);
    value.len() <= 64
        && !value.split(|byte| !byte.is_ascii_alphanumeric()).any(is_drawn)
        && (has_stock_word || is_words && !is_random(stem) || is_patterned(value))
}
