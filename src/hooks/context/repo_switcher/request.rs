//! Whether a prompt asks for the list of projects.

use unicode_normalization::UnicodeNormalization;

use crate::detect::terms::Terms;

const WORDS: &str = include_str!("../../../../templates/repo-switcher/requests.txt");

/// In bytes. A longer prompt is about something else, whatever words it has.
const LONGEST_REQUEST: usize = 150;

/// One of the default triggers. A user who has replaced those wants only their own phrases to count.
const DEFAULT_TRIGGER: &str = "list repos";

/// Next to a trigger, these make it the name of something that is being built, as in "the list projects endpoint".
const PARTS_OF_A_PRODUCT: &str = "page screen view endpoint api command button function feature component script \
    reference 画面 ページ 機能 ボタン コンポーネント テーブル 関数 メソッド 화면 페이지 기능 버튼 컴포넌트 테이블 함수 메서드";

pub fn asks_for_list(prompt: &str, triggers: &[String]) -> bool {
    let found = Terms::new(triggers.iter().map(String::as_str)).find(prompt);
    if found.iter().any(|it| !names_a_part(&prompt[..it.range.start], &prompt[it.range.end..])) {
        return true;
    }
    prompt.len() <= LONGEST_REQUEST
        && triggers.iter().any(|trigger| trigger == DEFAULT_TRIGGER)
        && prompt.split(['。', '!', '！', '?', '？']).flat_map(|part| part.split(". ")).any(is_only_a_request)
}

/// `before` and `after` stand around a trigger.
fn names_a_part(before: &str, after: &str) -> bool {
    let next = String::from_iter(after.trim_start_matches([' ', 'の', '의']).chars().take(12)).to_lowercase();
    let purpose_of = before.strip_suffix(" to ").and_then(|rest| rest.rsplit(' ').next());
    // In Japanese and Korean, a particle and a verb may come between, as in 一覧を返す関数.
    let clause = next.split(['。', '、', '.', ',', '?', '\n']).next().unwrap_or_default();
    PARTS_OF_A_PRODUCT
        .split_whitespace()
        .any(|part| purpose_of == Some(part) || clause.starts_with(part) || !part.is_ascii() && clause.contains(part))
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
