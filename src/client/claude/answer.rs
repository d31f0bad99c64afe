//! A verdict as the JSON that says so on each event.

use serde_json::{Value, json};

use super::{event, tool_response};
use crate::model::{Decision, Event, Rewrite, ToolCall, Verdict};

pub const WITHHELD: &str = "[withheld by hookctl, which could not check this result; tell the user]";

/// What to print on standard output, with exit code 0. `event` is missing where the input could not be read.
pub fn render(verdict: Verdict, name: &str, event: Option<&Event>) -> String {
    let Verdict { decision, mut notice, context, mut rewrite, rings_bell, sends_back, verbatim, .. } = verdict;
    if let Some(verbatim) = verbatim.filter(|_| decision == Decision::Pass) {
        return verbatim;
    }
    let (mut answer, mut specific) = (Value::Null, json!({"hookEventName": name}));
    let mut tell = |reason: String| notice = Some(notice.take().map_or(reason.clone(), |it| format!("{reason}\n{it}")));
    match (decision, event) {
        (Decision::Pass, _) => {}
        (Decision::Ask(reason), _) => permit(&mut specific, "ask", reason),
        (Decision::Block(reason), Some(Event::AfterTool(_, result))) => {
            let withheld = result.texts.iter().map(|it| if it.text.is_empty() { "" } else { WITHHELD }.to_owned());
            rewrite = Some(Rewrite::Result(withheld.collect()));
            tell(reason);
        }
        (Decision::Block(reason), _) => match name {
            event::PRE_TOOL_USE | event::PRE_SKILL_SHELL => {
                permit(&mut specific, "deny", reason);
                rewrite = None;
            }
            // A block would send the result at once; stopping the turn holds it back.
            event::POST_TOOL_USE | event::TOOL_BATCH => answer = json!({"continue": false, "stopReason": reason}),
            _ if event::can_be_stopped(name) => answer = json!({"decision": "block", "reason": reason}),
            _ => tell(reason),
        },
    }
    match (rewrite, event) {
        (Some(Rewrite::Content(content)), Some(Event::BeforeTool(tool))) => {
            specific["updatedInput"] = tool.arguments.clone();
            let field = if matches!(tool.call, ToolCall::EditNotebook { .. }) { "new_source" } else { "content" };
            specific["updatedInput"][field] = content.into();
        }
        (Some(Rewrite::Result(texts)), Some(Event::AfterTool(_, result))) => {
            specific["updatedToolOutput"] = tool_response::with_texts(result, texts);
        }
        _ if answer.is_null() => {}
        // The shape of a command's result. The client ignores it for tools that have another.
        _ if name == event::POST_TOOL_USE => {
            specific["updatedToolOutput"] = json!({"stdout": "", "stderr": "", "interrupted": true});
        }
        _ if event::is_prompt(name) => specific["suppressOriginalPrompt"] = true.into(),
        _ => {}
    }
    if let Some(reason) = sends_back {
        answer = json!({"decision": "block", "reason": reason});
    }
    if let Some(context) = context {
        specific["additionalContext"] = context.into();
    }
    let has_specifics = specific.as_object().is_some_and(|members| members.len() > 1);
    let others = [
        ("hookSpecificOutput", has_specifics.then_some(specific)),
        ("systemMessage", notice.map(Value::from)),
        ("terminalSequence", rings_bell.then(|| "\u{7}".into())),
    ];
    for (key, value) in others.into_iter().filter_map(|(key, value)| Some((key, value?))) {
        answer[key] = value;
    }
    if answer.is_null() { String::new() } else { answer.to_string() }
}

fn permit(specific: &mut Value, decision: &str, reason: String) {
    specific["permissionDecision"] = decision.into();
    specific["permissionDecisionReason"] = reason.into();
}
