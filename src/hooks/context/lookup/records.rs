//! A table as it was read, whatever its format.

use std::borrow::Cow;

use crate::ui;

pub struct Records<'a> {
    pub terms: Vec<Cow<'a, str>>,
    /// The row of each term.
    rows: Vec<usize>,
    /// Writes out a row. Only those that a prompt names are ever written.
    write: Box<dyn Fn(usize) -> String + 'a>,
    row_count: usize,
    /// What was taken for what, and how to change that.
    pub layout: Vec<String>,
}

impl<'a> Records<'a> {
    /// `terms` come with their rows, in order. Blank ones are left out.
    pub fn new(
        mut terms: Vec<(Cow<'a, str>, usize)>,
        row_count: usize,
        layout: Vec<String>,
        write: impl Fn(usize) -> String + 'a,
    ) -> Records<'a> {
        terms.retain(|(term, _)| !term.trim().is_empty());
        let (terms, rows) = terms.into_iter().unzip();
        Records { terms, rows, write: Box::new(write), row_count, layout }
    }

    pub fn terms(&self) -> Vec<&str> {
        self.terms.iter().map(AsRef::as_ref).collect()
    }

    /// The record of the term at `position`, on one line.
    pub fn record(&self, position: usize) -> String {
        (self.write)(self.rows[position])
    }

    /// What the user should know of how the table was read. It quotes the table, so mask it.
    pub fn notes(&self) -> Vec<String> {
        let found = self.rows.chunk_by(|one, other| one == other).count();
        let (count, term, record) = (ui::count(found, "record"), &self.terms[0], self.record(0));
        let mut notes = vec![format!("The table has {count}. A prompt with `{term}` gets: {record}")];
        notes.extend(self.layout.iter().cloned());
        if found < self.row_count {
            notes.push(format!("Left out for having no term: {}.", ui::count(self.row_count - found, "row")));
        }
        notes
    }
}

/// `name: value; name: value`, without the fields that have no value.
pub fn line<N: AsRef<str>, V: AsRef<str>>(fields: impl IntoIterator<Item = (N, V)>) -> String {
    let field = |(name, value): (N, V)| match (tidy(name.as_ref()), tidy(value.as_ref())) {
        (_, value) if value.is_empty() => None,
        (name, value) if name.is_empty() => Some(value),
        (name, value) => Some(format!("{name}: {value}")),
    };
    fields.into_iter().filter_map(field).collect::<Vec<_>>().join("; ")
}

fn tidy(cell: &str) -> String {
    ui::printable(&cell.split_whitespace().collect::<Vec<_>>().join(" ")).into_owned()
}
