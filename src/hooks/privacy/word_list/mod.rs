//! The terms in a list as people write one: with commas, quotes, bullets, notes or columns, or as JSON, YAML or TOML.
//!
//! Each line also counts as written, so a wrong guess never loses a term that holds such marks. Messages name lines
//! but quote nothing, since the terms are secret.

mod lines;

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use serde_json::Value;

use crate::messages::{Message, message};

use lines::{
    COLUMN_SEPARATORS, LIST_SEPARATORS, OTHER_HEADINGS, TERM_HEADINGS, is_among, is_comment, is_entry, is_heading,
    is_plain, letters, quoted, split, split_note, without_bullet,
};

/// How many lines the layout of a file is judged by.
const SAMPLE: usize = 50;

/// What was made of a line, where the user may have meant something else.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reading {
    Several,
    Note,
    Columns,
    Heading,
    Joined,
    Pattern,
}

impl Reading {
    fn explained(self) -> &'static str {
        match self {
            Reading::Several => "read as several terms, each blocked alone; put quotes around what is one term",
            Reading::Note => "what follows the term is taken for a note and not blocked; list it alone to block it",
            Reading::Columns => "read as a table whose other columns are not blocked; to block all, write one a line",
            Reading::Heading => "taken for a heading and not blocked; if it is a term, move it to the end of the list",
            Reading::Joined => "read as one term with its punctuation; if it is several, put commas between them",
            Reading::Pattern => "terms are plain text, but this looks like a pattern; put it in `patterns`",
        }
    }
}

#[derive(Default)]
pub struct WordList {
    /// All that is to be blocked.
    pub terms: Vec<String>,
    /// How many of `terms` are only lines as written.
    as_written: usize,
    /// What the numbers in `readings` count.
    unit: &'static str,
    number: usize,
    readings: BTreeMap<Reading, Vec<usize>>,
}

impl WordList {
    /// The values of an option. They have no headings or columns.
    pub fn of_values(values: &[String]) -> WordList {
        let mut list = WordList { unit: "value", ..WordList::default() };
        for value in values {
            list.number += 1;
            list.keeping_as_written(value, |list| match serde_json::from_str(value) {
                Ok(array @ Value::Array(_)) => list.add_data(&array),
                _ => value.lines().for_each(|line| list.add_entry(without_bullet(line))),
            });
        }
        list
    }

    pub fn of_file(text: &str) -> WordList {
        let mut list = WordList { unit: "line", ..WordList::default() };
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let lines: Vec<(&str, usize)> =
            text.lines().map(|line| line.trim_matches([' ', '　'])).zip(1..).filter(|(it, _)| is_entry(it)).collect();
        if let Some(data) = as_data(&text) {
            list.add_data(&data);
            return list;
        }
        let table =
            Table::of(&Vec::from_iter(lines.iter().take(SAMPLE).map(|(line, _)| *line)), markdown_header(&text));
        for (index, &(line, number)) in lines.iter().enumerate() {
            list.number = number;
            let ends_in_colon = line.ends_with([':', '：']);
            let is_title = (ends_in_colon || index == 0 && lines.len() > 1) && is_among(line, TERM_HEADINGS);
            let is_label = ends_in_colon
                && (is_heading(line) || lines.get(index + 1).is_some_and(|(next, _)| without_bullet(next) != *next));
            if is_title || table.as_ref().is_some_and(|table| table.header == Some(line)) {
                list.remark(Reading::Heading);
                continue;
            }
            list.keeping_as_written(line, |list| match &table {
                _ if is_label => list.remark(Reading::Heading),
                Some(table) => list.add_row(line, table),
                None => list.add_entry(without_bullet(line)),
            });
        }
        list
    }

    /// How many terms were read and how, or an error for a line that would block nothing.
    pub fn check(&self) -> Result<Vec<Message>> {
        let place = |numbers: &[usize]| {
            let shown = numbers.iter().take(5).map(usize::to_string).collect::<Vec<_>>().join(", ");
            let more = if numbers.len() > 5 { format!(" and {} more", numbers.len() - 5) } else { String::new() };
            format!("{}{} {shown}{more}", self.unit, if numbers.len() == 1 { "" } else { "s" })
        };
        if let Some(numbers) = self.readings.get(&Reading::Pattern) {
            bail!("{}: {}", place(numbers), Reading::Pattern.explained());
        }
        let count = self.terms.len() - self.as_written;
        ensure!(
            count > 0 || self.terms.is_empty(),
            "it has no term, only headings, notes or punctuation; list the terms"
        );
        let mut notes = vec![message!("note-terms", count)];
        notes.extend(self.readings.iter().map(|(reading, numbers)| match numbers[..] {
            [0] => "only the terms of this JSON or TOML are blocked, not its notes or the names of its lists.".into(),
            _ => format!("{}: {}.", place(numbers), reading.explained()).into(),
        }));
        Ok(notes)
    }

    fn remark(&mut self, reading: Reading) {
        let numbers = self.readings.entry(reading).or_default();
        if numbers.last() != Some(&self.number) {
            numbers.push(self.number);
        }
    }

    fn keeping_as_written(&mut self, line: &str, read: impl FnOnce(&mut WordList)) {
        let before = self.terms.len();
        read(self);
        // Quotes and commas around a term would only be masked along with it.
        let is_same = |term: &str| term == line || letters(term).eq(letters(line));
        if !matches!(&self.terms[before..], [term] if is_same(term)) && !line.trim().is_empty() {
            self.terms.push(line.to_owned());
            self.as_written += 1;
        }
    }

    /// JSON or TOML: texts, lists of them, records with a field of terms, or terms as keys.
    fn add_data(&mut self, data: &Value) {
        match data {
            Value::String(term) if !term.trim().is_empty() => self.terms.push(term.clone()),
            Value::Number(number) => self.terms.push(number.to_string()),
            Value::Array(items) => items.iter().for_each(|item| self.add_data(item)),
            Value::Object(members) => {
                self.remark(Reading::Note);
                let has_terms = members.keys().any(|key| is_among(key, TERM_HEADINGS));
                for (key, value) in members.iter().filter(|(key, _)| !is_among(key, OTHER_HEADINGS)) {
                    if is_among(key, TERM_HEADINGS) || holds_list(value) {
                        self.add_data(value);
                    } else if !has_terms {
                        self.terms.push(key.clone());
                    }
                }
            }
            _ => {}
        }
    }

    fn add_row(&mut self, line: &str, table: &Table) {
        let cells = table.cells(line);
        let is_filled = |cell: &&&str| !cell.is_empty();
        let mut terms: Vec<&&str> = table.columns.iter().filter_map(|column| cells.get(*column)).collect();
        if table.columns.is_empty() || cells.len() == 1 {
            let is_row_number = |cell: &str| cell.len() < 4 && !cell.starts_with('0') && cell.parse::<u16>().is_ok();
            let mut filled = cells.iter().filter(is_filled);
            terms = Vec::from_iter(filled.clone().find(|cell| !is_row_number(cell)).or(filled.next()));
        }
        if cells.iter().filter(is_filled).count() > terms.len() {
            self.remark(Reading::Columns);
        }
        terms.into_iter().for_each(|cell| self.add_entry(without_bullet(cell)));
    }

    /// One or more terms, perhaps with a label before them or a note after.
    fn add_entry(&mut self, entry: &str) {
        if is_plain(entry) {
            return self.terms.push(entry.to_owned());
        }
        if ["\\b", "\\d", "\\w", "\\s", ".*", "(?"].iter().any(|sign| entry.trim_end_matches("**").contains(sign))
            || entry.starts_with('^')
        {
            return self.remark(Reading::Pattern);
        }
        let (mut terms, mut note) = split_note(entry);
        if !note.is_empty() && is_among(terms, OTHER_HEADINGS) {
            return self.remark(Reading::Note);
        }
        if !note.is_empty() && (is_among(terms, TERM_HEADINGS) || note.starts_with('[') && note.ends_with(']')) {
            (terms, note) = split_note(note);
        }
        if !note.is_empty() {
            self.remark(Reading::Note);
        }
        // Quotes around `a,b` are the shell's or a spreadsheet's; a name has a space after its comma.
        let inner =
            quoted(terms).filter(|(inner, rest)| rest.is_empty() && inner.contains(',') && !inner.contains(", "));
        let terms = inner.map_or(terms, |(inner, _)| inner).trim_start_matches(['[', '{']);
        let before = self.terms.len();
        split(terms, LIST_SEPARATORS).into_iter().for_each(|piece| self.add_piece(without_bullet(piece)));
        if self.terms.len() > before + 1 {
            self.remark(Reading::Several);
        }
    }

    /// One term, or several in quotes side by side.
    fn add_piece(&mut self, mut piece: &str) {
        let is_quoted = quoted(piece).is_some();
        while let Some((term, rest)) = quoted(piece) {
            self.terms.extend(Some(term.trim().to_owned()).filter(|term| !term.is_empty()));
            piece = rest.trim_start_matches([' ', '　', '・']);
        }
        let note =
            piece.match_indices(['(', '（']).map(|(at, _)| at).find(|at| *at > 0 && !piece[*at..].starts_with("()"));
        let is_decoration = |letter: char| letter.is_whitespace() || "*[]{}\"“”「」".contains(letter);
        let term =
            piece[..note.unwrap_or(piece.len())].trim_end_matches(['.', '。', ':', '：']).trim_matches(is_decoration);
        let has_letters = term.contains(|letter: char| !letter.is_ascii_punctuation());
        if note.is_some() || is_quoted && has_letters {
            self.remark(Reading::Note);
        }
        if has_letters && !is_quoted {
            if term.contains(['/', '・', '･', ':', '=', '*']) {
                self.remark(Reading::Joined);
            }
            self.terms.push(term.to_owned());
        }
    }
}

/// The layout of a file that has columns.
struct Table<'a> {
    separator: &'static str,
    header: Option<&'a str>,
    /// Those of terms. Empty where no heading says which they are.
    columns: Vec<usize>,
}

impl<'a> Table<'a> {
    /// By the separator that splits the most of `lines`, which are the file's first.
    fn of(lines: &[&'a str], markdown_header: Option<&str>) -> Option<Table<'a>> {
        let separators = COLUMN_SEPARATORS.iter().chain(&[";", ",", "，", "、"]).rev();
        let tables = separators.filter_map(|separator| Table::separated_by(separator, lines, markdown_header));
        tables.max_by_key(|(_, row_count)| *row_count).map(|(table, _)| table)
    }

    /// Tabs and bars make columns. Commas do below a header, or where most lines have equally many.
    fn separated_by(
        separator: &'static str,
        lines: &[&'a str],
        markdown_header: Option<&str>,
    ) -> Option<(Table<'a>, usize)> {
        let mut table = Table { separator, header: None, columns: Vec::new() };
        let width = |line: &str| table.cells(split_note(line).0).len();
        let rows: Vec<&str> =
            lines.iter().copied().filter(|line| line.contains(separator) && width(line) > 1).collect();
        let (last, others) = lines.split_last().filter(|_| !rows.is_empty())?;
        let is_even = rows.iter().all(|row| width(row) == width(rows[0])) && rows.len() * 2 > lines.len();
        // A list that runs over several lines ends all but the last with its separator.
        let is_list =
            others.is_empty() || others.iter().all(|it| it.ends_with(separator)) && !last.ends_with(separator);

        let filled = |row| table.cells(row).into_iter().filter(|cell| !cell.is_empty()).collect::<Vec<_>>();
        let mut wide = rows.iter().map(|row| (*row, filled(row))).filter(|(_, cells)| cells.len() > 1).enumerate();
        let header = wide.find(|(index, (row, cells))| {
            *index == 0 && (markdown_header == Some(row.trim()) || is_heading(cells[0]))
                || cells.iter().filter(|cell| is_heading(cell)).count() * 2 > cells.len()
        });
        if let Some((_, (header, _))) = header.filter(|_| !others.is_empty()) {
            let names = table.cells(header);
            table.header = Some(header);
            table.columns = (0..names.len()).filter(|at| is_among(names[*at], TERM_HEADINGS)).collect();
            if table.columns.is_empty() {
                table.columns.extend(names.iter().position(|name| !name.is_empty() && !is_heading(name)));
            }
        }
        let is_table = table.header.is_some() || COLUMN_SEPARATORS.contains(&separator) || is_even && !is_list;
        is_table.then_some((table, rows.len()))
    }

    fn cells<'l>(&self, line: &'l str) -> Vec<&'l str> {
        let mut cells = split(line, &[self.separator]);
        // Aligned columns are any number of spaces apart.
        cells.retain(|cell| !cell.is_empty() || !self.separator.starts_with(' '));
        cells
    }
}

/// The line above `|---|---|`.
fn markdown_header(text: &str) -> Option<&str> {
    let is_rule = |line: &str| line.contains('|') && line.contains('-') && !is_entry(line);
    text.lines().zip(text.lines().skip(1)).take(SAMPLE).find(|(_, next)| is_rule(next)).map(|(line, _)| line.trim())
}

/// The whole file as JSON or TOML, if it is that.
fn as_data(text: &str) -> Option<Value> {
    let lines = || text.lines().map(str::trim).filter(|line| !line.is_empty() && !is_comment(line));
    lines().next().filter(|first| first.starts_with(['[', '{']) || first.contains('='))?;
    // JSON that was edited by hand often has a comma after the last item.
    let text = lines().collect::<Vec<_>>().join("\n");
    let text = [",]", ",\n]", ",}", ",\n}"].iter().fold(text, |text, end| text.replace(end, &end[1..]));
    let values: Result<Vec<Value>, _> = serde_json::Deserializer::from_str(&text).into_iter().collect();
    values.map(Value::Array).ok().or_else(|| toml::from_str(&text).ok())
}

fn holds_list(value: &Value) -> bool {
    value.is_array() || value.as_object().is_some_and(|members| members.values().any(Value::is_array))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        /// A panic here would block every prompt.
        #[test]
        fn any_text_can_be_read(text in r#"(name|inc|   |[-a1語 \t\n,;:|#=.'"「」“”„()（）、・①\[\]{}]){0,40}"#) {
            let _ = WordList::of_file(&text).check();
            let _ = WordList::of_values(&[text]).check();
        }
    }
}
