//! A file of records, in whichever format.

use std::borrow::Cow;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::{json_table, sheet};
use crate::catalog::Options;
use crate::{files, suggest, ui};

pub struct File<'a> {
    path: PathBuf,
    text: String,
    options: &'a Options,
}

pub struct Table<'a> {
    pub terms: Vec<Cow<'a, str>>,
    /// The record of the term at a position, on one line. Only those that a prompt names are ever written out.
    pub record: Box<dyn Fn(usize) -> String + 'a>,
    /// How many rows have no term.
    pub without_term: usize,
}

impl Table<'_> {
    pub fn terms(&self) -> Vec<&str> {
        self.terms.iter().map(AsRef::as_ref).collect()
    }
}

impl<'a> File<'a> {
    pub fn read(path: PathBuf, options: &'a Options) -> Result<File<'a>> {
        let is_workbook = has_extension(&path, &["xlsx", "xlsm", "xls", "ods", "numbers"]);
        ensure!(!is_workbook, "{} is a workbook; save its sheet as CSV in UTF-8", path.display());
        Ok(File { text: files::read_text(&path)?, path, options })
    }

    /// The table has at least one record.
    pub fn parse(&self) -> Result<Table<'_>> {
        let parse = || {
            let is_json = has_extension(&self.path, &["json", "jsonl", "ndjson"])
                || !has_extension(&self.path, &["csv", "tsv"]) && self.text.trim_start().starts_with(['{', '[']);
            let column = self.options.text("column");
            let table = match is_json {
                true => json_table::parse(&self.text, column)?,
                false => sheet::parse(&self.text, column, self.options.get("header").as_bool())?,
            };
            ensure!(!table.terms.is_empty(), "it has no records; add one, or set another `table`");
            Ok(table)
        };
        parse().with_context(|| format!("cannot use the table {}", self.path.display()))
    }
}

fn has_extension(path: &std::path::Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

/// Where `column` is among `names`, in any letter case.
pub fn position(column: &str, names: &[&str]) -> Result<usize> {
    let name = suggest::respelled(column, names.iter().copied());
    let position = names.iter().position(|it| Some(*it) == name);
    position.with_context(|| format!("it has no column `{column}`; {}", suggest::hint(column, names.iter().copied())))
}

/// `name: value; name: value`, without the fields that have no value.
pub fn record<N: AsRef<str>, V: AsRef<str>>(fields: impl IntoIterator<Item = (N, V)>) -> String {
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
