//! The text in a tool's response. A replacement must keep the response's shape, or the client sends the original.

use serde_json::Value;

use crate::model::{Text, ToolResult};

/// Keys whose value is one of a few words that the client checks.
const DISCRIMINATORS: &str = "type mode status kind action role level severity scope outcome verdict method rel rail \
    cell_type old_cell_type notText mediaType media_type mimeType taskType disabledReason edit_mode";

/// The keys of MCP's own frame around the data.
const FRAME: &str = "content structuredContent isError uri text mimeType blob";

/// Moves the texts out of `response`, which stays behind as the shape.
pub fn read(tool: &str, mut response: Value) -> ToolResult {
    let original = response["originalFile"].as_str().map(str::to_owned);
    let (is_free_form, mut texts) = (tool.starts_with("mcp__"), Vec::new());
    let is_blocks = response.as_array().is_some_and(|items| items.iter().all(is_block));
    let outline = (is_free_form && !is_blocks && !response.is_string()).then(|| format!("{response:#}"));
    visit(&mut response, "", is_free_form, &mut |key, text, is_movable| {
        let label = if is_free_form && !matches!(key, "" | "text") { format!("{key}: ") } else { String::new() };
        // No discriminator looks like this, so the next visit finds the same places.
        let text = if is_movable { std::mem::replace(text, "(a text)".to_owned()) } else { text.clone() };
        texts.push(Text { label, text });
    });
    ToolResult { texts, outline, original, is_free_form, shape: response }
}

/// The response with `texts` in the places that [`read`] took its texts from.
pub fn with_texts(result: &ToolResult, texts: impl IntoIterator<Item = String>) -> Value {
    let (mut response, mut texts) = (result.shape.clone(), texts.into_iter());
    visit(&mut response, "", result.is_free_form, &mut |_, text, _| *text = texts.next().unwrap_or_default());
    response
}

fn is_block(value: &Value) -> bool {
    ["text", "image", "audio", "resource", "resource_link", "base64"].iter().any(|kind| value["type"] == *kind)
}

/// Each text with the key that it stands under, and whether it is a string. In free-form data, keys and numbers count.
fn visit(value: &mut Value, key: &str, is_free_form: bool, on_text: &mut impl FnMut(&str, &mut String, bool)) {
    let is_media = ["base64", "image", "audio"].iter().any(|kind| value["type"] == *kind);
    let has_free_keys = is_free_form && !is_block(value);
    match value {
        Value::String(text) if !is_discriminator(key, text) => on_text(key, text, true),
        Value::Number(number) if is_free_form => {
            let mut text = number.to_string();
            on_text(key, &mut text, false);
            if text != number.to_string() {
                *value = text.into();
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| visit(item, key, is_free_form, on_text)),
        Value::Object(members) => {
            let member = |(mut key, mut value): (String, Value)| {
                if !(value.is_string() && (key == "base64" || key == "data" && is_media)) {
                    visit(&mut value, &key, is_free_form, on_text);
                }
                if has_free_keys && !FRAME.split(' ').any(|name| name == key) {
                    on_text("", &mut key, false);
                }
                (key, value)
            };
            *members = std::mem::take(members).into_iter().map(member).collect();
        }
        _ => {}
    }
}

fn is_discriminator(key: &str, text: &str) -> bool {
    let is_word = text.len() < 24 && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-/".contains(&byte));
    is_word && DISCRIMINATORS.split(' ').any(|name| name == key)
}

/// In errors and stored rows the client has put a space for each zero byte, so UTF-16 reads `K E Y`. This undoes it.
pub fn with_zeros_back(text: String) -> String {
    /// In letters. Nobody spaces out so many.
    const SHORTEST_RUN: usize = 16;
    let (mut bytes, mut start) = (text.into_bytes(), 0);
    while start < bytes.len() {
        let pairs =
            || bytes[start..].as_chunks::<2>().0.iter().take_while(|pair| pair[0] == b' ' && pair[1].is_ascii());
        let length = pairs().count();
        if length >= SHORTEST_RUN
            && pairs().filter(|pair| pair[1] != b' ').count() > length / 2
            && pairs().any(|pair| pair[1].is_ascii_alphabetic())
        {
            (0..length).for_each(|index| bytes[start + 2 * index] = 0);
        }
        start += (2 * length).saturating_sub(1).max(1);
    }
    String::from_utf8(bytes).expect("only spaces were replaced")
}
