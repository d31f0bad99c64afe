//! The parts of one line of a list: bullets, quotes, separators, notes and headings.

pub const LIST_SEPARATORS: &[&str] = &[",", ";", "、", "，", "；", "､", " / ", "|", "\t"];
pub const COLUMN_SEPARATORS: &[&str] = &["\t", "|", "   "];
const NOTE_MARKS: &[&str] =
    &[" #", "\t#", "　#", " //", ": ", "：", " - ", " -- ", " – ", "—", " = ", " -> ", "→", "※"];
const BULLETS: &[&str] = &["- ", "* ", "+ ", "> ", "-\t", "– ", "[ ]", "[x] ", "[X] ", "and ", "or "];
const BULLET_SIGNS: &str = "•◦‣·・･●○■□▪◆◇★☆☐☑✓✔①②③④⑤⑥⑦⑧⑨⑩";
/// Each opening quote, then its closing one.
const QUOTES: &[&str] = &["\"\"", "''", "``", "“”", "‘’", "„“", "«»", "「」", "『』", "【】"];

/// What heads a column or a list of terms, what heads any other, and what follows a comma inside a name.
pub const TERM_HEADINGS: &str = "term word keyword name codename projectname project customer client alias aliases \
    blocklist denylist 用語 単語 名前 名称 キーワード コードネーム 禁止語 \
    용어 단어 이름 키워드 코드명 금지어";
pub const OTHER_HEADINGS: &str = "id no note comment description meaning reason owner team category type status date \
    番号 備考 説明 メモ 理由 担当 分類 번호 비고 설명 메모 이유 담당 분류";
const NAME_ENDINGS: &str = "inc ltd llc llp lp co corp plc gmbh ag sa kk jr sr";

/// Not a blank line, a rule or a comment.
pub fn is_entry(line: &str) -> bool {
    !line.chars().all(|letter| "-=*|:+,;[]{} \t".contains(letter)) && !is_comment(line.trim())
}

/// Code fences too, and Excel's `sep=` line.
pub fn is_comment(line: &str) -> bool {
    ["#", "// ", "<!--", "```", "~~~", "sep="].iter().any(|start| line.starts_with(start))
}

/// Most lines are, and a long list is read anew for every prompt.
pub fn is_plain(text: &str) -> bool {
    text.starts_with(char::is_alphanumeric)
        && text.chars().all(|letter| letter.is_alphanumeric() || matches!(letter, ' ' | '-' | '_'))
        && !text.contains(" -")
        && !text.contains("   ")
}

pub fn letters(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|letter| letter.is_alphanumeric())
}

pub fn is_heading(text: &str) -> bool {
    is_among(text, TERM_HEADINGS) || is_among(text, OTHER_HEADINGS)
}

/// In any case, in the plural too, and whatever its punctuation.
pub fn is_among(text: &str, words: &str) -> bool {
    let text = letters(text).collect::<String>().to_lowercase();
    words.split(' ').any(|word| text == word || text.strip_suffix('s') == Some(word))
}

pub fn without_bullet(mut text: &str) -> &str {
    loop {
        text = text.trim().trim_start_matches(|letter| BULLET_SIGNS.contains(letter)).trim_start();
        let number = text.trim_start_matches(['(', '（']);
        let after_number = number.trim_start_matches(char::is_numeric);
        let is_count = (1..4).contains(&number[..number.len() - after_number.len()].chars().count());
        let numbered = after_number.strip_prefix(['.', ')', ':', '．', '）']).or(after_number.strip_prefix(" - "));
        let numbered = numbered.filter(|rest| is_count && !rest.starts_with(char::is_numeric));
        match numbered.or_else(|| BULLETS.iter().find_map(|bullet| text.strip_prefix(bullet))) {
            Some(rest) if !rest.is_empty() => text = rest,
            _ => return text,
        }
    }
}

/// What is in the quotes that `text` starts with, and what follows them.
pub fn quoted(text: &str) -> Option<(&str, &str)> {
    let open = text.chars().next()?;
    let close = QUOTES.iter().find_map(|pair| pair.strip_prefix(open))?;
    let inner = &text[open.len_utf8()..];
    // An apostrophe inside a word closes nothing.
    let closes = |(at, _): &(usize, &str)| !inner[at + close.len()..].starts_with(|it: char| it.is_ascii_alphabetic());
    let (at, _) = inner.match_indices(close).find(closes)?;
    Some((&inner[..at], &inner[at + close.len()..]))
}

/// The offsets in `text` that are outside quotes and round brackets.
fn open_offsets(text: &str) -> impl Iterator<Item = usize> {
    let (mut resume, mut previous) = (0, ' ');
    text.char_indices().filter_map(move |(at, letter)| {
        let follows_word = std::mem::replace(&mut previous, letter).is_ascii_alphanumeric();
        if at >= resume && !letter.is_alphanumeric() {
            let rest = &text[at..text.floor_char_boundary(at + 1000)];
            let inside = match letter {
                '(' | '（' => rest.find([')', '）']),
                _ => quoted(rest).filter(|_| !follows_word).map(|(_, after)| rest.len() - after.len()),
            };
            resume = at + inside.unwrap_or(0);
        }
        (at >= resume && !letter.is_alphanumeric()).then_some(at)
    })
}

pub fn split<'a>(text: &'a str, separators: &[&str]) -> Vec<&'a str> {
    let (mut pieces, mut start) = (Vec::new(), 0);
    for at in open_offsets(text) {
        let Some(separator) = separators.iter().find(|it| at >= start && text[at..].starts_with(**it)) else {
            continue;
        };
        let next = text[at + separator.len()..].split([',', ';', '\t', '|', '(', '、']).next().unwrap_or_default();
        if *separator != "," || !next.split_whitespace().next().is_some_and(|word| is_among(word, NAME_ENDINGS)) {
            pieces.push(text[start..at].trim());
            start = at + separator.len();
        }
    }
    pieces.push(text[start..].trim());
    pieces
}

/// The text before the first mark of a note, and the note. `Room #12` has none.
pub fn split_note(text: &str) -> (&str, &str) {
    let at_mark = |at: usize| {
        let (mark, note) = NOTE_MARKS.iter().find_map(|mark| Some((mark, text[at..].strip_prefix(mark)?)))?;
        let is_number_sign = mark.ends_with('#') && note.starts_with(char::is_numeric);
        (at > 0 && !is_number_sign).then(|| (text[..at].trim(), note.trim()))
    };
    open_offsets(text).find_map(at_mark).unwrap_or((text, ""))
}
