//! A file of records, in whichever format.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::records::Records;
use super::{json_table, sheet};
use crate::messages::message;
use crate::sys::files;

pub struct Table {
    path: PathBuf,
    text: String,
}

impl Table {
    pub fn read(path: PathBuf) -> Result<Table> {
        let is_workbook = has_extension(&path, &["xlsx", "xlsm", "xls", "ods", "numbers"]);
        ensure!(!is_workbook, "{} is a workbook; save its sheet as CSV in UTF-8", path.display());
        Ok(Table { text: files::read_text(&path)?, path })
    }

    /// There is at least one. `column` and `has_header` are judged from the table where the user has not set them.
    pub fn records(&self, column: Option<&str>, has_header: Option<bool>) -> Result<Records<'_>> {
        let parse = || {
            let is_json = has_extension(&self.path, &["json", "jsonl", "ndjson"])
                || !has_extension(&self.path, &["csv", "tsv"]) && self.text.trim_start().starts_with(['{', '[']);
            let records = match is_json {
                true => json_table::parse(&self.text, column)?,
                false => sheet::parse(&self.text, column, has_header)?,
            };
            ensure!(!records.terms.is_empty(), "it has no records; add one, or set another `table`");
            Ok(records)
        };
        parse().map_err(|cause: anyhow::Error| message!("table-unusable", path = &*self.path, cause).into())
    }
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}
