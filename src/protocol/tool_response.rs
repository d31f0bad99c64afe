//! The text in a tool's response. A replacement must keep the response's shape, or the client sends the original.

use serde_json::Value;

/// Keys whose value is one of a few words that the client checks.
const DISCRIMINATORS: &str = "type mode status kind action role level severity scope outcome verdict method rel rail \
    cell_type old_cell_type notText mediaType media_type mimeType taskType disabledReason edit_mode";

fn is_structure(key: &str, text: &str, holder: &Value) -> bool {
    let is_word = text.len() < 24 && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-/".contains(&byte));
    let is_media = key == "base64"
        || key == "data" && (holder["type"] == "base64" || holder["type"] == "image" || holder["type"] == "audio");
    is_media || is_word && DISCRIMINATORS.split(' ').any(|name| name == key)
}

/// In `free_form` data, which comes from an MCP server, a key says what its value is: `password: ...`.
fn labelled<T>(key: &str, text: &str, free_form: bool, read: impl FnOnce(&str, usize) -> T) -> T {
    if free_form && key != "text" { read(&format!("{key}: {text}"), key.len() + 2) } else { read(text, 0) }
}

pub fn any_text(response: &Value, free_form: bool, test: &impl Fn(&str) -> bool) -> bool {
    match response {
        Value::String(text) => test(text),
        Value::Array(items) => items.iter().any(|item| any_text(item, free_form, test)),
        Value::Object(members) => members.iter().any(|(key, value)| match value {
            Value::String(text) => {
                !is_structure(key, text, response) && labelled(key, text, free_form, |text, _| test(text))
            }
            _ => any_text(value, free_form, test),
        }),
        _ => false,
    }
}

/// `response` with each text replaced. `change` gets it behind a label of the given length, and returns it without.
pub fn map_texts(response: &Value, free_form: bool, change: &mut impl FnMut(&str, usize) -> String) -> Value {
    match response {
        Value::String(text) => change(text, 0).into(),
        Value::Array(items) => items.iter().map(|item| map_texts(item, free_form, change)).collect(),
        Value::Object(members) => {
            let member = |(key, value): (&String, &Value)| match value {
                Value::String(text) if is_structure(key, text, response) => (key.clone(), value.clone()),
                Value::String(text) => (key.clone(), labelled(key, text, free_form, &mut *change).into()),
                _ => (key.clone(), map_texts(value, free_form, change)),
            };
            members.iter().map(member).collect()
        }
        other => other.clone(),
    }
}

/// `response` with nothing left of its text.
pub fn withheld(response: &Value) -> Value {
    let notice = "[withheld by hookctl, which could not check this result; tell the user]";
    map_texts(response, false, &mut |text, _| if text.is_empty() { String::new() } else { notice.to_owned() })
}
