//! What the client sends a hook on standard input, as an [`Input`].

use std::env;
use std::ops::Range;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use serde_json::Value;

use super::names::REHEARSAL_SESSION;
use super::{event, relay, tool_response};
use crate::model::{Client, Event, Input, Prompt, PromptKind, Replacement, Session, Start, Tool, ToolCall};
use crate::shell::Dialect;
use crate::sys::json;

/// An object, from any client.
pub fn read(bytes: &[u8]) -> Result<Value> {
    // The parser's own message can quote the input.
    json::parse(bytes).map(Value::Object).map_err(|error| {
        anyhow!("its input is not the JSON of an event (line {}, column {})", error.line(), error.column())
    })
}

/// Refuses a payload that lacks what its event is about, so that no guard passes what it never saw.
pub fn input(payload: Value) -> Result<Input> {
    let mut fields = Fields(payload);
    let name = fields.required("hook_event_name")?;
    let id = fields.text("session_id");
    let session = Session {
        client: Client::Claude,
        is_rehearsal: id.starts_with(REHEARSAL_SESSION),
        is_unattended: name == event::PRE_TOOL_USE && is_unattended(&fields.text("permission_mode")),
        promise: if event::is_prompt(&name) { relay::promise(&id) } else { Default::default() },
        id,
        agent: fields.text("agent_id"),
        agent_name: fields.text("agent_type"),
        transcript: fields.text("transcript_path").into(),
        cwd: fields.text("cwd").into(),
    };
    Ok(Input { event: fields.event(&name)?, name, session })
}

/// As with `claude --print`.
fn is_unattended(permission_mode: &str) -> bool {
    let is = |name, value| env::var_os(name).is_some_and(|it| it == value);
    permission_mode == "dontAsk" || is("CLAUDE_CODE_SESSION_ATTENDED", "0") || is("CLAUDE_CODE_ENTRYPOINT", "sdk-cli")
}

/// The event named in input that cannot be parsed. The client writes it before any text of the user's.
pub fn event_of_unparsed(bytes: &[u8]) -> Option<&'static str> {
    let key = b"\"hook_event_name\"";
    let rest = &bytes[memchr::memmem::find(bytes, key)? + key.len()..];
    let name = rest.split(|byte| *byte == b'"').nth(1)?;
    event::names().find(|known| known.as_bytes() == name)
}

/// Fields are moved out, since a prompt or a result may be large.
struct Fields(Value);

impl Fields {
    fn take(&mut self, key: &str) -> Value {
        self.0.get_mut(key).map(Value::take).unwrap_or_default()
    }

    fn required(&mut self, key: &str) -> Result<String> {
        match self.take(key) {
            Value::String(text) => Ok(text),
            _ => Err(anyhow!("its input is not a whole event: missing field `{key}`")),
        }
    }

    fn text(&mut self, key: &str) -> String {
        self.required(key).unwrap_or_default()
    }

    fn event(&mut self, name: &str) -> Result<Event> {
        Ok(match name {
            event::SESSION_START => Event::SessionStart(match self.text("source").as_str() {
                "resume" => Start::Resumed,
                "compact" => Start::Compacted,
                "fork" => {
                    let seconds = self.take("seconds_since_last_response").as_f64();
                    Start::Forked(seconds.and_then(|it| Duration::try_from_secs_f64(it).ok()))
                }
                _ => Start::Fresh,
            }),
            event::PROMPT_SUBMIT => {
                let text = self.required("prompt")?;
                Event::Prompt(Prompt { kind: kind_of_prompt(&text), text })
            }
            event::PROMPT_EXPANSION => {
                let kind =
                    PromptKind::Command { name: self.text("command_name"), arguments: self.text("command_args") };
                Event::Prompt(Prompt { kind, text: self.required("prompt")? })
            }
            event::PRE_COMPACT => {
                Event::Prompt(Prompt { kind: PromptKind::Compaction, text: self.text("custom_instructions") })
            }
            event::PRE_TOOL_USE => {
                let (name, arguments) = (self.text("tool_name"), self.take("tool_input"));
                let call = tool_call(&name, &arguments).context("its input is not a whole event")?;
                Event::BeforeTool(Tool { name, id: self.text("tool_use_id"), call, arguments })
            }
            event::POST_TOOL_USE => {
                let tool = self.finished_tool();
                let response = self.take("tool_response");
                // Managed hooks get a failure a second time, as a text in place of the tool's usual object.
                let has_shape = tool.call.path().is_some() || matches!(tool.call, ToolCall::Shell { .. });
                if has_shape && response.as_str().is_some_and(|text| text.starts_with("Error: ")) {
                    return Ok(Event::Other);
                }
                let result = tool_response::read(&tool.name, response);
                Event::AfterTool(tool, result)
            }
            event::TOOL_FAILURE => {
                Event::ToolFailed(self.finished_tool(), tool_response::with_zeros_back(self.required("error")?))
            }
            event::TOOL_BATCH => Event::AfterTools,
            event::NOTIFICATION => match self.text("notification_type").as_str() {
                "auth_success" | "elicitation_complete" | "elicitation_response" => Event::Other,
                "idle_prompt" => Event::Idle(self.text("message")),
                _ => Event::Waiting(self.text("message")),
            },
            event::STOP => self.done(),
            _ => Event::Other,
        })
    }

    fn done(&mut self) -> Event {
        let tasks = self.take("background_tasks");
        let text = |task: &Value, key: &str| task[key].as_str().unwrap_or_default().to_owned();
        let is_running = |task: &&Value| matches!(task["status"].as_str(), Some("running" | "pending") | None);
        let is_agent = |task: &&Value| task["type"] == "subagent" || task["type"] == "workflow";
        let (agents, others): (Vec<_>, Vec<_>) =
            tasks.as_array().into_iter().flatten().filter(is_running).partition(is_agent);
        Event::Done {
            was_sent_back: self.take("stop_hook_active") == true,
            last_message: self.text("last_assistant_message"),
            has_running_agents: !agents.is_empty(),
            running_tasks: others.into_iter().map(|task| (text(task, "id"), text(task, "command"))).collect(),
        }
    }

    /// Its result can be judged whatever its arguments were.
    fn finished_tool(&mut self) -> Tool {
        let (name, id, arguments) = (self.text("tool_name"), self.text("tool_use_id"), self.take("tool_input"));
        Tool { call: tool_call(&name, &arguments).unwrap_or(ToolCall::Other), name, id, arguments }
    }
}

fn kind_of_prompt(text: &str) -> PromptKind {
    if text.starts_with("<task-notification>") {
        let id = text.split_once("<task-id>").map_or("", |(_, rest)| rest);
        return PromptKind::TaskNotice(id.chars().take_while(char::is_ascii_alphanumeric).take(20).collect());
    }
    if text.starts_with("/goal ") { PromptKind::Goal } else { PromptKind::Typed }
}

fn tool_call(tool: &str, arguments: &Value) -> Result<ToolCall> {
    let members = arguments.as_object().context("missing field `tool_input`")?;
    let optional = |key: &str| members.get(key)?.as_str().map(str::to_owned);
    let text = |key: &str| optional(key).with_context(|| format!("the tool call has no `{key}`"));
    let number = |key: &str| arguments[key].as_u64().map(|it| it as usize).or_else(|| optional(key)?.parse().ok());
    Ok(match tool {
        "Bash" => ToolCall::Shell { line: text("command")?, dialect: Dialect::Bash },
        "PowerShell" => ToolCall::Shell { line: text("command")?, dialect: Dialect::PowerShell },
        "Read" => {
            let first = number("offset").map_or(0, |offset| offset.saturating_sub(1));
            ToolCall::Read { path: text("file_path")?, first, limit: number("limit") }
        }
        "Grep" | "Glob" => ToolCall::Search { path: optional("path") },
        "Write" => ToolCall::Write { path: text("file_path")?, content: optional("content").unwrap_or_default() },
        "Edit" | "MultiEdit" => {
            let edits = arguments["edits"].as_array().map_or(std::slice::from_ref(arguments), Vec::as_slice);
            ToolCall::Edit { path: text("file_path")?, replacements: edits.iter().map(replacement).collect() }
        }
        "NotebookEdit" => ToolCall::EditNotebook {
            path: text("notebook_path")?,
            cell: optional("cell_id").filter(|_| arguments["edit_mode"] != "insert"),
            source: optional("new_source").filter(|_| arguments["edit_mode"] != "delete"),
        },
        "WebFetch" => ToolCall::Fetch { url: text("url")? },
        "Skill" => ToolCall::Skill { name: text("skill")?, arguments: optional("args").unwrap_or_default() },
        "Agent" | "Task" => ToolCall::Agent { name: optional("subagent_type").unwrap_or_default() },
        "AskUserQuestion" | "ExitPlanMode" | "SendMessage" | "TodoWrite" | "TaskCreate" | "TaskUpdate"
        | "ToolSearch" | "WebSearch" | "ReportFindings" => ToolCall::Harmless,
        _ => ToolCall::Other,
    })
}

fn replacement(edit: &Value) -> Replacement {
    let text = |key: &str| edit[key].as_str().unwrap_or_default().to_owned();
    Replacement { old: text("old_string"), new: text("new_string"), everywhere: edit["replace_all"] == true }
}

/// The lines that the client puts around each large paste in a prompt, which the user never typed.
pub fn paste_markers(prompt: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    prompt.split_inclusive('\n').filter_map(move |line| {
        end += line.len();
        let tag = line.trim().strip_prefix('<')?.strip_suffix('>').filter(|tag| !tag.contains('>'))?;
        tag.trim_start_matches('/').starts_with("pasted_content").then(|| end - line.len()..end)
    })
}
