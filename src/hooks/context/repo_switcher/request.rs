//! Whether a prompt asks for the list of projects.

use unicode_normalization::UnicodeNormalization;

use crate::detect::terms::Terms;

const WORDS: &str = include_str!("../../../../templates/repo-switcher/requests.txt");

/// In bytes. A longer prompt is about something else, whatever words it has.
const LONGEST_REQUEST: usize = 150;

/// One of the default triggers. A user who has replaced those wants only their own phrases to count.
const DEFAULT_TRIGGER: &str = "list repos";

/// After a trigger, these make it the name of something that is being built, as in "the list projects endpoint".
const PARTS_OF_A_PRODUCT: &str = "page screen view endpoint api command button function feature component \
    画面 ページ 機能 ボタン コンポーネント テーブル 화면 페이지 기능 버튼 컴포넌트 테이블";

pub fn asks_for_list(prompt: &str, triggers: &[String]) -> bool {
    let is_request = |end: usize| {
        let rest = prompt[end..].trim_start_matches([' ', 'の', '의']);
        let next = String::from_iter(rest.chars().take(12)).to_lowercase();
        !PARTS_OF_A_PRODUCT.split(' ').any(|part| next.starts_with(part))
    };
    if Terms::new(triggers.iter().map(String::as_str)).find(prompt).iter().any(|found| is_request(found.range.end)) {
        return true;
    }
    prompt.len() <= LONGEST_REQUEST
        && triggers.iter().any(|trigger| trigger == DEFAULT_TRIGGER)
        && prompt.split(['。', '!', '！', '?', '？']).flat_map(|part| part.split(". ")).any(is_only_a_request)
}

/// What the words of a sentence have said so far, as bits.
const SUBJECT: usize = 1;
const ASKS: usize = 2;

/// Japanese has no spaces, so every way to divide the sentence into known words is tried.
fn is_only_a_request(sentence: &str) -> bool {
    let letters: String = sentence.nfkc().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect();
    // For each offset, and each combination of the bits, whether some words lead there.
    let mut reached = vec![[false; 4]; letters.len() + 1];
    reached[0][0] = true;
    for (start, _) in letters.char_indices() {
        let before = reached[start];
        for said in (0..4).filter(|said| before[*said]) {
            for (word, says) in words().filter(|(word, _)| letters[start..].starts_with(word)) {
                reached[start + word.len()][said | says] = true;
            }
        }
    }
    reached[letters.len()][SUBJECT | ASKS]
}

fn words() -> impl Iterator<Item = (&'static str, usize)> {
    WORDS.lines().filter_map(|line| line.split_once(": ")).flat_map(|(role, words)| {
        let says = match role {
            "subject" => SUBJECT,
            "asks" => ASKS,
            "subject-and-asks" => SUBJECT | ASKS,
            _ => 0,
        };
        words.split(' ').map(move |word| (word, says))
    })
}
