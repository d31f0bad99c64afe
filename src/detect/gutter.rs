//! What tools put before each line of a file: numbers, paths, the marks of a diff, the authors of `git blame`.
//!
//! Rules that look at a line's start, or at the next line, need those taken off.

use std::collections::BTreeSet;
use std::ops::Range;

use super::alphabet::Alphabet;
use super::finding::Finding;
use super::masking::{replace, restored};
use super::scan;
use super::text::{at, skip, skip_back};

const MAX_PATH: usize = 240;
/// So many lines whose numbers count up are a file's listing.
const SHORTEST_LISTING: usize = 8;

/// What `rule` finds in `text` with the line numbers of its listings taken off.
pub fn find_unnumbered(text: &str, rule: &dyn Fn(&str) -> Vec<Finding>) -> Vec<Finding> {
    let cuts = numbers_of_listings(text.as_bytes());
    if cuts.is_empty() {
        return rule(text);
    }
    let found = rule(&replace(text, cuts.iter().map(|cut| (cut.clone(), ""))));
    restored(found, || cuts.iter().map(|cut| (cut.clone(), 0)))
}

fn numbers_of_listings(bytes: &[u8]) -> Vec<Range<usize>> {
    let (mut cuts, mut lines, mut above) = (Vec::new(), lines(bytes).peekable(), 0..0);
    while let Some(first) = lines.next() {
        if let Some((mut number, length)) = line_number(&bytes[first.clone()]) {
            let (earlier, is_table) = (cuts.len(), bytes[above].contains(&b'\t'));
            cuts.push(first.start..first.start + length);
            while let Some(line) = lines.peek()
                && let Some((_, length)) = line_number(&bytes[line.clone()]).filter(|(next, _)| *next == number + 1)
            {
                cuts.push(line.start..line.start + length);
                (number, _) = (number + 1, lines.next());
            }
            // Under a header, the numbers are a table's first column.
            if is_table || cuts.len() - earlier < SHORTEST_LISTING {
                cuts.truncate(earlier);
            }
        }
        above = first;
    }
    cuts
}

/// The number in `   12<tab>` or `12→`, and the length of all that.
fn line_number(line: &[u8]) -> Option<(u32, usize)> {
    let indent = skip(line, 0, 8, |byte| byte == b' ');
    let end = Some(skip(line, indent, 9, |byte| byte.is_ascii_digit())).filter(|end| *end > indent)?;
    let separator = ["\t", "→"].into_iter().find(|it| line[end..].starts_with(it.as_bytes()))?;
    let number = line[indent..end].iter().fold(0, |number, digit| number * 10 + u32::from(digit - b'0'));
    Some((number, end + separator.len()))
}

/// What `rule` finds in the lines of `text` that have a gutter, read without it. Each side of a diff is read by itself.
pub fn find_beneath(text: &str, rule: &dyn Fn(&str) -> Vec<Finding>) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut read = |block: Range<usize>, cuts: &[Range<usize>]| {
        let cuts = || cuts.iter().map(|cut| cut.start - block.start..cut.end - block.start);
        // Empty lines follow, since a token that is all of a text counts for more than one line of a file.
        let found = rule(&(replace(&text[block.clone()], cuts().map(|cut| (cut, ""))) + "\n\n\n"));
        let mut found = restored(found, || cuts().map(|cut| (cut, 0)));
        found.iter_mut().for_each(|it| it.range.end = it.range.end.min(block.len()));
        let moved = |it: Finding| Finding { range: it.range.start + block.start..it.range.end + block.start, ..it };
        findings.extend(found.into_iter().map(moved));
    };
    let (bytes, paths) = (text.as_bytes(), searched_paths(text));
    let mut lines = lines(bytes).peekable();
    while let Some(first) = lines.next() {
        let gutter = |line: &Range<usize>| Some(line.start..line.start + length_among(&bytes[line.clone()], &paths)?);
        let is_marked =
            |line: &Range<usize>| b" +-<>\\".contains(&at(bytes, line.start)) || bytes[line.clone()] == *b"\n";
        let mut block = vec![];
        if let Some(cut) = gutter(&first) {
            let (mut cuts, mut end) = (vec![cut], first.end);
            // A search puts `--` between its matches.
            while let Some(line) = lines.next_if(|line| gutter(line).is_some() || bytes[line.clone()] == *b"--\n") {
                cuts.push(gutter(&line).unwrap_or(line.clone()));
                end = line.end;
            }
            read(first.start..end, &cuts);
        } else if matches!(bytes[first.clone()], [b'+' | b'-' | b'<' | b'>', ..] | [b'@', b'@', ..]) {
            let has_header = bytes[first.start] == b'@';
            let width = if bytes[first.start..].starts_with(b"@@@") { 2 } else { 1 };
            block.extend((!has_header).then_some(first));
            block.extend(std::iter::from_fn(|| lines.next_if(is_marked)));
            let marks = |line: &Range<usize>| {
                line.start..skip(&bytes[..line.end], line.start, width, |it| b" +-<>".contains(&it))
            };
            let has = |line: &Range<usize>, signs: &[u8]| bytes[marks(line)].iter().any(|mark| signs.contains(mark));
            // Lists and markup begin with these too, but not with both kinds.
            let is_added =
                |line: &Range<usize>| at(bytes, line.start) == b'+' || bytes[line.clone()].starts_with(b"> ");
            let sides =
                [(b"+>", b"-<"), (b"-<", b"+>")].into_iter().filter(|_| has_header || block.iter().any(is_added));
            for (_, other) in sides
                .filter(|(own, other)| block.iter().any(|it| has(it, *own)) || !block.iter().any(|it| has(it, *other)))
            {
                let cuts =
                    Vec::from_iter(block.iter().map(|line| if has(line, other) { line.clone() } else { marks(line) }));
                block.first().zip(block.last()).inspect(|(first, last)| read(first.start..last.end, &cuts));
            }
        }
    }
    findings
}

/// Each with its line break.
fn lines(bytes: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    let ends = scan::pairs(bytes, |byte, _| byte == b'\n').map(|at| at + 1).chain([bytes.len()]);
    ends.map(move |end| std::mem::replace(&mut start, end)..end).filter(|line| !line.is_empty())
}

fn is_in_path(byte: u8) -> bool {
    Alphabet::Dotted.has(byte) || matches!(byte, b'/' | b'\\' | b'~' | b'@' | b'+' | 0x80..)
}

/// The path in `path:text` or `path:12:text`.
pub fn searched_path(line: &[u8]) -> Option<&[u8]> {
    let drive = if matches!(line, [_, b':', b'\\' | b'/', next, ..] if *next != b'/') { 2 } else { 0 };
    let path = &line[..skip(line, drive, MAX_PATH, is_in_path)];
    let after = line[path.len()..].strip_prefix(b":")?;
    let is_numbered = number_end(after).is_some() && path.iter().any(u8::is_ascii_lowercase);
    let has_ending = path
        .rsplit(|byte| *byte == b'.')
        .take(1)
        .any(|last| last.len() < path.len() && at(last, 0).is_ascii_alphabetic());
    (is_numbered || has_ending || path.contains(&b'/')).then_some(path)
}

/// Those of the matching lines, by which the lines of context can be told: `path-text`.
fn searched_paths(text: &str) -> BTreeSet<&[u8]> {
    let lines = lines(text.as_bytes()).map(|line| &text.as_bytes()[line]).filter(|line| is_in_path(line[0]));
    lines.filter_map(searched_path).take(10_000).collect()
}

/// Where `12:` or `12-` ends, unless that is the start of a time or a date.
fn number_end(line: &[u8]) -> Option<usize> {
    let end = skip(line, 0, 9, |byte| byte.is_ascii_digit());
    let is_time = matches!(line[end..], [sign, b'0'..=b'9', b'0'..=b'9', next, ..] if next == sign);
    (end > 0 && line[0] != b'0' && matches!(at(line, end), b':' | b'-') && !is_time).then_some(end + 1)
}

fn length_among(line: &[u8], paths: &BTreeSet<&[u8]>) -> Option<usize> {
    // Most lines of code are indented, or start with a sign.
    if !matches!(at(line, 0), b'^' | b' ') && !is_in_path(at(line, 0)) {
        return None;
    } else if line[0] == b' ' {
        return line_number(line).map(|(_, length)| length);
    }
    let start = skip(line, 0, if paths.is_empty() { 0 } else { MAX_PATH }, |byte| is_in_path(byte) || byte == b':');
    let dashes = (0..start).filter(|at| line[*at] == b'-');
    let context = dashes.take(8).find(|dash| paths.contains(&line[..*dash])).map(|dash| dash + 1);
    context.map(|end| end + number_end(&line[end..]).unwrap_or(0)).or_else(|| length(line))
}

/// The length of the gutter of `line`, as far as it tells by itself.
pub fn length(line: &[u8]) -> Option<usize> {
    let searched =
        || searched_path(line).map(|path| path.len() + 1).map(|end| end + number_end(&line[end..]).unwrap_or(0));
    line_number(line)
        .map(|(_, length)| length)
        .or_else(|| number_end(line))
        .or_else(|| blame_end(line))
        .or_else(searched)
}

/// `1a2b3c4d (Name 2020-01-02 03:04:05 +0000 12) `, or with `-s` only the commit and the number.
fn blame_end(line: &[u8]) -> Option<usize> {
    let commit = skip(line, usize::from(at(line, 0) == b'^'), 40, |byte| Alphabet::Hex.has(byte));
    (commit >= 7 && at(line, commit) == b' ').then_some(())?;
    let head = &line[commit..line.len().min(commit + MAX_PATH)];
    let close = head.array_windows().position(|pair| matches!(pair, [b'0'..=b'9', b')']))? + commit + 2;
    Some(skip(line, close, 1, |byte| byte == b' '))
}

/// The lines of a value, without their gutters and their indentation.
pub fn pieces(text: &str, value: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let bytes = text.as_bytes();
    let (mut is_in_diff, mut paths) = (false, BTreeSet::new());
    if bytes[value.clone()].contains(&b'\n') {
        let whole =
            &text[text.floor_char_boundary(skip_back(bytes, value.start, 4096, |byte| byte != b'\n'))..value.end];
        is_in_diff = whole.len() > value.len() && whole.lines().all(|line| line.starts_with([' ', '+', '-']));
        paths = searched_paths(whole);
    }
    let is_blank = |letter: char| letter.is_whitespace() || letter == '\0';
    lines(&bytes[value.clone()]).filter_map(move |line| {
        let (is_first, end) = (line.start == 0, value.start + line.end);
        let line = &text[value.start + line.start..end];
        let gutter = if is_first {
            0
        } else if is_in_diff {
            1
        } else {
            length_among(line.as_bytes(), &paths).unwrap_or(0)
        };
        let rest = line[gutter..].trim_start_matches(is_blank);
        let piece = end - rest.len()..end - rest.len() + rest.trim_end_matches(is_blank).len();
        (!piece.is_empty()).then_some(piece)
    })
}

pub fn without_gutters(text: &str) -> String {
    text.split_inclusive('\n').map(|line| &line[length(line.as_bytes()).unwrap_or(0)..]).collect()
}
