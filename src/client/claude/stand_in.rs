//! A scripted model on loopback. What it records is what would have left the user's machine.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Result, anyhow};
use serde_json::{Value, json};
use tiny_http::{Header, Response, Server};

#[derive(Default)]
pub struct Tape {
    pub requests: Vec<Value>,
    /// Tool calls to answer with, one a request; after them, plain text.
    pub script: VecDeque<(String, Value)>,
    answered: usize,
}

pub struct StandIn {
    server: Arc<Server>,
    tape: Arc<Mutex<Tape>>,
}

impl StandIn {
    pub fn start() -> Result<StandIn> {
        let server = Server::http("127.0.0.1:0").map_err(|error| anyhow!("cannot listen on loopback: {error}"))?;
        let stand_in = StandIn { server: Arc::new(server), tape: Arc::default() };
        let (server, tape) = (stand_in.server.clone(), stand_in.tape.clone());
        std::thread::spawn(move || {
            for mut request in server.incoming_requests() {
                let body: Value = serde_json::from_reader(request.as_reader()).unwrap_or_default();
                let (kind, answer) = tape.lock().unwrap_or_else(PoisonError::into_inner).answer(request.url(), body);
                let header = Header::from_bytes("Content-Type", kind).expect("a type in ASCII");
                let _ = request.respond(Response::from_string(answer).with_header(header));
            }
        });
        Ok(stand_in)
    }

    pub fn tape(&self) -> MutexGuard<'_, Tape> {
        self.tape.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.server.server_addr())
    }
}

impl Drop for StandIn {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

impl Tape {
    fn answer(&mut self, url: &str, request: Value) -> (&'static str, String) {
        let offers_tools = request["tools"].as_array().is_some_and(|tools| !tools.is_empty());
        let model = request["model"].clone();
        self.requests.extend(Some(request).filter(|request| !request.is_null()));
        if !url.contains("/messages") || url.contains("count_tokens") {
            return ("application/json", json!({"input_tokens": 1}).to_string());
        }
        self.answered += 1;
        let (block, delta, stop) = match offers_tools.then(|| self.script.pop_front()).flatten() {
            Some((name, input)) => (
                json!({"type": "tool_use", "id": format!("toolu_{:024}", self.answered), "name": name, "input": {}}),
                json!({"type": "input_json_delta", "partial_json": input.to_string()}),
                "tool_use",
            ),
            None => (json!({"type": "text", "text": ""}), json!({"type": "text_delta", "text": "ok"}), "end_turn"),
        };
        let usage = json!({"input_tokens": 1, "output_tokens": 1});
        let id = format!("msg_{}", self.answered);
        let message =
            json!({"id": id, "type": "message", "role": "assistant", "content": [], "model": model, "usage": usage});
        let events = [
            json!({"type": "message_start", "message": message}),
            json!({"type": "content_block_start", "index": 0, "content_block": block}),
            json!({"type": "content_block_delta", "index": 0, "delta": delta}),
            json!({"type": "content_block_stop", "index": 0}),
            json!({"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage}),
            json!({"type": "message_stop"}),
        ];
        (
            "text/event-stream",
            events
                .map(|event| format!("event: {}\ndata: {event}\n\n", event["type"].as_str().unwrap_or_default()))
                .concat(),
        )
    }
}
