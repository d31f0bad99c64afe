//! The names that JSON gives its values from afar: in another member, a row of column names, or a parent.

use std::fmt::Write;

use serde_json::Value;

const LONGEST_TEXT: usize = 1024 * 1024;

/// Lines of `"name": "value"`, which the rules can read. Empty unless `text` is JSON.
pub fn distant_pairs(text: &str) -> String {
    let mut lines = String::new();
    if text.len() <= LONGEST_TEXT
        && text.trim_start().starts_with(['{', '['])
        && let Ok(value) = serde_json::from_str(text)
    {
        visit(&value, "", &mut |name, value| {
            let text = value.as_str().map(str::to_owned).or_else(|| value.as_f64().map(|number| number.to_string()));
            if let Some(text) = text.filter(|_| !name.is_empty()) {
                let _ = writeln!(lines, "\"{name}\": \"{text}\",");
            }
        });
    }
    lines
}

fn visit(value: &Value, parent: &str, pair: &mut impl FnMut(&str, &Value)) {
    match value {
        Value::Object(members) => {
            let member = |names: &str| {
                names
                    .split(' ')
                    .find_map(|name| members.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)))
                    .map(|it| it.1)
            };
            if let Some(value) = member("value ParameterValue") {
                let name = member("name key ParameterKey").and_then(Value::as_str).unwrap_or(parent);
                pair(&name.replace('/', "_"), value);
            }
            if let Some((Value::Array(names), Value::Array(rows))) =
                member("columns fields headers").zip(member("rows data values"))
            {
                for (name, cell) in rows.iter().filter_map(Value::as_array).flat_map(|row| names.iter().zip(row)) {
                    pair(name.as_str().or(name["name"].as_str()).unwrap_or_default(), cell);
                }
            }
            members.iter().for_each(|(key, value)| visit(value, key, pair));
        }
        Value::Array(items) => {
            for item in items {
                pair(parent.strip_suffix('s').filter(|it| it.ends_with("assword")).unwrap_or_default(), item);
                visit(item, "", pair);
            }
        }
        Value::Number(number) if number.is_f64() => pair(parent, value),
        _ => {}
    }
}
