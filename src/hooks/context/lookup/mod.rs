//! Adds the record of each known term in the prompt.

mod json_table;
mod remote;
mod sheet;
mod table;

use anyhow::{Result, bail};
use indexmap::IndexSet;

use super::mentions::mentions;
use super::reply::{self, Reply};
use crate::hooks::{BuiltIn, Setup};
use crate::protocol::Payload;
use crate::ui;
use remote::Remote;

pub const HOOK: BuiltIn =
    BuiltIn { name: "lookup", run: |setup, payload| reply::answer(HOOK.name, setup, payload, gather), check };

enum Source<'a> {
    Table(table::File<'a>),
    Remote(Remote<'a>),
}

fn source(setup: &Setup) -> Result<Source<'_>> {
    let options = &setup.options;
    let has_terms = !options.list("terms").is_empty();
    Ok(match (options.text("table"), has_terms, options.text("command"), options.text("url")) {
        (Some(path), false, None, None) => Source::Table(table::File::read(setup.path(path), options)?),
        (None, true, Some(line), None) => Source::Remote(Remote::command(line, setup)?),
        (None, true, None, Some(url)) => Source::Remote(Remote::url(url, setup)?),
        (None, _, None, None) => bail!("`terms` needs a `command` or a `url`, as with --set command='dict {{term}}'"),
        _ => bail!("set either `table`, or `terms` with one of `command` and `url`; take the others out with --unset"),
    })
}

fn gather(setup: &Setup, payload: &Payload) -> Result<Reply> {
    Ok(match source(setup)? {
        Source::Table(file) => {
            let table = file.parse()?;
            let rows = mentions(&table.terms(), payload.prompt()).concat();
            let records: IndexSet<String> = rows.into_iter().map(table.record).collect();
            Reply { parts: records.into_iter().collect(), ..Reply::default() }
        }
        Source::Remote(remote) => {
            let listed = setup.options.list("terms");
            let terms: Vec<&str> = listed.iter().map(|term| term.trim()).collect();
            // The term is passed on as it is listed, so not one letter comes from the prompt.
            remote.ask(&mentions(&terms, payload.prompt()).iter().map(|group| terms[group[0]]).collect::<Vec<_>>())
        }
    })
}

fn check(setup: &Setup) -> Result<Vec<String>> {
    match source(setup)? {
        Source::Table(file) => {
            let table = file.parse()?;
            let (count, first) = (ui::count(table.terms.len(), "record"), ui::masked(&(table.record)(0)));
            let mut notes = vec![format!(
                "The table has {count}. A prompt with `{}` gets: {first:.200}",
                ui::masked(&table.terms[0])
            )];
            if table.without_term > 0 {
                notes.push(format!("Passed over for want of a term: {}.", ui::count(table.without_term, "row")));
            }
            Ok(notes)
        }
        Source::Remote(remote) => remote.check(),
    }
}
