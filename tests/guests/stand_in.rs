//! A scripted model on loopback that speaks each guest's API.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use hookctl::model::Client;
use serde_json::{Value, json};
use tiny_http::{Header, Response, Server};

#[derive(Default)]
pub struct Tape {
    pub requests: Vec<Value>,
    pub script: VecDeque<(&'static str, Value)>,
}

/// Returns its address. It serves until the test's process ends.
pub fn start(client: Client, tape: Arc<Mutex<Tape>>) -> String {
    let server = Server::http("127.0.0.1:0").unwrap();
    let address = format!("http://{}", server.server_addr());
    std::thread::spawn(move || {
        for (number, mut request) in server.incoming_requests().enumerate() {
            let body: Value = serde_json::from_reader(request.as_reader()).unwrap_or_default();
            let mut tape = tape.lock().unwrap();
            let call = body["tools"].is_array().then(|| tape.script.pop_front()).flatten();
            tape.requests.extend(Some(body).filter(Value::is_object));
            let events = reply(client, call, &format!("call_{number}"));
            let (kind, text) = match request.url().ends_with(":generateContent") {
                true => ("application/json", events[0].to_string()),
                false => ("text/event-stream", events.iter().map(|event| format!("data: {event}\n\n")).collect()),
            };
            let header = Header::from_bytes("Content-Type", kind).unwrap();
            let _ = request.respond(Response::from_string(text).with_header(header));
        }
    });
    address
}

fn reply(client: Client, call: Option<(&str, Value)>, id: &str) -> Vec<Value> {
    match client {
        Client::Codex => {
            let item = match call {
                Some((name, Value::String(input))) => {
                    json!({"type": "custom_tool_call", "call_id": id, "name": name, "input": input})
                }
                Some((name, input)) => {
                    json!({"type": "function_call", "call_id": id, "name": name, "arguments": input.to_string()})
                }
                None => {
                    json!({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "ok"}]})
                }
            };
            let mark = |kind: &str| json!({"type": kind, "response": {"id": id}});
            vec![
                mark("response.created"),
                json!({"type": "response.output_item.done", "item": item}),
                mark("response.completed"),
            ]
        }
        Client::Gemini => {
            let part = call
                .map_or(json!({"text": "ok"}), |(name, args)| json!({"functionCall": {"name": name, "args": args}}));
            vec![json!({"candidates": [{"finishReason": "STOP", "content": {"role": "model", "parts": [part]}}]})]
        }
        _ => {
            let choice = match call {
                Some((name, input)) => {
                    let function = json!({"name": name, "arguments": input.to_string()});
                    let calls = [json!({"index": 0, "id": id, "type": "function", "function": function})];
                    json!({"index": 0, "finish_reason": "tool_calls", "delta": {"role": "assistant", "tool_calls": calls}})
                }
                None => json!({"index": 0, "finish_reason": "stop", "delta": {"role": "assistant", "content": "ok"}}),
            };
            vec![json!({"id": id, "object": "chat.completion.chunk", "created": 0, "model": "", "choices": [choice]})]
        }
    }
}
