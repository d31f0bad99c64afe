//! JSON tables: an object from terms to records, an array of objects, or one object a line.
//!
//! Values stay unparsed until they are wanted, which is quick and keeps numbers as they were written.

use std::borrow::Cow;
use std::fmt;

use anyhow::{Result, ensure};
use indexmap::IndexMap;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::columns::{self, Column, SAMPLE};
use super::records::{self, Records};

const SHAPE: &str = "it must be an object with the terms as keys, or an array of objects";

/// Keys under which an export keeps its rows, beside others such as `count`.
const ROW_KEYS: [&str; 6] = ["data", "rows", "items", "records", "results", "entries"];

/// Values nested deeper are sent as they are written.
const DEPTH_LIMIT: usize = 16;

pub fn parse<'a>(text: &'a str, column: Option<&str>) -> Result<Records<'a>> {
    if text.trim_start().starts_with('[') {
        return of_rows(serde_json::from_str(text).map_err(explain)?, column);
    }
    let objects = serde_json::Deserializer::from_str(text).into_iter();
    let mut objects: Vec<Object> = objects.collect::<Result<_, _>>().map_err(explain)?;
    if objects.len() != 1 {
        return of_rows(objects, column);
    }
    let Object(members) = objects.remove(0);
    let may_wrap = |key: &Text| members.len() == 1 || column.is_some() || ROW_KEYS.contains(&&*key.0);
    let mut wrapped = members.iter().filter(|(key, _)| may_wrap(key));
    if let Some(rows) = wrapped.find_map(|(_, it)| serde_json::from_str(it.get()).ok().filter(|it| !Vec::is_empty(it)))
    {
        return of_rows(rows, column);
    }
    if column.is_some() {
        // Records under their ids, or else a file of one record.
        let rows: Result<_, _> = members.iter().map(|(_, value)| serde_json::from_str(value.get())).collect();
        return of_rows(rows.unwrap_or_else(|_| vec![Object(members)]), column);
    }
    let terms = members.iter().map(|(key, _)| key.0.clone()).zip(0..).collect();
    let note = "The terms are the object's keys; if they are in a field of its records, use --set column=NAME.";
    Ok(Records::new(terms, members.len(), vec![note.to_owned()], move |row| {
        records::line([(&members[row].0.0, plain(members[row].1, 0))])
    }))
}

fn of_rows<'a>(rows: Vec<Object<'a>>, column: Option<&str>) -> Result<Records<'a>> {
    // The first row may lack some fields.
    let mut fields: IndexMap<&str, Vec<Cow<str>>> = IndexMap::new();
    let sample = || rows.iter().filter(|row| !row.0.is_empty()).take(SAMPLE).flat_map(|row| &row.0);
    for (name, value) in sample() {
        let is_plain = !value.get().starts_with(['{', '[', 'n', 't', 'f']);
        fields.entry(&name.0).or_default().extend(is_plain.then(|| plain(value, 0)));
    }
    ensure!(!fields.is_empty(), "it has no records; add one");
    let found: Vec<Column> =
        fields.iter().map(|(name, cells)| Column { name, cells: cells.iter().map(AsRef::as_ref).collect() }).collect();
    // A numeric id often comes before the name.
    let first_text = sample().find(|(_, value)| value.get().starts_with('"'));
    let first = first_text.and_then(|(name, _)| fields.get_index_of(&*name.0)).unwrap_or(0);
    let (positions, note) = columns::of_terms(&found, first, column)?;
    let mut terms = Vec::with_capacity(rows.len());
    for (row, Object(members)) in rows.iter().enumerate() {
        let field = |at: &usize| members.iter().find(|(name, _)| name.0 == found[*at].name);
        terms.extend(positions.iter().filter_map(field).map(|(_, value)| (plain(value, 0), row)));
    }
    Ok(Records::new(terms, rows.len(), Vec::from_iter(note), move |row| rows[row].record(0)))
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
        records::line(self.0.iter().map(|(name, value)| (&name.0, plain(value, depth + 1))))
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
