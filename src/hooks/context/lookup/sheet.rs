//! CSV and TSV as spreadsheets and people save them: any usual separator, titles above, empty rows and columns.

use std::borrow::Cow;

use anyhow::{Context, Result, bail, ensure};
use csv::{Reader, ReaderBuilder, StringRecord};

use super::table::{self, Table};

/// A tie goes to the first: cells hold commas more often than semicolons, and semicolons more often than tabs.
const SEPARATORS: [char; 3] = ['\t', ';', ','];

/// How many rows the layout is judged by.
const SAMPLE: usize = 30;

struct Row {
    cells: StringRecord,
    /// Whether an empty row comes before it.
    follows_gap: bool,
}

pub fn parse(text: &str, column: Option<&str>, has_header: Option<bool>) -> Result<Table<'static>> {
    let separator = separator(text);
    let text = without_spaces_before_quotes(text, separator);
    let mut rows = Rows::new(&text, separator);
    let mut sample = Vec::new();
    while sample.len() < SAMPLE && rows.advance()? {
        sample.push(Row { cells: rows.cells.clone(), follows_gap: rows.follows_gap });
    }
    ensure!(!sample.is_empty(), "it is empty; add a header and a row for each term");
    let start = start(&sample).context("it has one column; put commas, semicolons or tabs between term and record")?;
    let (header, body) = match has_header {
        Some(false) => (StringRecord::new(), &sample[start..]),
        _ => (sample[start].cells.clone(), &sample[start + 1..]),
    };
    if has_header.is_none() && header.iter().any(|name| is_number(name.trim())) {
        bail!(
            "line {} has a number where a column's name should be; \
            say whether it is a header with --set header=true or --set header=false",
            line_at(&text, offset(&header))
        );
    }
    let position = match column {
        Some(column) => table::position(column, &header.iter().map(str::trim).collect::<Vec<_>>())?,
        None => body.iter().filter_map(|row| row.cells.iter().position(is_filled)).min().unwrap_or(0),
    };

    let mut body_rows = Body { position, header, ..Body::default() };
    body.iter().for_each(|row| body_rows.push(&row.cells));
    while rows.advance()? {
        body_rows.push(&rows.cells);
    }
    Ok(body_rows.into_table())
}

/// The rows below the header, with all their cells in one buffer.
#[derive(Default)]
struct Body {
    header: StringRecord,
    /// Of the column of terms.
    position: usize,
    terms: Vec<Cow<'static, str>>,
    cells: StringRecord,
    rows: Vec<std::ops::Range<usize>>,
    without_term: usize,
}

impl Body {
    fn push(&mut self, row: &StringRecord) {
        match row.get(self.position).unwrap_or_default().trim() {
            "" => self.without_term += 1,
            // Files that were joined repeat their header.
            _ if *row == self.header => {}
            term => {
                self.terms.push(term.to_owned().into());
                self.rows.push(self.cells.len()..self.cells.len() + row.len());
                self.cells.extend(row);
            }
        }
    }

    fn into_table(self) -> Table<'static> {
        let Body { header, terms, cells, rows, without_term, .. } = self;
        let record = move |index: usize| {
            let names = header.iter().chain(std::iter::repeat(""));
            table::record(names.zip(rows[index].clone().map(|cell| &cells[cell])))
        };
        Table { terms, record: Box::new(record), without_term }
    }
}

/// Reads the rows that hold something.
struct Rows<'a> {
    text: &'a str,
    reader: Reader<&'a [u8]>,
    cells: StringRecord,
    follows_gap: bool,
}

impl<'a> Rows<'a> {
    fn new(text: &'a str, separator: char) -> Rows<'a> {
        let mut builder = ReaderBuilder::new();
        let reader = builder.delimiter(separator as u8).has_headers(false).flexible(true).from_reader(text.as_bytes());
        Rows { text, reader, cells: StringRecord::new(), follows_gap: false }
    }

    fn advance(&mut self) -> Result<bool> {
        self.follows_gap = false;
        while self.reader.read_record(&mut self.cells)? {
            let start = offset(&self.cells);
            let written = &self.text[start..self.reader.position().byte() as usize];
            // The reader would take the rows that follow for the rest of the cell.
            let spans_lines = memchr::memchr2(b'\n', b'\r', self.cells.as_slice().as_bytes()).is_some();
            if spans_lines && written.matches('"').count() % 2 == 1 {
                bail!("line {}: a quote is not closed; close it, or take it out", line_at(self.text, start));
            }
            // A table that was copied from a chat or a README comes with its code fence.
            if self.cells.iter().any(is_filled) && !self.cells.as_slice().starts_with("```") {
                let from_last_row = &self.text.as_bytes()[start.saturating_sub(1)..];
                self.follows_gap |= [&b"\n\n"[..], b"\r\r", b"\r\n\r"].iter().any(|gap| from_last_row.starts_with(gap));
                return Ok(true);
            }
            self.follows_gap = true;
        }
        Ok(false)
    }
}

/// The separator that gives the most rows the same number of cells.
fn separator(text: &str) -> char {
    let head = &text[..text.floor_char_boundary(16 * 1024)];
    let present: Vec<char> = SEPARATORS.into_iter().rev().filter(|separator| head.contains(*separator)).collect();
    if let [only] = present[..] {
        return only;
    }
    let score = |separator: &char| {
        let (mut rows, mut widths) = (Rows::new(text, *separator), Vec::new());
        while widths.len() < SAMPLE && rows.advance().unwrap_or(false) {
            widths.push(rows.cells.len());
        }
        widths.retain(|width| *width > 1);
        widths.iter().map(|width| widths.iter().filter(|other| *other == width).count()).max()
    };
    present.into_iter().max_by_key(score).unwrap_or(',')
}

/// In `a, "b, c"`, as people type it, the reader would not see the quotes. Spreadsheets never write so.
fn without_spaces_before_quotes(text: &str, separator: char) -> Cow<'_, str> {
    let spaced = format!("{separator} \"");
    if !text.contains(&spaced) {
        return text.into();
    }
    let mut tight = String::with_capacity(text.len());
    for (index, piece) in text.split_inclusive('"').enumerate() {
        let is_outside_quotes = index % 2 == 0;
        match piece.strip_suffix(&spaced).filter(|_| is_outside_quotes) {
            Some(before) => tight.extend(before.chars().chain([separator, '"'])),
            None => tight.push_str(piece),
        }
    }
    tight.into()
}

/// The row that the table starts with. Titles, export details and Excel's `sep=` line above it are narrower.
fn start(sample: &[Row]) -> Option<usize> {
    let filled = |row: &Row| row.cells.iter().filter(|cell| is_filled(cell)).count();
    let mut widths: Vec<usize> = sample.iter().map(filled).filter(|width| *width > 1).collect();
    widths.sort_unstable();
    let usual = *widths.get(widths.len() / 2)?;
    // The column of terms often has no name.
    let named = |row: &Row| filled(row) + usize::from(!is_filled(&row.cells[0]) && filled(row) + 1 == usual);
    let first_wide = sample.iter().position(|row| named(row) * 2 > usual)?;
    let first_full = sample.iter().position(|row| named(row) >= usual)?;
    Some(if sample[first_full].follows_gap { first_full } else { first_wide })
}

fn is_filled(cell: &str) -> bool {
    !cell.trim_start().is_empty()
}

fn is_number(cell: &str) -> bool {
    cell.contains(char::is_numeric) && cell.chars().all(|letter| letter.is_numeric() || ".,-+%".contains(letter))
}

fn offset(row: &StringRecord) -> usize {
    row.position().map_or(0, |position| position.byte() as usize)
}

/// The line of the row that the reader began to look for at `offset`.
fn line_at(text: &str, offset: usize) -> usize {
    let before = &text[..text.len() - text[offset..].trim_start_matches(['\r', '\n']).len()];
    before.replace("\r\n", "\n").matches(['\r', '\n']).count() + 1
}
