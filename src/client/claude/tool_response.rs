//! The text in a tool's response. A replacement must keep the response's shape, or the client sends the original.

use serde_json::Value;

use crate::model::{Text, ToolResult};

/// Keys whose value is one of a few words that the client checks.
const DISCRIMINATORS: &str = "type mode status kind action role level severity scope outcome verdict method rel rail \
    cell_type old_cell_type notText mediaType media_type mimeType taskType disabledReason edit_mode";

/// Moves the texts out of `response`, which stays behind as the shape.
pub fn read(tool: &str, mut response: Value) -> ToolResult {
    let original = response["originalFile"].as_str().map(str::to_owned);
    let (is_free_form, mut texts) = (tool.starts_with("mcp__"), Vec::new());
    visit(&mut response, "", &mut |key, text| {
        let label = if is_free_form && !matches!(key, "" | "text") { format!("{key}: ") } else { String::new() };
        // No discriminator looks like this, so the next visit finds the same places.
        texts.push(Text { label, text: std::mem::replace(text, "(a text)".to_owned()) });
    });
    ToolResult { texts, original, shape: response }
}

/// The response with `texts` in the places that [`read`] took its texts from.
pub fn with_texts(result: &ToolResult, texts: impl IntoIterator<Item = String>) -> Value {
    let (mut response, mut texts) = (result.shape.clone(), texts.into_iter());
    visit(&mut response, "", &mut |_, text| *text = texts.next().unwrap_or_default());
    response
}

/// Each text with its key; an item of an array has none.
fn visit(value: &mut Value, key: &str, on_text: &mut impl FnMut(&str, &mut String)) {
    let is_media = ["base64", "image", "audio"].iter().any(|kind| value["type"] == *kind);
    match value {
        Value::String(text) if !is_discriminator(key, text) => on_text(key, text),
        Value::Array(items) => items.iter_mut().for_each(|item| visit(item, "", on_text)),
        Value::Object(members) => {
            for (key, value) in members {
                if !(value.is_string() && (key == "base64" || key == "data" && is_media)) {
                    visit(value, key, on_text);
                }
            }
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
        let pairs = || bytes[start..].chunks_exact(2).take_while(|pair| pair[0] == b' ' && pair[1].is_ascii());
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
