//! Finding the secrets that the client has sent or stored, and replacing them there.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, BufWriter, Read, Write};

use anyhow::{Context, Result, ensure};
use indexmap::{IndexMap, IndexSet};
use jiff::Timestamp;

use crate::client::stored::{Row, Stored};
use crate::detect::{self, Detector, Finding, Values, placeholder};
use crate::sys::files::{self, INPUT_LIMIT};
use crate::sys::{paths, replace};

/// No secret is shorter, with its label.
const SHORTEST_TEXT: usize = 8;

pub struct Leak<'a> {
    pub finding: Finding,
    pub is_sent: bool,
    pub first_seen: Option<Timestamp>,
    pub projects: IndexSet<String>,
    pub files: IndexSet<&'a Stored>,
}

#[derive(Default)]
pub struct Leaks<'a> {
    pub by_value: IndexMap<String, Leak<'a>>,
    pub damaged_lines: usize,
}

impl<'a> Leaks<'a> {
    pub fn in_file(file: &'a Stored, find: &dyn Fn(&str) -> Vec<Finding>) -> Result<Leaks<'a>> {
        let (mut leaks, mut waiting) = (Leaks::default(), Vec::new());
        let modified = files::modified(&file.path).and_then(|time| Timestamp::try_from(time).ok());
        for_each_part(file, |part| {
            let row = as_row(file, part);
            leaks.damaged_lines += usize::from(file.has_rows && row.is_none() && !part.trim_ascii().is_empty());
            let mut row = row.unwrap_or_else(|| Row(serde_json::json!({"text": files::searchable(part).1})));
            let (first_seen, project) = (row.time().or(modified), row.project().map(str::to_owned));
            row.visit(&mut |text, goes_out| {
                for finding in if text.len() < SHORTEST_TEXT { Vec::new() } else { find(text) } {
                    let (value, projects) = (text[finding.range.clone()].to_owned(), project.iter().cloned().collect());
                    let index =
                        leaks.add(value, Leak { finding, is_sent: false, first_seen, projects, files: [file].into() });
                    waiting.extend(goes_out.then_some(index));
                }
            });
            if row.is_response() {
                waiting.drain(..).for_each(|index| leaks.by_value[index].is_sent = true);
            }
            Ok(())
        })?;
        Ok(leaks)
    }

    fn add(&mut self, value: String, leak: Leak<'a>) -> usize {
        let Some((index, _, known)) = self.by_value.get_full_mut(&value) else {
            return self.by_value.insert_full(value, leak).0;
        };
        known.is_sent |= leak.is_sent;
        known.first_seen = known.first_seen.into_iter().chain(leak.first_seen).min();
        known.projects.extend(leak.projects);
        known.files.extend(leak.files);
        index
    }

    pub fn extend(&mut self, other: Leaks<'a>) {
        self.damaged_lines += other.damaged_lines;
        for (value, leak) in other.by_value {
            self.add(value, leak);
        }
    }

    /// Surest and sent come first.
    pub fn sort(&mut self) {
        self.by_value.sort_by_cached_key(|_, leak| (!leak.finding.certain, !leak.is_sent, leak.first_seen));
    }

    /// Adds where the values of this also stand in `other`, a search for [`Leaks::values`].
    pub fn add_places(&mut self, other: Leaks<'a>) {
        for (value, leak) in other.by_value {
            self.by_value.contains_key(&value).then(|| self.add(value, leak));
        }
    }

    /// Those that the rules would miss without their label, and that do not turn up by chance.
    pub fn values(&self) -> Vec<(String, Finding)> {
        let mut values = Vec::new();
        for (value, leak) in &self.by_value {
            let whole = Finding { range: 0..value.len(), ..leak.finding.clone() };
            if detect::needs_context(value, &whole) && !detect::is_guessable(value, &whole) {
                values.extend(detect::telling_pieces(value, &whole).map(|piece| (piece.to_owned(), whole.clone())));
            }
        }
        values
    }
}

pub fn searcher(values: &[(String, Finding)]) -> Values {
    let mut searcher = Values::default();
    values.iter().for_each(|(value, finding)| searcher.add(value, finding));
    searcher
}

/// Lines without a value keep their bytes. No copy of the old file is kept.
pub fn scrub(file: &Stored, detector: &Detector, values: &Values) -> Result<()> {
    let state = || fs::metadata(&file.path).map(|it| (it.len(), it.modified().ok()));
    let (before, folder) = (state()?, file.path.parent().context("it has no folder")?);
    let staged = tempfile::NamedTempFile::new_in(folder)?;
    let mut writer = BufWriter::new(staged.as_file());
    let placeholders = |text: &str| {
        let findings = detect::merge([detector.find(text), values.find(text)].concat());
        Vec::from_iter(findings.into_iter().map(|it| (it.range, placeholder::spell(it.kind, "00000000"))))
    };
    for_each_part(file, |part| {
        let Some(mut row) = as_row(file, part) else {
            let (bytes, text) = files::searchable(part);
            return Ok(writer.write_all(&detect::replace_bytes(&bytes, placeholders(&text)))?);
        };
        let before = row.0.clone();
        row.visit(&mut |text, _| *text = detect::replace(text, placeholders(text)));
        Ok(if row.0 == before { writer.write_all(part) } else { writeln!(writer, "{}", row.0) }?)
    })?;
    writer.flush()?;
    drop(writer);
    // The client orders conversations, and deletes old ones, by this time.
    before.1.map_or(Ok(()), |time| staged.as_file().set_modified(time))?;
    paths::mode_of(&file.path).map_or(Ok(()), |mode| paths::set_mode(staged.path(), mode))?;
    staged.as_file().sync_all()?;
    ensure!(state()? == before, "the client wrote to it meanwhile");
    replace::persist(staged, &file.path)?;
    Ok(())
}

/// Each line of a file of rows, so that memory stays bounded; any other file whole.
fn for_each_part(file: &Stored, mut on_part: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
    if !file.has_rows {
        return on_part(&files::read(&file.path, INPUT_LIMIT)?);
    }
    let (mut reader, mut line) = (BufReader::with_capacity(1 << 18, File::open(&file.path)?), Vec::new());
    while reader.by_ref().take(INPUT_LIMIT).read_until(b'\n', &mut line)? > 0 {
        on_part(&line)?;
        line.clear();
    }
    Ok(())
}

/// `None` for plain text, and for a damaged line.
fn as_row(file: &Stored, part: &[u8]) -> Option<Row> {
    file.has_rows.then(|| crate::sys::json::parse(part).ok().map(Row)).flatten().filter(|row| row.0.is_object())
}
