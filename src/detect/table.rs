//! The cells under a column's name: in CSV, in the tables that tools and Markdown draw, and in an SQL `INSERT`.

use std::ops::Range;

use super::alphabet::Alphabet;
use super::text::{at, before, contains_any, is_quote, skip, skip_back, skip_blanks, starts_with, words};

const MAX_HEADER: usize = 1024;
const MAX_HEADING_WORDS: usize = 5;
/// Each named column reads the whole table again.
const MAX_COLUMNS: usize = 8;

/// Reads columns whose names come in the order of the text.
#[derive(Default)]
pub struct Tables {
    header_end: usize,
    /// A name before this is in a row of the last table, and heads no column.
    rows_end: usize,
    columns_read: usize,
}

impl Tables {
    /// The cells under `name`, trimmed and unquoted; none, if it heads no column.
    pub fn cells_under(&mut self, bytes: &[u8], name: Range<usize>) -> Vec<Range<usize>> {
        let mut cells = Vec::new();
        let delimiter = delimiter_beside(bytes, &name);
        let is_aligned = bytes[..name.start].ends_with(b"  ") && bytes[name.start].is_ascii_uppercase();
        if delimiter.is_none() && !is_aligned {
            return cells;
        }
        if name.start < self.header_end {
            self.columns_read += 1;
            if self.columns_read > MAX_COLUMNS {
                return cells;
            }
        } else if name.start < self.rows_end {
            return cells;
        } else {
            self.columns_read = 1;
            self.header_end = skip(bytes, name.end, MAX_HEADER, |byte| byte != b'\n');
        }
        let start = skip_back(bytes, name.start, MAX_HEADER, |byte| byte != b'\n');
        let header = start..self.header_end;
        let end = read_insert(bytes, &header, name.start, &mut cells).or_else(|| match delimiter {
            Some(delimiter) => read_lines(bytes, header, delimiter, name.start, &mut cells),
            None => read_aligned(bytes, header, name.start, &mut cells),
        });
        self.rows_end = self.rows_end.max(end.unwrap_or(0));
        cells
    }
}

fn delimiter_beside(bytes: &[u8], name: &Range<usize>) -> Option<&'static [u8]> {
    let is_padding = |byte: u8| byte == b' ' || is_quote(byte);
    let in_name = |byte: u8| Alphabet::Url.has(byte) || is_padding(byte);
    let after = skip(bytes, name.end, 80, is_padding);
    let side = match at(bytes, after) {
        b'\n' | b'\r' | b')' => {
            let start = skip_back(bytes, name.start, 80, |byte| in_name(byte) || !byte.is_ascii());
            if contains_any(&bytes[start..name.start], "│") { b'\xe2' } else { before(bytes, start) }
        }
        byte => byte,
    };
    match side {
        b',' => Some(b","),
        b';' => Some(b";"),
        b'\t' => Some(b"\t"),
        b'|' => Some(b"|"),
        b'\xe2' => Some("│".as_bytes()),
        _ => None,
    }
}

/// Reads the lines that have as many cells as `header`, and gives their end.
fn read_lines(
    bytes: &[u8],
    header: Range<usize>,
    delimiter: &[u8],
    name: usize,
    cells: &mut Vec<Range<usize>>,
) -> Option<usize> {
    let headings = bytes[header.clone()].trim_ascii_end();
    let is_code =
        headings.iter().any(|byte| b"={}[]<>:".contains(byte)) || matches!(headings.last(), Some(b',' | b';'));
    // A sentence has commas too, but no heading has so many words.
    let is_sentence = |cell: Range<usize>| words(&bytes[cell]).count() > MAX_HEADING_WORDS;
    let is_prose = || {
        matches!(delimiter, b"," | b";")
            && (headings.ends_with(b".") || split(bytes, header.clone(), delimiter).any(is_sentence))
    };
    let is_heading = |cell: &Range<usize>| bytes[cell.clone()].iter().any(|byte| *byte >= b'A');
    let is_indented_code =
        || delimiter == b"\t" && split(bytes, header.clone(), delimiter).filter(is_heading).count() < 2;
    if at(bytes, header.end) != b'\n' || is_code || is_prose() || is_indented_code() {
        return None;
    }
    let column = split(bytes, header.clone(), delimiter).position(|cell| cell.end > name)?;
    // Other signs, such as a dash or a tick, start with the same byte as the line that tables are drawn with.
    let width = Some(split(bytes, header.clone(), delimiter).count()).filter(|width| *width > 1)?;
    let mut end = header.end;
    while let Some(line) = line_after(bytes, end) {
        let is_rule = !line.is_empty() && bytes[line.clone()].iter().all(|b| b"-+=|: \r".contains(b) || !b.is_ascii());
        if split(bytes, line.clone(), delimiter).count() == width {
            cells.extend(split(bytes, line.clone(), delimiter).nth(column).map(|cell| trim(bytes, cell)));
        } else if !is_rule {
            break;
        }
        end = line.end;
    }
    Some(end)
}

/// Reads the lines that have a word right under `name`, as command-line tools print them, and gives their end.
fn read_aligned(bytes: &[u8], header: Range<usize>, name: usize, cells: &mut Vec<Range<usize>>) -> Option<usize> {
    let headings = bytes[header.clone()].trim_ascii_end();
    if !headings.iter().all(|&byte| Alphabet::Url.has(byte) || byte == b' ') || headings.starts_with(b" ") {
        return None;
    }
    let mut end = header.end;
    while let Some(line) = line_after(bytes, end)
        && let start = line.start + (name - header.start)
        && start < line.end
        && bytes[start - 1] == b' '
    {
        cells.push(start..skip(bytes, start, line.end - start, |byte| byte.is_ascii_graphic()));
        end = line.end;
    }
    Some(end)
}

fn line_after(bytes: &[u8], end: usize) -> Option<Range<usize>> {
    let rest = bytes[end..].strip_prefix(b"\n")?;
    Some(end + 1..end + 1 + memchr::memchr(b'\n', rest).unwrap_or(rest.len()))
}

/// Reads the rows of `(name, name) VALUES (a, b), (c, d)` or of a dump's `COPY`, and gives their end.
fn read_insert(bytes: &[u8], line: &Range<usize>, name: usize, cells: &mut Vec<Range<usize>>) -> Option<usize> {
    let skip_space = |start| skip(bytes, start, 80, |byte| byte.is_ascii_whitespace());
    let in_list = |byte: u8| Alphabet::Word.has(byte) || is_quote(byte) || b", ".contains(&byte) || !byte.is_ascii();
    let close = skip(bytes, name, line.end.saturating_sub(name), in_list);
    let keyword = (at(bytes, close) == b')').then(|| skip_space(close + 1))?;
    let open = skip_back(bytes, name, MAX_HEADER, in_list);
    let column = bytes[open..name].iter().filter(|&&byte| byte == b',').count();
    if starts_with(&bytes[keyword..], b"from stdin") {
        let mut end = line.end;
        while let Some(row) = line_after(bytes, end).filter(|row| bytes[row.clone()].contains(&b'\t')) {
            end = row.end;
            cells.extend(split(bytes, row, b"\t").nth(column).map(|cell| trim(bytes, cell)));
        }
        return Some(end);
    } else if !starts_with(&bytes[keyword..], b"values") {
        return None;
    }
    let mut next = skip_space(keyword + "values".len());
    while at(bytes, next) == b'(' {
        let (mut depth, mut quoted) = (0, false);
        let closes = |&byte: &u8| {
            quoted ^= byte == b'\'';
            depth += i32::from(!quoted && byte == b'(') - i32::from(!quoted && byte == b')');
            depth == 0
        };
        let Some(length) = bytes[next..].iter().position(closes) else { return Some(bytes.len()) };
        cells.extend(split(bytes, next + 1..next + length, b",").nth(column).map(|cell| trim(bytes, cell)));
        next = skip(bytes, next + length + 1, 80, |byte| byte == b',' || byte.is_ascii_whitespace());
    }
    Some(next)
}

/// The cells of `row`. A cell that opens with a quote may hold the delimiter.
fn split<'a>(bytes: &'a [u8], row: Range<usize>, delimiter: &'a [u8]) -> impl Iterator<Item = Range<usize>> + 'a {
    let bytes = &bytes[..row.end];
    let mut next = Some(row.start);
    std::iter::from_fn(move || {
        let start = next?;
        let first = if delimiter == b"\t" { start } else { skip_blanks(bytes, start) };
        let quote = at(bytes, first);
        let unquoted = if is_quote(quote) { skip(bytes, first + 1, 4096, |byte| byte != quote) } else { first };
        let end =
            (unquoted..bytes.len()).find(|&end| bytes[end] == delimiter[0] && bytes[end..].starts_with(delimiter));
        next = end.map(|end| end + delimiter.len());
        Some(start..end.unwrap_or(bytes.len()))
    })
}

fn trim(bytes: &[u8], cell: Range<usize>) -> Range<usize> {
    let is_padding = |byte: u8| byte.is_ascii_whitespace() || is_quote(byte);
    let start = skip(bytes, cell.start, cell.len(), is_padding);
    start..skip_back(bytes, cell.end, cell.end - start, is_padding)
}
