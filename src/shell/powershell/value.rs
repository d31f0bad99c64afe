//! What an expression gives, as far as the text tells. `$null` is no value at all, and an array is several.

use std::rc::Rc;

use super::syntax::tree::Block;
use crate::shell::word::UNKNOWN;

#[derive(Clone)]
pub enum Value {
    Text(Rc<str>),
    /// A file or a folder by its path, or all those that a glob matches.
    Item(Rc<str>),
    /// The processes whose name matches.
    Process(Rc<str>),
    Flag(bool),
    Type(Rc<str>),
    Block(Block),
    /// A hash table or an object. The case of its keys does not count.
    Table(Rc<[(String, Values)]>),
}

pub type Values = Vec<Value>;

impl Value {
    pub fn of(text: impl AsRef<str>) -> Value {
        Value::Text(text.as_ref().into())
    }

    pub fn table<const N: usize>(entries: [(&str, Values); N]) -> Value {
        Value::Table(entries.map(|(key, values)| (key.to_owned(), values)).into())
    }

    pub fn text(&self) -> &str {
        match self {
            Value::Text(text) | Value::Item(text) => text,
            Value::Flag(true) => "True",
            Value::Flag(false) => "False",
            _ => "\u{FFFC}",
        }
    }

    pub fn block(&self) -> Option<&Block> {
        if let Value::Block(block) = self { Some(block) } else { None }
    }
}

pub fn one(text: impl AsRef<str>) -> Values {
    vec![Value::of(text)]
}

pub fn unknown() -> Values {
    one(UNKNOWN.to_string())
}

pub fn texts(values: &[Value]) -> impl Iterator<Item = &str> {
    values.iter().map(Value::text)
}

pub fn joined(values: &[Value], separator: &str) -> String {
    Vec::from_iter(texts(values)).join(separator)
}

/// As a program or a file gets them.
pub fn as_lines(values: &[Value]) -> String {
    texts(values).flat_map(|text| [text, "\n"]).collect()
}

/// Whether they are known to count as true.
pub fn is_true(values: &[Value]) -> bool {
    matches!(values, [only] if matches!(only.text(), "True" | "1"))
}

pub fn is_false(values: &[Value]) -> bool {
    texts(values).all(|text| matches!(text, "False" | "0"))
}
