//! Adds the record of each known term in the prompt.

mod columns;
mod json_table;
mod records;
mod remote;
mod sheet;
mod table;

use anyhow::{Result, bail};
use indexmap::IndexSet;
use serde::Deserialize;

use super::mentions::mentions;
use super::reply::{self, Reply};
use crate::hooks::hook::{Hook, Setup};
use crate::messages::Message;
use crate::model::{Input, Verdict};
use crate::ui;
use remote::{Call, Remote};
use table::Table;

enum Source<'a> {
    Table(Table),
    Remote(Remote<'a>),
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Lookup {
    table: Option<String>,
    column: Option<String>,
    header: Option<bool>,
    terms: Vec<String>,
    command: Option<String>,
    url: Option<String>,
    timeout: f64,
    cache: f64,
}

impl Hook for Lookup {
    const NAME: &str = "lookup";

    fn run(&self, setup: &Setup, input: &Input) -> Result<Verdict> {
        reply::answer(Self::NAME, setup, input, || self.gather(setup, input.event.prompt()))
    }

    fn check(&self, setup: &Setup) -> Result<Vec<Message>> {
        match self.source(setup)? {
            Source::Table(file) => {
                let table = file.records(self.column.as_deref(), self.header)?;
                Ok(table.notes().iter().map(|note| format!("{:.300}", ui::masked(note)).into()).collect())
            }
            Source::Remote(remote) => remote.check(),
        }
    }
}

impl Lookup {
    fn source(&self, setup: &Setup) -> Result<Source<'_>> {
        let remote = |call| Remote::new(call, setup.path("."), self.timeout, self.cache).map(Source::Remote);
        match (&self.table, !self.terms.is_empty(), &self.command, &self.url) {
            (Some(path), false, None, None) => Table::read(setup.path(path)).map(Source::Table),
            (None, true, Some(line), None) => remote(Call::Command(line)),
            (None, true, None, Some(url)) => remote(Call::Url(url)),
            (None, _, None, None) => {
                bail!("`terms` needs a `command` or a `url`, as with --set command='dict {{term}}'")
            }
            _ => bail!(
                "set either `table`, or `terms` with one of `command` and `url`; take the others out with --unset"
            ),
        }
    }

    fn gather(&self, setup: &Setup, prompt: &str) -> Result<Reply> {
        Ok(match self.source(setup)? {
            Source::Table(file) => {
                let table = file.records(self.column.as_deref(), self.header)?;
                let rows = mentions(&table.terms(), prompt).concat();
                let records: IndexSet<String> = rows.into_iter().map(|position| table.record(position)).collect();
                Reply { parts: records.into_iter().collect(), ..Reply::default() }
            }
            Source::Remote(remote) => {
                let terms: Vec<&str> = self.terms.iter().map(|term| term.trim()).collect();
                // The term is passed on as it is listed, so not one letter comes from the prompt.
                remote.ask(&mentions(&terms, prompt).iter().map(|group| terms[group[0]]).collect::<Vec<_>>())
            }
        })
    }
}
