//! A guest's event and tool calls, as Claude Code would send them.

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::{AFTER_TOOL, BEFORE_TOOL, EVENTS, patch};
use crate::sys::system::System;

/// A tool's name and its arguments.
pub struct Call(String, Value);

/// The text under `key`, without which a guard would judge a call that it has not seen.
fn text<'a>(arguments: &'a Value, key: &str) -> Result<&'a str> {
    arguments[key].as_str().with_context(|| format!("its input is not a whole event: the tool call has no `{key}`"))
}

impl Call {
    /// On Windows, the guests' shell is PowerShell.
    pub fn shell(arguments: &Value, key: &str) -> Result<Call> {
        Ok(Call::in_shell(System::HERE == System::Windows, text(arguments, key)?))
    }

    pub fn in_shell(is_powershell: bool, line: &str) -> Call {
        Call(if is_powershell { "PowerShell" } else { "Bash" }.into(), json!({"command": line}))
    }

    pub fn read(arguments: &Value, path: &str) -> Result<Call> {
        Ok(Call("Read".into(), json!({"file_path": text(arguments, path)?})))
    }

    pub fn search(arguments: &Value, path: &str) -> Call {
        Call("Grep".into(), json!({"path": arguments[path], "pattern": arguments["pattern"]}))
    }

    pub fn write(arguments: &Value, path: &str, content: &str) -> Result<Call> {
        Ok(Call("Write".into(), json!({"file_path": text(arguments, path)?, "content": arguments[content]})))
    }

    /// `keys` name the path, the old text and the new one.
    pub fn edit(arguments: &Value, [path, old, new]: [&str; 3], everywhere: bool) -> Result<Call> {
        let (path, old, new) = (text(arguments, path)?, &arguments[old], &arguments[new]);
        Ok(Call(
            "Edit".into(),
            json!({"file_path": path, "old_string": old, "new_string": new, "replace_all": everywhere}),
        ))
    }

    /// One that is known to change no file.
    pub fn harmless(arguments: Value) -> Call {
        Call("TodoWrite".into(), arguments)
    }

    /// The prefix keeps it from being taken for one of Claude Code's tools, whose arguments differ.
    pub fn other(name: &str, arguments: Value) -> Call {
        Call(format!("the tool {name}"), if arguments.is_object() { arguments } else { json!({"input": arguments}) })
    }

    /// One call for each file that the patch changes.
    pub fn patch(text: &str) -> Result<Vec<Call>> {
        let mut calls = Vec::new();
        let run = |words: &[&str]| shlex::try_join(words.iter().copied()).map(|line| Call::in_shell(false, &line));
        for patch::File { path, change, moves_to } in patch::parse(text)? {
            calls.push(match change {
                patch::Change::Add(content) => Call("Write".into(), json!({"file_path": path, "content": content})),
                patch::Change::Delete => run(&["rm", "--", path])?,
                patch::Change::Update(hunks) => {
                    let edits = hunks.iter().map(|[old, new]| json!({"old_string": old, "new_string": new}));
                    Call("Edit".into(), json!({"file_path": path, "edits": Vec::from_iter(edits)}))
                }
            });
            calls.extend(moves_to.map(|to| run(&["mv", "--", path, to])).transpose()?);
        }
        Ok(calls)
    }
}

pub struct Translation {
    /// A patch gives one for each file. There is at least one.
    pub events: Vec<Value>,
    /// The arguments of a call whose content the guest lets a hook replace, and the key of that content.
    pub rewritable: Option<(Value, &'static str)>,
    /// False where no answer could change what the guest does, or the payload is not understood.
    pub is_checked: bool,
}

impl Translation {
    /// `event` has Claude Code's name. The transcript is left out, since no guest writes Claude Code's format.
    pub fn of(event: &str, payload: &mut Value) -> Translation {
        let mut fields = json!({"hook_event_name": event});
        for key in ["session_id", "cwd", "prompt", "source", "reason", "stop_hook_active", "last_assistant_message"] {
            if let Some(value) = payload.get_mut(key) {
                fields[key] = value.take();
            }
        }
        Translation { events: vec![fields], rewritable: None, is_checked: EVENTS.contains(&event) }
    }

    pub fn is_about_a_tool(&self) -> bool {
        [BEFORE_TOOL, AFTER_TOOL].iter().any(|event| self.events[0]["hook_event_name"] == *event)
    }

    pub fn unchecked(self) -> Translation {
        Translation { is_checked: false, ..self }
    }

    /// The first of `calls` gets the `result`, if the event has one.
    pub fn with_calls(mut self, calls: Vec<Call>, result: Value) -> Result<Translation> {
        let (common, mut result) = (self.events.remove(0), Some(result));
        for Call(name, arguments) in calls {
            let mut event = common.clone();
            event["tool_name"] = name.into();
            event["tool_input"] = arguments;
            if common["hook_event_name"] == AFTER_TOOL {
                let text = match result.take().unwrap_or("".into()) {
                    Value::Null => anyhow::bail!("its input is not a whole event: the tool's result is missing"),
                    text @ Value::String(_) => text,
                    data => format!("{data:#}").into(),
                };
                event["tool_response"] = json!({"stdout": text});
            }
            self.events.push(event);
        }
        Ok(self)
    }
}
