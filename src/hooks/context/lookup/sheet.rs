//! CSV and TSV as spreadsheets and people save them: any usual separator, titles above, empty rows and columns.

use std::borrow::Cow;

use anyhow::{Context, Result, bail, ensure};
use csv::{Reader, ReaderBuilder, StringRecord};

use super::columns::{self, Column, SAMPLE};
use super::records::{self, Records};

/// A tie goes to the first: cells hold commas more often than semicolons, and semicolons more often than tabs.
const SEPARATORS: [char; 4] = ['\t', ';', ',', '|'];

struct Row {
    cells: StringRecord,
    /// Whether an empty row comes before it.
    follows_gap: bool,
}

pub fn parse(text: &str, column: Option<&str>, has_header: Option<bool>) -> Result<Records<'static>> {
    let separator = separator(text);
    let text = without_spaces_before_quotes(text, separator);
    let mut rows = Rows::new(&text, separator);
    let mut sample = Vec::new();
    while sample.len() < SAMPLE && rows.advance()? {
        sample.push(Row { cells: rows.cells.clone(), follows_gap: rows.follows_gap });
    }
    ensure!(!sample.is_empty(), "it is empty; add a header and a row for each term");
    let start = start(&sample).context("it has one column; put commas, semicolons or tabs between term and record")?;
    let top = columns_of(&sample[start].cells, &sample[start + 1..]);
    let names_column = column.is_some_and(|column| column.parse::<usize>().is_err());
    let is_header = has_header.unwrap_or_else(|| names_column || columns::have_header(&top));
    // Without a header, a short row at the top is more likely a record than a title.
    let start = if is_header { start } else { sample.iter().position(|row| filled(row) > 1).unwrap_or(start) };
    let header = if is_header { sample[start].cells.clone() } else { StringRecord::new() };
    let body = &sample[start + usize::from(is_header)..];
    let found = columns_of(&header, body);
    let first = found.iter().position(|column| !column.cells.is_empty());
    let first = first.context("it has no records below its header; add one, or use --set header=false")?;
    let (positions, note) = columns::of_terms(&found, first, column)?;

    let line = line_at(&text, offset(&sample[start].cells));
    let mut layout = Vec::from_iter(note);
    layout.extend(has_header.is_none().then(|| match is_header {
        true => format!("Line {line} is taken for the header; if it is a record, use --set header=false."),
        false => format!("Line {line} is taken for a record; if it names the columns, use --set header=true."),
    }));
    layout.extend((start > 0).then(|| format!("What is above line {line} is taken for a title, and left out.")));

    // All cells go in one buffer, which is quicker than one for each row.
    let (mut terms, mut cells, mut spans) = (Vec::new(), StringRecord::new(), Vec::new());
    let mut push = |row: &StringRecord| {
        // Files that were joined repeat their header.
        if *row != header {
            terms.extend(positions.iter().filter_map(|at| Some((row.get(*at)?.trim().to_owned().into(), spans.len()))));
            spans.push(cells.len()..cells.len() + row.len());
            cells.extend(row);
        }
    };
    body.iter().for_each(|row| push(&row.cells));
    while rows.advance()? {
        push(&rows.cells);
    }
    Ok(Records::new(terms, spans.len(), layout, move |row| {
        records::line(header.iter().chain(std::iter::repeat("")).zip(spans[row].clone().map(|cell| &cells[cell])))
    }))
}

fn columns_of<'a>(header: &'a StringRecord, body: &'a [Row]) -> Vec<Column<'a>> {
    let column = |at| Column {
        name: header.get(at).unwrap_or_default().trim(),
        cells: body.iter().filter_map(|row| row.cells.get(at)).map(str::trim).filter(|it| !it.is_empty()).collect(),
    };
    (0..body.iter().map(|row| row.cells.len()).fold(header.len(), usize::max)).map(column).collect()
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
            // A table that was copied from a chat or a README comes with a code fence, or a rule below its header.
            let all = self.cells.as_slice();
            let is_rule = all.starts_with(['-', ':', ' ']) && all.trim_matches(['-', ':', ' ']).is_empty();
            if self.cells.iter().any(is_filled) && !all.starts_with("```") && !is_rule {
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
    let mut widths: Vec<usize> = sample.iter().map(filled).filter(|width| *width > 1).collect();
    widths.sort_unstable();
    let usual = *widths.get(widths.len() / 2)?;
    // The column of terms often has no name.
    let named = |row: &Row| filled(row) + usize::from(!is_filled(&row.cells[0]) && filled(row) + 1 == usual);
    let first_wide = sample.iter().position(|row| named(row) * 2 > usual)?;
    let first_full = sample.iter().position(|row| named(row) >= usual)?;
    Some(if sample[first_full].follows_gap { first_full } else { first_wide })
}

fn filled(row: &Row) -> usize {
    row.cells.iter().filter(|cell| is_filled(cell)).count()
}

fn is_filled(cell: &str) -> bool {
    !cell.trim_start().is_empty()
}

fn offset(row: &StringRecord) -> usize {
    row.position().map_or(0, |position| position.byte() as usize)
}

/// The line of the row that the reader began to look for at `offset`.
fn line_at(text: &str, offset: usize) -> usize {
    let before = &text[..text.len() - text[offset..].trim_start_matches(['\r', '\n']).len()];
    before.replace("\r\n", "\n").matches(['\r', '\n']).count() + 1
}
