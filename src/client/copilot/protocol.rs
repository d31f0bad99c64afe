//! Tools arrive under Claude Code's names, with arguments of their own.

use anyhow::Result;
use serde_json::{Value, json};

use super::Copilot;
use crate::client::guest::{BEFORE_TOOL, Call, Protocol, Said, Translation, object, specific};
use crate::shell::is_listed;

const HARMLESS: &str = "AskUserQuestion TodoWrite WebSearch report_intent read_bash list_bash stop_bash read_agent";

impl Protocol for Copilot {
    fn translate(&self, payload: &mut Value) -> Result<Translation> {
        let event = payload["hook_event_name"].as_str().unwrap_or_default().to_owned();
        let translation = Translation::of(&event, payload);
        if !translation.is_about_a_tool() {
            return Ok(translation);
        }
        let (arguments, result) =
            (payload["tool_input"].take(), payload["tool_result"].get_mut("text_result_for_llm").map(Value::take));
        let patch = arguments.as_str().or(arguments["input"].as_str()).or(arguments["patch"].as_str());
        let calls = match payload["tool_name"].as_str().unwrap_or_default() {
            "Edit" | "apply_patch" if let Some(patch) = patch => Call::patch(patch)?,
            "Bash" | "PowerShell" | "powershell" => vec![Call::shell(&arguments, "command")?],
            "write_bash" if arguments["input"].is_string() => vec![Call::shell(&arguments, "input")?],
            "Read" => vec![Call::read(&arguments, "path")?],
            "Grep" | "Glob" => vec![Call::search(&arguments, "path")],
            // Arguments that a hook replaces are sent to the model, so a hidden value cannot be put back here.
            "Edit" | "Write" if arguments.get("file_text").is_some() => {
                vec![Call::write(&arguments, "path", "file_text")?]
            }
            "Edit" | "Write" => vec![Call::edit(&arguments, ["path", "old_str", "new_str"], false)?],
            name if is_listed(HARMLESS, name) => vec![Call::harmless(arguments)],
            name => vec![Call::other(name, arguments)],
        };
        translation.with_calls(calls, result.unwrap_or_default())
    }

    fn answer(&self, event: &str, said: Said) -> Value {
        let Said { block, ask, result, context, notice, .. } = said;
        let (block, denial) = if event == BEFORE_TOOL { (None, block) } else { (block, None) };
        let (decision, reason) = denial.map(|it| ("deny", it)).or(ask.map(|it| ("ask", it))).unzip();
        let permission =
            [("permissionDecision", decision.map(Value::from)), ("permissionDecisionReason", reason.map(Value::from))];
        object([
            ("decision", block.as_ref().map(|_| "block".into())),
            ("reason", block.map(Value::from)),
            ("hookSpecificOutput", specific(event, permission)),
            ("modifiedResult", result.map(|text| json!({"resultType": "success", "textResultForLlm": text}))),
            ("additionalContext", context.map(Value::from)),
            ("systemMessage", notice.map(Value::from)),
        ])
    }

    fn can_ask(&self) -> bool {
        true
    }

    fn keeps_only_last_context(&self) -> bool {
        true
    }
}
