//! A verdict as the JSON that says so on each event.

use serde_json::{Value, json};

use super::{event, tool_response};
use crate::messages::Message;
use crate::model::{Decision, Event, Input, Rewrite, ToolCall, Verdict};

pub const WITHHELD: &str = "[withheld by hookctl, which could not check this result; tell the user]";

/// What to print on standard output, with exit code 0. `input` is missing where it could not be read.
pub fn render(verdict: Verdict, name: &str, input: Option<&Input>) -> String {
    let Verdict { decision, notice, context, mut rewrite, rings_bell, sends_back, verbatim, .. } = verdict;
    if let Some(verbatim) = verbatim.filter(|_| decision == Decision::Pass) {
        return verbatim;
    }
    let (mut answer, mut specific) = (Value::Null, json!({"hookEventName": name}));
    let (event, mut notices) = (input.map(|input| &input.event), Vec::new());
    match (decision, event) {
        (Decision::Pass, _) => {}
        (Decision::Ask(reason), _) if input.is_some_and(|input| input.session.is_unattended) => {
            permit(&mut specific, "ask", for_model(&reason, &mut notices));
        }
        (Decision::Ask(reason), _) => permit(&mut specific, "ask", reason.for_user()),
        (Decision::Block(reason), Some(Event::AfterTool(_, result))) => {
            let withheld = result.texts.iter().map(|it| if it.text.is_empty() { "" } else { WITHHELD }.to_owned());
            rewrite = Some(Rewrite::Result(withheld.collect()));
            notices.push(reason);
        }
        (Decision::Block(reason), _) => match name {
            event::PRE_TOOL_USE | event::PRE_SKILL_SHELL => {
                permit(&mut specific, "deny", for_model(&reason, &mut notices));
                rewrite = None;
            }
            // A block would send the result at once; stopping the turn holds it back.
            event::POST_TOOL_USE | event::TOOL_BATCH => {
                answer = json!({"continue": false, "stopReason": for_model(&reason, &mut notices)})
            }
            _ if event::can_be_stopped(name) => {
                answer = json!({"decision": "block", "reason": reason_on(name, &reason, &mut notices)})
            }
            _ => notices.push(reason),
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
        ("systemMessage", shown(notices.into_iter().chain(notice)).map(Value::from)),
        ("terminalSequence", rings_bell.then(|| "\u{7}".into())),
    ];
    for (key, value) in others.into_iter().filter_map(|(key, value)| Some((key, value?))) {
        answer[key] = value;
    }
    if answer.is_null() { String::new() } else { answer.to_string() }
}

/// The reason for a block on this event. Only that of a prompt stays out of the conversation.
pub fn reason_on(event: &str, reason: &Message, notices: &mut Vec<Message>) -> String {
    if event::is_prompt(event) { reason.for_user() } else { for_model(reason, notices) }
}

/// A reason that the model may read is English. The user gets it as a notice too, if theirs would differ.
pub fn for_model(reason: &Message, notices: &mut Vec<Message>) -> String {
    notices.extend(reason.translation());
    reason.to_string()
}

/// The one text that the user is shown, if there is any notice.
pub fn shown(notices: impl Iterator<Item = Message>) -> Option<String> {
    notices.map(|notice| notice.for_user()).reduce(|all, notice| format!("{all}\n{notice}"))
}

fn permit(specific: &mut Value, decision: &str, reason: String) {
    specific["permissionDecision"] = decision.into();
    specific["permissionDecisionReason"] = reason.into();
}
