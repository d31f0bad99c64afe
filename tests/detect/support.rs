use std::iter::repeat_with;

use fastrand::Rng;
use hookctl::detect::Detector;

use crate::alphabet::Alphabet;

pub fn secrets() -> Detector {
    Detector::secrets(&[], &[]).unwrap()
}

pub fn personal() -> Detector {
    Detector::personal(&[], &[]).unwrap()
}

pub fn strings(items: &[&str]) -> Vec<String> {
    items.iter().map(|&item| item.to_owned()).collect()
}

/// The text of each finding.
pub fn found<'a>(detector: &Detector, text: &'a str) -> Vec<&'a str> {
    detector.find(text).into_iter().map(|finding| &text[finding.range]).collect()
}

pub fn draw(rng: &mut Rng, alphabet: Alphabet, length: usize) -> String {
    let is_drawn = |&byte: &u8| alphabet.has(byte) && !(alphabet == Alphabet::Hex && byte.is_ascii_uppercase());
    repeat_with(|| rng.u8(..128)).filter(is_drawn).take(length).map(char::from).collect()
}

/// The same random string in every run.
pub fn random(alphabet: Alphabet, length: usize) -> String {
    draw(&mut Rng::with_seed(length as u64), alphabet, length)
}

pub fn github_token() -> String {
    format!("ghp_{}", random(Alphabet::Alnum, 36))
}

pub fn full_width(text: &str) -> String {
    text.chars().map(|c| if c == ' ' { '　' } else { char::from_u32(u32::from(c) + 0xfee0).unwrap() }).collect()
}

/// Puts `value` in place of `§` in each of `templates`, and expects it to be the one finding.
#[track_caller]
pub fn assert_finds(detector: &Detector, value: &str, templates: &[&str]) {
    let texts: Vec<String> = templates.iter().map(|template| template.replace('§', value)).collect();
    let results = texts.iter().map(|text| (text, found(detector, text)));
    let wrong: Vec<_> = results.filter(|(_, found)| *found != [value]).map(|wrong| format!("{wrong:?}")).collect();
    assert!(wrong.is_empty(), "expected {value:?} in:\n{}", wrong.join("\n"));
}

/// Puts `value` in place of `§` in each of `templates`, and expects no finding.
#[track_caller]
pub fn assert_passes(detector: &Detector, value: &str, templates: &[&str]) {
    let texts: Vec<String> = templates.iter().map(|template| template.replace('§', value)).collect();
    let results = texts.iter().map(|text| (text, found(detector, text)));
    let wrong: Vec<_> = results.filter(|(_, found)| !found.is_empty()).map(|wrong| format!("{wrong:?}")).collect();
    assert!(wrong.is_empty(), "expected nothing in:\n{}", wrong.join("\n"));
}
