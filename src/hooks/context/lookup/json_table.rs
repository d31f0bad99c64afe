//! JSON tables: an object from terms to records, an array of objects, or one object a line.
//!
//! Values stay unparsed until they are wanted, which is quick and keeps numbers as they were written.

use std::borrow::Cow;
use std::fmt;

use anyhow::{Context, Result, bail};
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::table::{self, Table};

const SHAPE: &str = "it must be an object with the terms as keys, or an array of objects";

/// Values nested deeper are sent as they are written.
const DEPTH_LIMIT: usize = 16;

pub fn parse<'a>(text: &'a str, column: Option<&str>) -> Result<Table<'a>> {
    if text.trim_start().starts_with('[') {
        return of_rows(serde_json::from_str(text).map_err(explain)?, column);
    }
    let objects = serde_json::Deserializer::from_str(text).into_iter();
    let mut objects: Vec<Object> = objects.collect::<Result<_, _>>().map_err(explain)?;
    if objects.len() != 1 {
        return of_rows(objects, column);
    }
    let Object(members) = objects.remove(0);
    // An export often wraps its rows, as in {"foods": [...]}. Beside other keys, only `column` says that it does.
    let rows = |(_, value): &(Text, &'a RawValue)| serde_json::from_str(value.get()).ok();
    match (members.len() == 1 || column.is_some()).then(|| members.iter().find_map(rows)).flatten() {
        Some(rows) => of_rows(rows, column),
        None if column.is_some() => bail!("its terms are its keys, so it has no columns; use --unset column"),
        None => Ok(Table {
            terms: members.iter().map(|(term, _)| term.0.clone()).collect(),
            record: Box::new(move |index| table::record([(&members[index].0.0, plain(members[index].1, 0))])),
            without_term: 0,
        }),
    }
}

fn of_rows<'a>(mut rows: Vec<Object<'a>>, column: Option<&str>) -> Result<Table<'a>> {
    let first = rows.iter().find(|row| !row.0.is_empty()).context("it has no records; add one")?;
    let position = match column {
        Some(column) => table::position(column, &first.0.iter().map(|(name, _)| &*name.0).collect::<Vec<_>>())?,
        // A numeric id often comes before the name.
        None => first.0.iter().position(|(_, value)| value.get().starts_with('"')).unwrap_or(0),
    };
    let (key, count) = (first.0[position].0.0.clone(), rows.len());
    let mut terms = Vec::with_capacity(count);
    rows.retain(|row| {
        let term = row.0.iter().find(|(name, _)| name.0 == key).map(|(_, value)| plain(value, 0));
        term.filter(|term| !term.trim().is_empty()).map(|term| terms.push(term)).is_some()
    });
    Ok(Table { without_term: count - rows.len(), terms, record: Box::new(move |index| rows[index].record(0)) })
}

/// The parser's own message for a wrong shape quotes the data.
fn explain(error: serde_json::Error) -> anyhow::Error {
    match error.is_data() {
        true => anyhow::anyhow!("line {}: {SHAPE}", error.line()),
        false => anyhow::anyhow!("it is not valid JSON: {error}"),
    }
}

/// A value without quotes and escapes, which only cost the model room.
fn plain(value: &RawValue, depth: usize) -> Cow<'_, str> {
    let json = value.get();
    let text = match json.as_bytes().first() {
        Some(b'n') => Ok("".into()),
        Some(b'"') => serde_json::from_str(json).map(|Text(text)| text),
        Some(b'{') if depth < DEPTH_LIMIT => serde_json::from_str(json).map(|object: Object| {
            if depth == 0 { object.record(depth).into() } else { format!("{{{}}}", object.record(depth)).into() }
        }),
        Some(b'[') if depth < DEPTH_LIMIT => serde_json::from_str(json).map(|items: Vec<&RawValue>| {
            format!("[{}]", items.iter().map(|item| plain(item, depth + 1)).collect::<Vec<_>>().join(", ")).into()
        }),
        _ => Ok(json.into()),
    };
    text.unwrap_or(json.into())
}

#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

/// Unlike a map, it keeps both members that have the same key.
struct Object<'a>(Vec<(Text<'a>, &'a RawValue)>);

impl Object<'_> {
    fn record(&self, depth: usize) -> String {
        table::record(self.0.iter().map(|(name, value)| (&name.0, plain(value, depth + 1))))
    }
}

impl<'a> Deserialize<'a> for Object<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Object(Vec::new()))
    }
}

impl<'a> Visitor<'a> for Object<'a> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(mut self, mut members: M) -> Result<Self, M::Error> {
        while let Some(member) = members.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}
