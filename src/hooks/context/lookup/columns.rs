//! Judging from a table's first rows whether it has a header, and which columns hold the terms.

use anyhow::{Context, Result};

use crate::sys::suggest;

/// How many rows the layout is judged by.
pub const SAMPLE: usize = 30;

/// Last words of the names of columns: those that hold terms, those that never do, and those that may.
const TERM_NAMES: &str =
    "term name word keyword acronym abbreviation 用語 名前 名称 名 単語 略語 용어 이름 명칭 단어 약어";
const DETAIL_NAMES: &str = "description definition meaning note comment category type kind group status date url \
    owner 説明 意味 定義 備考 メモ 分類 種類 カテゴリ 日付 설명 의미 뜻 정의 비고 메모 분류 종류 날짜";
const OTHER_NAMES: &str = "id no # key code sku value title item product project service path email english japanese \
    korean 番号 コード 項目 英語 日本語 번호 코드 항목 영어 한국어";

pub struct Column<'a> {
    /// Empty where it has none.
    pub name: &'a str,
    /// Those among the first rows that hold something.
    pub cells: Vec<&'a str>,
}

impl Column<'_> {
    /// By its last word, as in `Product Name`, `productName` or `食品名`.
    fn is_named(&self, words: &str) -> bool {
        let last = self.name.trim_end_matches(['.', ':']).rsplit([' ', '_', '-']).next().unwrap_or_default();
        let hump = last.rfind(char::is_uppercase).filter(|_| last.ends_with(char::is_lowercase)).unwrap_or(0);
        let last = last[hump..].to_lowercase();
        let is_word = |word: &str| last == word || last.strip_suffix('s') == Some(word);
        words.split(' ').any(|word| is_word(word) || !word.is_ascii() && last.ends_with(word))
    }

    fn is_mostly(&self, test: impl Fn(&str) -> bool) -> bool {
        self.cells.iter().filter(|cell| test(cell)).count() * 2 > self.cells.len()
    }

    fn counts_rows(&self) -> bool {
        let counts_from = |first| self.cells.iter().zip(first..).all(|(cell, row)| cell.parse() == Ok::<usize, _>(row));
        counts_from(0) || counts_from(1)
    }

    fn may_hold_terms(&self) -> bool {
        let is_sentence = |cell: &str| cell.split_whitespace().count() > 4 || cell.ends_with('。');
        !self.cells.is_empty()
            && !self.is_named(DETAIL_NAMES)
            && !self.is_mostly(|cell| is_number(cell) || is_sentence(cell))
    }
}

/// Whether the first row, given as the names of `columns`, differs from the rows below as a header does.
pub fn have_header(columns: &[Column]) -> bool {
    let has_digit = |cell: &str| cell.contains(char::is_numeric);
    // A record's own text may end in such a word too: "domain name".
    let is_usual = |it: &Column| {
        it.name.split(' ').skip(1).all(|word| word.starts_with(char::is_uppercase))
            && (it.name.is_ascii() || it.name.chars().count() <= 5)
            && [TERM_NAMES, DETAIL_NAMES, OTHER_NAMES].iter().any(|words| it.is_named(words))
    };
    let is_above_numbers = |it: &Column| !it.name.is_empty() && !has_digit(it.name) && it.is_mostly(has_digit);
    let is_among_numbers = |it: &Column| is_number(it.name) && it.is_mostly(is_number);
    // The column of terms often has no name.
    columns.iter().find(|it| !it.cells.is_empty()).is_some_and(|first| first.name.is_empty() || is_usual(first))
        || !columns.iter().any(is_among_numbers) && columns.iter().any(|it| is_usual(it) || is_above_numbers(it))
}

/// The positions of the columns of terms, and a note that names them. `chosen` is a column's name or number.
///
/// `first` counts even where another is likelier, since codes and port numbers are looked up too.
pub fn of_terms(columns: &[Column], first: usize, chosen: Option<&str>) -> Result<(Vec<usize>, Option<String>)> {
    if let Some(chosen) = chosen {
        let names = || columns.iter().map(|column| column.name).filter(|name| !name.is_empty());
        let named = suggest::respelled(chosen, names()).and_then(|name| columns.iter().position(|it| it.name == name));
        let numbered = || chosen.parse::<usize>().ok()?.checked_sub(1).filter(|position| *position < columns.len());
        let position = named.or_else(numbered).with_context(|| match names().next() {
            Some(_) => format!("it has no column `{chosen}`; {}", suggest::hint(chosen, names())),
            None => format!("it has no column `{chosen}`; give a number from 1 to {}", columns.len()),
        })?;
        return Ok((vec![position], None));
    }
    let named = columns.iter().position(|column| column.is_named(TERM_NAMES) && column.may_hold_terms());
    let likeliest = named.or_else(|| columns.iter().position(Column::may_hold_terms)).unwrap_or(first);
    let mut positions = vec![likeliest];
    if first != likeliest && !columns[first].counts_rows() {
        positions.push(first);
    }
    let shown = |position: &usize| match columns[*position].name {
        "" => format!("column {}", position + 1),
        name => format!("column `{name}`"),
    };
    let shown = positions.iter().map(shown).collect::<Vec<_>>().join(" and ");
    Ok((positions, Some(format!("The terms are in {shown}; --set column=NAME or column=NUMBER picks another."))))
}

/// Amounts, dates and times too.
fn is_number(cell: &str) -> bool {
    cell.contains(char::is_numeric) && !cell.contains(char::is_alphabetic)
}
