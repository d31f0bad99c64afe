//! The hooks that a settings value declares, whether or not the client can load them.

use std::time::Duration;

use json_patch::jsonptr::{Pointer, PointerBuf};
use serde_json::Value;

use super::keys::HANDLER_FIELDS;
use super::{event, matcher, schema};
use crate::model::Client;
use crate::model::manifest::EntrySpec;
use crate::sys::json::child;

#[derive(Clone, Debug)]
pub struct Handler<'a> {
    pub event: &'a str,
    /// Empty where the group has none.
    pub matcher: &'a str,
    pub value: &'a Value,
    pub pointer: PointerBuf,
    /// Where the group that holds it stands; `None` for a handler written straight under its event.
    pub group: Option<PointerBuf>,
    /// Whether the client keeps this entry, given that it loads the file.
    pub loads: bool,
}

impl<'a> Handler<'a> {
    /// One that stands in no file.
    pub fn apart(event: &'a str, matcher: &'a str, value: &'a Value) -> Handler<'a> {
        Handler { event, matcher, value, pointer: PointerBuf::new(), group: None, loads: true }
    }

    /// A text field, empty where it is missing.
    pub fn text(&self, field: &str) -> &'a str {
        self.value[field].as_str().unwrap_or_default()
    }

    /// The command, if this is a command hook.
    pub fn command(&self) -> Option<&'a str> {
        self.value["command"]
            .as_str()
            .filter(|_| !matches!(self.text("type"), "prompt" | "agent" | "http" | "mcp_tool"))
    }

    /// Present in exec form, where no shell is involved.
    pub fn args(&self) -> Option<Vec<&'a str>> {
        Some(self.value["args"].as_array()?.iter().filter_map(Value::as_str).collect())
    }

    pub fn is_async(&self) -> bool {
        self.value["async"] == true || self.value["asyncRewake"] == true
    }

    pub fn blocks_on_failure(&self) -> bool {
        self.value["onFailure"] == "block"
    }

    /// How long the client waits for it. No wait is longer than a day, whatever the file says.
    pub fn timeout(&self) -> Duration {
        let given = self.value["timeout"].as_f64().map(|seconds| Duration::from_secs_f64(seconds.clamp(0.0, 86_400.0)));
        given.unwrap_or_else(|| event::default_timeout(self.event))
    }

    /// The same hook, wherever each stands.
    pub fn is_like(&self, other: &Handler) -> bool {
        (self.event, self.matcher, self.value) == (other.event, other.matcher, other.value)
    }

    /// Whether it stands where this entry of a manifest belongs.
    pub fn is_at(&self, spec: &EntrySpec) -> bool {
        self.loads && self.event == spec.event && matcher::same(self.matcher, &spec.matcher)
    }

    /// What the hook does, on one line. The client runs hooks that agree in this only once.
    pub fn action(&self) -> String {
        match (self.text("type"), self.command()) {
            (_, Some(command)) => [vec![command], self.args().unwrap_or_default()].concat().join(" "),
            ("http", _) => format!("POST {}", self.text("url")),
            ("mcp_tool", _) => format!("mcp {} {}", self.text("server"), self.text("tool")),
            (kind @ ("prompt" | "agent"), _) => format!("{kind}: {}", self.text("prompt")),
            _ => self.value.as_str().map_or_else(|| self.value.to_string(), str::to_owned),
        }
    }
}

/// All of a handler that the client reads. It strips other keys, and reorders these, when it rewrites settings.
pub fn meaning(handler: &Value) -> String {
    Value::from_iter(HANDLER_FIELDS.iter().map(|(field, ..)| handler[field].clone())).to_string()
}

/// Every handler under `hooks`, in the order written, the malformed ones too.
pub fn all(settings: &Value) -> Vec<Handler<'_>> {
    let hooks = child(Pointer::root(), "hooks");
    let mut handlers = Vec::new();
    for (event, groups) in settings["hooks"].as_object().into_iter().flatten() {
        if !event::is_known(event) && !groups.is_array() {
            continue;
        }
        for (group_pointer, group) in items(groups, child(&hooks, event)) {
            let matcher = group["matcher"].as_str().unwrap_or_default();
            let Some(inner) = group.get("hooks") else {
                handlers.push(Handler {
                    event,
                    matcher,
                    value: group,
                    pointer: group_pointer,
                    group: None,
                    loads: false,
                });
                continue;
            };
            let group_loads = event::is_known(event) && groups.is_array() && schema::group_problem(group).is_none();
            for (pointer, value) in items(inner, child(&group_pointer, "hooks")) {
                let loads = group_loads && schema::handler_problem(value).is_none();
                handlers.push(Handler { event, matcher, value, pointer, group: Some(group_pointer.clone()), loads });
            }
        }
    }
    handlers
}

/// The same in a file of `client`. A guest's events and fields are not checked.
pub fn all_of(client: Client, settings: &Value) -> Vec<Handler<'_>> {
    let mut handlers = all(settings);
    handlers
        .iter_mut()
        .filter(|_| client != Client::Claude)
        .for_each(|handler| handler.loads = handler.value.is_object());
    handlers
}

/// An array's items, or the one value that was written in its place.
fn items(value: &Value, pointer: PointerBuf) -> Vec<(PointerBuf, &Value)> {
    match value {
        Value::Null => Vec::new(),
        Value::Array(items) => items.iter().enumerate().map(|(index, item)| (child(&pointer, index), item)).collect(),
        _ => vec![(pointer, value)],
    }
}
